package rules

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/analyze"
	"gitvow/gate/argv"
	"gitvow/gate/keep"
	"gitvow/gate/risk"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gitx"
)

// weight is what a discarding command would lose.
type weight struct {
	reason string
	// found means that git named something.
	found bool
	// harmless means that there is nothing to lose, or only an agent's own work, which is kept.
	harmless bool
}

// weigh asks git what would be lost, and stakes it. If git cannot be asked, it says what kind of thing.
func (j *judge) weigh(git shell.GitCall, o argv.Options, lost loss) weight {
	general, weigh := "discards the uncommitted changes in another worktree or a submodule", j.weighWorktree
	switch lost {
	case changes:
		general, weigh = "discards uncommitted changes", j.weighChanges
	case untracked:
		general, weigh = "deletes untracked files", j.weighUntracked
	case commits:
		general, weigh = "discards the commits that no other branch holds", j.weighBranches
	case stashes:
		general, weigh = "discards stashed changes", j.weighStashes
	}
	repo, ok := j.mayQuery(git)
	if !ok {
		return weight{reason: general}
	}
	w, err := weigh(repo, git, o)
	if err != nil {
		return weight{reason: general}
	}
	w.reason = general + w.reason
	w.harmless = w.harmless && git.GitDir.Text == "" && j.settled(lost)
	return w
}

// settled reports whether the commands before this one leave what it would lose as git shows it now.
func (j *judge) settled(lost loss) bool {
	for i := range j.Script.Commands {
		earlier := &j.Script.Commands[i]
		if earlier == j.command {
			break
		}
		if !leavesAlone(earlier, lost) {
			return false
		}
	}
	return j.Script.Err == nil
}

func leavesAlone(c *shell.Command, lost loss) bool {
	git, isGit := shell.Git(*c)
	inWorktree := lost == changes || lost == untracked
	changesFile := func(file shell.File) bool {
		byOtherMeans := file.Redirect || !isGit
		return file.Access != shell.Reads && byOtherMeans
	}
	if inWorktree && slices.ContainsFunc(c.Files, changesFile) {
		return false
	}
	if c.Wrapper || len(c.Args) == 0 || argv.Names("cd pushd popd set export true").Has(c.Tool()) {
		return true
	}
	if isGit {
		o := git.Parse()
		switch git.Subcommand {
		case "clean", "branch":
			return true
		case "fetch":
			return inWorktree
		case "restore":
			return !o.Has("-s --source -S --st[aged]")
		case "reset":
			return o.Has("--hard") && len(o.Operands) == 0
		case "checkout", "switch":
			return !inWorktree || o.Dashes == 0 || o.Operand(0) == "."
		}
	}
	assessment := analyze.Command(c)
	return assessment.Level <= risk.Read && !assessment.Unparsed
}

// unresolved reports whether some operands cannot be given to git as they stand.
func unresolved(operands []argv.Word) bool {
	return slices.ContainsFunc(operands, func(operand argv.Word) bool {
		isSearch := operand.Glob && strings.Contains(operand.Text, "/**/")
		return operand.Unknown || isSearch
	})
}

// onlyAgents stakes targets, and reports whether they hold nothing of a person's that git lacks.
func (j *judge) onlyAgents(targets []keep.Target) bool {
	j.stake(targets...)
	copies, err := keep.Of(j.Home).Survey(*j.layout(), targets)
	return err == nil && !slices.ContainsFunc(copies, func(c keep.Copy) bool { return c.Persons && !c.Mode.IsDir() })
}

func (j *judge) weighChanges(repo *gitx.Repo, git shell.GitCall, o argv.Options) (weight, error) {
	operands, revision := j.discarded(git, o)
	pathspecs := argv.Texts(operands)
	if unresolved(operands) {
		pathspecs = nil // so it may be any of them
	}
	uncommitted, err := repo.Uncommitted(git.Dir.Text, pathspecs)
	if err != nil {
		return weight{}, err
	}
	var files []string
	for _, file := range uncommitted {
		files = append(files, file.Path)
		if file.Staged.Exists() && file.ChangedSince && resetsIndex(git, len(operands) > 0, revision) {
			j.staged = append(j.staged, keep.Staged{Repo: repo, Path: file.Path, Entry: file.Staged})
		}
	}
	keepable := true
	if revision != "" {
		absent, err := repo.Absent(revision, git.Dir.Text, pathspecs)
		keepable = err == nil
		for _, file := range absent {
			if _, err := gitx.Lstat(repo.Abs(file)); err == nil {
				files = append(files, file)
			}
		}
	}
	var targets []keep.Target
	for _, file := range files {
		targets = append(targets, keep.Target{Path: repo.Abs(file), Surely: true})
		// Otherwise the change is only in the index, or in a submodule.
		if info, err := gitx.Lstat(repo.Abs(file)); err != nil || info.IsDir() {
			keepable = false
		}
	}
	behind := leftBehind(repo, git, o)
	harmless := j.onlyAgents(targets) && keepable && behind == ""
	return weight{enumerate(files, "changed file") + behind, len(files) > 0, harmless}, nil
}

// discarded returns the paths whose changes a command discards, none for all, and the revision that it takes them from.
func (j *judge) discarded(git shell.GitCall, o argv.Options) (paths []argv.Word, revision string) {
	switch git.Subcommand {
	case "restore", "rm":
		return o.Operands, o.Text("-s --source")
	case "checkout-index":
		return nil, ""
	case "apply":
		paths, _ = j.pipedDiff(o.Operands)
		return paths, ""
	case "checkout":
		paths = j.checkedOutPaths(git, o)
	}
	if len(paths) < len(o.Operands) {
		revision = o.Operand(0)
	}
	return paths, revision
}

// resetsIndex reports whether a command that discards changes takes the staged ones too.
func resetsIndex(git shell.GitCall, namesPaths bool, revision string) bool {
	switch git.Subcommand {
	case "restore":
		return git.Parse().Has("-S --st[aged]")
	case "checkout":
		return revision != "" || !namesPaths
	case "apply":
		return git.Parse().Has("--index -3 --3way")
	}
	return git.Subcommand != "checkout-index"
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

func (j *judge) weighUntracked(repo *gitx.Repo, git shell.GitCall, o argv.Options) (weight, error) {
	request := gitx.CleanRequest{
		Dir: git.Dir.Text, Paths: argv.Texts(o.Operands), Keep: argv.Texts(o.Values("-e --exclude")),
		Folders: o.Has("-d"), Ignored: o.Has("-x"), OnlyIgnored: o.Has("-X"),
		Repositories: len(o.Values("-f --f[orce]")) > 1,
	}
	if unresolved(o.Operands) {
		request.Paths = []string{":/"}
	}
	names, err := repo.Untracked(request)
	if err != nil {
		return weight{}, err
	}
	var targets []keep.Target
	for _, name := range names {
		targets = append(targets, keep.Target{Path: filepath.Join(scene.Resolve(git.Dir.Text), name), Tree: true})
	}
	return weight{enumerate(names, "path"), len(names) > 0, j.onlyAgents(targets)}, nil
}

func (j *judge) weighBranches(repo *gitx.Repo, git shell.GitCall, o argv.Options) (weight, error) {
	operands, deletes := o.Operands, o.Has("-d -D --d[elete]")
	if !deletes {
		operands = operands[:min(1, len(operands))]
	}
	unsure := slices.ContainsFunc(operands, func(name argv.Word) bool {
		return name.Unknown || name.Glob || name.Text == "-" || strings.Contains(name.Text, "@{")
	})
	tips, err := repo.BranchTips()
	if err != nil {
		return weight{}, err
	}
	names := argv.Texts(operands)
	tips = slices.DeleteFunc(tips, func(tip gitx.Tip) bool {
		if unsure {
			return tip.Branch == repo.Branch()
		}
		return !slices.Contains(names, tip.Branch) && !slices.Contains(names, "refs/heads/"+tip.Branch)
	})
	doomed := slices.Clone(tips)
	for _, earlier := range j.tips { // one branch cannot vouch for another that the line deletes too
		if earlier.Repo.CommonDir == repo.CommonDir && earlier.Branch != "" {
			doomed = append(doomed, earlier.Tip)
		}
	}
	lost, err := repo.OnlyOn(tips, doomed)
	if err != nil {
		return weight{}, err
	}
	persons := keep.Of(j.Home).PersonsCommits(repo, lost)
	for _, tip := range tips {
		if deletes || len(lost) > 0 {
			j.tips = append(j.tips, keep.Tip{Repo: repo, Tip: tip, Persons: persons})
		}
	}
	otherRef := git.Subcommand == "update-ref" && len(tips) == 0
	if unsure || otherRef {
		return weight{}, nil
	}
	subjects := make([]string, len(lost))
	for i, commit := range lost {
		subjects[i] = commit.Subject
	}
	return weight{enumerate(subjects, "commit"), len(lost) > 0, !persons}, nil
}

func (j *judge) weighStashes(repo *gitx.Repo, _ shell.GitCall, o argv.Options) (weight, error) {
	all, err := repo.StashTips()
	dropped, unnumbered := strconv.Atoi("0" + strings.Trim(o.Operand(1), "stah@{}"))
	anyOfThem := o.Operand(0) == "clear" || unnumbered != nil
	renumbered := !j.settled(stashes)
	var names []string
	persons := false
	for i, tip := range all {
		if anyOfThem || i == dropped {
			names = append(names, "stash@{"+strconv.Itoa(i)+"}: "+tip.Subject)
		} else if !renumbered {
			continue
		}
		persons = persons || keep.Of(j.Home).PersonsStash(repo, tip) // those below a person's are older
		j.tips = append(j.tips, keep.Tip{Repo: repo, Tip: tip, Persons: persons})
	}
	return weight{enumerate(names, "stashed change"), len(names) > 0, !persons}, err
}

// weighWorktree stakes what another worktree or a submodule holds. Its own commits may go with it, so it always asks.
func (j *judge) weighWorktree(repo *gitx.Repo, git shell.GitCall, o argv.Options) (weight, error) {
	if unresolved(o.Operands) {
		return weight{}, nil
	}
	for _, other := range otherWorktrees(repo, git, o) {
		files, err := other.Uncommitted(other.Root, nil)
		if err != nil {
			return weight{}, err
		}
		for _, file := range files {
			j.stake(keep.Target{Path: other.Abs(file.Path), Surely: true})
		}
		j.stake(keep.Target{Path: other.Root, Tree: o.Operand(0) != "update"})
	}
	return weight{}, nil
}

// otherWorktrees returns the linked worktrees or the submodules that follow a command's verb.
func otherWorktrees(repo *gitx.Repo, git shell.GitCall, o argv.Options) []*gitx.Repo {
	var others []*gitx.Repo
	for _, operand := range o.From(1) {
		other, err := gitx.Find(shell.Command{Dir: git.Dir}.Abs(operand).Text)
		if err == nil && other.GitDir != repo.CommonDir {
			others = append(others, other)
		} else if named := repo.WorktreeEnding(operand.Text); named != nil && git.Subcommand == "worktree" {
			others = append(others, named)
		}
	}
	return others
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
