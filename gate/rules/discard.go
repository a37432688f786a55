package rules

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gitx"
)

// loss is what a git command throws away.
type loss int

const (
	nothing loss = iota
	changes      // to tracked files
	untracked
	commits // that only a branch holds
	stashes
	worktree
	history
)

// discarding is a git command that throws something away.
type discarding struct {
	subcommand argv.Names
	verb       argv.Names // its first operand
	with       argv.Names
	also       argv.Names // a second option that must be given
	loses      loss
}

var discardings = []discarding{
	{subcommand: "reset", with: "--h[ard] --me[rge]", loses: changes},
	{subcommand: "checkout switch", with: "-f --f[orce] --di[scard-changes]", loses: changes},
	{subcommand: "checkout-index", with: "-f --force", loses: changes},
	{subcommand: "read-tree", with: "--reset", also: "-u", loses: changes},
	{subcommand: "clean", with: "-f --f[orce]", loses: untracked},
	{subcommand: "branch", with: "-D", loses: commits},
	{subcommand: "branch", with: "-f --forc[e]", loses: commits},
	{subcommand: "update-ref", with: "-d", loses: commits},
	{subcommand: "stash", verb: "drop clear", loses: stashes},
	{subcommand: "worktree", verb: "remove", with: "-f --f[orce]", loses: worktree},
	{subcommand: "submodule", verb: "deinit update", with: "-f --force", loses: worktree},
	{subcommand: "filter-branch filter-repo prune", loses: history},
	{subcommand: "reflog", verb: "expire delete drop", loses: history},
}

func (j *judge) lossOf(git shell.GitCall, o argv.Options) loss {
	for _, row := range discardings {
		if !row.subcommand.Has(git.Subcommand) {
			continue
		}
		hasVerb := row.verb == "" || row.verb.Has(o.Operand(0))
		hasWith, hasAlso := row.with == "" || o.Has(row.with), row.also == "" || o.Has(row.also)
		if hasVerb && hasWith && hasAlso {
			return row.loses
		}
	}
	switch git.Subcommand {
	case "restore":
		if git.Parse().RestoresWorktree() && !resolvesConflict(o) {
			return changes
		}
	case "checkout":
		overwritesPaths := len(j.checkedOutPaths(git, o)) > 0 && !resolvesConflict(o)
		if overwritesPaths || o.Has("-p --patch --pathspec-from-file") {
			return changes
		}
	case "apply":
		if j.reversesWorktree(o) {
			return changes
		}
	case "clean":
		if setting, _ := git.Setting("clean.requireforce"); isFalse(setting.Text) {
			return untracked
		}
	case "gc":
		if expiry, _ := o.Value("--prune"); expiry.Text == "now" || expiry.Text == "all" {
			return history
		}
	}
	return nothing
}

// resolvesConflict reports whether named files take one side of a merge, both of which are in git.
func resolvesConflict(o argv.Options) bool { return o.Has("--ours --theirs") && o.Operand(0) != "." }

// checkedOutPaths returns the operands of git checkout that are files, not revisions.
func (j *judge) checkedOutPaths(git shell.GitCall, o argv.Options) []argv.Word {
	switch {
	case o.Dashes >= 0:
		return o.From(o.Dashes)
	case len(o.Operands) == 0 || o.Has("-b -B --orphan -t --track --detach"):
		return nil
	case len(o.Operands) == 1 && j.isMissing(git, o.Operands[0]): // a branch, or a file with nothing to lose
		return nil
	case j.namesFile(git, o.Operands[0]):
		return o.Operands
	}
	return o.From(1)
}

// isMissing reports whether a plain name is known to be no file in a worktree.
func (j *judge) isMissing(git shell.GitCall, name argv.Word) bool {
	_, inRepo := j.repoOf(git)
	if !inRepo || j.Hypothetical || name.Unknown || strings.ContainsAny(name.Text, `*?[:\`) {
		return false
	}
	_, err := gitx.Lstat(shell.Command{Dir: git.Dir}.Abs(name).Text)
	return errors.Is(err, fs.ErrNotExist)
}

// branchPrefixes begin the names of branches, even those that end like a file's.
const branchPrefixes argv.Names = "origin/* upstream/* feat/* feature/* fix/* bugfix/* hotfix/* chore/* release/* dependabot/* renovate/*"

// namesFile tells a path from a branch, by its shape or by looking.
func (j *judge) namesFile(git shell.GitCall, name argv.Word) bool {
	text := name.Text
	if name.Unknown {
		return false
	}
	isShellGlob := name.Glob && !strings.HasSuffix(text, "]*")
	isGitGlob := !name.Glob && strings.Contains(text, "*")
	if isShellGlob || argv.Names(".* /* :* */").Has(text) || isGitGlob {
		return true
	}
	extension := strings.TrimPrefix(path.Ext(text), ".")
	likely := extension != "" && extension != "x" && len(extension) <= 6 && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == ""
	if !likely || branchPrefixes.Has(text) {
		_, err := gitx.Lstat(git.Dir.Text + "/" + text)
		likely = err == nil
	}
	return likely && !j.hasRef(git, text) && !j.hasRef(git, "origin/"+text)
}

func (j *judge) discard(git shell.GitCall, o argv.Options) {
	lost := j.lossOf(git, o)
	switch lost {
	case nothing:
	case history:
		if !j.inScratchRepo(git, lost) {
			j.add(&eraseHistory, "")
		}
	default:
		if w := j.weigh(git, o, lost); !w.harmless && !j.inScratchRepo(git, lost) {
			j.advise(&discardWork, w.reason, saferThan(git, lost))
		}
	}
	j.overwrite(git, o)
}

// saferThan returns the way that loses nothing, for one kind of loss, or "" where the rule's own fits.
func saferThan(git shell.GitCall, lost loss) string {
	switchesBranch := git.Subcommand == "checkout" && git.Parse().Has("-f --f[orce]")
	switch {
	case lost == changes && argv.Names("restore checkout rm").Has(git.Subcommand) && !switchesBranch:
		return "Set those files' changes aside with `git stash push -- FILE`, or edit out only your own."
	case lost == untracked:
		return "See what would go with `git clean -n`, and delete your own files by name."
	case lost == commits:
		return "Use `git branch -d my-change`, which deletes only a merged branch, or start from a new name."
	case lost == stashes:
		return "Look at it with `git stash show -p`, and leave it for the person."
	case lost == worktree:
		return "Commit or stash what is there, and do it without --force."
	}
	return ""
}

// overwrite judges everyday commands that discard only what happens to be in
// their way, such as git checkout -B. They ask if git says that something is.
func (j *judge) overwrite(git shell.GitCall, o argv.Options) {
	lost, targets := commits, []argv.Word(nil)
	switch {
	case git.Subcommand == "rm" && o.Has("-f --f[orce]") && !o.Has("--cached -n"):
		lost, targets = changes, o.Operands
	case git.Subcommand == "checkout" || git.Subcommand == "switch":
		targets = o.Values("-B -C --force-create")
	case git.Subcommand == "branch" && o.Has("-M -C") && len(o.Operands) > 0:
		targets = o.From(len(o.Operands) - 1)
	}
	namesOnlyBranch := git.Subcommand == "branch" && len(o.Operands) == 1
	lacksStart := len(o.Operands) == 0 || namesOnlyBranch
	// Without a start point, the current branch is set to where it already is.
	startsHere := lost == commits && lacksStart
	if len(targets) == 0 {
		return
	}
	if startsHere && targets[0].Text == j.currentBranch(git) {
		return
	}
	w := j.weigh(git, argv.Options{Operands: targets}, lost)
	if w.found && !w.harmless && !j.inScratchRepo(git, lost) {
		j.advise(&discardWork, w.reason, saferThan(git, lost))
	}
}

// inScratchRepo reports whether a command works in a repository under a temp
// folder, and not in a home there. A linked worktree still shares its branches and stashes.
func (j *judge) inScratchRepo(git shell.GitCall, lost loss) bool {
	temporary := func(dir argv.Word) bool {
		resolved := scene.Resolve(dir.Text)
		return !dir.Unknown && j.layout().UnderTemp(resolved) && !paths.Within(resolved, j.layout().Home)
	}
	storedElsewhere := git.GitDir.Text != "" && !temporary(git.GitDir)
	if !temporary(git.Dir) || storedElsewhere {
		return false
	}
	repo, ok := j.repoOf(git)
	return !ok || lost == changes || lost == untracked || j.layout().UnderTemp(repo.CommonDir)
}
