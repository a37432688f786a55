package audit

import (
	"context"
	"slices"

	"gitvow/cmd/internal/forge"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// proposal is a pull request beside its commits, to tell whether a change is one that a reviewer saw.
type proposal struct {
	*reader
	pull    *forge.PullRequest
	commits []*gitx.Commit // as the history has them, children first
	byID    map[gitx.ObjectID]*gitx.Commit

	present map[string]gitx.ObjectID                 // by the id that the forge gave; "" if the clone lacks it
	nets    map[gitx.ObjectID]map[string]gitx.Change // what the branch did up to a commit, by path
}

func (r *reader) readProposal(ctx context.Context, pull *forge.PullRequest) (*proposal, error) {
	p := &proposal{
		reader: r, pull: pull, byID: map[gitx.ObjectID]*gitx.Commit{},
		present: map[string]gitx.ObjectID{}, nets: map[gitx.ObjectID]map[string]gitx.Change{},
	}
	var err error
	p.commits, err = branchCommits(ctx, r.repo, pull.Base, pull.Commits[0])
	for _, c := range p.commits {
		p.byID[c.ID] = c
	}
	return p, err
}

// branchCommits returns the commits that tip has and base lacks, children first.
func branchCommits(ctx context.Context, repo *gitx.Repo, base, tip gitx.ObjectID) ([]*gitx.Commit, error) {
	var commits []*gitx.Commit
	query := gitx.LogRequest{Revisions: []string{string(tip), "^" + string(base)}, Order: gitx.ChildrenFirst}
	for c, err := range repo.Log(ctx, query) {
		if err != nil {
			return nil, err
		}
		commits = append(commits, c)
	}
	return commits, nil
}

// find is reviewed, asked once for each id.
func (p *proposal) find(id string) (gitx.ObjectID, error) {
	if p.byID[gitx.ObjectID(id)] != nil {
		return gitx.ObjectID(id), nil
	}
	if found, known := p.present[id]; known {
		return found, nil
	}
	found, err := p.reviewed(id)
	p.present[id] = found
	return found, err
}

// compare returns "" if a review saw the item's change, and otherwise why it did not.
func (p *proposal) compare(ctx context.Context, review forge.Review, item *Item) (Objection, error) {
	seen, err := p.find(review.Commit)
	if err != nil {
		return "", err
	}
	if seen == "" {
		// A head that the history lacks can only have landed as the forge squashed or rebased it.
		// Who wrote and answered on its branch is then unknown, which independence cannot do without.
		if p.pull.Rewritten() && review.Commit == string(p.pull.Head) && item.merge == nil && !p.Independent {
			return "", nil
		}
		return NotFetched, nil
	}
	later := p.descendants(item.Commit.ID)
	same := slices.Contains(later, seen)
	switch {
	case same:
	case item.Change.Path == "":
		same, err = p.records(ctx, seen, item)
	default:
		same, err = p.sameInAny(seen, later, item.Change.Path)
	}
	if !same {
		return ChangedSince, err
	}
	return "", err
}

// descendants returns a commit and those of the branch that have it in their history, parents first.
func (p *proposal) descendants(id gitx.ObjectID) []gitx.ObjectID {
	var later []gitx.ObjectID
	reached := map[gitx.ObjectID]bool{}
	for _, c := range slices.Backward(p.commits) {
		if c.ID == id || slices.ContainsFunc(c.Parents, func(parent gitx.ObjectID) bool { return reached[parent] }) {
			later, reached[c.ID] = append(later, c.ID), true
		}
	}
	return later
}

// records reports whether the branch at an earlier tip had the trailer of an item that concerns no file.
func (p *proposal) records(ctx context.Context, tip gitx.ObjectID, item *Item) (bool, error) {
	commits, err := branchCommits(ctx, p.repo, p.pull.Base, tip)
	namesItem := func(entry trailer.Entry) bool { return entry.Finding == item.Finding.Text }
	return slices.ContainsFunc(commits, func(c *gitx.Commit) bool {
		return slices.ContainsFunc(trailer.Parse(c.Message).Entries, namesItem)
	}), err
}

// sameInAny reports whether the branch, up to one of some commits, does to a file just what it did up to
// an earlier tip. Where the base has moved, that is what merging the earlier change into it gives.
// Unlike a comparison of patches, this is not fooled by the same lines in another place.
func (p *proposal) sameInAny(tip gitx.ObjectID, commits []gitx.ObjectID, path string) (bool, error) {
	net, err := p.net(tip)
	then, changed := net[path]
	if err != nil || !changed {
		return false, err
	}
	trees := gitx.NewTrees(p.objects)
	tried := map[gitx.Entry]bool{}
	for _, commit := range commits {
		version, err := trees.Entry(commit, path)
		if err != nil {
			return false, err
		}
		if tried[version] {
			continue
		}
		tried[version] = true
		if net, err = p.net(commit); err != nil {
			return false, err
		}
		now := net[path]
		same := now == then
		if !same && now.Old != then.Old {
			p.fetch([]gitx.Change{then, now})
			same, err = p.mergesTo(then.Old, []gitx.Entry{then.New, now.Old}, now.New)
		}
		if same || err != nil {
			return same, err
		}
	}
	return false, nil
}

// net returns what the forge shows as the branch's diff when its tip is a commit.
func (p *proposal) net(tip gitx.ObjectID) (map[string]gitx.Change, error) {
	if net, known := p.nets[tip]; known {
		return net, nil
	}
	fork, err := p.repo.MergeBase(p.pull.Base, tip)
	if err != nil || fork == "" {
		return nil, err
	}
	changes, err := p.comparer.Changes(fork, tip)
	p.nets[tip] = make(map[string]gitx.Change, len(changes))
	for _, change := range changes {
		p.nets[tip][change.Path] = change
	}
	return p.nets[tip], err
}
