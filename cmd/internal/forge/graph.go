package forge

import (
	"cmp"
	"context"
	"time"

	"gitvow/gitx"
)

// graph is the shape of a range's history.
type graph struct {
	commits []node // children first
	places  map[gitx.ObjectID]int
	// recent are the commits of the period, and earliest is when the first of them was written.
	recent   []gitx.ObjectID
	earliest time.Time
}

type node struct {
	id      gitx.ObjectID
	parents []gitx.ObjectID
}

// readGraph reads past the period's start, since a pull request that landed in it can have older commits.
func readGraph(ctx context.Context, repo *gitx.Repo, req Request) (*graph, error) {
	query := gitx.LogRequest{Revisions: []string{string(req.Head)}, Order: gitx.ChildrenFirst}
	if req.Base != "" {
		query.Revisions = append(query.Revisions, "^"+string(req.Base))
	}
	g := &graph{places: map[gitx.ObjectID]int{}}
	for c, err := range repo.Log(ctx, query) {
		if err != nil {
			return nil, err
		}
		g.places[c.ID], g.commits = len(g.commits), append(g.commits, node{c.ID, c.Parents})
	}
	query.Since = req.Since
	for c, err := range repo.Log(ctx, query) {
		if err != nil {
			return nil, err
		}
		g.recent = append(g.recent, c.ID)
		if g.earliest.IsZero() || c.At.Before(g.earliest) {
			g.earliest = c.At
		}
	}
	return g, nil
}

func (g *graph) has(id gitx.ObjectID) bool {
	_, found := g.places[id]
	return found
}

// landedOn returns what a branch stood at before a merge, a squash or a rebase that ends in tip.
// rebased says whether an earlier commit is part of the same landing.
func (g *graph) landedOn(tip gitx.ObjectID, rebased func(gitx.ObjectID) bool) gitx.ObjectID {
	for {
		parents := g.commits[g.places[tip]].parents
		if len(parents) == 0 {
			return tip
		}
		if len(parents) > 1 || !g.has(parents[0]) || !rebased(parents[0]) {
			return parents[0]
		}
		tip = parents[0]
	}
}

// place finds a pull request's commits. Where the range lacks its landing, it is read as if still open.
func (g *graph) place(pull *PullRequest) {
	if !g.has(pull.MergeCommit) {
		pull.MergeCommit = ""
	}
	pull.Commits = []gitx.ObjectID{}
	const fromTip, fromBase = 1, 2
	reached := map[gitx.ObjectID]int{}
	pending := 0 // commits of the range that only the tip has reached, and that are still to come
	reach := func(id gitx.ObjectID, from int) {
		if !g.has(id) {
			return
		}
		if reached[id] == fromTip {
			pending--
		}
		reached[id] |= from
		if reached[id] == fromTip {
			pending++
		}
	}
	reach(cmp.Or(pull.MergeCommit, pull.Head), fromTip)
	reach(pull.Base, fromBase)
	first := len(g.commits)
	for id := range reached {
		first = min(first, g.places[id])
	}
	for _, c := range g.commits[first:] {
		if pending == 0 {
			break
		}
		if reached[c.id] == fromTip {
			pull.Commits, pending = append(pull.Commits, c.id), pending-1
		}
		for _, parent := range c.parents {
			reach(parent, reached[c.id])
		}
	}
}
