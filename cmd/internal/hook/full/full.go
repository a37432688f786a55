// Package full is the part of the agent hook that only the gitvow executable
// links: the card in the client's dialog, and the work around commits and turns.
package full

import (
	"errors"
	"os"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/commit"
	"gitvow/cmd/internal/hook"
	"gitvow/cmd/internal/install"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/engines"
	"gitvow/gitx"
)

// Hook returns the hook that answers every event by itself.
func Hook() hook.Hook {
	return hook.Hook{Engines: engines.All(), Flows: flows{}, Deadline: hook.Deadline, Getenv: os.Getenv}
}

type flows struct{}

func (flows) Ensure(g *gate.Gate, repo *gitx.Repo) ([]string, error) {
	if err := install.Ensure(repo, g.Home); err != nil {
		return nil, err
	}
	return install.Witnesses(repo, g.Home)
}

func (flows) GitHooks(g *gate.Gate) (string, error) { return install.OwnHooks(g.Home) }

func (flows) AfterCommit(g *gate.Gate, repo *gitx.Repo, before gitx.Move) (string, error) {
	return commit.Flow{Gate: g, Repo: repo}.Landed(before)
}

func (flows) Lifecycle(g *gate.Gate, event agents.Event) (agents.Reply, error) {
	state := session.Of(g.Home, event.Call.Session)
	repos, err := worktrees(state, event.Call.Dir)
	problems := []error{err}
	for _, repo := range repos {
		problems = append(problems, mark(commit.Flow{Gate: g, Repo: repo, Session: event.Call.Session}, event.Moment))
	}
	switch event.Moment {
	case agents.SessionStart:
		problems = append(problems, session.Prune(g.Home, event.Call.Time))
	case agents.TurnStart:
		problems = append(problems, hook.BeginTurn(state, event), session.Unnamed(g.Home).Stopped().Delete())
	case agents.SessionEnd:
		problems = append(problems, state.End())
	}
	if err := errors.Join(problems...); err != nil {
		return agents.Reply{Notice: "gitvow: " + plain.Text(err.Error())}, nil
	}
	return agents.Reply{}, nil
}

// mark tells a worktree that a session or a turn has begun or ended.
func mark(flow commit.Flow, moment agents.Moment) error {
	switch moment {
	case agents.SessionStart:
		findings.StoreOf(flow.Repo).Sweep(time.Now())
		return errors.Join(install.Ensure(flow.Repo, flow.Gate.Home), flow.Gate.Loader().Expect(flow.Repo), flow.BeginSession(flow.Session))
	case agents.TurnStart:
		return flow.BeginTurn(flow.Session)
	case agents.SessionEnd:
		return flow.EndSession(flow.Session)
	}
	if err := flow.Sweep(flow.Session); err != nil {
		return err
	}
	// The person may commit next, and the turn may have put a hook manager in place of our hooks.
	open, err := findings.StoreOf(flow.Repo).Open()
	if len(open) == 0 {
		return err
	}
	return errors.Join(err, install.Ensure(flow.Repo, flow.Gate.Home))
}

// worktrees returns the one that holds dir, and the others in which the session has raised findings.
func worktrees(state session.Session, dir string) ([]*gitx.Repo, error) {
	roots, err := state.Worktrees().All()
	var repos []*gitx.Repo
	seen := map[string]bool{}
	for _, path := range append(roots, dir) {
		if repo, err := gitx.Find(path); err == nil && !seen[repo.Root] {
			seen[repo.Root] = true
			repos = append(repos, repo)
		}
	}
	return repos, err
}
