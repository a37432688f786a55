package audit

import (
	"context"
	"slices"
	"strings"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/forge"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// A squash may drop trailers, hide that a bot wrote them, and mix changes that were agreed apart. A rebase on
// the forge drops the empty commits that hold later answers. So the branch is audited as it was, and what landed
// takes its status from there.

// original returns the items of a rewritten pull request's own branch, or none if this clone lacks it.
func (p *proposal) original(ctx context.Context) ([]*Item, error) {
	if !p.pull.Rewritten() {
		return nil, nil
	}
	head, err := p.find(string(p.pull.Head))
	if head == "" {
		return nil, err
	}
	commits, err := branchCommits(ctx, p.repo, p.pull.Base, head)
	if err != nil || p.isPlain(commits) {
		return nil, err
	}
	open := *p.pull
	open.MergeCommit, open.Commits = "", nil
	for _, c := range commits {
		open.Commits = append(open.Commits, c.ID)
	}
	req := p.Request
	req.Base, req.Head, req.PullRequests = p.pull.Base, head, []*forge.PullRequest{&open}
	req.Since, req.Until, req.Whole, req.Progress = time.Time{}, time.Time{}, false, nil
	a := newAuditor(p.repo, req)
	a.fetched = true
	a.baseProviders.base = p.baseProviders.base // in a queue, the pull request's base is not yet trusted
	result, err := a.run(ctx)
	if err != nil {
		return nil, err
	}
	return result.Items, nil
}

// isPlain reports whether a branch has nothing to add to what landed, which spares most their audit:
// it holds no answers, it does not matter who wrote which commit, and every approval saw all of it.
func (p *proposal) isPlain(commits []*gitx.Commit) bool {
	telling := func(c *gitx.Commit) bool {
		return strings.Contains(c.Message, trailer.Prefix) || agents.CommittingAs(c.Author) != nil
	}
	early := func(review forge.Review) bool { return review.Commit != string(p.pull.Head) }
	return !p.Independent && !slices.ContainsFunc(commits, telling) && !slices.ContainsFunc(p.pull.Approvals(), early)
}

// inherit gives an item the status of its originals, if it is their change and nobody has answered it since.
func (p *proposal) inherit(item *Item, original []*Item) error {
	sources := p.sourcesOf(item, original)
	answer := item.Answer()
	answeredSince := answer != nil && p.byID[answer.Commit.ID] == nil
	if len(sources) == 0 || answeredSince || item.merge != nil {
		return nil
	}
	if path := item.Change.Path; path != "" {
		if same, err := p.sameInAny(p.pull.Head, p.pull.Commits[:1], path); !same {
			return err
		}
	}
	gravest := slices.MinFunc(sources, func(a, b *Item) int {
		return slices.Index(Statuses, a.Status) - slices.Index(Statuses, b.Status)
	})
	if !speaksFor(gravest, sources, item) {
		return nil
	}
	item.Inherited, item.Status, item.stale = true, gravest.Status, gravest.stale
	item.Answers, item.BotAnswer = gravest.Answers, gravest.BotAnswer
	item.Approvals, item.PassedOver = gravest.Approvals, gravest.PassedOver
	if item.Status.Settled() {
		for _, source := range sources {
			added := lists.Where(source.Approvals, func(r forge.Review) bool { return !slices.Contains(item.Approvals, r) })
			item.Approvals = slices.Concat(item.Approvals, added)
		}
	}
	return nil
}

// sourcesOf returns the originals that an item was made from: after a rebase one commit's, and otherwise all.
func (p *proposal) sourcesOf(item *Item, original []*Item) []*Item {
	sources := lists.Where(original, func(o *Item) bool { return o.Finding.Text == item.Finding.Text })
	rebased := len(lists.Where(p.commits, func(c *gitx.Commit) bool { return len(c.Parents) < 2 })) > 1
	twins := lists.Where(sources, func(o *Item) bool {
		return o.Commit.At.Equal(item.Commit.At) && o.Commit.Subject == item.Commit.Subject
	})
	if rebased && len(twins) > 0 {
		return twins
	}
	return sources
}

// speaksFor reports whether the gravest of an item's sources says more about it than its own commit does.
func speaksFor(gravest *Item, sources []*Item, item *Item) bool {
	if !gravest.Status.Settled() {
		hidden := gravest.Status == Declined || gravest.Status == NotIndependent || gravest.BotAnswer != nil
		return hidden || item.Status != Accepted
	}
	// Changes that raise nothing apart can raise a signal together, and nobody was asked about that.
	unasked := slices.ContainsFunc(item.Finding.Signals, func(s findings.Signal) bool {
		return !slices.ContainsFunc(sources, func(o *Item) bool { return o.Status != Undone && raises(*o.Finding, s) })
	})
	return !unasked && gravest.Status != Undone && gravest.Status != Observed
}
