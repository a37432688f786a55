package audit

import (
	"context"
	"errors"
	"slices"

	"gitvow/cmd/internal/lists"
	"gitvow/gate"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// movedFile is one that a side of a merge moved, while the other edited it.
type movedFile struct {
	base      gitx.Entry
	origin    gitx.Change // its deletion, from the editor's side
	fromMover gitx.Change
	editor    int // which of the two parents
}

// followMoves merges again each file that one side moved and the other changed. Path by path, its old name looks like
// a conflict and its new one like the mover's alone, whatever became of the change.
func (r *reader) followMoves(ctx context.Context, own *mergeWork, merge *gitx.Commit, ancestor ancestors) error {
	gone := lists.Where(own.changes, func(c gitx.Change) bool { return !c.New.Exists() && !own.sides[c.Path].exact })
	if len(gone) == 0 || len(merge.Parents) != 2 {
		return nil
	}
	moved, err := r.movedIn(merge, gone, ancestor)
	if err != nil {
		return err
	}
	ends := lists.Set{}
	for _, file := range moved {
		ends[file.origin.Path], ends[file.fromMover.Path] = true, true
	}
	own.changes = slices.DeleteFunc(own.changes, func(c gitx.Change) bool { return ends[c.Path] })
	for _, file := range moved {
		isOwn, err := r.isMergesOwn(ctx, file)
		if err != nil {
			return err
		}
		if isOwn {
			own.addMoved(file)
		}
	}
	return nil
}

// isMergesOwn reports whether a merge has to answer for a moved file.
func (r *reader) isMergesOwn(ctx context.Context, file movedFile) (bool, error) {
	if clean, err := r.mergesAcrossMove(file); err != nil || !clean {
		return true, err
	}
	return r.isHeldToMore(ctx, file)
}

// movedIn returns those of the files that are gone from a merge which one of its sides had moved.
func (r *reader) movedIn(merge *gitx.Commit, gone []gitx.Change, ancestor ancestors) (all []movedFile, err error) {
	trees, isGone := gitx.NewTrees(r.objects), lists.SetOf(gitx.Paths(gone))
	for editor, parent := range merge.Parents {
		fromEditor, err := r.comparer.Changes(parent, merge.ID)
		if err != nil {
			return nil, err
		}
		origins := lists.Where(fromEditor, func(c gitx.Change) bool { return isGone[c.Path] })
		if len(origins) == 0 {
			continue
		}
		r.fetch(lists.Where(fromEditor, func(c gitx.Change) bool { return !c.Old.Exists() || !c.New.Exists() }))
		moves := signals.Moves(r.objects, fromEditor)
		for _, origin := range origins {
			path, isMoved := moves[origin.Path]
			if !isMoved {
				continue
			}
			moved, movedErr := trees.Entry(merge.Parents[1-editor], path)
			result, resultErr := trees.Entry(merge.ID, path)
			if err := errors.Join(movedErr, resultErr); err != nil {
				return nil, err
			}
			if moved.Exists() { // or else the merge itself has moved it
				fromMover := gitx.Change{Path: path, Old: moved, New: result}
				all = append(all, movedFile{ancestor(origin.Path, origin.New), origin, fromMover, editor})
			}
		}
	}
	return all, nil
}

// mergesAcrossMove reports whether the edited and the moved version of a file merge without conflict into its result.
func (r *reader) mergesAcrossMove(file movedFile) (bool, error) {
	edited, moved, result := file.origin.Old, file.fromMover.Old, file.fromMover.New
	if moved == file.base {
		return result == edited, nil
	}
	r.fetch([]gitx.Change{file.fromMover})
	return r.mergesTo(file.base, []gitx.Entry{edited, moved}, result)
}

// isHeldToMore reports whether a file's edit could be asked about at its new path, where at its old one it was not.
func (r *reader) isHeldToMore(ctx context.Context, file movedFile) (bool, error) {
	from, to := file.origin.Path, file.fromMover.Path
	if !r.signals.ReadsNoMore(from, to) {
		return true, nil
	}
	edited := file.origin.Old
	edits := []gitx.Change{{Path: from, Old: file.base, New: edited}, {Path: to, Old: file.base, New: edited}}
	for _, p := range r.policies {
		raised, err := gate.Find(ctx, p, gate.Changes{Files: edits, Content: r.objects})
		if err != nil {
			return false, err
		}
		ruleAt := map[string]string{}
		for _, finding := range raised {
			ruleAt[finding.Path] = finding.Rule
		}
		if ruleAt[to] != "" && ruleAt[to] != ruleAt[from] {
			return true, nil
		}
	}
	return false, nil
}

// addMoved counts a moved file as a resolved conflict. To the side that only edited it, it arrives from its origin.
func (w *mergeWork) addMoved(file movedFile) {
	path := file.fromMover.Path
	side := &mergeSides{fromParents: []gitx.Change{{Path: path, New: file.fromMover.New}}}
	if file.fromMover.Old != file.fromMover.New {
		side.fromParents = append(side.fromParents, file.fromMover)
	}
	if file.editor > 0 {
		slices.Reverse(side.fromParents)
	}
	w.sides[path] = side
	w.changes, w.origins = append(w.changes, side.fromLast()), append(w.origins, file.origin)
}
