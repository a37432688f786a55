// Gitvow-hook is "gitvow hook" built small, so that it starts fast. It answers
// the common calls itself, and hands the others to the gitvow beside it.
package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"gitvow/cmd/internal/agents"
	_ "gitvow/cmd/internal/earlystack"
	"gitvow/cmd/internal/hook"
	"gitvow/gate/call"
)

func main() {
	args := os.Args[1:]
	if slices.Equal(args, []string{"--help"}) || slices.Equal(args, []string{"-h"}) {
		fmt.Println(hook.Usage + "\nThe agent hook that 'gitvow install' registers; see 'gitvow hook --help'.")
		return
	}
	hook.Hook{Flows: hook.Unlinked{}, HandOver: handOver, Deadline: hook.Deadline, Getenv: os.Getenv}.Main(args, os.Stdin)
}

func handOver(args []string, payload call.JSON) (agents.Output, error) {
	self, err := os.Executable()
	if err != nil {
		return agents.Output{}, err
	}
	var stdout, stderr strings.Builder
	// The full one may have a notification to withdraw, so it gets the signal and a moment to act on it.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	full := exec.CommandContext(ctx, filepath.Join(filepath.Dir(self), "gitvow"), append([]string{"hook"}, args...)...)
	full.Stdin, full.Stdout, full.Stderr = strings.NewReader(string(payload)), &stdout, &stderr
	full.Cancel, full.WaitDelay = func() error { return full.Process.Signal(syscall.SIGTERM) }, 5*time.Second
	err = full.Run()
	// Status 2 is a refusal. Any other failure would let the call run, so it is ours to refuse.
	status := full.ProcessState.ExitCode()
	if status == 0 || status == 2 {
		err = nil
	}
	return agents.Output{Stdout: stdout.String(), Stderr: stderr.String(), Status: status}, err
}
