package commit

import (
	"context"
	"maps"
	"slices"
	"time"

	"gitvow/card"
	"gitvow/card/terminal"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// Pending returns the card that is waiting for a person: the stopped commit's
// or, with none, the one for the files as they stand.
func (f Flow) Pending(ctx context.Context) (card.Card, error) {
	p, err := f.Gate.Policy(f.Repo)
	if err != nil {
		return card.Card{}, err
	}
	progress, err := f.Repo.Progress()
	if err != nil {
		return card.Card{}, err
	}
	if err := f.sweepDrafts(ctx); err != nil {
		return card.Card{}, err
	}
	if err := f.ledger().CatchUp(p); err != nil {
		return card.Card{}, err
	}
	undone, err := f.reopenUndone(ctx)
	if err != nil {
		return card.Card{}, err
	}
	w := itemFinder{Flow: f, policy: p, parent: progress.Head, objects: f.Repo.Objects(), recorded: byFinding(undone), carded: func(string) bool { return true }}
	defer w.objects.Close()
	if w.entries, err = f.ledger().Read(); err != nil {
		return card.Card{}, err
	}
	if c, stopped, err := f.Stopped(); stopped || err != nil {
		return c, err
	}
	changes, err := w.standing(progress)
	if err != nil {
		return card.Card{}, err
	}
	items, err := w.items(ctx, changes, w.entries.Commands())
	if err != nil {
		return card.Card{}, err
	}
	return f.cardOf(items, p, time.Time{})
}

// standing returns what committing the agents' files now would change.
func (w itemFinder) standing(progress gitx.Progress) ([]gitx.Change, error) {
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
	if err := w.ledger().NoteUndone(w.entries, dirty); err != nil {
		return nil, err
	}
	if all {
		wanted = lists.SetOf(lists.Where(dirty, func(path string) bool { return gate.MayFind(w.policy, path) }))
	}
	dirty = lists.Where(dirty, func(path string) bool { return wanted[path] })
	changes, err := w.Repo.Standing(progress.Head, dirty)
	if err == nil && len(progress.Merging) > 0 {
		var theirs []gitx.Change
		theirs, err = w.Repo.Standing(progress.Merging[0], dirty)
		unfinished := lists.SetOf(dirty)
		changes = eitherSide(changes, lists.Where(theirs, func(c gitx.Change) bool { return unfinished[c.Path] }), w.onSideBranch(w.policy))
	}
	if err == nil && !all {
		wanted, err = w.ledger().AgentsFiles(w.entries, w.objects, changes)
	}
	return lists.Where(changes, func(c gitx.Change) bool { return wanted[c.Path] }), err
}

// Review puts a card to the person at a terminal and keeps what they answer, also if they leave it unfinished.
func (f Flow) Review(ctx context.Context, c card.Card, opts terminal.Options) (card.Card, error) {
	objects := f.Repo.Objects()
	defer objects.Close()
	c, err := terminal.Ask(ctx, c, card.DiffsFrom(objects), opts)
	if keepErr := f.Answer(c, findings.ViaTerminal); keepErr != nil {
		return c, keepErr
	}
	return c, err
}
