package rules

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

var hooksMustRun = Rule{Name: "git-hooks-must-run", Action: verdict.Deny, Lock: ByName,
	Reason:  "this commit would miss its card",
	Instead: "Run `gitvow status`, and give the person the fix that it names.",
	Example: "git commit"}

// Commit is a command that commits new content in a worktree that exists.
type Commit struct {
	Repo    *gitx.Repo
	Command *shell.Command
	// Guessed means that it is a release tool or a task, which may not commit at all.
	Guessed bool
}

// Commits returns the commands of a line that commit, one for each worktree.
func Commits(s *scene.Scene) []Commit {
	var commits []Commit
	for i := range s.Script.Commands {
		command := &s.Script.Commands[i]
		if command.Wrapper || command.Remote || !MayCommit(*command) {
			continue
		}
		dir := command.Dir
		git, isGit := shell.Git(*command)
		if isGit && !git.Parse().CommitsNewContent() {
			continue
		}
		if isGit {
			dir = git.Dir
		}
		repo, err := gitx.Find(dir.Text)
		if git.GitDir.Text != "" && !git.GitDir.Unknown {
			if named, namedErr := gitx.Open(git.GitDir.Text, dir.Text); namedErr == nil && !sameGitDir(repo, named) {
				repo, err = named, nil
			}
		}
		if dir.Unknown || err != nil { // the line may be about to create the repository
			continue
		}
		commit := Commit{repo, command, !isGit}
		earlier := slices.IndexFunc(commits, func(c Commit) bool { return c.Repo.Root == repo.Root })
		if earlier < 0 {
			commits = append(commits, commit)
		} else if commits[earlier].Guessed {
			commits[earlier] = commit
		}
	}
	return commits
}

func sameGitDir(found, named *gitx.Repo) bool { return found != nil && found.GitDir == named.GitDir }

// MissesCard is the match of a commit for which git would not run gitvow's hooks. The cause gives the fix.
func (c Commit) MissesCard(cause error) verdict.Match {
	m := hooksMustRun.match(c.Command.Source)
	m.Instead = cause.Error()
	return m
}

// MayCommit reports whether a command makes a commit, or is a tool or task that usually does.
func MayCommit(command shell.Command) bool {
	const (
		committers argv.Names = "cz git-cz gitmoji gt gs git-spice lerna release-it standard-version " +
			"semantic-release bumpversion bump2version bump-my-version"
		runners argv.Names = "npm npx pnpm yarn bun make just task cargo mvn gradle gradlew"
		tasks   argv.Names = "commit* version release* bump*"
	)
	if git, ok := shell.Git(command); ok {
		return argv.GitCommitters.Has(git.Subcommand)
	}
	tool := command.Tool()
	if runners.Has(tool) {
		return slices.ContainsFunc(argv.Texts(command.Args[1:]), (tasks + " " + committers).Has)
	}
	return committers.Has(tool)
}
