package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"gitvow/findings/disk"
	"gitvow/gitx/gittest"
)

// build puts the floor and both executables in dir, built as a release is.
func build(dir string) error {
	floor := filepath.Join(dir, "floor.go")
	if err := os.WriteFile(floor, []byte("package main\n\nfunc main() {}\n"), 0o644); err != nil {
		return err
	}
	for _, target := range []string{floor, "gitvow/cmd/gitvow", "gitvow/cmd/gitvow-hook"} {
		cmd := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", dir, target)
		cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", target, err, out)
		}
	}
	return nil
}

// lab is a scratch home and repository. Its set-up methods do nothing after the first error, which err keeps.
type lab struct {
	bin, home, repo string
	err             error
}

func newLab(bin, name string) *lab {
	l := &lab{bin: bin, home: filepath.Join(bin, "home-"+name)}
	l.repo = filepath.Join(l.home, "project")
	l.write("../.gitconfig", gittest.Config)
	l.write("README.md", "A project.\n")
	l.sh("git init -q && git add -A && git commit -qm Start")
	return l
}

// own returns one of the built programs.
func (l *lab) own(name string, args ...string) program {
	return program{name: strings.Join(append([]string{name}, args...), " "), argv: append([]string{filepath.Join(l.bin, name)}, args...)}
}

func (l *lab) command(argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = l.repo, gittest.Env(l.home, l.bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}

func (l *lab) write(rel, content string) {
	if l.err == nil {
		l.err = disk.WriteFile(filepath.Join(l.repo, rel), []byte(content), disk.Quick)
	}
}

// sh runs a line of set-up in the repository.
func (l *lab) sh(line string) {
	if l.err != nil {
		return
	}
	if out, err := l.command("sh", "-c", line).CombinedOutput(); err != nil {
		l.err = fmt.Errorf("%s: %w\n%s", line, err, out)
	}
}
