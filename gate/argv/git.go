package argv

import (
	"strings"
)

// GitGlobals are the options with a value that git takes before its subcommand.
const GitGlobals Names = "-C -c --git-dir --work-tree --namespace --super-prefix --config-env --attr-source"

// GitCommands are git's own, which no alias can replace.
const GitCommands Names = "" +
	"status diff log add commit show branch checkout push pull fetch rev-parse stash switch restore reset rebase " +
	"merge am annotate apply archive bisect blame bugreport bundle cat-file check-attr check-ignore " +
	"check-ref-format checkout-index cherry cherry-pick clean clone commit-graph commit-tree config count-objects " +
	"credential describe diff-files diff-index diff-tree difftool fast-export fast-import filter-branch " +
	"filter-repo for-each-ref format-patch fsck gc grep hash-object help hook init interpret-trailers lfs " +
	"ls-files ls-remote ls-tree maintenance merge-base merge-file merge-tree mergetool mktree mv name-rev notes " +
	"pack-refs patch-id prune range-diff read-tree reflog remote repack replace rerere rev-list revert rm " +
	"send-email send-pack shortlog show-branch show-ref sparse-checkout submodule subtree symbolic-ref tag " +
	"update-index update-ref var verify-commit verify-pack verify-tag version whatchanged worktree write-tree"

// The subcommands of git that make commits.
const (
	// GitResumable can stop at a conflict, and then take --continue or --abort.
	GitResumable  Names = "merge rebase cherry-pick revert am"
	GitCommitters       = "commit pull " + GitResumable
)

// Git is a subcommand of git with its arguments taken apart.
type Git struct {
	Subcommand string
	Options
}

// ParseGit takes apart the arguments that follow a subcommand.
func ParseGit(subcommand string, args []Word) Git {
	return Git{subcommand, Split(args, gitValued(subcommand))}
}

// gitValued returns the options of a subcommand that take a value.
func gitValued(subcommand string) Names {
	const merging Names = "--strategy -X --strategy-option --cleanup -S?"
	switch subcommand {
	case "commit":
		return "-m --m[essage] -F --fil[e] -C --reu[se-message] -c --ree[dit-message] --au[thor] --da[te] " +
			"-t --te[mplate] --fix[up] --sq[uash] --tr[ailer] --c[leanup] --pathspec-fr[om-file] -S? -u?"
	case "merge", "pull":
		return merging + " -s -m --m[essage] -F --fil[e] --into-name"
	case "rebase":
		return merging + " -s -x --exec --onto"
	case "cherry-pick", "revert":
		return merging + " -m --mainline"
	case "am":
		return "-S?"
	case "push", "send-pack":
		return "-o --pu[sh-option] --rep[o] --rece[ive-pack] --e[xec] --recu[rse-submodules]"
	case "clone":
		return "-b --branch --depth -o -c --filter --reference -j"
	case "archive":
		return "-o --output"
	case "diff", "log", "show":
		return "--output"
	case "subtree":
		return "-P --prefix"
	case "clean":
		return "-e --exclude"
	case "checkout", "switch":
		return gitNewBranch + " --conflict"
	case "restore":
		return "-s --source"
	case "stash", "tag":
		return "-m --message -F -u"
	case "config":
		return "-f --file --blob --type --default"
	case "branch":
		return "--format --sort -u --set-upstream-to"
	}
	return ""
}

// gitNewBranch are the options by which checkout and switch name a branch to create.
const gitNewBranch Names = "-b -B -c -C --create --force-create --orphan"

// SwitchesTo returns the branch that the command checks out, or may rename the current one to.
// To checkout, the word may also be a file.
func (g Git) SwitchesTo() (branch Word, switches bool) {
	if g.Subcommand == "branch" && g.Has("-m -M --move") && len(g.Operands) > 0 {
		return g.Operands[len(g.Operands)-1], true
	}
	if g.Subcommand != "checkout" && g.Subcommand != "switch" {
		return Word{}, false
	}
	if created, ok := g.Value(gitNewBranch); ok {
		return created, true
	}
	if len(g.Operands) != 1 || g.Dashes == 0 {
		return Word{}, false
	}
	branch = g.Operands[0]
	branch.Unknown = branch.Unknown || g.Has("-t --track -d --detach")
	return branch, true
}

// Rehearses reports whether the command only shows its help, or what it would do.
func (g Git) Rehearses() bool {
	if g.Has("-h --help") {
		return true
	}
	if Names("push send-pack clean prune reflog").Has(g.Subcommand) {
		return g.On("-n --dr[y-run]", "--no-dr[y-run]")
	}
	return g.Has("--dry-run --analyze")
}

// RestoresWorktree reports whether "git restore" writes files, and not only the index.
func (g Git) RestoresWorktree() bool { return !g.Has("-S --st[aged]") || g.Has("-W --w[orktree]") }

// Amends reports whether the command is "git commit --amend".
func (g Git) Amends() bool { return g.Subcommand == "commit" && g.On("--am[end]", "--no-am[end]") }

// Continues reports whether the command goes on after a conflict.
func (g Git) Continues() bool { return GitResumable.Has(g.Subcommand) && g.Has("--con[tinue]") }

// CommitsNewContent reports whether the command commits something other than what earlier commits hold.
func (g Git) CommitsNewContent() bool {
	if g.Rehearses() || g.Has("--abort") {
		return false
	}
	return g.Subcommand == "commit" || g.Subcommand == "revert" || g.Continues()
}

// SkipsHooks reports whether the command is told not to run the hooks that check it.
func (g Git) SkipsHooks() bool {
	if g.Subcommand == "commit" || g.Subcommand == "am" {
		return g.On("--no-veri[fy] -n", "--verify")
	}
	return g.On("--no-veri[fy]", "--verify")
}

// Refspec is what a push sends, and where.
type Refspec struct {
	Source string
	// Target is as written, and Branch is that without "refs/heads/". Both may be "HEAD" or "@".
	Target, Branch string
	Mapped         bool // the target is given, after a colon
}

// ParseRefspec reads "[+]SOURCE[:TARGET]". The plus sign stays on Source.
func ParseRefspec(text string) Refspec {
	source, target, mapped := strings.Cut(text, ":")
	if !mapped {
		target = strings.TrimPrefix(source, "+")
	}
	return Refspec{source, target, strings.TrimPrefix(strings.TrimPrefix(target, "refs/"), "heads/"), mapped}
}

// The options of git push that say what it sends.
const (
	PushesAll   Names = "--al[l] --b[ranches]"
	PushMirrors Names = "--m[irror]"
	PushDeletes Names = "-d --de[lete] --pru[ne]"
)

// GitConfigReads reports whether git config, given these arguments, only shows settings.
func GitConfigReads(args List) bool {
	config := Leading(args, gitValued("config")) // after the name, even "--get" is the value to set
	switch {
	case args.MayHave("-e --edit --unset-all --add --replace-all --remove-section --rename-section"):
		return false
	case len(config.Operands) == 0, Names("get list").Has(config.Operand(0)):
		return true
	case config.Has("--get --get-*"):
		return true
	}
	return len(config.Operands) == 1 && config.Operand(0) != "edit"
}

// ConfiguresGit reports whether git has a global option other than those that only pick a folder or quieten it.
func ConfiguresGit(args []Word) bool {
	return !Leading(args, GitGlobals).Only("-C -P --no-pager --no-optional-locks")
}
