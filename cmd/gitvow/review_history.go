package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"gitvow/card/terminal"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// reviewHistory is review --base and review --branches, which answer for what is already committed.
func reviewHistory(cmd *cobra.Command, flags auditFlags, everyBranch bool) error {
	repo, current, err := currentBranch()
	if err == nil && flags.base == "" {
		flags.base, err = audit.DefaultBase(repo)
	}
	if err != nil {
		return err
	}
	base, err := audit.Resolve(repo, flags.base)
	if err != nil {
		return err
	}
	walk := &audit.Walk{Gate: newGate(), Repo: repo, Standard: flags.request}
	if everyBranch {
		return reviewBranches(cmd, walk, flags.base, base)
	}
	items, err := walk.Unsettled(cmd.Context(), base, current)
	if err != nil {
		return err
	}
	if len(items) == 0 {
		fmt.Fprintf(cmd.OutOrStdout(), "Nothing in %s..HEAD needs an answer.\n", plain.Line(flags.base))
		return nil
	}
	return reviewBranch(cmd, walk, current, items)
}

func reviewBranches(cmd *cobra.Command, walk *audit.Walk, baseName string, base gitx.ObjectID) error {
	branches, err := walk.Repo.Branches()
	if err != nil {
		return err
	}
	var problems []error // one branch that cannot be read must not hide the others
	waiting := false
	for _, branch := range branches {
		items, err := walk.Unattended(cmd.Context(), baseName, base, branch)
		if err != nil {
			problems = append(problems, fmt.Errorf("branch %s: %w", branch.Name, err))
		}
		if len(items) > 0 {
			waiting = true
			if err := reviewBranch(cmd, walk, branch, items); err != nil {
				return errors.Join(append(problems, err)...)
			}
		}
	}
	if !waiting && problems == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "No branch has anything waiting for an answer.")
	}
	return errors.Join(problems...)
}

func reviewBranch(cmd *cobra.Command, walk *audit.Walk, branch gitx.Branch, items []*audit.Item) error {
	revisit, askErr := walk.Ask(cmd.Context(), branch, items)
	if revisit.Len() > 0 {
		id, err := revisit.Commit(walk.Repo, branch)
		if err != nil {
			return err
		}
		sayRecorded(cmd, branch, id, revisit)
	}
	if errors.Is(askErr, terminal.ErrAborted) || askErr != nil && cmd.Context().Err() != nil {
		return errors.New("the card was not finished; run the same command again for the rest")
	}
	return askErr
}
