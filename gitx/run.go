package gitx

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// commandError is a git command that failed.
type commandError struct {
	command, stderr string
	err             error
}

func (e *commandError) Error() string {
	text := "git " + e.command + ": " + cmp.Or(e.stderr, e.err.Error())
	if e.damagedIndex() {
		text += ". Git's index is damaged: delete the file that 'git rev-parse --git-path index' names, " +
			"then run 'git reset'. That keeps every file, and forgets only what was staged"
	}
	return text
}

func (e *commandError) damagedIndex() bool {
	signs := []string{"index file corrupt", "index file smaller than expected", "unknown index entry format"}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(e.stderr, sign) })
}

func (e *commandError) Unwrap() error { return e.err }

// saidNo reports whether err is git exiting with status 1, which is how many of its queries say no.
func saidNo(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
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
	cmd.Env = append(cmd.Env, r.Variables()...)
	// A query must not take index.lock from under the user's own git.
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0")
	if r.aside != "" {
		cmd.Env = append(cmd.Env, "GIT_OBJECT_DIRECTORY="+r.aside)
	}
	if r.offline { // the second is for a git that does not know the first
		cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=")
	}
	return cmd
}

// output runs a prepared command, and returns its standard output.
func output(cmd *exec.Cmd) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	return out, failure(cmd, &stderr, err)
}

func (r *Repo) run(args ...string) ([]byte, error) { return output(r.command(args...)) }

// runWith is run with an input, and with more in git's environment.
func (r *Repo) runWith(env []string, stdin string, args ...string) ([]byte, error) {
	cmd := r.command(args...)
	cmd.Env, cmd.Stdin = append(cmd.Env, env...), strings.NewReader(stdin)
	return output(cmd)
}

// line is run for the commands that print one value.
func (r *Repo) line(args ...string) (string, error) {
	out, err := r.run(args...)
	return strings.TrimSuffix(string(out), "\n"), err
}

// query is line for the commands that may say no, which comes back as "".
func (r *Repo) query(args ...string) (string, error) {
	out, err := r.line(args...)
	if saidNo(err) {
		return "", nil
	}
	return out, err
}

// failure turns the result of running cmd into a *commandError, or nil.
func failure(cmd *exec.Cmd, stderr *bytes.Buffer, err error) error {
	if err == nil {
		return nil
	}
	args := cmd.Args[1:]
	for len(args) > 2 && args[0] == "-c" {
		args = args[2:]
	}
	if args[0] == "--literal-pathspecs" {
		args = args[1:]
	}
	return &commandError{command: args[0], stderr: strings.TrimSpace(stderr.String()), err: err}
}
