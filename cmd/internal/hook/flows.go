package hook

import (
	"gitvow/cmd/internal/agents"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// Flows is the work that needs the full executable's libraries.
type Flows interface {
	// AfterCommit returns a notice for the person if a commit missed its card.
	AfterCommit(g *gate.Gate, repo *gitx.Repo, before gitx.Move) (string, error)
	// Ensure makes git run gitvow's hooks in a worktree, and returns the files
	// on which that depends. Its error gives the fix.
	Ensure(g *gate.Gate, repo *gitx.Repo) (dependsOn []string, err error)
	// GitHooks returns a folder of git hooks that run gitvow and nothing else.
	GitHooks(g *gate.Gate) (string, error)
	// Request leaves a call for the person to confirm, and returns what to tell
	// the agent. That is "" if they have allowed it, which this uses up.
	Request(g *gate.Gate, event agents.Event, asking []verdict.Match) (refusal string, err error)
	// Divert is Request for a client that could ask, but only at its terminal.
	// It reports false unless the phone takes the call instead.
	Divert(g *gate.Gate, event agents.Event, asking []verdict.Match) (refusal string, diverted bool, err error)
	// Hold puts the client's own prompt on the phone too, if the person is away, and waits for their answer.
	Hold(g *gate.Gate, event agents.Event) (agents.Reply, error)
	// Ask puts a pending request or a stopped commit's card in place of the agent's question.
	Ask(g *gate.Gate, event agents.Event) (agents.Reply, error)
	// Answered records the person's answers to what Ask put.
	Answered(g *gate.Gate, event agents.Event) (agents.Reply, error)
	// Lifecycle handles the start and end of sessions and turns.
	Lifecycle(g *gate.Gate, event agents.Event) (agents.Reply, error)
}

// Unlinked is the Flows of the small executable, which hands all of them over.
type Unlinked struct{}

// AfterCommit implements Flows.
func (Unlinked) AfterCommit(*gate.Gate, *gitx.Repo, gitx.Move) (string, error) {
	return "", call.ErrNeedsEngine
}

// Ensure implements Flows.
func (Unlinked) Ensure(*gate.Gate, *gitx.Repo) ([]string, error) { return nil, call.ErrNeedsEngine }

// GitHooks implements Flows.
func (Unlinked) GitHooks(*gate.Gate) (string, error) { return "", call.ErrNeedsEngine }

// Request implements Flows.
func (Unlinked) Request(*gate.Gate, agents.Event, []verdict.Match) (string, error) {
	return "", call.ErrNeedsEngine
}

// Divert implements Flows.
func (Unlinked) Divert(*gate.Gate, agents.Event, []verdict.Match) (string, bool, error) {
	return "", false, call.ErrNeedsEngine
}

// Hold implements Flows.
func (Unlinked) Hold(*gate.Gate, agents.Event) (agents.Reply, error) {
	return agents.Reply{}, call.ErrNeedsEngine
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
