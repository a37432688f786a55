package audit

import (
	"context"
	"slices"
	"strings"
	"sync"

	"gitvow/gitx"
)

// ancestry finds merge bases. A history that takes pull requests has thousands,
// and asking git for each would take many times as long as reading it, so the
// range's graph is read once, when the first is needed.
type ancestry struct {
	repo  *gitx.Repo
	query gitx.LogRequest

	reading sync.Mutex
	places  map[gitx.ObjectID]int // in commits; nil until the graph is read
	// commits are in an order in which every parent follows its children.
	commits []lineage
}

type lineage struct {
	id      gitx.ObjectID
	parents []gitx.ObjectID
}

// mergeBases returns the best common ancestors of a merge's parents. Of more than two parents it gives at most one.
func (g *ancestry) mergeBases(ctx context.Context, parents []gitx.ObjectID) ([]gitx.ObjectID, error) {
	if err := g.read(ctx); err != nil {
		return nil, err
	}
	if len(parents) > 2 {
		base, err := g.repo.MergeBase(parents...)
		if base == "" {
			return nil, err
		}
		return []gitx.ObjectID{base}, err
	}
	if bases := g.within(parents[0], parents[1]); bases != nil {
		return bases, nil
	}
	return g.repo.MergeBases(parents[0], parents[1])
}

// reaches reports whether a commit is another, or one of its ancestors. One question is not worth reading the graph.
func (g *ancestry) reaches(repo *gitx.Repo, commit, ancestor gitx.ObjectID) (bool, error) {
	if bases := g.within(commit, ancestor); bases != nil {
		return bases[0] == ancestor, nil
	}
	base, err := repo.MergeBase(commit, ancestor)
	return base == ancestor, err
}

func (g *ancestry) read(ctx context.Context) error {
	g.reading.Lock()
	defer g.reading.Unlock()
	if g.places != nil || g.query.Order != gitx.ChildrenFirst {
		return nil
	}
	g.places = map[gitx.ObjectID]int{}
	for c, err := range g.repo.Log(ctx, g.query) {
		if err != nil {
			return err
		}
		kept := lineage{id: detached(c.ID)}
		for _, parent := range c.Parents {
			kept.parents = append(kept.parents, detached(parent))
		}
		g.places[kept.id], g.commits = len(g.commits), append(g.commits, kept)
	}
	return nil
}

// detached copies an id out of its log record, so that keeping it does not keep the message.
func detached(id gitx.ObjectID) gitx.ObjectID { return gitx.ObjectID(strings.Clone(string(id))) }

// within returns the merge bases of two commits, or nil unless the range is known to hold them all. In order, a commit
// that both reach is one, unless an earlier one reaches it too.
func (g *ancestry) within(ours, theirs gitx.ObjectID) (bases []gitx.ObjectID) {
	const fromOurs, fromTheirs, fromBase, fromBoth = 1, 2, 4, 3
	reached, outside := map[int]int{}, map[gitx.ObjectID]int{}
	var next []int // places, the first in order last
	reach := func(id gitx.ObjectID, from int) {
		place, inRange := g.places[id]
		if !inRange {
			outside[id] |= from
			return
		}
		if reached[place] == 0 {
			at, _ := slices.BinarySearchFunc(next, place, func(a, b int) int { return b - a })
			next = slices.Insert(next, at, place)
		}
		reached[place] |= from
	}
	mayStillMeet := func() bool {
		sides := 0
		note := func(from int) {
			if from&fromBase == 0 {
				sides |= from
			}
		}
		for _, place := range next {
			note(reached[place])
		}
		for _, from := range outside {
			note(from)
		}
		return sides == fromBoth
	}
	reach(ours, fromOurs)
	reach(theirs, fromTheirs)
	for len(bases) == 0 || mayStillMeet() {
		if len(next) == 0 {
			return nil
		}
		place := next[len(next)-1]
		next = next[:len(next)-1]
		switch {
		case reached[place] == fromBoth:
			bases, reached[place] = append(bases, g.commits[place].id), fromBoth|fromBase
		case len(next) == 0 && len(bases) == 0: // the other side has left the range
			return nil
		}
		for _, parent := range g.commits[place].parents {
			reach(parent, reached[place])
		}
	}
	return bases
}
