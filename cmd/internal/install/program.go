package install

import (
	"debug/buildinfo"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gitx"
)

const (
	fullName  = "gitvow"
	smallName = "gitvow-hook"
)

// Program is the path of a gitvow or gitvow-hook executable, or its bare name on PATH.
type Program string

// Running returns this executable, by the path most likely to survive an
// upgrade: a symlink on PATH rather than the versioned file behind it.
func Running() (Program, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	var candidates []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		candidates = append(candidates, filepath.Join(dir, executable(fullName)))
	}
	if called, err := filepath.Abs(os.Args[0]); err == nil {
		candidates = append(candidates, called)
	}
	for _, path := range candidates {
		if filepath.IsAbs(path) && Program(path).is(Program(self)) {
			return Program(path), nil
		}
	}
	return Program(self), nil
}

// Temporary reports whether the program was built by "go run", which deletes it again.
func (p Program) Temporary() bool {
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(string(p)), "/"), func(name string) bool {
		rest, ok := strings.CutPrefix(name, "go-build")
		return ok && strings.Trim(rest, "0123456789") == ""
	})
}

// fastest returns gitvow-hook where it sits beside p, and otherwise p.
func (p Program) fastest() Program {
	for _, full := range []Program{p, Program(gitx.Resolve(string(p)))} {
		if small := full.sibling(smallName); small.exists() {
			return small
		}
	}
	return p
}

func (p Program) sibling(name string) Program {
	return Program(filepath.Join(filepath.Dir(string(p)), executable(name)))
}

func (p Program) name() string { return strings.TrimSuffix(filepath.Base(string(p)), ".exe") }

// file returns the executable that running p would start, or "".
func (p Program) file() string {
	path, err := exec.LookPath(string(p))
	if err != nil {
		return ""
	}
	return path
}

func (p Program) exists() bool { return p.file() != "" }

func (p Program) is(other Program) bool {
	a, errA := os.Stat(p.file())
	b, errB := os.Stat(other.file())
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// build says which source an executable was made from, as far as the Go toolchain recorded it.
func (p Program) build() string {
	info, err := buildinfo.ReadFile(p.file())
	if err != nil {
		return "unknown build"
	}
	return strings.TrimSuffix(info.Main.Version, "+dirty") // building one can make the checkout dirty for the other
}

// hookArgs returns the arguments that make p the agent hook.
func (p Program) hookArgs(args ...string) []string {
	if p.name() == smallName {
		return args
	}
	return append([]string{"hook"}, args...)
}

// word returns p as one word of a shell command.
func (p Program) word() string { return quote(filepath.ToSlash(string(p))) }

// quote returns text as one word for any POSIX shell, unchanged where it can be. syntax.Quote spells some paths
// differently, such as one with an é or an apostrophe, and Codex stops running a hook whose spelling has changed.
func quote(text string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+@:,"
	if text != "" && strings.Trim(text, bare) == "" {
		return text
	}
	return argv.SingleQuoted(text)
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
