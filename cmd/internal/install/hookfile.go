package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"gitvow/cmd/internal/session"
	"gitvow/findings/disk"
	"gitvow/gate/argv"
	"gitvow/gitx"
)

const (
	shebang = "#!/bin/sh\n"
	// asideSuffix names a hook that had to make way for a file that runs it.
	asideSuffix = ".before-gitvow"
)

// fileLine returns the shell line that does for an older git what 2.54 does by
// itself. It holds no path and does nothing where gitvow is not configured, so it
// is safe in a shared file. It runs once, even if a hook manager's file has it too.
func fileLine(event session.GitHook) string {
	return unlessIdle(event) + fmt.Sprintf(`test "${GITVOW_RAN-}" = %[1]s || git hook list %[1]s >/dev/null 2>&1 || `+
		`sh -c "$(git config %[2]s || echo :) \"\$@\"" gitvow "$@" || exit; export GITVOW_RAN=%[1]s %[3]s`,
		event, hookKey(event, "command"), marker)
}

// lineEdit puts the line first in a shell script, where no exit or exec can come before it.
func lineEdit(path string, event session.GitHook) edit {
	return edit{
		path: path, perm: 0o755,
		add: func(content []byte) ([]byte, error) {
			if shared, claimed := besideLFS(path, withoutLine(content)); claimed {
				return shared, nil
			}
			indented := bytes.HasPrefix(content, []byte(" ")) // for Git LFS, and since renamed by a hook manager
			if !indented && bytes.Contains(content, []byte(fileLine(event)+"\n")) {
				return content, nil
			}
			head, body := splitShebang(withoutLine(content))
			if len(head)+len(body) == 0 {
				head = []byte(shebang)
			}
			return append(appendBlock(head, fileLine(event)+"\n"), body...), nil
		},
		strip: func(content []byte) ([]byte, error) { return withoutLine(content), nil },
	}
}

func withoutLine(content []byte) []byte {
	lines := slices.DeleteFunc(bytes.SplitAfter(content, []byte("\n")), func(line []byte) bool {
		return bytes.HasSuffix(bytes.TrimSpace(line), []byte(" "+marker)) &&
			bytes.Contains(line, []byte("hook.gitvow-"))
	})
	rest := bytes.Join(lines, nil)
	if len(rest) < len(content) && string(rest) == shebang {
		return nil
	}
	return rest
}

func splitShebang(content []byte) (head, body []byte) {
	if bytes.HasPrefix(content, []byte("#!")) {
		for line := range bytes.Lines(content) {
			return line, content[len(line):]
		}
	}
	return nil, content
}

// shellOf returns the command that runs a script, if that is a POSIX shell. Git gives sh a text without a shebang.
func shellOf(content []byte) (command string, ok bool) {
	head, body := splitShebang(content)
	if head == nil {
		return "sh", !bytes.Contains(content, []byte{0})
	}
	if bytes.IndexAny(body, `'"`) == 0 { // a Python or Node program that sh only starts, as pip writes them
		return "", false
	}
	words := strings.Fields(string(head[2:]))
	isShell := func(word string) bool { return argv.BourneShells.Has(filepath.Base(word)) }
	return strings.Join(words, " "), !bytes.HasSuffix(head, []byte("\r\n")) && slices.ContainsFunc(words, isShell)
}

func runnable(info fs.FileInfo) bool { return runtime.GOOS == "windows" || info.Mode()&0o100 != 0 }

// hasLine reports whether running the hook file at path runs gitvow.
func hasLine(path string, event session.GitHook) bool {
	info, err := os.Stat(path)
	content, _, _ := read(path)
	return err == nil && runnable(info) && bytes.Contains(content, []byte(fileLine(event)))
}

// addToHook makes a hook file run gitvow, and then whatever it ran before.
// repo is nil for a folder of hooks that is no repository's own.
func (r *run) addToHook(repo *gitx.Repo, path string, event session.GitHook) error {
	content, _, err := read(path)
	if err != nil {
		return err
	}
	_, isShell := shellOf(content)
	// A symlink's target may serve several events, or repositories.
	info, statErr := os.Lstat(path)
	takesLine := statErr == nil && isShell && info.Mode().IsRegular() && runnable(info)
	if statErr == nil && !takesLine {
		return r.chain(repo, path, event, content)
	}
	if repo == nil {
		_, err = r.apply(lineEdit(path, event))
	} else {
		_, err = r.applyIn(repo, lineEdit(path, event), "so that git runs gitvow")
	}
	return err
}

// chain moves aside a hook that cannot take a line, and writes one that ends by running it.
func (r *run) chain(repo *gitx.Repo, path string, event session.GitHook, content []byte) error {
	aside := asidePath(path, event)
	if earlier, _, _ := read(aside); disk.Exists(aside) && !bytes.Equal(earlier, content) {
		return problem{
			fmt.Sprintf("%s has replaced gitvow's hook, and %s holds the one before it", r.shown(path), r.shown(aside)),
			"Delete or rename the second, then run 'gitvow install'.",
		}
	}
	if repo != nil {
		tracked, err := tracks(repo, path)
		if err == nil && tracked {
			err = r.ask(r.shown(path)+" is tracked by git",
				"Rename it to "+filepath.Base(aside)+" and run it after gitvow?")
		} else if err == nil {
			err = errors.Join(r.hide(repo, path), r.hide(repo, aside))
		}
		if err != nil {
			return err
		}
	}
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	if err := write(path, []byte(shebang+fileLine(event)+"\n"+chainLines(event, content)), 0o755); err != nil {
		return errors.Join(err, os.Rename(aside, path))
	}
	return nil
}

func asidePath(path string, event session.GitHook) string {
	return filepath.Join(filepath.Dir(path), string(event)+asideSuffix)
}

// chainLines run the hook that was moved aside. A script that several events link
// to tells them apart by $0, which sourcing keeps; one that follows the link must be run.
func chainLines(event session.GitHook, content []byte) string {
	lines := `theirs="$(dirname "$0")/` + string(event) + asideSuffix + "\"\n" + `test -x "$theirs" || exit 0` + "\n"
	if shell, ok := shellOf(content); ok && !regexp.MustCompile(`readlink|realpath|BASH_SOURCE`).Match(content) {
		return lines + "exec " + shell + ` -c '. "$(dirname "$0")/` + string(event) + asideSuffix +
			`"' "$0" "$@"` + "\n"
	}
	return lines + `exec "$theirs" "$@"` + "\n"
}

// removeFromHook is the reverse of addToHook.
func (r *run) removeFromHook(repo *gitx.Repo, path string, event session.GitHook) (changed bool, err error) {
	content, _, _ := read(path)
	if aside := asidePath(path, event); disk.Exists(aside) && bytes.Contains(content, []byte(filepath.Base(aside))) {
		if err = os.Rename(aside, path); err == nil && repo != nil {
			err = errors.Join(r.unhide(repo, path), r.unhide(repo, aside))
		}
		return true, err
	}
	if repo == nil {
		return r.undo(lineEdit(path, event))
	}
	return r.undoIn(repo, lineEdit(path, event))
}
