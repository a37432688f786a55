package audit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"gitvow/cmd/internal/lists"
	"gitvow/gitx"
	"gitvow/gitx/patch"
)

// mergeSides is how a merge's version of a file relates to its parents'.
type mergeSides struct {
	fromParents []gitx.Change // from each parent that has another version
	// exact says that the item's change starts from the very version that merging gives.
	exact bool
}

// mergeWork is what a merge adds of its own.
type mergeWork struct {
	changes []gitx.Change
	sides   map[string]*mergeSides // by path
	origins []gitx.Change          // the deletions of those that one side had moved, as the other side sees them
}

// ownWork looks wherever a merge's result is not what a clean three-way merge gives. That includes a conflict's
// resolution and a side that was dropped. No attribute or merge driver plays a part.
func (r *reader) ownWork(ctx context.Context, merge *gitx.Commit) (mergeWork, error) {
	bases, err := r.ancestry.mergeBases(ctx, merge.Parents)
	if err != nil {
		return mergeWork{}, err
	}
	fromParents, ancestor, err := r.compareMerge(merge, bases)
	if err != nil {
		return mergeWork{}, err
	}
	var paths []string
	sides := map[string]*mergeSides{}
	for _, change := range fromParents {
		if sides[change.Path] == nil {
			paths, sides[change.Path] = append(paths, change.Path), &mergeSides{}
		}
		sides[change.Path].fromParents = append(sides[change.Path].fromParents, change)
	}
	if len(paths) == 0 {
		return mergeWork{}, nil
	}
	if r.partial {
		r.fetch(inputsOf(sides, ancestor))
	}
	own := mergeWork{sides: sides}
	for _, path := range paths {
		side := sides[path]
		change := side.fromLast()
		original := ancestor(path, change.New)
		versions := side.changedVersions(original, len(merge.Parents))
		var clean bool
		side.exact = len(versions) == 1
		if side.exact {
			clean, change.Old = versions[0] == change.New, versions[0]
		} else if clean, err = r.mergesTo(original, versions, change.New); err != nil {
			return mergeWork{}, err
		}
		if !clean {
			own.changes = append(own.changes, change)
		}
	}
	err = r.followMoves(ctx, &own, merge, ancestor)
	return own, err
}

// fromLast returns the change from the last parent. That is most often the base, so a seal from it also fits the
// branch's squash.
func (s *mergeSides) fromLast() gitx.Change { return s.fromParents[len(s.fromParents)-1] }

// compareMerge returns a merge's changes from each parent in turn, for at least the files that
// may not have merged cleanly, and a way to learn a file's version in the base from that in the merge.
func (r *reader) compareMerge(merge *gitx.Commit, bases []gitx.ObjectID) ([]gitx.Change, ancestors, error) {
	if len(bases) == 1 && len(merge.Parents) == 2 {
		taken, takenErr := r.comparer.Changes(merge.Parents[0], merge.ID)
		offered, offeredErr := r.comparer.Changes(bases[0], merge.Parents[1])
		if err := errors.Join(takenErr, offeredErr); err != nil {
			return nil, nil, err
		}
		if slices.EqualFunc(taken, offered, func(a, b gitx.Change) bool { return a.Path == b.Path }) {
			return contested(taken, offered), ancestorsBy(offered), nil
		}
	}
	fromParents, err := r.comparer.FromParents(merge)
	if err != nil || len(fromParents) == 0 {
		return nil, nil, err
	}
	ancestor, err := r.ancestorsIn(bases, merge.ID)
	return fromParents, ancestor, err
}

// ancestorsIn merges several bases into one, as git does: a file is as the first base has it that has changed it.
func (r *reader) ancestorsIn(bases []gitx.ObjectID, merge gitx.ObjectID) (ancestors, error) {
	in := func(base gitx.ObjectID) (ancestors, error) {
		if base == "" {
			return func(string, gitx.Entry) gitx.Entry { return gitx.Entry{} }, nil
		}
		fromBase, err := r.comparer.Changes(base, merge)
		return ancestorsBy(fromBase), err
	}
	if len(bases) < 2 {
		return in(cmp.Or(bases...))
	}
	root, err := r.repo.MergeBase(bases...)
	if err != nil {
		return nil, err
	}
	all := make([]ancestors, len(bases)+1)
	for i, base := range append([]gitx.ObjectID{root}, bases...) {
		if all[i], err = in(base); err != nil {
			return nil, err
		}
	}
	return func(path string, merged gitx.Entry) gitx.Entry {
		original := all[0](path, merged)
		for _, inBase := range all[1:] {
			if version := inBase(path, merged); version != original {
				return version
			}
		}
		return original
	}, nil
}

// contested is for a merge that changes the same files in its first parent as its second did in the base. Most do,
// and then two diffs as small as the branch hold every version, however far the first parent has moved on.
// It returns the changes from each parent to the files that the merge has not simply taken.
func contested(taken, offered []gitx.Change) (fromParents []gitx.Change) {
	for i, change := range taken {
		if change == offered[i] {
			continue
		}
		fromParents = append(fromParents, change)
		if theirs := offered[i].New; theirs != change.New {
			fromParents = append(fromParents, gitx.Change{Path: change.Path, Old: theirs, New: change.New})
		}
	}
	return fromParents
}

// ancestors returns a file's version in the merge base, given its version in the merge.
type ancestors func(path string, merged gitx.Entry) gitx.Entry

func ancestorsBy(fromBase []gitx.Change) ancestors {
	before := make(map[string]gitx.Entry, len(fromBase))
	for _, change := range fromBase {
		before[change.Path] = change.Old
	}
	return func(path string, merged gitx.Entry) gitx.Entry {
		if entry, changed := before[path]; changed {
			return entry
		}
		return merged
	}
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
func (r *reader) mergesTo(base gitx.Entry, versions []gitx.Entry, result gitx.Entry) (bool, error) {
	mode := base.Mode
	for _, version := range versions {
		if version.Mode != base.Mode {
			mode = version.Mode
		}
	}
	contents := make([][]byte, 0, len(versions)+2)
	for _, entry := range slices.Concat([]gitx.Entry{base, result}, versions) {
		isIrregular := entry.Mode != gitx.ModeFile && entry.Mode != gitx.ModeExecutable
		if isIrregular || mode != result.Mode {
			return false, nil
		}
		content, err := r.objects.ReadEntry(entry, patch.MaxBytes)
		if errors.Is(err, gitx.ErrTooLarge) || errors.Is(err, fs.ErrNotExist) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		contents = append(contents, content)
	}
	return r.textsMergeTo(contents[0], contents[2:], contents[1])
}

// textsMergeTo asks git only about the unclear cases, since a process for each file would be most of an audit's time.
func (r *reader) textsMergeTo(base []byte, versions [][]byte, result []byte) (bool, error) {
	// Git merges no binary file.
	binary := slices.ContainsFunc(versions, func(text []byte) bool { return bytes.IndexByte(text, 0) >= 0 })
	if len(versions) == 2 && !binary {
		merged, apart := patch.MergeApart(string(base), string(versions[0]), string(versions[1]))
		if apart && merged == string(result) {
			return true, nil
		}
	}
	if !linesFit(base, versions, result) {
		return false, nil
	}
	merged, clean, err := r.repo.MergeTexts(base, versions)
	return clean && bytes.Equal(merged, result), err
}

// linesFit reports whether result has the lines that any clean merge would:
// none that all versions lack, and each that one of them adds to the base's.
func linesFit(base []byte, versions [][]byte, result []byte) bool {
	const inBase, inVersion, inResult = 1, 2, 4
	places := map[string]int{}
	mark := func(text []byte, place int) {
		for line := range strings.Lines(string(text)) {
			places[strings.TrimRight(line, "\r\n")] |= place
		}
	}
	mark(base, inBase)
	mark(result, inResult)
	for _, version := range versions {
		mark(version, inVersion)
	}
	for _, found := range places {
		if found == inResult || found == inVersion {
			return false
		}
	}
	return true
}

// fetch is the auditor's, and starts no process if the clone has everything already.
func (r *reader) fetch(changes []gitx.Change) {
	lacks := func(entry gitx.Entry) bool {
		return errors.Is(r.objects.StreamEntry(entry, func(int64, io.Reader) error { return nil }), fs.ErrNotExist)
	}
	if r.partial && slices.ContainsFunc(changes, func(c gitx.Change) bool { return lacks(c.Old) || lacks(c.New) }) {
		r.auditor.fetch(changes)
	}
}

// inputsOf returns changes that hold every version which merging some files again will read.
func inputsOf(sides map[string]*mergeSides, ancestor ancestors) []gitx.Change {
	var inputs []gitx.Change
	for path, side := range sides {
		merged := side.fromParents[0].New
		original := ancestor(path, merged)
		differing := lists.Where(side.fromParents, func(c gitx.Change) bool { return c.Old != original })
		if len(differing) > 0 {
			inputs = append(append(inputs, gitx.Change{Old: original}), differing...)
		}
	}
	return inputs
}

// byParent returns, parent by parent, the changes to the files whose conflicts a merge has resolved.
func (w mergeWork) byParent() [][]gitx.Change {
	var sides [][]gitx.Change
	for _, change := range w.changes {
		if w.sides[change.Path].exact {
			continue
		}
		for i, fromParent := range w.sides[change.Path].fromParents {
			if i == len(sides) {
				sides = append(sides, nil)
			}
			sides[i] = append(sides[i], fromParent)
		}
	}
	return sides
}
