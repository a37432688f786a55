package hook

import (
	"slices"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
)

// gitHooks returns the hooks for a line that may commit, if the client's shell would give git none.
func (r responder) gitHooks(s *scene.Scene) (hooks *agents.GitHooks, err error) {
	if !r.event.GitHooksOff || !slices.ContainsFunc(s.Script.Commands, rules.MayCommit) {
		return nil, nil
	}
	hooks = new(agents.GitHooks)
	if !slices.ContainsFunc(s.Script.Commands, func(c shell.Command) bool { return c.Wrapper || c.Script != "" }) {
		for _, command := range s.Script.Commands {
			if rules.MayCommit(command) && !slices.Contains(hooks.Commands, command.Source) {
				hooks.Commands = append(hooks.Commands, command.Source)
			}
		}
	}
	hooks.Dir, err = r.flows.GitHooks(r.gate)
	return hooks, err
}

// commitsOf returns the worktrees in which a line commits, each with its state before.
func commitsOf(s *scene.Scene) ([]session.Commit, error) {
	var commits []session.Commit
	for _, commit := range rules.Commits(s) {
		before, err := commit.Repo.LatestMove()
		if err != nil {
			return nil, err
		}
		commits = append(commits, session.Commit{Root: commit.Repo.Root, Before: before})
	}
	return commits, nil
}
