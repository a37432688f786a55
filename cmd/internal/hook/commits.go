package hook

import (
	"errors"
	"slices"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// gitHooks returns the hooks for a line that may commit, if the client's shell would give git none.
func (r responder) gitHooks(s *scene.Scene) (hooks *agents.GitHooks, err error) {
	if !r.event.GitHooksOff || !slices.ContainsFunc(s.Script.Commands, mayCommit) {
		return nil, nil
	}
	hooks = new(agents.GitHooks)
	if !slices.ContainsFunc(s.Script.Commands, func(c shell.Command) bool { return c.Wrapper || c.Script != "" }) {
		for _, command := range s.Script.Commands {
			if mayCommit(command) && !slices.Contains(hooks.Commands, command.Source) {
				hooks.Commands = append(hooks.Commands, command.Source)
			}
		}
	}
	hooks.Dir, err = r.flows.GitHooks(r.gate)
	return hooks, err
}

func mayCommit(command shell.Command) bool {
	const (
		subcommands argv.Names = "commit merge pull revert cherry-pick rebase"
		committers  argv.Names = "cz git-cz gitmoji gt gs git-spice lerna release-it standard-version semantic-release bumpversion bump2version bump-my-version"
		runners     argv.Names = "npm npx pnpm yarn bun make just task cargo mvn gradle gradlew"
		tasks       argv.Names = "commit* version release* bump*"
	)
	if git, ok := shell.Git(command); ok {
		return subcommands.Has(git.Subcommand)
	}
	tool := command.Tool()
	return tool != "" && (committers.Has(tool) || runners.Has(tool) &&
		slices.ContainsFunc(command.Args[1:], func(arg argv.Word) bool { return tasks.Has(arg.Text) || committers.Has(arg.Text) }))
}

// guardCommits denies a line that commits where git would not run gitvow's
// hooks, and otherwise returns the worktrees in which it commits.
func (r responder) guardCommits(s *scene.Scene, v verdict.Verdict) (verdict.Verdict, []session.Commit, error) {
	var commits []session.Commit
	for _, command := range s.Script.Commands {
		repo, surely := commitsIn(command)
		if repo == nil || slices.ContainsFunc(commits, func(c session.Commit) bool { return c.Root == repo.Root }) {
			continue
		}
		err := r.ensure(repo)
		if errors.Is(err, call.ErrNeedsEngine) {
			return v, nil, err
		}
		if err != nil && surely {
			return overruled(v, verdict.Match{
				Rule: "git-hooks-must-run", Action: verdict.Deny, Part: command.Source,
				Reason: "this commit would miss its card", Instead: err.Error(),
			}), nil, nil
		}
		before, err := repo.LatestMove()
		if err != nil {
			return v, nil, err
		}
		commits = append(commits, session.Commit{Root: repo.Root, Before: before})
	}
	return v, commits, nil
}

// commitsIn returns the existing worktree in which a command commits new
// content, or nil. Of a release tool or a task, that is only a guess.
func commitsIn(command shell.Command) (repo *gitx.Repo, surely bool) {
	if command.Wrapper || command.Remote {
		return nil, false
	}
	git, isGit := shell.Git(command)
	dir, commits := git.Dir, isGit && makesCommit(git)
	if !isGit {
		dir, commits = command.Dir, mayCommit(command)
	}
	if commits && !dir.Unknown {
		repo, _ = gitx.Find(dir.Text) // the line may be about to create the repository
	}
	return repo, isGit
}

func makesCommit(git shell.GitCall) bool {
	has := func(flag string) bool {
		return slices.ContainsFunc(git.Args, func(arg argv.Word) bool { return arg.Text == flag })
	}
	commits := git.Subcommand == "commit" || git.Subcommand == "revert" || has("--continue")
	return commits && !has("--abort") && !has("--dry-run") && !has("--help")
}
