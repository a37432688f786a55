package main

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/card"
	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/trailer"
)

func init() { register(sectionCard, decideCommand) }

func decideCommand() *cobra.Command {
	var reply replyFlags
	cmd := &cobra.Command{
		Use:   "decide N|all accept|decline|refer|send-back",
		Short: "Answer a finding from the command line",
		Long: `Answers finding N of 'gitvow decisions', or all of them, and prints the trailers
that the commit will carry. A number means what was last listed, and an answer is
refused if that has changed since.

  accept     agree to the change
  decline    record that you disagree; under a strict policy this stops the commit
  refer      name who should decide; by default the file's owner in CODEOWNERS
  send-back  stop the commit, and give --reason to the agent as your note

For a waiting call, accept lets it run once, and decline or send-back refuses it.

The exit status is 1 if there is no such finding or it has changed, and 2 for bad
usage or a broken policy.`,
		Example: `  gitvow decide 1 accept --scope staging --reason "checked the roles"
  gitvow decide 2 refer --to @security
  gitvow decide all accept`,
		Args:    cobra.ExactArgs(2),
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if reply.Choice, err = decideChoice(args[1]); err != nil {
				return err
			}
			return decide(cmd, args[0], reply)
		},
	}
	reply.declare(cmd)
	return cmd
}

func decideChoice(word string) (findings.Choice, error) {
	switch word {
	case "accept":
		return findings.Accept, nil
	case "decline":
		return findings.Decline, nil
	case "refer":
		return findings.Refer, nil
	case "send-back":
		return findings.SendBack, nil
	}
	return "", usageError(fmt.Sprintf("unknown answer %q; use accept, decline, refer or send-back", word))
}

func decide(cmd *cobra.Command, which string, reply replyFlags) error {
	number := ask.All
	if which != "all" {
		parsed, err := strconv.ParseUint(which, 10, 31)
		if err != nil {
			return usageError(fmt.Sprintf("%q is neither a finding's number nor \"all\"", which))
		}
		number = int(parsed)
	}
	list, err := listHere(cmd)
	if err != nil {
		return err
	}
	decided, err := list.Decide(number, reply.Reply, reply.by)
	printAnswers(cmd.OutOrStdout(), decided)
	if err != nil || number != ask.All {
		return err
	}
	calls := len(lists.Where(decided, func(item card.Item) bool { return item.Call != nil }))
	leftOut := func(n int, noun string) {
		if n > 0 {
			fmt.Fprintf(cmd.ErrOrStderr(), "gitvow: that leaves out %s; see 'gitvow decisions'.\n",
				plain.Count(n, noun))
		}
	}
	leftOut(len(list.Items())-len(list.Calls)-(len(decided)-calls), "new finding")
	leftOut(len(list.Calls)-calls, "waiting call")
	return nil
}

// printAnswers says what follows from each item's answer.
func printAnswers(out io.Writer, items []card.Item) {
	for _, item := range items {
		switch {
		case item.Call != nil:
			fmt.Fprintln(out, item.Call.Outcome(item.Reply))
		case item.Reply.Choice == findings.SendBack:
			fmt.Fprintln(out, "Sent back:", item.Title())
		default:
			fmt.Fprintln(out, strings.Join(trailer.Lines(item.Kept), "\n"))
		}
	}
}

// replyFlags are what decide and revisit take beside the answer itself.
type replyFlags struct {
	findings.Reply
	by string
}

func (f *replyFlags) declare(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.Scope, "scope", "", "where the answer holds, such as staging")
	cmd.Flags().StringVar(&f.Reason, "reason", "", "why")
	cmd.Flags().StringVar(&f.To, "to", "", "who should decide a referral (default: the owner in CODEOWNERS)")
	cmd.Flags().StringVar(&f.by, "by", "", "the name to record, if you answer for someone else")
}
