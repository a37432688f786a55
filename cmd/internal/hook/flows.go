package hook

import (
	"gitvow/cmd/internal/agents"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gitx"
)

// Flows is the work that needs the full executable's libraries.
type Flows interface {
	// BeforeCommit makes sure that git will run gitvow's hooks. Its error gives the fix.
	BeforeCommit(g *gate.Gate, repo *gitx.Repo, session string) error
	// AfterCommit returns a notice for the person if a commit missed its card.
	AfterCommit(g *gate.Gate, repo *gitx.Repo, session string) (string, error)
	// Ask puts a stopped commit's card in place of the agent's question.
	Ask(g *gate.Gate, event agents.Event) (agents.Reply, error)
	// Answered records the person's answers to what Ask put.
	Answered(g *gate.Gate, event agents.Event) (agents.Reply, error)
	// Lifecycle handles the start and end of sessions and turns.
	Lifecycle(g *gate.Gate, event agents.Event) (agents.Reply, error)
}

// Unlinked is the Flows of the small executable, which hands all of them over.
type Unlinked struct{}

// BeforeCommit implements Flows.
func (Unlinked) BeforeCommit(*gate.Gate, *gitx.Repo, string) error { return call.ErrNeedsEngine }

// AfterCommit implements Flows.
func (Unlinked) AfterCommit(*gate.Gate, *gitx.Repo, string) (string, error) {
	return "", call.ErrNeedsEngine
}

// Ask implements Flows.
func (Unlinked) Ask(*gate.Gate, agents.Event) (agents.Reply, error) {
	return agents.Reply{}, call.ErrNeedsEngine
}

// Answered implements Flows.
func (Unlinked) Answered(*gate.Gate, agents.Event) (agents.Reply, error) {
	return agents.Reply{}, call.ErrNeedsEngine
}

// Lifecycle implements Flows.
func (Unlinked) Lifecycle(*gate.Gate, agents.Event) (agents.Reply, error) {
	return agents.Reply{}, call.ErrNeedsEngine
}
