package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"gitvow/cmd/internal/dev/testenv"
)

func init() {
	scriptCommands["copy-gitvow"] = copyGitvow
	scriptCommands["watch-git-hooks"] = watchGitHooks
	scriptCommands["snapshot"] = snapshot
}

// copyGitvow is "copy-gitvow DIR NAME...": it puts copies of the executables in a folder.
func copyGitvow(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.MkdirAll(ts.MkAbs(args[0]), 0o755))
	for _, name := range args[1:] {
		// cp, because a file that this process held open for writing could be busy when it is run.
		ts.Check(ts.Exec("cp", testenv.Bin(name), ts.MkAbs(args[0])))
	}
}

// watchGitHooks is "watch-git-hooks": it makes the installed git hooks here
// print "ran EVENT ARG..." in place of running gitvow, however git reaches them.
func watchGitHooks(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-ec", `mkdir -p "$(git rev-parse --git-dir)/gitvow/drafts"
		for event in prepare-commit-msg commit-msg post-commit; do
			git config hook.gitvow-$event.command "echo >&2 ran $event"
		done`))
}

// snapshot is "snapshot DIR FILE": it writes down every file below a folder that
// installing could touch, so that two moments can be compared with cmp.
func snapshot(ts *testscript.TestScript, _ bool, args []string) {
	var out strings.Builder
	root := ts.MkAbs(args[0])
	ts.Check(filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		inGitDir := filepath.Base(filepath.Dir(path)) == ".git"
		gitsOwn := inGitDir && !slices.Contains([]string{"config", "hooks", "info"}, name)
		if gitsOwn || slices.Contains([]string{".gitvow", "node_modules", "lefthook.checksum"}, name) {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.ReadFile(path) // a folder has none
		target, _ := os.Readlink(path)
		fmt.Fprintf(&out, "%s %v %s %q\n", path[len(root):], info.Mode(), target, content)
		return nil
	}))
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(out.String()), 0o644))
}
