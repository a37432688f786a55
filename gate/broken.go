package gate

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// BrokenPolicy is the rule that refuses calls while a policy cannot be used.
const BrokenPolicy = "broken-policy"

// refuse is the verdict under a policy that cannot be used. A way out of that
// state is confirmed, unless gitvow's own rules deny it; the rest is denied.
func (g *Gate) refuse(s *scene.Scene, broken *policy.Error) (verdict.Verdict, error) {
	j := newJudgement(g, s)
	m := verdict.Match{
		Rule: BrokenPolicy, Action: verdict.Deny, Layer: verdict.Protection, File: broken.File, Line: broken.Line,
		Reason:  "the policy cannot be used: " + broken.Where() + ": " + broken.Cause,
		Instead: sentence(broken.Fix) + " Until it is fixed, only reading or repairing that file is possible.",
	}
	if !wayOut(s, broken) {
		return verdict.Verdict{Action: verdict.Deny, Matches: []verdict.Match{m}}, nil
	}
	m.Action = verdict.Confirm
	own, err := rules.Judge(s, g.facts())
	if err != nil {
		return verdict.Verdict{}, err
	}
	j.add(m)
	j.add(own...)
	return j.verdict(), nil
}

func sentence(clause string) string {
	if !strings.HasSuffix(clause, "?") {
		clause += "."
	}
	return strings.ToUpper(clause[:1]) + clause[1:]
}

// wayOut reports whether a call does nothing but read or repair the broken file,
// or abort the git operation that broke it.
func wayOut(s *scene.Scene, broken *policy.Error) bool {
	isPolicy := func(path string) bool {
		if path == "" {
			return false
		}
		isTwin := broken.Twin != "" && path == gitx.Resolve(broken.Twin)
		return isTwin || path == gitx.Resolve(broken.File)
	}
	touchesIt := map[*shell.Command]bool{}
	for _, file := range s.Files() {
		if isPolicy(file.Real) {
			touchesIt[file.Command] = true
		} else if !isStream(s, file) {
			return false
		}
	}
	if s.Call.Kind != call.Shell {
		return len(touchesIt) > 0
	}
	helps := touchesIt[nil] // a patch that the line carries
	for i := range s.Script.Commands {
		switch command := &s.Script.Commands[i]; {
		case touchesIt[command] || gitWayOut(command, isPolicy):
			helps = true
		case !argv.Names("cd cat head tail echo printf apply_patch").Has(command.Program()):
			return false
		}
	}
	return helps && s.Script.Err == nil
}

func gitWayOut(command *shell.Command, isPolicy func(path string) bool) bool {
	git, ok := shell.Git(*command)
	if !ok || argv.ConfiguresGit(command.Args[1:]) {
		return false
	}
	switch {
	case argv.GitResumable.Has(git.Subcommand):
		return len(git.Args) == 1 && git.Args[0].Text == "--abort"
	case argv.Names("restore checkout diff show log add rm").Has(git.Subcommand):
		return slices.ContainsFunc(git.Args, func(arg argv.Word) bool {
			path := arg.Text[strings.Index(arg.Text, ":")+1:] // HEAD:path
			return isPolicy(scene.Resolve(below(git.Dir.Text, path)))
		})
	}
	return false
}
