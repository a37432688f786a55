package rules

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/shell"
)

// reversePatch judges "git diff | patch -R" as the git apply that it stands for.
func (j *judge) reversePatch(args []argv.Word) {
	o := argv.Split(args, "-p -i --input -o --output -d -r -F")
	if o.Has("-R --reverse") && !o.Has("--dry-run -o --output") {
		apply := shell.GitCall{Dir: j.command.Dir, Subcommand: "apply"}
		apply.Args = append([]argv.Word{{Text: "-R"}}, o.Values("-i --input")...)
		j.discard(apply, apply.Parse().Options)
	}
}

// reversesWorktree reports whether git apply takes the worktree's own changes out of it.
func (j *judge) reversesWorktree(o argv.Options) bool {
	if !o.Has("-R --rev[erse]") || o.Has("--cached --check --stat --numstat --summary") {
		return false
	}
	_, piped := j.pipedDiff(o.Operands)
	return piped
}

// pipedDiff returns the paths of the "git diff" of the worktree that the command being judged is given, if it is given
// one that lies in no file. There are none for all.
func (j *judge) pipedDiff(patches []argv.Word) (paths []argv.Word, piped bool) {
	inFile := func(patch argv.Word) bool { return patch.Text != "-" && !strings.HasPrefix(patch.Text, "/dev/") }
	if input := j.command.StdinFile; input != "" {
		patches = []argv.Word{{Text: input}}
	}
	if slices.ContainsFunc(patches, inFile) {
		return nil, false
	}
	const farthest = 4 // filters may stand between the two
	for _, earlier := range slices.Backward(j.Script.Commands[max(0, j.index-farthest):j.index]) {
		git, isGit := shell.Git(earlier)
		if !isGit {
			continue
		}
		o := git.Parse()
		revisions := o.Operands
		if o.Dashes >= 0 {
			revisions, paths = o.Operands[:o.Dashes], o.From(o.Dashes)
		} else if at := slices.IndexFunc(revisions, func(w argv.Word) bool { return j.namesFile(git, w) }); at >= 0 {
			revisions, paths = o.Operands[:at], o.From(at)
		}
		ofCommits := len(revisions) > 1 || strings.Contains(shell.Join(revisions, "").Text, "..")
		return paths, git.Subcommand == "diff" && !ofCommits && !o.Has("--no-index")
	}
	return nil, false
}
