package audit

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gitx"
	"gitvow/gitx/patch"
)

// undoReworked settles a declined change that was then fixed: the agreed changes which follow it in its
// file go over every place that it touched, and none of its signals lives on without having been asked again.
func (a *auditor) undoReworked(ctx context.Context, threads []*thread) error {
	r := a.newReader()
	defer r.close()
	for _, t := range threads {
		for at, item := range t.items {
			if item.Status != Declined || !item.exact() {
				continue
			}
			fixes := fixesOf(item, t.items[:at])
			if len(fixes) == 0 {
				continue
			}
			reworked, err := r.reworked(ctx, item, fixes)
			if err != nil {
				return err
			}
			if reworked {
				item.undo()
				last := fixes[len(fixes)-1]
				last.reworks = slices.Concat(last.reworks, []*Item{item}, fixes[:len(fixes)-1])
			}
		}
	}
	return nil
}

// fixesOf returns, oldest first, the agreed changes that lead on unbroken from an item's.
func fixesOf(item *Item, newer []*Item) []*Item {
	var fixes []*Item
	version := item.Change.New
	for _, next := range slices.Backward(newer) {
		agreed := next.Status == Accepted || next.Status == Approved
		// A fix that was itself declined and fixed again is a step on the way.
		stands := agreed && !next.Undone
		fixedAgain := next.Undone && next.Answer() != nil && next.Answer().Choice == findings.Decline
		onTheWay := stands || fixedAgain
		if !onTheWay || !next.exact() || next.Change.Old != version {
			break
		}
		fixes, version = append(fixes, next), next.Change.New
	}
	return fixes
}

func (r *reader) reworked(ctx context.Context, item *Item, fixes []*Item) (bool, error) {
	fix := gitx.Change{Path: item.Change.Path, Old: item.Change.New, New: fixes[len(fixes)-1].Change.New}
	r.fetch([]gitx.Change{item.Change, fix})
	declined, err := patch.Of(r.objects, item.Change)
	fixed, fixErr := patch.Of(r.objects, fix)
	if err = errors.Join(err, fixErr); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil || !goesOver(fixed, declined) {
		return false, err
	}
	net := gitx.Change{Path: fix.Path, Old: item.Change.Old, New: fix.New}
	changes := gate.Changes{Parent: item.Commit.parent, Files: []gitx.Change{net}, Content: r.objects}
	left, err := r.signals.Read(ctx, r.Policy, changes)
	unasked := func(s findings.Signal) bool {
		livesOn := slices.ContainsFunc(left, func(f findings.Finding) bool { return raises(f, s) })
		asked := slices.ContainsFunc(fixes, func(fix *Item) bool { return !fix.Undone && raises(*fix.Finding, s) })
		return livesOn && !asked
	}
	return !slices.ContainsFunc(item.Finding.Signals, unasked), err
}

// goesOver reports whether a later diff changes every run of lines that an earlier one changed:
// it removes one of the lines that the run added or, if there are none, adds a line in its place.
func goesOver(later, earlier patch.Diff) bool {
	removed, addedAfter := map[int]bool{}, map[int]bool{} // by line of the version between them
	for _, line := range slices.Concat(later.Hunks...) {
		removed[line.Old] = removed[line.Old] || line.Op == patch.Remove
		addedAfter[line.Old] = addedAfter[line.Old] || line.Op == patch.Add
	}
	var run []patch.Line
	for _, line := range append(slices.Concat(earlier.Hunks...), patch.Line{Op: patch.Keep}) {
		if line.Op != patch.Keep {
			run = append(run, line)
			continue
		}
		adds := slices.ContainsFunc(run, func(l patch.Line) bool { return l.Op == patch.Add })
		touched := slices.ContainsFunc(run, func(l patch.Line) bool {
			if adds {
				return l.Op == patch.Add && removed[l.New]
			}
			return addedAfter[l.New]
		})
		if len(run) > 0 && !touched {
			return false
		}
		run = nil
	}
	return len(earlier.Hunks) > 0
}
