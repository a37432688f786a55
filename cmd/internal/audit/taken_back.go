package audit

import (
	"context"
	"path/filepath"
	"slices"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gitx"
)

// Restoring a guard raises no finding, so no later item shows that a signal was taken back.
// The item's change is read again instead, as if it had led straight to a later version of its file.

// mostToReread is the longest range in which that is done. It would double
// the time of a long report, where only a return to the file's very version counts.
const mostToReread = 100

// undoTakenBack settles the items of which nothing is left at the head, or just before a later item in their file.
func (a *auditor) undoTakenBack(ctx context.Context, threads []*thread) error {
	if !a.Until.IsZero() {
		return nil
	}
	r := a.newReader()
	defer r.close()
	trees := gitx.NewTrees(r.objects)
	for _, t := range threads {
		for at, item := range t.items {
			if !undoable(item) || !item.exact() || !item.Finding.ByContent() {
				continue
			}
			ends := []gitx.ObjectID{a.Head}
			if at > 0 && t.items[at-1].Commit.parent != "" {
				ends = append(ends, t.items[at-1].Commit.parent)
			}
			gone, err := r.goneByAny(ctx, trees, item, ends)
			if err != nil {
				return err
			}
			if gone {
				item.undo()
			}
		}
	}
	return nil
}

func (r *reader) goneByAny(ctx context.Context, trees *gitx.Trees, item *Item, ends []gitx.ObjectID) (bool, error) {
	for _, end := range ends {
		later, err := trees.Entry(end, item.Change.Path)
		if err != nil {
			return false, err
		}
		rereads := r.result.Commits <= mostToReread
		returned := later.Exists() && later == item.Change.Old
		mayBeGone := returned || rereads
		if later == item.Change.New || !mayBeGone {
			continue
		}
		gone, err := r.goneBy(ctx, item, end, later)
		if gone && end != r.Head { // a branch that never had the change has not taken it back
			gone, err = r.ancestry.reaches(r.repo, end, item.Commit.ID)
		}
		if gone || err != nil {
			return gone, err
		}
	}
	return false, nil
}

// goneBy reports whether nothing that an item was raised for is left at end, where its file is later.
func (r *reader) goneBy(ctx context.Context, item *Item, end gitx.ObjectID, later gitx.Entry) (bool, error) {
	path := item.Change.Path
	net := gate.Changes{Parent: item.Commit.parent, Content: r.objects}
	if later != item.Change.Old {
		net.Files = []gitx.Change{{Path: path, Old: item.Change.Old, New: later}}
	}
	if !later.Exists() { // it may have moved
		since, err := r.comparer.Changes(item.Commit.ID, end)
		if err != nil {
			return false, err
		}
		net.Files = append(net.Files, lists.Where(since, func(c gitx.Change) bool {
			alike := filepath.Ext(c.Path) == filepath.Ext(path) || c.New == item.Change.New
			return alike && !c.Old.Exists()
		})...)
	}
	r.fetch(net.Files)
	livesOn, err := r.signals.Renews(ctx, r.Policy, net, *item.Finding, item.livesOnIn)
	if err != nil || r.unreachable.Load() || livesOn {
		return false, err
	}
	if len(item.Finding.Signals) == 0 || !later.Exists() || later == item.Change.Old {
		return true, nil
	}
	// A signal also stops showing when its function is renamed, or its file can no longer be read.
	// If it was really taken back, then going back to the item's version raises it again.
	back := gitx.Change{Path: path, Old: later, New: item.Change.New}
	again := gate.Changes{Parent: end, Files: []gitx.Change{back}, Content: r.objects}
	named := *item.Finding
	named.Unnamed = 0
	return r.signals.Renews(ctx, r.Policy, again, named, item.isRepeatedBy)
}

// isRepeatedBy reports whether a finding has all of the item's signals.
func (i *Item) isRepeatedBy(again findings.Finding) bool {
	return !slices.ContainsFunc(i.Finding.Signals, func(s findings.Signal) bool { return !raises(again, s) })
}

// livesOnIn reports whether a finding may hold some of what the item was raised for.
func (i *Item) livesOnIn(left findings.Finding) bool {
	related := left.Path == i.Change.Path || left.Rule == i.Finding.Rule
	if related && i.Finding.Unnamed != 0 && left.Unnamed != 0 {
		return true
	}
	return slices.ContainsFunc(i.Finding.Signals, func(s findings.Signal) bool { return raises(left, s) })
}

func raises(finding findings.Finding, signal findings.Signal) bool {
	return slices.ContainsFunc(finding.Signals, func(s findings.Signal) bool {
		return s.Rule == signal.Rule && s.Key == signal.Key
	})
}
