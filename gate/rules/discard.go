package rules

import (
	"os"
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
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
		if row.subcommand.Has(git.Subcommand) && (row.verb == "" || row.verb.Has(o.Operand(0))) &&
			(row.with == "" || o.Has(row.with)) && (row.also == "" || o.Has(row.also)) {
			return row.loses
		}
	}
	switch git.Subcommand {
	case "restore":
		if git.Parse().RestoresWorktree() && !resolvesConflict(o) {
			return changes
		}
	case "checkout":
		if len(j.checkedOutPaths(git, o)) > 0 && !resolvesConflict(o) || o.Has("-p --patch --pathspec-from-file") {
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
	case j.namesFile(git, o.Operands[0]):
		return o.Operands
	}
	return o.From(1)
}

// branchPrefixes begin the names of branches, even those that end like a file's.
const branchPrefixes argv.Names = "origin/* upstream/* feat/* feature/* fix/* bugfix/* hotfix/* chore/* release/* dependabot/* renovate/*"

// namesFile tells a path from a branch, by its shape or by looking.
func (j *judge) namesFile(git shell.GitCall, name argv.Word) bool {
	text := name.Text
	if name.Unknown {
		return false
	}
	if name.Glob && !strings.HasSuffix(text, "]*") || argv.Names(".* /* :* */").Has(text) || !name.Glob && strings.Contains(text, "*") {
		return true
	}
	extension := strings.TrimPrefix(path.Ext(text), ".")
	likely := extension != "" && extension != "x" && len(extension) <= 6 && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == ""
	if !likely || branchPrefixes.Has(text) {
		_, err := os.Lstat(git.Dir.Text + "/" + text)
		likely = err == nil
	}
	return likely && !j.hasRef(git, text) && !j.hasRef(git, "origin/"+text)
}

func (j *judge) discard(git shell.GitCall, o argv.Options) {
	lost := j.lossOf(git, o)
	switch {
	case lost == nothing:
		j.overwrite(git, o)
	case j.inScratchRepo(git, lost):
	case lost == history:
		j.add(&eraseHistory, "")
	default:
		reason, _ := j.describe(git, o, lost)
		j.add(&discardWork, reason)
	}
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
	// Without a start point, the current branch is set to where it already is.
	startsHere := lost == commits && (len(o.Operands) == 0 || git.Subcommand == "branch" && len(o.Operands) == 1)
	if len(targets) == 0 || startsHere && targets[0].Text == j.currentBranch(git) || j.inScratchRepo(git, lost) {
		return
	}
	if reason, found := j.describe(git, argv.Options{Operands: targets}, lost); found {
		j.add(&discardWork, reason)
	}
}

// inScratchRepo reports whether a command works in a repository under a temp
// folder. A linked worktree there still shares its branches and stashes.
func (j *judge) inScratchRepo(git shell.GitCall, lost loss) bool {
	temporary := func(dir argv.Word) bool { return !dir.Unknown && j.layout().UnderTemp(scene.Resolve(dir.Text)) }
	if !temporary(git.Dir) || git.GitDir.Text != "" && !temporary(git.GitDir) {
		return false
	}
	repo, ok := j.repoOf(git)
	return !ok || lost == changes || lost == untracked || j.layout().UnderTemp(repo.CommonDir)
}

// describe says what would be lost: exactly if git can be asked, otherwise in kind.
// found means that git named something.
func (j *judge) describe(git shell.GitCall, o argv.Options, lost loss) (reason string, found bool) {
	operands := o.Operands
	var general, noun string
	var ask func(*gitx.Repo) ([]string, error)
	switch lost {
	case changes:
		if operands = nil; git.Subcommand == "restore" || git.Subcommand == "rm" {
			operands = o.Operands
		} else if git.Subcommand == "checkout" {
			operands = j.checkedOutPaths(git, o)
		}
		general, noun = "discards uncommitted changes", "changed file"
		ask = func(repo *gitx.Repo) ([]string, error) { return repo.Uncommitted(git.Dir.Text, argv.Texts(operands)) }
	case untracked:
		general, noun = "deletes untracked files", "path"
		ask = func(repo *gitx.Repo) ([]string, error) {
			return repo.Untracked(gitx.CleanRequest{Dir: git.Dir.Text, Paths: argv.Texts(operands), Keep: argv.Texts(o.Values("-e --exclude")),
				Folders: o.Has("-d"), Ignored: o.Has("-x"), OnlyIgnored: o.Has("-X")})
		}
	case commits:
		if !o.Has("-d -D --d[elete]") {
			operands = operands[:min(1, len(operands))]
		}
		general, noun = "discards the commits that no other branch holds", "commit"
		ask = func(repo *gitx.Repo) ([]string, error) { return repo.OnlyOn(argv.Texts(operands)) }
	case stashes:
		general, noun = "discards stashed changes", "stashed change"
		ask = func(repo *gitx.Repo) ([]string, error) { return droppedStashes(repo, o) }
	default:
		return "discards the uncommitted changes in another worktree or a submodule", false
	}
	repo, ok := j.mayQuery(git)
	if !ok || slices.ContainsFunc(operands, func(operand argv.Word) bool { return operand.Unknown }) {
		return general, false
	}
	items, err := ask(repo)
	if err != nil {
		return general, false
	}
	return general + enumerate(items, noun) + leftBehind(repo, git, o), len(items) > 0
}

// leftBehind tells of the commits that a reset takes off the branch.
func leftBehind(repo *gitx.Repo, git shell.GitCall, o argv.Options) string {
	if git.Subcommand != "reset" || len(o.Operands) == 0 {
		return ""
	}
	subjects, err := repo.Beyond(o.Operand(0))
	if err != nil || len(subjects) == 0 {
		return ""
	}
	return ", and takes commits off the branch" + enumerate(subjects, "commit")
}

func droppedStashes(repo *gitx.Repo, o argv.Options) ([]string, error) {
	all, err := repo.Stashes()
	if o.Operand(0) == "clear" {
		return all, err
	}
	number := strings.Trim(o.Operand(1), "stah@{}")
	if number == "" {
		number = "0"
	}
	return slices.DeleteFunc(all, func(stash string) bool { return !strings.HasPrefix(stash, "stash@{"+number+"}") }), err
}

func enumerate(items []string, noun string) string {
	const shown, width = 3, 60
	if len(items) == 0 {
		return " (there are none at the moment)"
	}
	var names []string
	for _, item := range items[:min(len(items), shown)] {
		names = append(names, plain.Clip(plain.Line(item), width))
	}
	if len(items) > shown {
		names = append(names, "…")
	}
	return " (" + plain.Count(len(items), noun) + ": " + strings.Join(names, ", ") + ")"
}
