package audit

import (
	"errors"
	"slices"

	"gitvow/cmd/internal/lists"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// followMoves merges again each file that one side moved and the other changed. Path by path, its old name looks like
// a conflict and its new one like the mover's alone, whatever became of the change.
func (r *reader) followMoves(own *mergeWork, merge *gitx.Commit, ancestor ancestors) error {
	contested := lists.Where(own.changes, func(c gitx.Change) bool { return !c.New.Exists() && !own.sides[c.Path].exact })
	if len(contested) == 0 || len(merge.Parents) != 2 {
		return nil
	}
	trees := gitx.NewTrees(r.objects)
	for editor, parent := range merge.Parents {
		fromEditor, err := r.comparer.Changes(parent, merge.ID)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(contested, func(c gitx.Change) bool { return slices.Contains(fromEditor, c) }) {
			continue
		}
		r.fetch(lists.Where(fromEditor, func(c gitx.Change) bool { return !c.Old.Exists() || !c.New.Exists() }))
		moves := signals.Moves(r.objects, fromEditor)
		for _, origin := range contested {
			path, isMoved := moves[origin.Path]
			if !isMoved {
				continue
			}
			moved, movedErr := trees.Entry(merge.Parents[1-editor], path)
			result, resultErr := trees.Entry(merge.ID, path)
			if err := errors.Join(movedErr, resultErr); err != nil {
				return err
			}
			if !moved.Exists() { // the merge itself has moved it
				continue
			}
			fromMover := gitx.Change{Path: path, Old: moved, New: result}
			clean, err := r.mergesAcrossMove(ancestor(origin.Path, origin.New), origin.Old, fromMover)
			if err != nil {
				return err
			}
			own.changes = slices.DeleteFunc(own.changes, func(c gitx.Change) bool { return c == origin || c.Path == path })
			if !clean {
				own.addMoved(origin, fromMover, editor == 0)
			}
		}
	}
	return nil
}

// mergesAcrossMove reports whether the edited and the moved version of a file merge without conflict into its result.
func (r *reader) mergesAcrossMove(base, edited gitx.Entry, fromMover gitx.Change) (bool, error) {
	if fromMover.Old == base {
		return fromMover.New == edited, nil
	}
	r.fetch([]gitx.Change{fromMover})
	return r.mergesTo(base, []gitx.Entry{edited, fromMover.Old}, fromMover.New)
}

// addMoved counts a moved file as a resolved conflict. To the side that only edited it, it arrives from its origin.
func (w *mergeWork) addMoved(origin, fromMover gitx.Change, editorIsFirst bool) {
	side := &mergeSides{fromParents: []gitx.Change{{Path: fromMover.Path, New: fromMover.New}}}
	if fromMover.Old != fromMover.New {
		side.fromParents = append(side.fromParents, fromMover)
	}
	if !editorIsFirst {
		slices.Reverse(side.fromParents)
	}
	w.sides[fromMover.Path] = side
	w.changes, w.origins = append(w.changes, side.fromLast()), append(w.origins, origin)
}
