package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"gitvow/card"
	"gitvow/card/terminal"
	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
	"gitvow/gate/signals"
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
	return reviewBranch(cmd, repo, new(ask.Memory), current, items)
}

func reviewBranches(cmd *cobra.Command, walk *audit.Walk, baseName string, base gitx.ObjectID) error {
	branches, err := walk.Repo.Branches()
	if err != nil {
		return err
	}
	var problems []error // one branch that cannot be read must not hide the others
	waiting, given := false, new(ask.Memory)
	for _, branch := range branches {
		items, err := walk.Unattended(cmd.Context(), baseName, base, branch)
		if err != nil {
			problems = append(problems, fmt.Errorf("branch %s: %w", branch.Name, err))
		}
		if len(items) > 0 {
			waiting = true
			if err := reviewBranch(cmd, walk.Repo, given, branch, items); err != nil {
				return errors.Join(append(problems, err)...)
			}
		}
	}
	if !waiting && problems == nil {
		fmt.Fprintln(cmd.OutOrStdout(), "No branch has anything waiting for an answer.")
	}
	return errors.Join(problems...)
}

func reviewBranch(
	cmd *cobra.Command, repo *gitx.Repo, given *ask.Memory, branch gitx.Branch, items []*audit.Item,
) error {
	err := answerHistory(cmd, repo, given, branch, items, func(q ask.Question) (ask.Question, error) {
		return q.AtTerminal(cmd.Context(), terminal.Options{Verb: "record the answers"})
	})
	if leftUnfinished(cmd, err) {
		return errors.New("the card was not finished; run the same command again for the rest")
	}
	return err
}

// answerHistory gets answers to a branch's findings from put, and records them in a commit there, even if put fails.
func answerHistory(
	cmd *cobra.Command, repo *gitx.Repo, given *ask.Memory, branch gitx.Branch, items []*audit.Item,
	put func(ask.Question) (ask.Question, error),
) error {
	found, err := audit.QuestionsFor(repo, items)
	if err != nil {
		return err
	}
	shown, err := withMoves(cmd.Context(), repo, found)
	if err != nil {
		return err
	}
	q, err := given.History(repo, branch.Name, shown)
	if err != nil {
		return err
	}
	_, askErr := put(q)
	var revisit audit.Revisit
	for _, finding := range found {
		if answer := given.Answer(finding.Item); answer.Choice != "" {
			revisit.Answer(finding, answer)
		}
	}
	if revisit.Len() == 0 {
		return askErr
	}
	id, err := revisit.Commit(cmd.Context(), newGate(), repo, branch)
	if err != nil {
		return err
	}
	out, name := cmd.OutOrStdout(), plain.Line(cmp.Or(branch.Name, "HEAD"))
	fmt.Fprintf(out, "Recorded %s in %s on %s.\n", plain.Count(revisit.Len(), "answer"), id.Short(), name)
	if branch.Remote != "" {
		fmt.Fprintf(out, "That is a new local branch; push it to %s for the answers to count there.\n",
			plain.Line(branch.Remote))
	}
	return askErr
}

// withMoves returns the findings of some commits as items, with the moves that each commit makes.
func withMoves(ctx context.Context, repo *gitx.Repo, found []audit.Question) ([]card.Item, error) {
	objects := repo.Objects()
	defer objects.Close()
	var all []card.Item
	for first, n := 0, 0; n < len(found); n++ {
		all = append(all, found[n].Item)
		id := found[n].Commit
		if n+1 < len(found) && found[n+1].Commit == id {
			continue
		}
		items := all[first:]
		first = n + 1
		if !slices.ContainsFunc(items, card.Item.ComesOrGoes) {
			continue
		}
		query := gitx.LogRequest{Revisions: []string{string(id)}, Order: gitx.AsGiven, Changes: true}
		for commit, err := range repo.Log(ctx, query) {
			if err != nil {
				return nil, err
			}
			card.PairMoves(items, objects, commit.Changes, signals.Moves)
		}
	}
	return all, nil
}
