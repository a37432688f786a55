package providers

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// ownGroup leaves the program on gitvow's console, where Ctrl-C reaches it.
func ownGroup() *syscall.SysProcAttr { return nil }

// killGroup ends the tree of a program that is still running. Once it has
// exited, Windows may already have given its id to another process.
func killGroup(leader *os.Process) error {
	var treeErr error
	err := leader.WithHandle(func(uintptr) {
		treeErr = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	})
	if err != nil || treeErr != nil {
		return leader.Kill()
	}
	return nil
}

func isNotProgram(err error) bool {
	const badExeFormat = syscall.Errno(193)
	return errors.Is(err, badExeFormat)
}

func interruptible(ctx context.Context) (_ context.Context, release func()) {
	return context.WithCancel(ctx)
}
