package audit

import (
	"context"
	"slices"
	"strings"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// A squash loses the version between a declined change and its fix, and their seals alone cannot tell a fix
// from a change beside it. So that is worked out when the fix is accepted, and the accept records it.

// mostSinceDecline is how many commits back a declined change is looked for.
const mostSinceDecline = 100

// Fix is an answer that is about to be committed, beside its finding.
type Fix struct {
	Finding findings.Finding
	Answer  *findings.Answer
}

// NoteReworks sets Reworks in those accepts that complete the fix of a declined change.
// Each is about a change that head has in its history, or that follows on it.
func NoteReworks(ctx context.Context, repo *gitx.Repo, p *policy.Policy, head gitx.ObjectID, fixes []Fix) error {
	fixes = lists.Where(fixes, func(f Fix) bool {
		return f.Answer.Choice == findings.Accept && f.Answer.Change.Path != ""
	})
	if len(fixes) == 0 || head == "" {
		return nil
	}
	oldest, err := oldestDeclined(ctx, repo, head, fixes)
	if oldest == nil {
		return err
	}
	a := newAuditor(repo, Request{Base: oldest.Parent(), Head: head, Policy: p})
	defer a.close()
	if err := a.read(ctx, gitx.LogRequest{Revisions: between(a.Base, a.Head), Order: gitx.ChildrenFirst}); err != nil {
		return err
	}
	var threads []*thread
	for _, fix := range fixes {
		threads = append(threads, a.thread(fix.Finding.Text))
	}
	if err := a.undoReworked(ctx, threads); err != nil { // those that earlier accepts have fixed
		return err
	}
	accepted := make([]*Item, len(fixes))
	for i, fix := range fixes {
		accepted[i] = threads[i].accept(fix)
	}
	if err := a.undoReworked(ctx, threads); err != nil {
		return err
	}
	for i, fix := range fixes {
		var digests []string
		for _, step := range accepted[i].reworks {
			for _, d := range lists.Where(step.Answers, (*Decision).sealed) {
				digests = append(digests, d.Seal.Change.Digest.Hex())
			}
		}
		slices.Sort(digests)
		fix.Answer.Reworks = strings.Join(slices.Compact(digests), " ")
	}
	return nil
}

// oldestDeclined returns the earliest of the recent commits that was declined for one of some findings, or nil.
func oldestDeclined(ctx context.Context, repo *gitx.Repo, head gitx.ObjectID, fixes []Fix) (*gitx.Commit, error) {
	texts := lists.Set{}
	for _, fix := range fixes {
		texts[fix.Finding.Text] = true
	}
	declines := func(e trailer.Entry) bool { return e.Choice == findings.Decline && texts[e.Finding] }
	var oldest *gitx.Commit
	revisited := lists.Set{}
	for c, err := range repo.Log(ctx, gitx.LogRequest{Revisions: between("", head), Most: mostSinceDecline}) {
		if err != nil {
			return nil, err
		}
		record := trailer.Parse(c.Message)
		hasDecline := slices.ContainsFunc(record.Entries, declines)
		if hasDecline || revisited[string(c.ID)] {
			oldest = c
		}
		for _, id := range record.Revisits {
			revisited[id] = revisited[id] || hasDecline
		}
	}
	return oldest, nil
}

// accept returns the item that an accept is about, as it will be. If no commit has its change yet, it is the newest.
func (t *thread) accept(fix Fix) *Item {
	change := fix.Answer.Change
	at := slices.IndexFunc(t.items, func(item *Item) bool { return item.Change == change.Change })
	if at < 0 {
		at, t.items = 0, slices.Insert(t.items, 0, &Item{Finding: &fix.Finding, Change: change.Change})
	}
	entry := trailer.Entry{Decision: fix.Answer.Decision, Seal: &trailer.Seal{Change: change}}
	t.items[at].Status, t.items[at].Answers = Accepted, []*Decision{{Entry: entry}}
	return t.items[at]
}

func (d *Decision) sealed() bool { return d.Seal != nil }

func (d *Decision) reworkedByAny(others []*Decision) bool {
	return d.Choice == findings.Decline && slices.ContainsFunc(others, func(other *Decision) bool {
		return strings.Contains(other.Reworks, d.Seal.Change.Digest.Hex())
	})
}

// acceptsAmong returns the accepts among the decisions that add up to a squash. It returns none unless each of
// the others is a decline that one of them has reworked, with every part of that fix among the decisions too.
func acceptsAmong(used []*Decision) []*Decision {
	present, reworked := lists.Set{}, lists.Set{}
	for _, d := range used {
		present[d.Seal.Change.Digest.Hex()] = true
	}
	accepts := lists.Where(used, func(d *Decision) bool { return d.Choice == findings.Accept })
	for _, d := range accepts {
		steps := strings.Fields(d.Reworks)
		whole := !slices.ContainsFunc(steps, func(digest string) bool { return !present[digest] })
		for _, digest := range steps {
			reworked[digest] = reworked[digest] || whole
		}
	}
	for _, d := range used {
		fixed := d.Choice == findings.Decline && reworked[d.Seal.Change.Digest.Hex()]
		if d.Choice != findings.Accept && !fixed {
			return nil
		}
	}
	return accepts
}
