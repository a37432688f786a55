package main

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/hook/full"
)

func init() { register(sectionHooks, newHookCommand) }

// newHookCommand is there for the help. Real calls go through hookArgs and never build the command tree.
func newHookCommand() *cobra.Command {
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
		Run:     func(_ *cobra.Command, args []string) { full.Hook().Main(args) },
	}
	cmd.Flags().String("agent", string(agents.Default.Agent),
		"the client that sends the payload: "+strings.Join(agents.ClientNames(), ", "))
	cmd.Flags().Bool("by-status", false, "refuse a call of Codex's with exit status 2, which no stray output can spoil")
	return cmd
}

// hookArgs returns the hook's arguments, if that is what the command line asks for.
func hookArgs(args []string) ([]string, bool) {
	if len(args) == 0 {
		stdin, err := os.Stdin.Stat()
		return nil, err == nil && stdin.Mode()&os.ModeCharDevice == 0 && agents.DropsArgs(os.Getenv)
	}
	return args[1:], args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h")
}
