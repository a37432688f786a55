package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/trailer"
)

func init() { register(sectionCard, decideCommand) }

func decideCommand() *cobra.Command {
	var reply findings.Reply
	var by string
	cmd := &cobra.Command{
		Use:   "decide N|all accept|decline|refer|send-back",
		Short: "Answer a finding from the command line",
		Long: `Answers finding N of 'gitvow decisions', or all of them, and prints the trailers
that the commit will carry. An answer holds for exactly the change on the card.

  accept     agree to the change
  decline    record that you disagree; under a strict policy this stops the commit
  refer      name who should decide; by default the file's owner in CODEOWNERS
  send-back  stop the commit, and give --reason to the agent as your note`,
		Example: `  gitvow decide 1 accept --scope staging --reason "checked the roles"
  gitvow decide 2 refer --to @security
  gitvow decide all accept`,
		Args:    cobra.ExactArgs(2),
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if reply.Choice, err = decideChoice(args[1]); err != nil {
				return err
			}
			return decide(cmd, args[0], reply, by)
		},
	}
	cmd.Flags().StringVar(&reply.Scope, "scope", "", "where the answer holds, such as staging")
	cmd.Flags().StringVar(&reply.Reason, "reason", "", "why")
	cmd.Flags().StringVar(&reply.To, "to", "", "who should decide a referral")
	cmd.Flags().StringVar(&by, "by", "", "record the answer as relayed from this person")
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

func decide(cmd *cobra.Command, which string, reply findings.Reply, by string) error {
	flow, c, err := pendingCard(cmd)
	if err != nil {
		return err
	}
	items, err := chosenItems(c, which)
	if err != nil {
		return err
	}
	if reply.Choice == findings.Refer {
		reply.Scope = ""
	} else {
		reply.To = ""
	}
	answers, err := flow.DecideFor(cmp.Or(findings.Word(by), c.By), c, reply, items)
	if err != nil {
		return err
	}
	for _, answer := range answers {
		if reply.Choice == findings.SendBack {
			fmt.Fprintln(cmd.OutOrStdout(), "Sent back:", plain.Line(answer.Finding))
		} else {
			fmt.Fprintln(cmd.OutOrStdout(), strings.Join(trailer.Lines(answer), "\n"))
		}
	}
	return nil
}

// chosenItems returns the indexes that "all" or a finding's number stands for.
func chosenItems(c card.Card, which string) ([]int, error) {
	n, err := strconv.Atoi(which)
	switch {
	case err != nil && which != "all":
		return nil, usageError(fmt.Sprintf("%q is neither a finding's number nor \"all\"", which))
	case len(c.Items) == 0:
		return nil, errors.New("no open findings")
	case which == "all":
		all := make([]int, len(c.Items))
		for i := range all {
			all[i] = i
		}
		return all, nil
	case n < 1 || n > len(c.Items):
		return nil, fmt.Errorf("no finding %d; the card has %s, which 'gitvow decisions' lists", n, plain.Count(len(c.Items), "finding"))
	}
	return []int{n - 1}, nil
}
