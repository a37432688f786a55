package providers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode"
)

const (
	maxStdout  = 4 << 20
	maxStderr  = 64 << 20
	keptStderr = 32 << 10
	// pipeGrace is how long a program's children may hold its output after it has exited.
	pipeGrace = time.Second
)

// errOutOfTime is the cause when a deadline that several questions share has passed.
var errOutOfTime = errors.New("ran out of time")

// process is one run of a program.
type process struct {
	command []string
	dir     string
	stdin   string
	timeout time.Duration
}

// outcome is how a process ended.
type outcome struct {
	stdout, stderr string
	// err continues a sentence that starts with the program. Nil means that the answer was read.
	err error
	// hopeless marks a failure that the next question would only repeat, or wait for again.
	hopeless bool
}

// run gives the output of a program that succeeds to read. Unless both are
// content, nothing that the program started in its process group survives.
func (p process) run(ctx context.Context, read func(stdout string) error) outcome {
	if len(p.command) == 0 {
		return outcome{err: errors.New("has no command"), hopeless: true}
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, p.timeout, fmt.Errorf("timed out after %s", p.timeout))
	defer cancel()

	stdout := &capture{name: "stdout", keep: maxStdout, limit: maxStdout, abort: abort}
	stderr := &capture{name: "stderr", keep: keptStderr, limit: maxStderr, abort: abort}
	cmd := exec.CommandContext(ctx, locate(p.command[0], p.dir), p.command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = p.dir, strings.NewReader(p.stdin), stdout, stderr
	cmd.SysProcAttr, cmd.WaitDelay = ownGroup(), pipeGrace
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	if err := cmd.Start(); err != nil {
		if ctx.Err() != nil {
			return outcome{err: context.Cause(ctx)}
		}
		return outcome{err: cannotStart(p.command[0], cmd.Path, err), hopeless: true}
	}

	err := cmd.Wait()
	result := outcome{stdout: strings.TrimPrefix(stdout.String(), "\ufeff"), stderr: stderr.String()}
	switch {
	case err != nil && ctx.Err() != nil:
		result.err, result.hopeless = context.Cause(ctx), true
	case errors.Is(err, exec.ErrWaitDelay):
		result.err, result.hopeless = errors.New("exited, but left a child process that kept its output open"), true
	case err != nil:
		result.err = fmt.Errorf("failed (%w)", err)
	default:
		result.err = read(result.stdout)
	}
	if result.err != nil {
		_ = killGroup(cmd.Process) // most often there is nothing left to kill
	}
	return result
}

// locate returns the file that a command's first word means, or the word itself
// if there is none. "gitvow" is this installation, which an IDE's PATH may lack.
func locate(program, dir string) string {
	if filepath.IsAbs(program) {
		return program
	}
	if filepath.Base(program) != program {
		return filepath.Join(dir, program)
	}
	if program == "gitvow" {
		self, _ := os.Executable() // failing that, PATH decides
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), program)); err == nil {
			return beside
		}
	}
	if found, err := exec.LookPath(program); err == nil {
		return found
	}
	return program
}

// cannotStart gives the cause as its author would fix it. The system reports a
// missing interpreter as if the script itself were missing.
func cannotStart(program, file string, err error) error {
	info, statErr := os.Stat(file)
	cause := err.Error()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		cause = program + " is not on PATH"
	case errors.Is(statErr, fs.ErrNotExist):
		cause = program + " does not exist"
	case statErr == nil && info.IsDir():
		cause = program + " is a folder"
	case errors.Is(err, fs.ErrPermission):
		cause = program + " is not executable; run chmod +x on it"
	case errors.Is(err, fs.ErrNotExist):
		cause = "the #! line of " + program + " names a missing interpreter, or ends in CRLF"
	case isNotProgram(err):
		cause = program + " does not begin with a #! line"
	}
	return errors.New("could not start: " + excerpt(cause))
}

// capture keeps the end of a stream, and aborts the process that floods it.
type capture struct {
	name        string
	keep, limit int
	abort       func(error)

	data  []byte
	total int
}

func (c *capture) Write(chunk []byte) (int, error) {
	c.total += len(chunk)
	if c.total > c.limit {
		err := fmt.Errorf("printed more than %d MiB on %s", c.limit>>20, c.name)
		c.abort(err)
		return 0, err
	}
	c.data = append(c.data, chunk...)
	if len(c.data) > 2*c.keep {
		c.data = append(c.data[:0], c.data[len(c.data)-c.keep:]...)
	}
	return len(chunk), nil
}

// String starts at a whole word, since half of a secret would escape redaction.
func (c *capture) String() string {
	if c.total == len(c.data) {
		return string(c.data)
	}
	return "…" + strings.TrimLeftFunc(string(c.data), func(r rune) bool { return !unicode.IsSpace(r) })
}
