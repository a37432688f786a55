package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"gitvow/card"
	"gitvow/card/terminal"
)

func init() { register(sectionCard, reviewCommand) }

func reviewCommand() *cobra.Command {
	var watch, branches bool
	var flags auditFlags
	cmd := &cobra.Command{
		Use:   "review",
		Short: "Answer the card in this terminal",
		Long: `Shows the card of the commit that was stopped or, with none, the card for the
files as they stand. The next commit that holds those changes carries your answers.
Any call that an agent is waiting to make comes first.

With --watch it stays open. An agent's or an IDE's commit in any of this
repository's worktrees then waits up to 90 seconds for your answers, and goes on.

With --base it asks about everything that 'gitvow verify' would fail on this
branch, and with --branches about what unattended agents left on every branch.
Those answers go into an empty commit on the branch.`,
		Example: "  gitvow review\n  gitvow review --watch\n  gitvow review --base origin/main\n  gitvow review --branches",
		Args:    cobra.NoArgs,
		PreRunE: personOnly,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
			defer stop()
			cmd.SetContext(ctx)
			switch {
			case watch:
				return watchCommits(cmd)
			case branches || flags.base != "":
				return reviewHistory(cmd, flags, branches)
			case flags.request.Target != "" || flags.request.AgentsOnly || flags.request.AllowUnsealed || flags.request.Providers:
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
	p, err := pendingHere(cmd)
	if err != nil {
		return err
	}
	if len(p.card.Items)+len(p.requests) == 0 {
		_, err := fmt.Fprint(cmd.OutOrStdout(), card.Text(p.card))
		return err
	}
	for i, r := range p.requests {
		if i > 0 {
			fmt.Fprintln(cmd.OutOrStdout())
		}
		if err = reviewRequest(cmd.Context(), cmd.OutOrStdout(), r); err != nil {
			break
		}
	}
	if err == nil && (len(p.requests) == 0 || len(p.card.Unanswered()) > 0) {
		_, err = p.flow.Review(cmd.Context(), p.card, terminal.Options{Verb: "save the answers"})
	}
	if errors.Is(err, terminal.ErrAborted) || err != nil && cmd.Context().Err() != nil {
		return errors.New("the card was not finished; the answers so far are kept. Go on with 'gitvow review' or 'gitvow decide'")
	}
	return err
}

func watchCommits(cmd *cobra.Command) error {
	flow, err := newFlow(cmd)
	if err != nil {
		return err
	}
	flow.Out = cmd.OutOrStdout()
	if err := flow.Watch(cmd.Context(), terminal.Options{}, requestWatcher(flow.Out, flow.Repo)); !errors.Is(err, terminal.ErrAborted) {
		return err
	}
	return nil
}
