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

// mergeBase returns a best common ancestor of the commits, or "" if they have none.
func (g *ancestry) mergeBase(ctx context.Context, commits []gitx.ObjectID) (gitx.ObjectID, error) {
	if err := g.read(ctx); err != nil {
		return "", err
	}
	if len(commits) == 2 {
		if base := g.within(commits[0], commits[1]); base != "" {
			return base, nil
		}
	}
	return g.repo.MergeBase(commits...)
}

// reaches reports whether a commit is another, or one of its ancestors. One question is not worth reading the graph.
func (g *ancestry) reaches(repo *gitx.Repo, commit, ancestor gitx.ObjectID) (bool, error) {
	if base := g.within(commit, ancestor); base != "" {
		return base == ancestor, nil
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

// within returns the merge base of two commits if the range holds it. The first
// commit in order that both reach cannot be an ancestor of another that they do.
func (g *ancestry) within(ours, theirs gitx.ObjectID) gitx.ObjectID {
	const fromOurs, fromTheirs = 1, 2
	reached := map[int]int{}
	var next []int // places, the first in order last
	reach := func(id gitx.ObjectID, from int) {
		place, inRange := g.places[id]
		if inRange && reached[place] == 0 {
			at, _ := slices.BinarySearchFunc(next, place, func(a, b int) int { return b - a })
			next = slices.Insert(next, at, place)
		}
		if inRange {
			reached[place] |= from
		}
	}
	reach(ours, fromOurs)
	reach(theirs, fromTheirs)
	for len(next) > 0 {
		place := next[len(next)-1]
		next = next[:len(next)-1]
		if reached[place] == fromOurs|fromTheirs {
			return g.commits[place].id
		}
		if len(next) == 0 { // the other side has left the range
			break
		}
		for _, parent := range g.commits[place].parents {
			reach(parent, reached[place])
		}
	}
	return ""
}
