package commit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"syscall"
	"time"

	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/gate/policy"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// Pending returns the findings that wait for a person: the stopped
// commit's or, with none, those of the files as they stand.
func (f Flow) Pending(ctx context.Context) (q ask.Question, stopped bool, err error) {
	p, err := f.Gate.Policy(f.Repo)
	if err != nil {
		return q, false, err
	}
	progress, err := f.Repo.Progress()
	if err != nil {
		return q, false, err
	}
	undone, err := f.followHead(ctx)
	if err != nil && !isReadOnly(err) { // the next commit does the same work
		return q, false, err
	}
	entries, err := f.ledger().Current()
	if err != nil {
		return q, false, err
	}
	q, stopped, err = f.waiting().Stopped(f.Session)
	if stopped || err != nil {
		return q, stopped, err
	}
	if len(entries.Paths()) > 0 || p.Decisions.Review == policy.ReviewAll {
		aside, err := f.ledger().ForCard()
		if isReadOnly(err) { // such a card cannot be answered, so its content need not outlive this call
			var discard func()
			aside, discard, err = f.Repo.AsideForNow()
			if err == nil {
				defer discard()
			}
		}
		if err != nil {
			return q, false, err
		}
		f.Repo = aside
	}
	w := itemFinder{
		Flow: f, policy: p, parent: progress.Head, objects: f.Repo.Objects(), entries: entries,
		recorded: byFinding(undone), carded: func(string) bool { return true },
	}
	defer w.objects.Close()
	changes, err := w.standing(progress)
	if err != nil {
		return q, false, err
	}
	items, err := w.items(ctx, changes, w.entries.Commands())
	if err != nil {
		return q, false, err
	}
	q, err = f.waiting().Question(f.cardOf(items, p), time.Time{})
	return q, false, err
}

// followHead brings the store up to date after what no hook was told of: a reset, or a commit that was killed
// before post-commit. It writes only after one of those, and returns the answers of the commits that were undone.
func (f Flow) followHead(ctx context.Context) ([]findings.Answer, error) {
	if err := f.sweepDrafts(ctx); err != nil {
		return nil, err
	}
	tips, err := f.undoneTips()
	if err != nil {
		return nil, err
	}
	return f.reopenUndone(ctx, tips)
}

// isReadOnly reports whether a write was forbidden, as an agent's sandbox forbids those to .git.
func isReadOnly(err error) bool {
	return errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission)
}

// PendingElsewhere is Pending for each other worktree that has findings. One that cannot be read hides no other.
func (f Flow) PendingElsewhere(ctx context.Context) ([]ask.Question, error) {
	worktrees, err := f.Repo.Worktrees()
	problems := []error{err}
	var waiting []ask.Question
	for _, f.Repo = range worktrees[1:] {
		if _, err := os.Stat(f.store().Dir); err != nil { // no agent has worked there
			continue
		}
		q, _, err := f.Pending(ctx)
		if err != nil {
			problems = append(problems, fmt.Errorf("the worktree %s: %w", f.Repo.Root, err))
		} else if len(q.Card.Items) > 0 {
			q.Card.Elsewhere = f.Repo.Root
			waiting = append(waiting, q)
		}
	}
	return waiting, errors.Join(problems...)
}

// standing returns what committing the agents' files now would change, and notes what it is read beside.
func (w *itemFinder) standing(progress gitx.Progress) ([]gitx.Change, error) {
	wanted, all := w.entries.Paths(), w.policy.Decisions.Review == policy.ReviewAll
	if len(wanted) == 0 && !all {
		return nil, nil
	}
	var within []string
	if !all {
		within = slices.Collect(maps.Keys(wanted))
	}
	dirty, err := w.Repo.Dirty(within...)
	if err != nil {
		return nil, err
	}
	if all {
		wanted = lists.SetOf(dirty)
	}
	dirty = lists.Where(dirty, func(path string) bool { return wanted[path] })
	changes, err := w.Repo.Standing(progress.Head, dirty)
	w.beside = changes
	if err == nil && len(progress.Merging) > 0 {
		var theirs []gitx.Change
		theirs, err = w.Repo.Standing(progress.Merging[0], dirty)
		unfinished := lists.SetOf(dirty)
		theirs = lists.Where(theirs, func(c gitx.Change) bool { return unfinished[c.Path] })
		parents := append([]gitx.ObjectID{progress.Head}, progress.Merging...)
		w.merge = signals.Merge{Repo: w.Repo, Parents: parents, Sides: [][]gitx.Change{changes, theirs}}
		changes, w.beside = w.followMoves(eitherSide(changes, theirs, w.onSideBranch(w.policy)), w.merge.Sides)
	}
	if err == nil && !all {
		wanted, err = w.ledger().AgentsFiles(w.entries, w.objects, changes)
	}
	return lists.Where(changes, func(c gitx.Change) bool { return wanted[c.Path] }), err
}
