package card

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"gitvow/gitx"
)

// Precedents come from an index of the decisions that one commit reaches, which is corrected by
// the commits between that one and HEAD. So a new commit, a rebase or a branch
// switch costs only the commits that differ, and no answer comes from a commit
// that HEAD does not reach. A history too long to read at once is read newest
// first, a little more at each call, so nobody waits for it.

// budget is how long one call may spend on history.
type budget struct {
	cold time.Duration // without a usable index, and for catching up with HEAD
	warm time.Duration // on what earlier calls left unread
}

// worthSaving is how many commits an index may lag before it is written again.
const worthSaving = 100

// precedentsOf returns the precedent of each finding text that has one.
func precedentsOf(repo *gitx.Repo, texts []string, botOf BotOf) (map[string]Precedent, error) {
	return within(budget{cold: 800 * time.Millisecond, warm: 8 * time.Millisecond}, repo, texts, botOf)
}

func within(b budget, repo *gitx.Repo, texts []string, botOf BotOf) (map[string]Precedent, error) {
	head, err := repo.CommitID("HEAD")
	if errors.Is(err, gitx.ErrNoCommit) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	edge, err := repo.ShallowEdge()
	if err != nil {
		return nil, err
	}
	cache := indexCacheOf(repo, edge)
	x, found := cache.load()
	read, limit := 0, b.warm
	if found {
		read, err = x.moveTo(repo, head, b.cold)
	}
	if !found || err != nil { // its tip was pruned, or is too far away to be of use
		x, limit = &index{tip: head, unread: []gitx.ObjectID{head}}, b.cold
	}
	if len(x.unread) > 0 {
		if err := x.extend(repo, limit); err != nil {
			return nil, err
		}
		read = worthSaving
	}
	if read >= worthSaving {
		cache.save(x)
	}
	return x.tally(texts, botOf), nil
}

// moveTo makes the index that of another commit, and returns how many commits differ.
func (x *index) moveTo(repo *gitx.Repo, head gitx.ObjectID, limit time.Duration) (int, error) {
	if head == x.tip {
		return 0, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	differing := map[gitx.ObjectID]*gitx.Commit{}
	var order []*gitx.Commit
	for c, err := range repo.Log(ctx, gitx.LogRequest{Revisions: []string{string(x.tip) + "..." + string(head)}}) {
		if err != nil {
			return 0, err
		}
		differing[c.ID], order = c, append(order, c)
	}
	left := ancestors(differing, x.tip)
	var added []byte
	for _, c := range order {
		if !left[c.ID] {
			added = appendDecisions(added, c)
		}
	}
	x.drop(left)
	x.tip, x.lines = head, append(added, x.lines...)
	// Unread history that HEAD does not reach must stay unread, but what it shares with HEAD must not.
	if slices.ContainsFunc(x.unread, func(id gitx.ObjectID) bool { return left[id] }) {
		return 0, errors.New("the index ends on another branch")
	}
	return len(order), nil
}

// ancestors returns the commits, among those given, that tip reaches.
func ancestors(commits map[gitx.ObjectID]*gitx.Commit, tip gitx.ObjectID) map[gitx.ObjectID]bool {
	reached := map[gitx.ObjectID]bool{}
	for queue := []gitx.ObjectID{tip}; len(queue) > 0; queue = queue[1:] {
		if c, among := commits[queue[0]]; among && !reached[c.ID] {
			reached[c.ID], queue = true, append(queue, c.Parents...)
		}
	}
	return reached
}

// extend reads on into older history for a while. It always makes some progress.
func (x *index) extend(repo *gitx.Repo, limit time.Duration) error {
	const batch = 64
	deadline := time.Now().Add(limit)
	unread, seen := map[gitx.ObjectID]bool{}, map[gitx.ObjectID]bool{}
	var revisions []string
	walked := 0
	for _, id := range x.unread {
		unread[id], revisions = true, append(revisions, string(id))
	}
	for c, err := range repo.Log(context.Background(), gitx.LogRequest{Revisions: revisions}) {
		if err != nil {
			return err
		}
		x.lines = appendDecisions(x.lines, c)
		if !unread[c.ID] || len(unread) > 1 { // with one line of history, no commit can be met again
			seen[c.ID] = true
		}
		delete(unread, c.ID)
		for _, parent := range c.Parents {
			if !seen[parent] {
				unread[parent] = true
			}
		}
		walked++
		if walked%batch == 0 && time.Now().After(deadline) {
			break
		}
	}
	x.unread = slices.Sorted(maps.Keys(unread))
	return nil
}
