package hook

import (
	"context"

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
	// Request is ask.Request: it leaves a call for the person to confirm.
	Request(g *gate.Gate, event agents.Event, asking []verdict.Match) (refusal string, requested bool, err error)
	// Ask is ask.Respond: it takes part in the client's own dialog or prompt.
	Ask(g *gate.Gate, event agents.Event) (agents.Reply, error)
	// Unsettled returns a line for the prompt about a push if HEAD would fail verify, and otherwise "".
	Unsettled(ctx context.Context, g *gate.Gate, repo *gitx.Repo) (string, error)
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
func (Unlinked) Request(*gate.Gate, agents.Event, []verdict.Match) (string, bool, error) {
	return "", false, call.ErrNeedsEngine
}

// Ask implements Flows.
func (Unlinked) Ask(*gate.Gate, agents.Event) (agents.Reply, error) {
	return agents.Reply{}, call.ErrNeedsEngine
}

// Unsettled implements Flows.
func (Unlinked) Unsettled(context.Context, *gate.Gate, *gitx.Repo) (string, error) {
	return "", call.ErrNeedsEngine
}

// Lifecycle implements Flows.
func (Unlinked) Lifecycle(*gate.Gate, agents.Event) (agents.Reply, error) {
	return agents.Reply{}, call.ErrNeedsEngine
}
