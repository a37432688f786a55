//go:build unix

package providers

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
)

// ownGroup starts a session, which is a process group that cannot reach the person's terminal.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func killGroup(leader *os.Process) error {
	if err := syscall.Kill(-leader.Pid, syscall.SIGKILL); !errors.Is(err, syscall.ESRCH) {
		return err
	}
	return os.ErrProcessDone
}

func isNotProgram(err error) bool { return errors.Is(err, syscall.ENOEXEC) }

// interruptible ends the context when gitvow is told to stop, because programs
// in their own groups never see the Ctrl-C. Once they are dead, release lets the
// signal take its usual course.
func interruptible(ctx context.Context) (_ context.Context, release func()) {
	signals := make(chan os.Signal, 1)
	for _, stop := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(stop) {
			signal.Notify(signals, stop)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	caught := make(chan os.Signal)
	go func() {
		received := <-signals
		cancel()
		caught <- received
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(signals)
		if received, ok := (<-caught).(syscall.Signal); ok {
			_ = syscall.Kill(os.Getpid(), received) // a process may always signal itself
		}
	}
}
