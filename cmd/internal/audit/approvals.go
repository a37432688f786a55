package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitvow/cmd/internal/forge"
	"gitvow/cmd/internal/lists"
	"gitvow/gitx"
)

// PassedOver is an approval that does not count for an item.
type PassedOver struct {
	forge.Review
	Why Objection
}

// Objection is why an approval does not count, worded to follow "because".
type Objection string

// The objections.
const (
	ByBot        Objection = "it is a bot's"
	ByOpener     Objection = "the pull request is their own"
	ByRequester  Objection = "they asked the agent for the change"
	ByWriter     Objection = "they wrote the change, and decisions.independent is set"
	ByAnswerer   Objection = "they answered for the change, and decisions.independent is set"
	ByOutsider   Objection = "they are not among decisions.authorities"
	ChangedSince Objection = "the change is not the one that they approved"
	NotFetched   Objection = "the commit that they approved is not in this clone, and could not be fetched"
)

// Approvable reports whether an approval on the forge can settle the item: it never overrules a decline.
func (i *Item) Approvable() bool { return !i.Status.Settled() && i.Status != Declined }

// Approvers returns the logins of the item's Approvals.
func (i *Item) Approvers() []string {
	var logins []string
	for _, review := range i.Approvals {
		logins = append(logins, review.Login)
	}
	slices.Sort(logins)
	return slices.Compact(logins)
}

// applyApprovals lets each pull request's approvals settle its own items, and holds answers to decisions.independent.
func (a *auditor) applyApprovals(ctx context.Context) error {
	byCommit := map[gitx.ObjectID][]*Item{}
	for _, item := range a.result.Items {
		if item.Status != Observed {
			byCommit[item.Commit.ID] = append(byCommit[item.Commit.ID], item)
		}
	}
	if err := a.fetchReviewed(byCommit); err != nil {
		return err
	}
	r := a.newReader()
	defer r.close()
	for _, given := range a.PullRequests {
		pulls, err := a.locate(ctx, given)
		if err != nil {
			return err
		}
		for _, pull := range pulls {
			var items []*Item
			for _, id := range pull.Commits {
				items = append(items, byCommit[id]...)
			}
			if err := r.applyPullRequest(ctx, pull, items); err != nil {
				return fmt.Errorf("reading the approvals of %s: %w", pull.Head.Short(), err)
			}
		}
	}
	for _, item := range a.result.Items {
		answered := item.Status == Accepted || item.Status == Answered
		if a.Independent && answered && len(item.Approvals) == 0 {
			item.Status = NotIndependent
		}
		a.result.Approvers = append(a.result.Approvers, item.Approvers()...)
	}
	slices.Sort(a.result.Approvers)
	a.result.Approvers = slices.Compact(a.result.Approvers)
	return nil
}

// fetchReviewed gets the commits that a squash or a rebase has left out of the clone, for the pull requests that
// brought items. So an approvals file serves in any clone, and not only in the one that made it.
func (a *auditor) fetchReviewed(byCommit map[gitx.ObjectID][]*Item) error {
	hasItems := func(id gitx.ObjectID) bool { return len(byCommit[id]) > 0 }
	pulls := lists.Where(a.PullRequests, func(pull *forge.PullRequest) bool {
		return slices.ContainsFunc(pull.Commits, hasItems)
	})
	if len(pulls) == 0 || a.fetched {
		return nil
	}
	remotes, err := a.repo.Remotes()
	var names []string
	for _, remote := range remotes {
		names = append(names, remote.Name)
	}
	a.result.UnfetchedCommits = append(a.result.UnfetchedCommits, forge.Fetch(a.repo, names, pulls)...)
	return err
}

// locate gives bare reviews their commits. With a base they are about the branch. In a
// history or a period nothing says where their branch began, so each is about its own commit.
func (a *auditor) locate(ctx context.Context, given *forge.PullRequest) ([]*forge.PullRequest, error) {
	if given.Number != 0 {
		return []*forge.PullRequest{given}, nil
	}
	if a.Base != "" && a.Since.IsZero() {
		pull := &forge.PullRequest{Base: a.Base, Head: a.Head, Reviews: given.Reviews}
		commits, err := branchCommits(ctx, a.repo, a.Base, a.Head)
		for _, c := range commits {
			pull.Commits = append(pull.Commits, c.ID)
		}
		return []*forge.PullRequest{pull}, err
	}
	var pulls []*forge.PullRequest
	for _, review := range given.Approvals() {
		id, err := a.reviewed(review.Commit)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(a.result.Recorded, func(c *Commit) bool { return c.ID == id })
		if at >= 0 && a.result.Recorded[at].parent != "" {
			pulls = append(pulls, &forge.PullRequest{
				Base: a.result.Recorded[at].parent, Head: id, Commits: []gitx.ObjectID{id}, Reviews: []forge.Review{review},
			})
		}
	}
	return pulls, nil
}

// reviewed returns the commit that has an id, or "" if this clone lacks it. A branch's name is no id.
func (a *auditor) reviewed(abbreviated string) (gitx.ObjectID, error) {
	const shortest = 7
	if len(abbreviated) < shortest {
		return "", nil
	}
	id, err := a.repo.Offline().CommitID(abbreviated)
	isName := err == nil && !strings.HasPrefix(string(id), abbreviated)
	if isName || errors.Is(err, gitx.ErrNoCommit) {
		return "", nil
	}
	return id, err
}

func (r *reader) applyPullRequest(ctx context.Context, pull *forge.PullRequest, items []*Item) error {
	if len(items) == 0 {
		return nil
	}
	p, err := r.readProposal(ctx, pull)
	if err != nil {
		return err
	}
	original, err := p.original(ctx)
	if err != nil {
		return err
	}
	for _, item := range items {
		if len(item.Approvals) > 0 { // on another pull request of a stack
			continue
		}
		if pull.Number != 0 {
			item.PullRequest = pull
		}
		if err := p.inherit(item, original); err != nil {
			return err
		}
		if item.Inherited {
			continue
		}
		if err := p.approve(ctx, item); err != nil {
			return err
		}
	}
	return nil
}

// approve sorts the pull request's approvals into those that count for an item and those that do not.
func (p *proposal) approve(ctx context.Context, item *Item) error {
	item.PassedOver = nil
	// Beside an answer that holds, anyone's approval is a second opinion. In place of one, it takes an authority.
	needsAuthority := !item.Status.Settled()
	for _, review := range p.pull.Approvals() {
		why := p.objectionTo(review, item)
		if why == "" && needsAuthority && !p.isAuthority(review.Login) {
			why = ByOutsider
		}
		if why == "" {
			var err error
			if why, err = p.compare(ctx, review, item); err != nil {
				return err
			}
		}
		if why == "" {
			item.Approvals = append(item.Approvals, review)
		} else {
			item.PassedOver = append(item.PassedOver, PassedOver{review, why})
		}
	}
	if len(item.Approvals) > 0 && item.Approvable() {
		item.Status = Approved
	}
	return nil
}
