// Gitvow-hook is "gitvow hook" built small, so that it starts fast. It answers
// the common calls itself, and hands the others to the gitvow beside it.
//
// It lives for a millisecond, so it turns off two services of the runtime that only
// a long-lived program gains from.
//
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0
package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"gitvow/cmd/internal/agents"
	_ "gitvow/cmd/internal/earlystack"
	"gitvow/cmd/internal/hook"
	"gitvow/gate/call"
)

func main() {
	args := os.Args[1:]
	if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
		fmt.Println(hook.Usage + "\nThe agent hook that 'gitvow install' registers; see 'gitvow hook --help'.")
		return
	}
	hook.Hook{Flows: hook.Unlinked{}, HandOver: handOver, Deadline: hook.Deadline, Getenv: os.Getenv}.Main(args)
}

func handOver(args []string, payload call.JSON) (agents.Output, error) {
	self, err := os.Executable()
	if err != nil {
		return agents.Output{}, err
	}
	var stdout, stderr strings.Builder
	full := exec.Command(filepath.Join(filepath.Dir(self), "gitvow"), append([]string{"hook"}, args...)...)
	full.Stdin, full.Stdout, full.Stderr = strings.NewReader(string(payload)), &stdout, &stderr
	err = full.Run()
	// Status 2 is a refusal. Any other failure would let the call run, so it is ours to refuse.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 2 {
		err = nil
	}
	return agents.Output{Stdout: stdout.String(), Stderr: stderr.String(), Status: full.ProcessState.ExitCode()}, err
}
