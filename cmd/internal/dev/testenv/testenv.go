// Package testenv runs the real executables in tests, as a user would.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

var binDir string

// Main is the TestMain of a package that runs gitvow. It builds both
// executables, and leaves the terminal so that no test shows a card on it.
func Main(m *testing.M) {
	status, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		status = 1
	}
	os.Exit(status)
}

func buildAndRun(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "gitvow-bin-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	binDir = gitx.Resolve(dir)
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", binDir, "gitvow/cmd/gitvow", "gitvow/cmd/gitvow-hook")
	if out, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building gitvow: %w\n%s", err, out)
	}
	leaveTerminal()
	return m.Run(), nil
}

// Bin returns the path of gitvow or gitvow-hook.
func Bin(name string) string { return filepath.Join(binDir, name) }

// Path is a PATH on which the built executables come first.
func Path() string { return binDir + string(os.PathListSeparator) + os.Getenv("PATH") }

// Env is the whole environment of a person whose home is the scratch folder home.
func Env(home string) []string { return gittest.Env(home, Path()) }
