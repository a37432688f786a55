package audit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gate"
	"gitvow/gitx"
)

// History is what a branch's past adds to a Result: when each change was live, and under which rules.
type History struct {
	Eras  []Era // oldest first
	Lives map[*Item]*Life
	// Unread is how many changes count as undone only if their file came back to the very version that it had.
	Unread int
	// FromForge says that the forge's pull requests account for some of the branch's landings.
	FromForge bool
}

// Life is a change's time on a branch. Its item's status is the one that it landed with, unless it was refused since.
type Life struct {
	Landed *Landing
	// Ended is the landing that undid the change: Landed itself if it was never live, and nil while it is.
	Ended *Landing
	// Agreed is the landing of the answers, in Late, that settled an exception afterwards.
	Agreed *Landing
	Late   []*Decision
	Era    *Era
}

// Closed reports whether the change has since been undone or agreed to. A nil Life is of a change that has not landed.
func (l *Life) Closed() bool {
	return l != nil && cmp.Or(l.Ended, l.Agreed) != nil
}

// historian audits a branch landing by landing.
type historian struct {
	*auditor
	line    *mainline
	history *History
}

// RunLive audits what landed on the branch Head in the request's period, each change under the policy then in
// force. The rest of the branch says which of them were undone or answered later. Request.Policy plays no part.
func RunLive(ctx context.Context, g *gate.Gate, repo *gitx.Repo, req Request) (*Result, *History, error) {
	line, err := readLandings(ctx, repo, req)
	if err != nil {
		return nil, nil, err
	}
	history := &History{Lives: map[*Item]*Life{}, FromForge: line.fromForge}
	if line.inPeriod == 0 {
		return &Result{}, history, nil
	}
	revisions := between(line.landings[0].parent, req.Head)
	// These have chosen the landings, and say nothing more. No commit under audit may bring its own programs.
	req.Base, req.Since, req.Until, req.Providers = "", time.Time{}, time.Time{}, false
	h := historian{newAuditor(repo, req), line, history}
	defer h.close()
	h.ancestry.repo, h.ancestry.query = repo, gitx.LogRequest{Revisions: revisions, Order: gitx.ChildrenFirst}
	var both errgroup.Group
	both.Go(func() error { return h.ancestry.read(ctx) })
	both.Go(func() error { return line.readEdits(ctx, repo, revisions) })
	if err := both.Wait(); err != nil {
		return nil, nil, err
	}
	if history.Eras, err = line.eras(g, repo); err != nil {
		return nil, nil, err
	}
	line.place(h.ancestry.commits)
	result, err := h.run(ctx)
	return result, history, err
}

func (h historian) run(ctx context.Context) (*Result, error) {
	eras := h.history.Eras
	// Of what came after the period, only the answers matter.
	h.judgeUnder(&eras[len(eras)-1])
	if last := eras[len(eras)-1].Last.Commit; last != h.Head {
		query := gitx.LogRequest{
			Revisions: between(last, h.Head), Containing: trailer.Prefix, Order: gitx.ChildrenFirst,
		}
		if err := h.read(ctx, query); err != nil {
			return nil, err
		}
	}
	afterwards := len(h.result.Decisions)
	h.result = Result{ByAgent: map[string]int{}, Decisions: h.result.Decisions}

	var items []*Item
	for i := range slices.Backward(eras) {
		if err := h.auditEra(ctx, &eras[i]); err != nil {
			return nil, err
		}
		items = append(items, h.result.Items...)
	}
	if err := h.findEnds(ctx, items); err != nil {
		return nil, err
	}
	result := h.result
	result.Items, result.Decisions, result.Unfetched = items, result.Decisions[afterwards:], h.unreachable.Load()
	return &result, nil
}

func (h historian) judgeUnder(era *Era) {
	h.Policy, h.policies[0] = era.Policy, era.Policy
	h.Independent = era.Policy.Decisions.Independent && len(h.PullRequests) > 0
}

// auditEra leaves an era's items in the result, each with the status that it landed with.
func (h historian) auditEra(ctx context.Context, era *Era) error {
	h.judgeUnder(era)
	h.result.Items = nil
	query := gitx.LogRequest{Revisions: between(era.First.parent, era.Last.Commit), Order: gitx.ChildrenFirst}
	if err := h.read(ctx, query); err != nil {
		return err
	}
	byLanding, today := map[*Landing][]*Item{}, map[*Item]Item{}
	for _, item := range h.result.Items {
		landing := h.line.of[item.Commit.ID]
		if landing == nil || landing.number < 0 { // skewed clocks can make git's walks differ
			landing = era.First
		}
		h.history.Lives[item] = &Life{Landed: landing, Era: era}
		byLanding[landing] = append(byLanding[landing], item)
		if h.latestOf(item.Answers, landing) != landing {
			today[item] = *item
			if err := h.rewind(item, landing); err != nil {
				return err
			}
		}
	}
	if err := h.applyApprovals(ctx); err != nil {
		return err
	}
	for landing, items := range byLanding {
		if err := h.undoWithin(ctx, landing, items); err != nil {
			return err
		}
	}
	for item, now := range today {
		life := h.history.Lives[item]
		refused := now.Status == Declined || now.Status == Referred
		switch {
		case item.Undone:
		case refused:
			item.Status, item.Answers, item.stale = now.Status, now.Answers, now.stale
		case item.Status == NotIndependent: // which no answer mends
		case now.Status.Settled() && now.Answer() != nil && !item.Status.Settled():
			life.Agreed, life.Late = h.latestOf(now.Answers, life.Landed), now.Answers
		}
	}
	if h.AgentsOnly {
		h.result.Items = lists.Where(h.result.Items, func(item *Item) bool { return !h.exempts(item.Commit) })
	}
	return nil
}

// latestOf returns the latest of a landing and those that brought some answers.
func (h historian) latestOf(answers []*Decision, latest *Landing) *Landing {
	for _, d := range answers {
		if landing := h.line.of[d.Commit.ID]; landing != nil && landing.number > latest.number {
			latest = landing
		}
	}
	return latest
}

// rewind gives an item the status that it had from the answers which landed with it.
func (h historian) rewind(item *Item, landing *Landing) error {
	text := findings.Unescape(item.Finding.Text)
	revisits := h.thread(item.Finding.Text).revisits
	inTime := lists.Where(h.result.Decisions, func(d *Decision) bool {
		if h.line.of[d.Commit.ID] != landing || findings.Unescape(d.Finding) != text {
			return false
		}
		sameChange := d.Seal != nil && trailer.Blobs(d.Seal.Change.Change) == trailer.Blobs(item.Change)
		return d.Commit == item.Commit || sameChange || slices.Contains(revisits, d)
	})
	item.Answers, item.stale, item.Undone = nil, false, false
	return h.assignStatus(item, inTime)
}

// undoWithin settles the changes that a landing's own commits took back, as verify would have on its pull request.
func (h historian) undoWithin(ctx context.Context, landing *Landing, items []*Item) error {
	if landing.commits == 1 {
		return nil
	}
	threads := map[string]*thread{}
	for _, item := range items {
		if threads[item.Finding.Text] == nil {
			threads[item.Finding.Text] = &thread{}
		}
		t := threads[item.Finding.Text]
		t.items = append(t.items, item)
	}
	for text, t := range threads { // most files land as their one flagged change left them
		only := t.items[0].Change
		edits := h.line.editsFrom(landing.number, only.Path)
		if len(t.items) == 1 && len(edits) > 0 && edits[0].landing == landing && edits[0].New == only.New {
			delete(threads, text)
		}
	}
	a := h.auditor
	defer func(req Request, all map[string]*thread, commits int) {
		a.Request, a.threads, a.result.Commits = req, all, commits
	}(a.Request, a.threads, a.result.Commits)
	a.Base, a.Head, a.threads, a.result.Commits = landing.parent, landing.Commit, threads, landing.commits
	a.boundary = map[gitx.ObjectID]bool{landing.parent: true}
	return a.findUndone(ctx)
}
