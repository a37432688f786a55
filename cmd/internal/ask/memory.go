package ask

import (
	"sync"

	"gitvow/card"
	"gitvow/findings"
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
	var fresh []card.Item
	listed := map[string]bool{}
	for _, item := range items {
		if m.Answer(item).Choice == "" && !listed[item.Key()] {
			fresh = append(fresh, item)
			listed[item.Key()] = true
		}
	}
	c := card.Build(repo, fresh)
	c.Branch, c.Committed = branch, true
	return Question{Card: c, id: "history " + repo.Root + " " + branch, keeper: m, repo: repo}.by(gitx.PersonsShell)
}
