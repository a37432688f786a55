// Gitvow stops what a coding agent cannot undo, and puts everything else that
// matters to a person on one card at git commit. Run "gitvow demo" to see it.
package main

import (
	"errors"
	"fmt"
	"os"

	"gitvow/card/style"
	_ "gitvow/cmd/internal/earlystack"
	"gitvow/cmd/internal/earlyterm"
	"gitvow/cmd/internal/hook/full"
	"gitvow/findings/plain"
)

func main() {
	earlyterm.Restore()
	if args, stdin, ok := hookCall(os.Args[1:]); ok {
		full.Hook().Main(args, stdin)
	}
	os.Exit(run(os.Args[1:]))
}

func run(args []string) int {
	root, started := newRoot()
	root.SetArgs(args)
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, style.For(os.Stderr).Bad.Render("gitvow:"), plain.Text(err.Error()))
	if _, ok := errors.AsType[usageError](err); ok || !*started {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", cmd.CommandPath())
		return int(exitBlocked)
	}
	return int(exitFailed)
}

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

const (
	exitFailed  exitStatus = 1 // an error, or a check that did not pass
	exitBlocked exitStatus = 2 // a blocked call, or bad usage
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// usageError is a mistake in the command line that only the command itself can notice.
type usageError string

func (e usageError) Error() string { return string(e) }
