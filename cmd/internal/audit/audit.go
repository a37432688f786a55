// Package audit reads the record: what history changed, who agreed, and whether
// their seals still hold.
//
// It needs nothing but commits, so a fresh clone gives the same result as the
// workstation that made them. Findings are derived again from each commit's
// diff, and a trailer settles one only if its seal covers that diff, or it has seen
// all that the diff raises. History is streamed from one git process.
package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/forge"
	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// Commit is what the record keeps of one commit.
type Commit struct {
	ID                gitx.ObjectID
	Subject           string
	Author, Committer gitx.Identity
	At                time.Time
	Agent             string // such as "Claude Code"; empty for a person's commit
	Bot               string // the bot's name, if it was made under a bot's git identity
	Session           string
	Revisits          []string

	parent   gitx.ObjectID // the first
	declines bool          // its message records a decline
}

func commitOf(c *gitx.Commit, record trailer.Record) *Commit {
	return &Commit{
		ID: c.ID, Subject: c.Subject(), Author: c.Author, Committer: c.Committer, At: c.At,
		Agent: agentOf(c, record), Bot: agents.BotOf(c), Session: record.Session, Revisits: record.Revisits,
		parent:   c.Parent(),
		declines: slices.ContainsFunc(record.Entries, func(e trailer.Entry) bool { return e.Choice == findings.Decline }),
	}
}

// Decision is a decision trailer and the commit that carries it.
type Decision struct {
	trailer.Entry
	Commit *Commit
	// OutOfScope says that it is an accept whose scope does not cover the audit's target.
	OutOfScope bool

	age int // how many decisions of the audit are newer
}

// Item is one finding in one commit, and where it stands.
type Item struct {
	Commit  *Commit
	Finding *findings.Finding
	Change  gitx.Change // zero for a finding that concerns no file
	Status  Status
	// Answers are the decisions that gave the item its status, oldest first. A squash may need several.
	Answers []*Decision
	// Undone says that the change did not last to the end of the range.
	Undone bool
	// BotAnswer is the latest answer that was passed over because a bot committed it, or nil.
	BotAnswer *Decision

	// PullRequest brought the item's commit; nil if none is known to have.
	PullRequest *forge.PullRequest
	// Approvals are those that count for this change, whatever its status.
	Approvals []forge.Review
	// PassedOver are its pull request's other approvals.
	PassedOver []PassedOver
	// Inherited says that its status is the one it had on its pull request's branch, before a squash or a rebase.
	// The commits of its Answers are then that branch's, and not in the range.
	Inherited bool

	stale bool        // its answer is sealed to other content
	merge *mergeSides // nil unless the change is a merge's own
	// reworks are the declined items whose fix it completes, and the earlier parts of that fix.
	reworks []*Item
}

// Answer returns the latest of the item's answers, or nil if no person has given one.
func (i *Item) Answer() *Decision {
	if n := len(i.Answers); n > 0 && trailer.Answered(i.Answers[n-1].Choice) {
		return i.Answers[n-1]
	}
	return nil
}

// Request says which commits to audit, and by what standard.
type Request struct {
	Base         gitx.ObjectID // empty for all of Head's history
	Head         gitx.ObjectID
	Since, Until time.Time
	Policy       *policy.Policy

	Target        string // the branch that the commits are bound for
	AgentsOnly    bool
	AllowUnsealed bool
	Providers     bool // also run the providers that Base holds
	PullRequests  []*forge.PullRequest
	Independent   bool // answers count only beside an approval by someone who had no part in the change
	// Whole makes it an error for a shallow clone to lack any of the range.
	Whole bool

	Progress *atomic.Int64 // counts the commits read; may be nil
}

// Result is the record of a range.
type Result struct {
	Commits int            // all that were read
	ByAgent map[string]int // how many of them each agent made
	Items   []*Item        // newest first
	// Recorded are the commits with an item, a decision or a session, newest first.
	Recorded []*Commit
	// Decisions are all the trailers read, newest first.
	Decisions []*Decision
	// Approvers are the logins whose approval counts for some item.
	Approvers []string
	// CutOff says that a shallow clone ends inside the range.
	CutOff bool
	// Unfetched says that a partial clone could not get some files, whose changes were judged by their paths alone.
	Unfetched bool
	// UnfetchedCommits are those of the pull requests' own that neither the clone nor its remotes have.
	UnfetchedCommits []gitx.ObjectID
}

// Exceptions returns the items that are not settled, newest first.
func (r *Result) Exceptions() []*Item {
	return slices.DeleteFunc(slices.Clone(r.Items), func(item *Item) bool { return item.Status.Settled() })
}

// ErrShallow reports that a clone lacks commits without which nothing can be verified.
var ErrShallow = errors.New("this is a shallow clone, and lacks history that the check needs; " +
	"run 'git fetch --unshallow', or check out with 'fetch-depth: 0' on GitHub or 'GIT_DEPTH: 0' on GitLab")

// Resolve returns the commit that a revision names, or says how to get it.
func Resolve(repo *gitx.Repo, revision string) (gitx.ObjectID, error) {
	id, err := repo.CommitID(revision)
	if !errors.Is(err, gitx.ErrNoCommit) {
		return id, err
	}
	if edge, _ := repo.ShallowEdge(); len(edge) > 0 {
		return "", fmt.Errorf("%w: %w", err, ErrShallow)
	}
	if revision == "HEAD" {
		return "", fmt.Errorf("%w; this branch has no commits yet", err)
	}
	if _, remoteErr := repo.CommitID("origin/" + revision); remoteErr == nil {
		return "", fmt.Errorf("%w; did you mean origin/%s?", err, revision)
	}
	return "", fmt.Errorf("%w; check the spelling, or fetch it first", err)
}

// Run audits a range.
func Run(ctx context.Context, repo *gitx.Repo, req Request) (*Result, error) {
	return newAuditor(repo, req).run(ctx)
}

func (a *auditor) run(ctx context.Context) (*Result, error) {
	defer a.close()
	query := gitx.LogRequest{Revisions: between(a.Base, a.Head), Since: a.Since, Until: a.Until, Order: gitx.ChildrenFirst}
	if err := a.read(ctx, query); err != nil {
		return nil, err
	}
	if err := a.applyApprovals(ctx); err != nil {
		return nil, err
	}
	if err := a.findUndone(ctx); err != nil {
		return nil, err
	}
	result := a.result
	result.Items = slices.DeleteFunc(result.Items, func(item *Item) bool { return a.exempts(item.Commit) })
	return &result, nil
}
