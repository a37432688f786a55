package audit

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"gitvow/gitx"
	"gitvow/gitx/patch"
)

// mergeSides is how a merge's version of a file relates to its parents'.
type mergeSides struct {
	fromParents []gitx.Change // from each parent that has another version
	// exact says that the item's change starts from the very version that merging gives.
	exact bool
}

// ownChanges returns what a merge adds of its own to the paths wanted: wherever
// its result is not what a clean three-way merge gives. That includes a conflict's
// resolution and a side that was dropped. No attribute or merge driver plays a part.
func (a *auditor) ownChanges(ctx context.Context, merge *gitx.Commit, wanted func(path string) bool) ([]gitx.Change, map[string]*mergeSides, error) {
	base, err := a.ancestry.mergeBase(ctx, merge.Parents)
	if err != nil {
		return nil, nil, err
	}
	if plain, err := a.onlyTakesBranch(merge, base, wanted); plain || err != nil {
		return nil, nil, err
	}
	fromParents, err := a.comparer.FromParents(merge)
	if err != nil {
		return nil, nil, err
	}
	var paths []string
	sides := map[string]*mergeSides{}
	for _, change := range fromParents {
		if !wanted(change.Path) {
			continue
		}
		if sides[change.Path] == nil {
			paths, sides[change.Path] = append(paths, change.Path), &mergeSides{}
		}
		sides[change.Path].fromParents = append(sides[change.Path].fromParents, change)
	}
	if len(paths) == 0 {
		return nil, nil, nil
	}
	ancestor, err := a.ancestorOf(merge, base)
	if err != nil {
		return nil, nil, err
	}
	var own []gitx.Change
	for _, path := range paths {
		side := sides[path]
		// The last parent is most often the base, so a seal from it also fits the branch's squash.
		change := side.fromParents[len(side.fromParents)-1]
		original := ancestor(path, change.New)
		versions := side.changedVersions(original, len(merge.Parents))
		var clean bool
		if side.exact = len(versions) == 1; side.exact {
			clean, change.Old = versions[0] == change.New, versions[0]
		} else if clean, err = a.mergesTo(original, versions, change.New); err != nil {
			return nil, nil, err
		}
		if !clean {
			own = append(own, change)
		}
	}
	return own, sides, nil
}

// onlyTakesBranch reports whether a merge does to its first parent's wanted paths
// exactly what its second did to the base's. Most merges do, and it shows in two
// diffs as small as the branch, however far the first parent has moved on.
func (a *auditor) onlyTakesBranch(merge *gitx.Commit, base gitx.ObjectID, wanted func(path string) bool) (bool, error) {
	if base == "" || len(merge.Parents) != 2 {
		return false, nil
	}
	taken, err := a.comparer.Changes(merge.Parents[0], merge.ID)
	if err != nil {
		return false, err
	}
	offered, err := a.comparer.Changes(base, merge.Parents[1])
	unwanted := func(change gitx.Change) bool { return !wanted(change.Path) }
	return slices.Equal(slices.DeleteFunc(taken, unwanted), slices.DeleteFunc(offered, unwanted)), err
}

// ancestorOf returns a way to learn a file's version in the merge base from its version in the merge.
func (a *auditor) ancestorOf(merge *gitx.Commit, base gitx.ObjectID) (func(path string, merged gitx.Entry) gitx.Entry, error) {
	if base == "" {
		return func(string, gitx.Entry) gitx.Entry { return gitx.Entry{} }, nil
	}
	changes, err := a.comparer.Changes(base, merge.ID)
	before := make(map[string]gitx.Entry, len(changes))
	for _, change := range changes {
		before[change.Path] = change.Old
	}
	return func(path string, merged gitx.Entry) gitx.Entry {
		if entry, changed := before[path]; changed {
			return entry
		}
		return merged
	}, err
}

// changedVersions returns the parents' distinct versions that are not the base's, or else the base's.
func (s *mergeSides) changedVersions(base gitx.Entry, parents int) []gitx.Entry {
	var versions []gitx.Entry
	add := func(version gitx.Entry) {
		if version != base && !slices.Contains(versions, version) {
			versions = append(versions, version)
		}
	}
	for _, change := range s.fromParents {
		add(change.Old)
	}
	if len(s.fromParents) < parents {
		add(s.fromParents[0].New)
	}
	if len(versions) == 0 {
		return []gitx.Entry{base}
	}
	return versions
}

// mergesTo reports whether versions of a file merge without conflict into result.
func (a *auditor) mergesTo(base gitx.Entry, versions []gitx.Entry, result gitx.Entry) (bool, error) {
	mode := base.Mode
	for _, version := range versions {
		if version.Mode != base.Mode {
			mode = version.Mode
		}
	}
	contents := make([][]byte, 0, len(versions)+2)
	for _, entry := range slices.Concat([]gitx.Entry{base, result}, versions) {
		if entry.Mode != gitx.ModeFile && entry.Mode != gitx.ModeExecutable || mode != result.Mode {
			return false, nil
		}
		content, err := a.objects.ReadEntry(entry, patch.MaxBytes)
		if errors.Is(err, gitx.ErrTooLarge) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		contents = append(contents, content)
	}
	merged, clean, err := a.repo.MergeTexts(contents[0], contents[2:])
	return clean && bytes.Equal(merged, contents[1]), err
}
