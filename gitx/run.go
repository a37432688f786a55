package gitx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// Error is a git command that failed.
type Error struct {
	Args   []string
	Status int // exit status, or -1 if git did not start or was killed
	Stderr string
	Err    error
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return fmt.Sprintf("git %s: %v", e.Args[0], e.Err)
	}
	return fmt.Sprintf("git %s: %s", e.Args[0], e.Stderr)
}

func (e *Error) Unwrap() error { return e.Err }

// saidNo reports whether err is git exiting with status 1, which is how many of its queries say no.
func saidNo(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Status == 1
}

// repoVariables tie git to one repository (git rev-parse --local-env-vars, less the configuration ones).
var repoVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE",
	"GIT_IMPLICIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_OBJECT_DIRECTORY",
	"GIT_PREFIX", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// command prepares git to run at the top of the worktree.
func (r *Repo) command(args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir = r.Root
	cmd.Env = os.Environ()
	if !r.inherits {
		cmd.Env = slices.DeleteFunc(cmd.Env, func(pair string) bool {
			name, _, _ := strings.Cut(pair, "=")
			return slices.Contains(repoVariables, name)
		})
	}
	// A query must not take index.lock from under the user's own git.
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0")
	return cmd
}

// run returns git's standard output. stdin may be nil.
func (r *Repo) run(stdin io.Reader, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := r.command(args...)
	cmd.Stdin, cmd.Stderr = stdin, &stderr
	out, err := cmd.Output()
	return out, failure(cmd, &stderr, err)
}

// line is run for the commands that print one value.
func (r *Repo) line(args ...string) (string, error) {
	out, err := r.run(nil, args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// failure turns the result of running cmd into an *Error, or nil.
func failure(cmd *exec.Cmd, stderr *bytes.Buffer, err error) error {
	if err == nil {
		return nil
	}
	args := cmd.Args[1:]
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	return &Error{Args: args, Status: cmd.ProcessState.ExitCode(), Stderr: strings.TrimSpace(stderr.String()), Err: err}
}
