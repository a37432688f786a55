package audit

import (
	"context"
	"slices"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/gitx"
)

// mostToMeasure bounds the changes that are read in search of one that a later
// commit takes back among other edits. No pull request comes near it, and an
// audit of years would otherwise read every version of every flagged file.
const mostToMeasure = 200

// findUndone settles the changes that did not last.
func (a *auditor) findUndone(ctx context.Context) error {
	var unsettled []*thread
	size := 0
	for _, t := range a.threads {
		// Unsettled changes go first, so that an accepted one that is lost and made again still stands.
		undoRoundTrips(slices.DeleteFunc(slices.Clone(t.items), func(item *Item) bool { return item.Status.Settled() }))
		undoRoundTrips(slices.DeleteFunc(slices.Clone(t.items), func(item *Item) bool { return item.Undone }))
		if slices.ContainsFunc(t.items, undoable) {
			unsettled, size = append(unsettled, t), size+len(t.items)
		}
	}
	if len(unsettled) == 0 {
		return nil
	}
	if err := a.undoUnchanged(unsettled); err != nil {
		return err
	}
	if size <= mostToMeasure {
		for _, t := range unsettled {
			if err := a.undoOpposites(t.items); err != nil {
				return err
			}
		}
	}
	if err := a.undoTakenBack(ctx, unsettled); err != nil {
		return err
	}
	return a.undoReworked(ctx, unsettled)
}

func undoable(item *Item) bool { return item.Change.Path != "" && !item.Status.Settled() }

func (i *Item) undo() {
	i.Undone = true
	if !i.Status.Settled() {
		i.Status = Undone
	}
}

// exact reports whether the item's Change is all that its commit did to the file, and no more.
func (i *Item) exact() bool {
	if i.Change.Path == "" {
		return false
	}
	return i.merge == nil || i.merge.exact
}

// undoRoundTrips finds the unbroken series of changes that bring a file back to a version that it had.
func undoRoundTrips(newestFirst []*Item) {
	var series []*Item
	starts := map[gitx.Entry]int{} // where in the series the file had each version
	for _, item := range slices.Backward(newestFirst) {
		n := len(series)
		breaksSeries := n > 0 && series[n-1].Change.New != item.Change.Old
		if !item.exact() || breaksSeries {
			series, starts = nil, map[gitx.Entry]int{}
		}
		if !item.exact() {
			continue
		}
		starts[item.Change.Old], series = len(series), append(series, item)
		start, returned := starts[item.Change.New]
		if !returned {
			continue
		}
		for _, undone := range series[start:] {
			undone.undo()
			delete(starts, undone.Change.Old)
		}
		series = series[:start]
	}
}

// undoUnchanged settles every change to a file that the range leaves as it found it.
func (a *auditor) undoUnchanged(threads []*thread) error {
	if a.Base == "" || !a.Until.IsZero() {
		return nil
	}
	fork, err := a.forkPoint()
	if err != nil || fork == "" {
		return err
	}
	changes, err := a.comparer.Changes(fork, a.Head)
	if err != nil {
		return err
	}
	changed := lists.SetOf(gitx.Paths(changes))
	trees := gitx.NewTrees(a.objects)
	for _, t := range threads {
		for _, item := range t.items {
			if item.Change.Path == "" || changed[item.Change.Path] {
				continue
			}
			atHead, err := trees.Entry(a.Head, item.Change.Path)
			if err != nil {
				return err
			}
			// A file that came and went may have moved, which raises nothing and takes its signals along.
			if atHead.Exists() || !item.Finding.ByContent() {
				item.undo()
			}
		}
	}
	return nil
}

// forkPoint returns the merge base of the range. The base is that if the range starts from it, and so is a
// single boundary commit. Either spares git a second walk.
func (a *auditor) forkPoint() (gitx.ObjectID, error) {
	if a.boundary[a.Base] {
		return a.Base, nil
	}
	if len(a.boundary) == 1 && a.Since.IsZero() {
		for id := range a.boundary {
			return id, nil
		}
	}
	return a.repo.MergeBase(a.Base, a.Head)
}

// undoOpposites pairs each unsettled change with one whose digest is its
// opposite, as a revert's is after other edits. Each change is used once, and
// one that is unsettled too is preferred.
func (a *auditor) undoOpposites(items []*Item) error {
	byDigest := map[findings.Digest][]*Item{}
	digests := map[*Item]findings.Digest{}
	for _, item := range items {
		if item.exact() && !item.Undone && len(items) > 1 {
			measured, err := a.measure(item.Change)
			if err != nil {
				return err
			}
			digests[item], byDigest[measured.Digest] = measured.Digest, append(byDigest[measured.Digest], item)
		}
	}
	for _, wantSettled := range [...]bool{false, true} {
		for _, item := range items {
			if digests[item] == 0 || !undoable(item) {
				continue
			}
			opposites := byDigest[-digests[item]]
			if at := slices.IndexFunc(opposites, func(other *Item) bool {
				// Next to each other, they would have made a round trip had nothing else changed.
				adjacent := other.Change.Old == item.Change.New || other.Change.New == item.Change.Old
				return !other.Undone && other.Status.Settled() == wantSettled && !adjacent
			}); at >= 0 {
				item.undo()
				opposites[at].undo()
			}
		}
	}
	return nil
}
