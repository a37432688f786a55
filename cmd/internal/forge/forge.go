// Package forge learns from GitHub or GitLab which pull request brought each commit, and who approved it.
//
// It asks through gh and glab, which own the log-in and the host. What they say is
// written to the approvals file, so that an audit needs no network. Whatever cannot
// be read is an error, never a pull request without reviews.
package forge

import (
	"maps"
	"slices"
	"strings"
	"time"

	"gitvow/gitx"
)

// PullRequest is a pull or merge request. One with no Number holds reviews that came without their pull request.
type PullRequest struct {
	Number int    `json:"number"`
	URL    string `json:"url"`
	Author string `json:"author"`
	// Requesters asked an agent to open it.
	Requesters []string `json:"requesters,omitempty"`

	// Base is the commit that it landed on or, while it is open, is bound for.
	Base gitx.ObjectID `json:"base"`
	// Head is its branch's last commit, which a squash or a rebase leaves out of the history.
	Head gitx.ObjectID `json:"head"`
	// MergeCommit is the last commit with which it landed, or waits in a queue.
	MergeCommit gitx.ObjectID `json:"merge_commit,omitempty"`
	MergedAt    time.Time     `json:"merged_at,omitzero"`
	// Commits are those of the history that came through it, newest first.
	Commits []gitx.ObjectID `json:"commits"`

	// Logins are the accounts behind its commits' emails, which are in lower case.
	Logins  map[string]string `json:"logins,omitempty"`
	Reviews []Review          `json:"reviews"`
}

// Rewritten reports whether the forge made new commits of the branch, by squashing or rebasing it.
func (p *PullRequest) Rewritten() bool {
	return p.MergeCommit != "" && !slices.Contains(p.Commits, p.Head)
}

// Approvals returns the reviews that approve and were their author's last word before the merge, by login.
func (p *PullRequest) Approvals() []Review {
	latest := map[string]Review{}
	for _, review := range p.Reviews {
		login := strings.ToLower(review.Login)
		tooLate := !p.MergedAt.IsZero() && review.At.After(p.MergedAt)
		if !tooLate && !review.At.Before(latest[login].At) {
			latest[login] = review
		}
	}
	var approvals []Review
	for _, login := range slices.Sorted(maps.Keys(latest)) {
		if latest[login].State == Approved {
			approvals = append(approvals, latest[login])
		}
	}
	return approvals
}

// Review is one account's verdict on a pull request, as it stood at a commit.
type Review struct {
	Login  string    `json:"login"`
	Bot    bool      `json:"bot,omitempty"`
	Commit string    `json:"commit"` // possibly abbreviated; empty if the forge has lost it
	At     time.Time `json:"time,omitzero"`
	State  State     `json:"state"`
}

// State is a review's verdict, in lower case. Any but Approved withdraws an earlier approval.
type State string

// Approved is the verdict that can settle a finding.
const Approved State = "approved"

// retargeted is an approval from before the base branch was changed, which was of another diff.
const retargeted State = "retargeted"
