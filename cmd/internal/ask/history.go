package ask

import (
	"context"
	"errors"
	"sync"
	"time"

	"gitvow/card"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// Memory keeps answers for as long as the process that asks for them lives.
type Memory struct {
	mu      sync.Mutex
	answers map[string]findings.Answer // by their items' keys
}

// Answer returns the one that an item has, or the zero Answer.
func (m *Memory) Answer(item card.Item) findings.Answer {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.answers[item.Key()]
}

func (m *Memory) answer(item card.Item) (findings.Answer, error) { return m.Answer(item), nil }

func (m *Memory) keep(items []card.Item) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.answers == nil {
		m.answers = map[string]findings.Answer{}
	}
	for _, item := range items {
		m.answers[item.Key()] = item.Kept
	}
	return nil
}

// History returns the question about findings that a branch has already committed. It leaves out
// what the memory has an answer to, which spares a reviewer the commits that stacked branches share.
func (m *Memory) History(repo *gitx.Repo, branch string, items []card.Item) (Question, error) {
	fresh := lists.Where(items, func(item card.Item) bool { return m.Answer(item).Choice == "" })
	c := card.New(repo, lists.Distinct(fresh, card.Item.Key), agents.BotOf)
	c.Branch, c.Committed = branch, true
	return Question{Card: c, id: "branch " + repo.Root + " " + branch, keeper: m, repo: repo}.by(gitx.PersonsShell)
}

// ReachFromAgent is Reach for a question from History, in an agent's session. The question stays up until the
// branch moves, so that the agent's dialog finds it and the next try takes its answers. Recording some would
// move the branch, so the question gets its answers only once it has them all.
func (w Waiter) ReachFromAgent(ctx context.Context, q Question, session string, p *policy.Policy) (Question, error) {
	head, err := q.repo.CommitID("HEAD")
	if err != nil {
		return q, err
	}
	stop := Stop{Card: q.Card, Head: head, At: time.Now().UTC(), ByAgent: true}
	stop.Card.Session = session
	record := stopsIn(q.repo).At(stop.key())
	last, _, err := record.Load()
	if err != nil {
		return q, err
	}
	if last.Head == head {
		stop.At = last.At
	}
	waiting, err := Worktree{w.Gate, q.repo}.PutUp(stop, p)
	if err == nil && !waiting.Card.Finished() {
		waiting, err = w.Reach(ctx, waiting)
	}
	if err != nil {
		return q, err
	}
	q.Card.Items = waiting.Card.Items
	return q, errors.Join(q.keeper.keep(q.Card.Items), record.Delete())
}
