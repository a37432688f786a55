package signals

import (
	"path"
	"slices"

	"gitvow/gate"
	"gitvow/gate/signals/code"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// mostCompared bounds the pairs of a deleted and an added file whose contents are compared in one commit.
const mostCompared = 400

// findMoves pairs each deleted file with the added one that has its content, or most of it.
func (c *commit) findMoves() {
	var deleted, added []*file
	for _, f := range c.files {
		if !f.new.exists {
			deleted = append(deleted, f)
		} else if !f.old.exists {
			added = append(added, f)
		}
	}
	if len(deleted) == 0 {
		return
	}
	byBlob, byName := map[gitx.ObjectID][]*file{}, map[string][]*file{}
	for _, f := range added {
		byBlob[f.new.entry.Blob] = append(byBlob[f.new.entry.Blob], f)
		byName[path.Base(f.path)] = append(byName[path.Base(f.path)], f)
	}
	for _, f := range deleted {
		twins := byBlob[f.old.entry.Blob]
		if len(twins) > 0 {
			f.moveTo(twins[0])
			byBlob[f.old.entry.Blob] = twins[1:]
		}
	}
	const mostNamesakes = 20
	for _, f := range deleted {
		namesakes := byName[path.Base(f.path)]
		f.moveToLikest(namesakes[:min(len(namesakes), mostNamesakes)])
	}
	deleted = slices.DeleteFunc(deleted, (*file).movedAway)
	added = slices.DeleteFunc(added, func(f *file) bool { return f.old.exists })
	if len(deleted)*len(added) <= mostCompared {
		for _, f := range deleted {
			f.moveToLikest(added)
		}
	}
}

func (f *file) moveTo(target *file) { f.movedTo, target.old = target, f.old }

// moveToLikest pairs a deleted file with the candidate that shares most lines with it, if that is over half of both.
func (f *file) moveToLikest(candidates []*file) {
	var likest *file
	var before []line
	best := 0.5
	for _, candidate := range candidates {
		if f.movedAway() || candidate.old.exists || path.Ext(candidate.path) != path.Ext(f.path) {
			continue
		}
		if before == nil {
			before = linesOf(f.old.text(), 1)
		}
		after := linesOf(candidate.new.text(), 1)
		shared := len(before) - len(code.Without(before, after, func(l line) string { return l.text }))
		if share := float64(shared) / float64(max(len(before), len(after), 1)); share > best {
			likest, best = candidate, share
		}
	}
	if likest != nil {
		f.moveTo(likest)
	}
}

// movedAway reports whether the path is one that a file left. Its change is read at the path that it went to.
func (f *file) movedAway() bool { return f.movedTo != nil }

// movesWithin reports whether the path is one end of a move inside a place, and has nothing more to show:
// it is the end that the file left, or the file is unchanged.
func (f *file) movesWithin(place string) bool {
	if f.movedAway() {
		return inPlace(f.movedTo.path, place)
	}
	return f.old.entry == f.new.entry && inPlace(f.old.path, place)
}

// Moves returns the moves among a commit's changes: for the path that each file left, the one that it went to.
func Moves(objects *gitx.Objects, changes []gitx.Change) map[string]string {
	moves := map[string]string{}
	for _, f := range newCommit(NewReader(objects), nil, gate.Changes{Files: changes, Content: objects}).files {
		if f.movedAway() {
			moves[f.path] = f.movedTo.path
		}
	}
	return moves
}

// ReadsNoMore reports whether nothing is looked for at the path that a file goes to that was not at the one it left.
func (l *Library) ReadsNoMore(from, to string) bool {
	before, after := l.routeOf(from), l.routeOf(to)
	isNewKind := func(k *kind) bool { return !slices.Contains(before.kinds, k) }
	isNewPlace := func(place verdict.Match) bool { return !inPlace(from, place.Rule) }
	wasPassedOver := (isDocumentation(from) && !isDocumentation(to)) || (isTest(from) && !isTest(to))
	return !wasPassedOver && !slices.ContainsFunc(after.kinds, isNewKind) && !slices.ContainsFunc(after.places, isNewPlace)
}
