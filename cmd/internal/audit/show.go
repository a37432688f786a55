package audit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// Showing is the record of one commit.
type Showing struct {
	Commit *Commit
	// Items are its findings, as they stand after any revisits.
	Items []*Item
	// Trailers are its own decisions, and then those of its revisits, oldest first.
	Trailers []Checked
	Policy   *policy.Policy
	// CutOff says that a shallow clone lacks its parent, so its changes are unknown.
	CutOff bool
	// Unfetched says that a partial clone could not fetch some of its files.
	Unfetched bool
	// ForAgent is set by the caller if an agent will read it.
	ForAgent bool

	parent  gitx.ObjectID // its first parent, or for a root the commit itself
	changes []gitx.Change
}

// Checked is a decision and the state of its seal.
type Checked struct {
	*Decision
	State SealState // empty where nobody answered
}

// Show audits one commit, with the revisits that head reaches. The policy is
// its parent's and, until the commit is merged, also that of the default branch.
func Show(ctx context.Context, g *gate.Gate, repo *gitx.Repo, id, head gitx.ObjectID) (*Showing, error) {
	shown, revisions, err := neighbours(ctx, repo, id, head)
	if err != nil {
		return nil, err
	}
	if shown.Policy, _, err = PolicyOrBuiltIn(g, repo, shown.parent); err != nil {
		return nil, err
	}
	a := newAuditor(repo, Request{Head: head, Policy: shown.Policy})
	defer a.close()
	if base := unmergedInto(repo, id); base != "" {
		if shown.Policy, _, err = PolicyOrBuiltIn(g, repo, base); err != nil {
			return nil, err
		}
		a.Policy, a.policies = shown.Policy, append(a.policies, shown.Policy)
	}
	if err := a.read(ctx, gitx.LogRequest{Revisions: revisions, Order: gitx.AsGiven}); err != nil {
		return nil, err
	}
	edge, err := repo.ShallowEdge()
	if err != nil {
		return nil, err
	}
	shown.CutOff = slices.Contains(edge, id)
	if shown.CutOff {
		shown.changes = nil
	}
	shown.Unfetched = a.result.Unfetched
	for _, item := range a.result.Items {
		if item.Commit.ID == id {
			shown.Items = append(shown.Items, item)
		}
	}
	for _, d := range slices.Backward(a.result.Decisions) {
		settles := slices.ContainsFunc(shown.Items, func(item *Item) bool { return slices.Contains(item.Answers, d) })
		concerns := slices.ContainsFunc(a.thread(d.Finding).items, func(item *Item) bool { return item.Commit.ID == id })
		namesIt := concerns && d.names(shown.Commit)
		if d.Commit.ID == id || settles || namesIt {
			state, err := a.check(d)
			if err != nil {
				return nil, err
			}
			shown.Trailers = append(shown.Trailers, Checked{d, state})
		}
	}
	return shown, nil
}

// unmergedInto returns the tip of the default branch, if there is one and it lacks a commit.
func unmergedInto(repo *gitx.Repo, id gitx.ObjectID) gitx.ObjectID {
	name, err := DefaultBase(repo)
	if err != nil {
		return ""
	}
	base, _ := repo.CommitID(name)
	if merged, err := repo.Reaches(base, string(id)); merged || err != nil {
		return ""
	}
	return base
}

// neighbours returns a commit, and in a list newest first the revisits after it, itself, and the commits that it revisits.
func neighbours(ctx context.Context, repo *gitx.Repo, id, head gitx.ObjectID) (*Showing, []string, error) {
	var revisions []string
	later := gitx.LogRequest{Revisions: []string{string(id) + ".." + string(head)}, Containing: strings.TrimSpace(trailer.Revisits("")), Order: gitx.ChildrenFirst}
	for c, err := range repo.Log(ctx, later) {
		if err != nil {
			return nil, nil, err
		}
		revisions = append(revisions, string(c.ID))
	}
	revisions = append(revisions, string(id))
	shown := new(Showing)
	comparer := repo.Comparer()
	defer comparer.Close()
	for c, err := range repo.Log(ctx, gitx.LogRequest{Revisions: []string{string(id)}, Order: gitx.AsGiven, Changes: true}) {
		if err == nil && len(c.Parents) > 1 {
			c.Changes, err = comparer.FromParents(c)
		}
		if err != nil {
			return nil, nil, err
		}
		shown.Commit, shown.changes, shown.parent = commitOf(c, trailer.Parse(c.Message)), c.Changes, append(c.Parents, id)[0]
	}
	for _, revisited := range shown.Commit.Revisits {
		earlier, err := repo.CommitID(revisited)
		if err == nil {
			revisions = append(revisions, string(earlier))
		} else if !errors.Is(err, gitx.ErrNoCommit) {
			return nil, nil, err
		}
	}
	return shown, revisions, nil
}

// check compares a seal with every change of its finding that has been read.
func (a *auditor) check(d *Decision) (SealState, error) {
	switch {
	case !trailer.Answered(d.Choice):
		return "", nil
	case d.Broken:
		return SealBroken, nil
	case d.Seal == nil:
		return SealMissing, nil
	}
	items := a.thread(d.Finding).items
	if d.Seal.Change == (findings.Change{}) && !slices.ContainsFunc(items, func(item *Item) bool { return item.Change.Path != "" }) {
		return SealValid, nil
	}
	mayBeOutOfSight := len(d.Commit.Revisits) > 0 || a.result.CutOff
	if len(items) == 0 && mayBeOutOfSight {
		return SealUnchecked, nil
	}
	var together []*Decision // the parts of a squash
	for _, other := range slices.Backward(a.result.Decisions) {
		if other.Seal == nil {
			continue
		}
		repeats := other != d && other.Seal.Change == d.Seal.Change
		if other.Commit == d.Commit && other.Finding == d.Finding && !repeats {
			together = append(together, other)
		}
	}
	for _, item := range items {
		changes, err := a.measureAll(item)
		if err != nil {
			return "", err
		}
		alone := cover(changes, []*Decision{d}) != nil
		if alone || slices.Contains(cover(changes, together), d) || slices.Contains(account(item, together), d) {
			return SealValid, nil
		}
	}
	return SealStale, nil
}
