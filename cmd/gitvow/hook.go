package main

import (
	"bufio"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/hook/full"
)

func init() { register(sectionHooks, hookCommand) }

// hookCommand is there for the help. Real calls go through hookCall and never build the command tree.
func hookCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "hook [EVENT]",
		Short: "Answer one of an agent's hook events",
		Long: `Answer one of an agent's hook events. The payload comes on standard input, and
the event defaults to the one that it names. 'gitvow install' registers this
command, or gitvow-hook, which takes the same arguments and starts faster.

Nothing is printed when gitvow has no objection. A payload that cannot be read,
a broken policy, a crash and a missed deadline each refuse the call.

To try a call by hand, use 'gitvow check'.`,
		Example: "  gitvow hook < payload.json\n  gitvow hook --agent claude PreToolUse < payload.json",
		Run:     func(_ *cobra.Command, args []string) { full.Hook().Main(args, os.Stdin) },
	}
	cmd.Flags().String("agent", string(agents.Default.Agent),
		"the client that sends the payload: "+strings.Join(agents.ClientNames(), ", "))
	cmd.Flags().Bool("by-status", false, "refuse a call of Codex's with exit status 2, which no stray output can spoil")
	return cmd
}

// hookCall returns the hook's arguments and input, if that is what the command line asks for.
func hookCall(args []string) (_ []string, stdin io.Reader, isHook bool) {
	if len(args) > 0 {
		return args[1:], os.Stdin, args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
	}
	if info, err := os.Stdin.Stat(); err != nil || info.Mode()&os.ModeCharDevice != 0 {
		return nil, nil, false
	}
	input := bufio.NewReader(os.Stdin)
	return nil, input, agents.DropsArgs(os.Getenv) || bringsPayload(input)
}

// bringsPayload tells a client that has dropped a handler's args, as VS Code does, from a script that wants the help.
func bringsPayload(input *bufio.Reader) bool {
	const patience = 5 * time.Second // a script's input may stay open and empty
	isObject := make(chan bool, 1)
	go func() {
		first, _ := input.Peek(1)
		isObject <- string(first) == "{"
	}()
	select {
	case is := <-isObject:
		return is
	case <-time.After(patience):
		return false
	}
}
