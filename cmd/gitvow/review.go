package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"gitvow/card"
	"gitvow/card/terminal"
	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/lists"
	"gitvow/cmd/internal/process"
	"gitvow/gitx"
)

func init() { register(sectionDaily, reviewCommand) }

func reviewCommand() *cobra.Command {
	var watch, branches bool
	var flags auditFlags
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Answer the card in this terminal",
		Long: `Shows the card of the commit that was stopped or, with none, the card for the
files as they stand. The next commit that holds those changes carries your answers.
Any call that an agent is waiting to make comes first, and the cards of the
repository's other worktrees come after.

With --watch it stays open. An agent's or an IDE's commit in any of this
repository's worktrees then waits up to 90 seconds for your answers, and goes on.

With --base it asks about everything that 'gitvow verify' would fail on this
branch, and with --branches about what unattended agents left on every branch.
Those answers go into an empty commit on the branch. --branches checks none out, and
makes a local branch, for you to push, of one that only a remote has.`,
		Example: "  gitvow review\n  gitvow review --watch\n" +
			"  gitvow review --base origin/main\n  gitvow review --branches",
		Args:    cobra.NoArgs,
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := process.UntilStopped(cmd.Context())
			defer stop()
			cmd.SetContext(ctx)
			switch {
			case watch:
				return watchCommits(cmd)
			case branches || flags.base != "":
				return reviewHistory(cmd, flags, branches)
			case flags.request.Target != "", flags.request.AgentsOnly, flags.request.AllowUnsealed,
				flags.request.Providers:
				return usageError("those options are about commits already made, so they need --base or --branches")
			}
			return reviewPending(cmd)
		},
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "stay open, and show the card of each commit as it comes")
	cmd.Flags().StringVar(&flags.base, "base", "", "answer for the commits that this `branch` lacks")
	cmd.Flags().BoolVar(&branches, "branches", false, "answer for what unattended agents left on every branch")
	flags.addStandard(cmd)
	cmd.MarkFlagsMutuallyExclusive("watch", "base")
	cmd.MarkFlagsMutuallyExclusive("watch", "branches")
	return cmd
}

func reviewPending(cmd *cobra.Command) error {
	list, err := listHere(cmd)
	if err != nil {
		return err
	}
	ctx, out := cmd.Context(), cmd.OutOrStdout()
	if len(list.Items()) == 0 {
		_, err := fmt.Fprint(out, card.Text())
		return err
	}
	for _, call := range list.Calls {
		if err = call.Attend(ctx, terminal.Options{Out: out}); err != nil {
			break
		}
	}
	cards := append([]ask.Question{list.Findings}, list.Others...)
	isOpen := func(q ask.Question) bool { return len(q.Card.Unanswered()) > 0 }
	// With nothing left to answer, the person has come to change an answer.
	if len(list.Calls) > 0 || slices.ContainsFunc(cards, isOpen) {
		cards = lists.Where(cards, isOpen)
	}
	for _, q := range cards {
		if err == nil {
			_, err = q.AtTerminal(ctx, terminal.Options{Verb: "save the answers"})
		}
	}
	if leftUnfinished(cmd, err) {
		return errors.New("the card was not finished; the answers so far are kept. " +
			"Go on with 'gitvow review' or 'gitvow decide'")
	}
	return err
}

// leftUnfinished reports whether an error means only that the person closed the card or interrupted the command.
func leftUnfinished(cmd *cobra.Command, err error) bool {
	if err == nil || errors.Is(err, ask.ErrNotKept) {
		return false
	}
	return errors.Is(err, terminal.ErrAborted) || cmd.Context().Err() != nil
}

func watchCommits(cmd *cobra.Command) error {
	repo, err := gitx.Current()
	if err != nil {
		return err
	}
	err = ask.Worktree{Gate: newGate(), Repo: repo}.Watch(cmd.Context(), cmd.OutOrStdout())
	if leftUnfinished(cmd, err) {
		return nil
	}
	return err
}
