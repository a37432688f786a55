package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"gitvow/card"
	"gitvow/cmd/internal/commit"
	"gitvow/cmd/internal/requests"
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
  send-back  stop the commit, and give --reason to the agent as your note

For a waiting call, accept lets it run once, and decline or send-back refuses it.`,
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
	p, err := pendingHere(cmd)
	if err != nil {
		return err
	}
	items, calls, err := p.chosen(which)
	if err != nil {
		return err
	}
	if reply.Choice == findings.Refer && len(items) == 0 {
		return errors.New("a waiting call cannot be referred; accept or decline it")
	}
	if len(items) > 0 {
		err = decideFindings(cmd, p.flow, p.card, items, reply, by)
	}
	for _, r := range calls {
		if err == nil && reply.Choice != findings.Refer {
			err = answerRequest(cmd.OutOrStdout(), r, requests.Answer{Allow: reply.Choice == findings.Accept, Note: reply.Reason, Via: findings.ViaCLI})
		}
	}
	if left := len(p.requests) - len(calls); which == "all" && left > 0 {
		fmt.Fprintf(cmd.ErrOrStderr(), "gitvow: that was the commit's card. 'gitvow decisions' also lists %s.\n", plain.Count(left, "waiting call"))
	}
	return err
}

func decideFindings(cmd *cobra.Command, flow commit.Flow, c card.Card, items []int, reply findings.Reply, by string) error {
	if reply.Choice == findings.Refer {
		reply.Scope = ""
	} else {
		reply.To = ""
	}
	answers, err := flow.Decide(cmp.Or(findings.Word(by), c.By), c, reply, items)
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

// chosen returns the indexes of the findings, and the requests, that "all" or a number stands for.
func (p pending) chosen(which string) (items []int, calls []requests.Request, err error) {
	n, err := strconv.Atoi(which)
	found := len(p.card.Items)
	switch {
	case err != nil && which != "all":
		return nil, nil, usageError(fmt.Sprintf("%q is neither a finding's number nor \"all\"", which))
	case found+len(p.requests) == 0:
		return nil, nil, errors.New("no open findings")
	case which == "all":
		return p.all()
	case n < 1 || n > found+len(p.requests):
		return nil, nil, fmt.Errorf("no finding %d; the card has %s, which 'gitvow decisions' lists", n, plain.Count(found, "finding"))
	case n > found:
		return nil, p.requests[n-found-1 : n-found], nil
	}
	return []int{n - 1}, nil, nil
}

// all leaves out the requests while a stopped commit has open findings: the person means those, and may not have seen a call.
func (p pending) all() (items []int, calls []requests.Request, err error) {
	for i := range p.card.Items {
		items = append(items, i)
	}
	if len(p.requests) > 0 && len(p.card.Unanswered()) > 0 {
		if _, stopped, err := p.flow.Stopped(); stopped || err != nil {
			return items, nil, err
		}
	}
	return items, p.requests, nil
}
