package gate

import (
	"cmp"
	"strings"

	"gitvow/gate/analyze"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/risk"
	"gitvow/gate/verdict"
)

// testCondition evaluates a rule's "when". For an objection, "command" is tried
// as written and again with its quoting, variables and wrappers resolved, so that
// neither spelling escapes. An allow sees it only as written.
func (j *judgement) testCondition(r written, sub *subject) (bool, error) {
	if r.When.Source == "" {
		return true, nil
	}
	c := j.scene.Call
	facts := policy.Facts{
		Kind: cmp.Or(r.Kind, sub.kind), Tool: c.Tool, Path: sub.path, Input: c.Input, Agent: c.Agent, Time: c.Time,
		Dir: c.Dir, Repo: rootOf(sub.policy.Repo), Branch: j.scene.Branch, Risk: j.risk,
	}
	if sub.policy != j.own() {
		facts.Branch = sub.repo.Branch
	}
	if sub.command == nil {
		return r.holds(facts)
	}
	facts.Command, facts.Argv = sub.command.Source, argv(sub.command)
	if !sub.command.Dir.Unknown {
		facts.Dir = cmp.Or(sub.command.Dir.Text, c.Dir)
	}
	holds, err := r.holds(facts)
	resolved := strings.Join(facts.Argv, " ")
	if holds || err != nil || r.Action == verdict.Allow || resolved == facts.Command || resolved == "" {
		return holds, err
	}
	facts.Command = resolved
	return r.holds(facts)
}

func (r written) holds(facts policy.Facts) (bool, error) {
	if r.policy.Engines.Evaluate == nil {
		return false, call.ErrNeedsEngine
	}
	return r.policy.Engines.Evaluate(r.When.Source, facts)
}

// risk is the whole call's level, by the analyzer that suits its kind or that
// "tools" gives it. It is empty for a call that no analyzer reads.
func (j *judgement) risk() string {
	if j.riskLevel != "" {
		return j.riskLevel
	}
	var assessed []risk.Assessment
	switch j.scene.Call.Kind {
	case call.Shell:
		assessed = append(assessed, analyze.Shell(j.scene))
	case call.Edit, call.Read:
		assessed = append(assessed, analyze.Filesystem(j.scene, ""))
	}
	for _, layer := range j.own().Layers {
		for _, tool := range j.speaking(layer) {
			if tool.Analyzer != "" && layer.Trusted {
				assessment, _ := j.analyze(tool) // conditions run only where every engine is present
				assessed = append(assessed, assessment)
			}
		}
	}
	worst := risk.Safe
	for _, assessment := range assessed {
		worst = max(worst, assessment.Level)
		j.riskLevel = worst.String()
	}
	return j.riskLevel
}
