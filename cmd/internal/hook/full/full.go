// Package full is the part of the agent hook that only the gitvow executable
// links: asking a person, and the work around commits and turns.
package full

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/alarms"
	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/commit"
	"gitvow/cmd/internal/hook"
	"gitvow/cmd/internal/install"
	"gitvow/cmd/internal/ledger"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/engines"
	"gitvow/gate/verdict"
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
	return install.GitHookFiles(repo, g.Home)
}

func (flows) GitHooks(g *gate.Gate) (string, error) { return install.OwnHooks(g.Home) }

func (flows) AfterCommit(g *gate.Gate, repo *gitx.Repo, before gitx.Move) (string, error) {
	return commit.Flow{Gate: g, Repo: repo}.Landed(before)
}

func (flows) Request(g *gate.Gate, event agents.Event, asking []verdict.Match) (string, bool, error) {
	return ask.Request(g, event, asking)
}

func (flows) Ask(g *gate.Gate, event agents.Event) (agents.Reply, error) {
	return ask.Respond(g, event)
}

func (flows) Lifecycle(g *gate.Gate, event agents.Event) (agents.Reply, error) {
	state := session.Of(g.Home, event.Call.Session)
	repos, err := worktrees(state, event.Call.Dir)
	problems := []error{err, endSubagents(g, state, event)}
	keeper := newKeeper(g.Home, state, event)
	ofTurn := event.Moment == agents.TurnStart || event.Moment == agents.TurnEnd
	for _, repo := range repos {
		if ofTurn {
			problems = append(problems, tellOfTurn(g, keeper, repo))
		} else {
			problems = append(problems, tellLedger(g, commit.LedgerOf(repo), repo, event))
		}
		if visited := state.Visited().At(repo.Root); !visited.Exists() {
			problems = append(problems, visited.Save(repo.Root))
		}
	}
	var reply agents.Reply
	if ofTurn {
		reply.Notice, err = keeper.finish()
		problems = append(problems, err)
	}
	switch event.Moment {
	case agents.SessionStart:
		problems = append(problems, session.Prune(g.Home, event.Call.Time), alarms.StoreOf(g.Home).Prune(event.Call.Time))
		here, _ := gitx.Find(event.Call.Dir) // a session may work outside any repository
		for _, misnamed := range g.Loader().Misnamed(here) {
			problems = append(problems, misnamed)
		}
	case agents.TurnStart:
		problems = append(problems, hook.BeginTurn(state, event), session.Unnamed(g.Home).Stopped().Delete())
		reply.Context = state.TakeNotes()
	case agents.SessionEnd:
		problems = append(problems, state.End())
	}
	if err := errors.Join(problems...); err != nil {
		reply.Notice = strings.TrimSpace(reply.Notice + "\ngitvow: " + plain.Text(err.Error()))
	}
	return reply, nil
}

// endSubagents sweeps up after those of a session's subagents that have finished.
func endSubagents(g *gate.Gate, state session.Session, event agents.Event) error {
	roots, err := state.Delegated().All()
	problems := []error{err}
	for _, root := range roots {
		someLeft, err := endSubagentsIn(g, root, event)
		if !someLeft && err == nil {
			err = state.Delegated().At(root).Delete()
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

func endSubagentsIn(g *gate.Gate, root string, event agents.Event) (someLeft bool, err error) {
	repo, _ := gitx.Find(root) // the client removes a worktree that holds no change
	if repo == nil || repo.Root != root {
		return false, nil
	}
	p, err := g.Policy(repo)
	if err != nil {
		return true, err
	}
	return commit.LedgerOf(repo).EndSubagents(p, event)
}

// tellOfTurn gives one reading of a worktree to both the store and the ledger, which work side by side.
func tellOfTurn(g *gate.Gate, k keeper, repo *gitx.Repo) error {
	status, err := repo.Status()
	if err != nil {
		return err
	}
	kept := make(chan error, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil { // the hook's own recovery does not reach here
				kept <- fmt.Errorf("keeping the uncommitted files crashed: %v", cause)
			}
		}()
		kept <- k.worktree(repo, status)
	}()
	err = tellLedger(g, commit.LedgerOf(repo).Knowing(status), repo, k.event)
	return errors.Join(err, <-kept)
}

// tellLedger tells a worktree that a session or a turn has begun or ended.
func tellLedger(g *gate.Gate, l ledger.Ledger, repo *gitx.Repo, event agents.Event) error {
	var setUpErr error
	if event.Moment == agents.SessionStart {
		findings.StoreOf(repo).Sweep(time.Now())
		setUpErr = errors.Join(install.Ensure(repo, g.Home), g.Loader().Expect(repo))
	}
	p, err := g.Policy(repo)
	if err != nil {
		return errors.Join(setUpErr, err)
	}
	id := event.Call.Session
	switch event.Moment {
	case agents.SessionStart:
		return errors.Join(setUpErr, l.BeginSession(id))
	case agents.TurnStart:
		return l.BeginTurn(p, id)
	case agents.SessionEnd:
		return l.EndSession(p, id)
	}
	if err := l.EndTurn(p, id); err != nil {
		return err
	}
	if event.CommandRuns { // what it writes is the agent's too
		if err := l.BeginTurn(p, id); err != nil {
			return err
		}
	}
	// The person may commit next, and the turn may have put a hook manager in place of our hooks.
	entries, err := l.Live()
	if len(entries.Open) == 0 {
		return err
	}
	return errors.Join(err, install.Ensure(repo, g.Home))
}

// worktrees returns the one that holds dir, and the others in which the session has had a turn or raised findings.
func worktrees(state session.Session, dir string) ([]*gitx.Repo, error) {
	raisedIn, raisedErr := state.Worktrees().All()
	visited, visitedErr := state.Visited().All()
	var repos []*gitx.Repo
	seen := map[string]bool{}
	for _, path := range slices.Concat(raisedIn, visited, []string{dir}) {
		if repo, err := gitx.Find(path); err == nil && !seen[repo.Root] {
			seen[repo.Root] = true
			repos = append(repos, repo)
		}
	}
	return repos, errors.Join(raisedErr, visitedErr)
}
