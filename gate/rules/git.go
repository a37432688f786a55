package rules

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

var (
	forcePush = Rule{Name: "force-push", Action: verdict.Deny,
		Reason:  "overwrites history on the remote that others may have",
		Instead: "Take in the remote's commits with `git pull --rebase`, or undo one with `git revert HEAD`, and push normally.",
		Example: "git push --force origin main"}
	leasePush = Rule{Name: "push-with-lease", Action: verdict.Confirm,
		Reason: "replaces the branch's history on the remote",
		Instead: "A rebased branch can be pushed no other way. To keep the old one, push under a new name, made " +
			"with `git switch -c my-change-2`.",
		Example: "git push --force-with-lease origin fix/login"}
	protectedPush = Rule{Name: "push-protected", Action: verdict.Confirm,
		Reason:  "pushes to a protected branch, pushes a tag or deletes something on the remote",
		Instead: "Move the work to a branch with `git switch -c my-change`, and open a pull request.",
		Example: "git push origin main"}
	branchPush = Rule{Name: "push-branch", Action: verdict.Confirm,
		Reason:  "pushes a branch; this is asked once per branch and session",
		Instead: "See what would be sent with `git push --dry-run`.",
		Example: "git push origin fix/login"}
	discardWork = Rule{Name: "discard-work", Action: verdict.Confirm,
		Reason:  "discards work that git cannot bring back",
		Instead: "Set the work aside with `git stash push -u`.",
		Example: "git reset --hard"}
	eraseHistory = Rule{Name: "erase-history", Action: verdict.Confirm,
		Reason:  "rewrites the repository's history, or erases the means to recover it",
		Instead: "Work on a copy, made with `git clone --mirror . /tmp/copy`.",
		Example: "git reflog expire --expire=now --all"}
	skipHooks = Rule{Name: "skip-hooks", Action: verdict.Confirm,
		Reason:  "skips or disables git hooks",
		Instead: "Fix what the hook reports, then run `git commit` again.",
		Example: "git commit --no-verify"}
)

var gitFamily = family{
	name:  "Git",
	rules: []*Rule{&forcePush, &leasePush, &protectedPush, &branchPush, &discardWork, &eraseHistory, &skipHooks},
	spellings: []spelling{
		{rule: &skipHooks, tools: hookManagers, verbs: verbs{"uninstall"}},
		{rule: &skipHooks, tools: "overcommit", with: "--uninstall -u"},
		{rule: &eraseHistory, tools: "git-filter-repo bfg", unless: "--analyze --version"},
	},
}

func (j *judge) git(git shell.GitCall) {
	parsed := git.Parse()
	if parsed.Rehearses() {
		return
	}
	o := parsed.Options
	if skipsHooks(j.command, git, parsed) {
		j.add(&skipHooks, "")
	}
	switch git.Subcommand {
	case "push", "send-pack":
		j.push(git, o)
	case "subtree":
		if o.Operand(0) == "push" {
			j.push(git, argv.Options{Operands: o.From(1)})
		}
	default:
		j.discard(git, o)
		j.followRefs(git, parsed)
	}
}

func isFalse(value string) bool { return argv.Names("false no off 0").Has(strings.ToLower(value)) }

// skipsHooks knows git's own ways, and the variables that hook managers obey.
func skipsHooks(c *shell.Command, git shell.GitCall, parsed argv.Git) bool {
	if git.Subcommand == "config" {
		return changesHooksPath(parsed.Options)
	}
	if !argv.GitCommitters.Has(git.Subcommand) && git.Subcommand != "push" {
		return false
	}
	if parsed.SkipsHooks() || slices.ContainsFunc(git.Config, func(setting shell.Assign) bool {
		return argv.Names("core.hookspath include.path hook.*").Has(setting.Name)
	}) {
		return true
	}
	for _, name := range []string{"HUSKY", "LEFTHOOK"} {
		if value, _ := c.Getenv(name); isFalse(value.Text) {
			return true
		}
	}
	for _, name := range []string{"SKIP", "PREK_SKIP", "HUSKY_SKIP_HOOKS", "LEFTHOOK_EXCLUDE", "OVERCOMMIT_DISABLE", "SKIP_SIMPLE_GIT_HOOKS"} {
		if value, _ := c.Getenv(name); value.Text != "" && !isFalse(value.Text) {
			return true
		}
	}
	return false
}

func changesHooksPath(o argv.Options) bool {
	if argv.Names("set unset").Has(o.Operand(0)) {
		return strings.EqualFold(o.Operand(1), "core.hooksPath")
	}
	changes := len(o.Operands) > 1 || o.Has("--unset*")
	return changes && strings.EqualFold(o.Operand(0), "core.hooksPath") && !o.Has("--get*")
}

// maxQueries bounds the git processes that judging one line can cost.
const maxQueries = 8

// repoOf returns the repository in which a git command works, if it is on this machine.
func (j *judge) repoOf(git shell.GitCall) (*gitx.Repo, bool) {
	if git.Dir.Unknown || git.Dir.Glob || j.command.Remote {
		return nil, false
	}
	dir := git.Dir.Text
	if git.GitDir.Text != "" {
		dir = git.GitDir.Text
	}
	if dir == j.Call.Dir {
		return j.Repo, j.Repo != nil
	}
	repo, err := gitx.Find(scene.Resolve(dir))
	return repo, err == nil
}

// mayQuery returns the repository if git may be asked about it.
func (j *judge) mayQuery(git shell.GitCall) (*gitx.Repo, bool) {
	if j.Hypothetical || j.queries >= maxQueries {
		return nil, false
	}
	j.queries++
	return j.repoOf(git)
}

func (j *judge) isTag(git shell.GitCall, name string) bool {
	repo, ok := j.mayQuery(git)
	return ok && repo.MayHaveTag(name) && j.hasRef(git, "refs/tags/"+name)
}

// hasRef reports whether a revision is known to name a commit.
func (j *judge) hasRef(git shell.GitCall, revision string) bool {
	repo, ok := j.mayQuery(git)
	if !ok {
		return false
	}
	_, err := repo.CommitID(revision)
	return err == nil
}
