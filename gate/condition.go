package gate

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/analyze"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/risk"
	"gitvow/gate/rules"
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
		Dir: c.Dir, Repo: rootOf(sub.policy.Repo), Branch: j.scene.Branch, Risk: func() string { return j.risk(r.layer) },
	}
	if sub.policy != j.own() {
		facts.Branch = sub.repo.Branch
	}
	if sub.command == nil {
		return r.holds(facts)
	}
	facts.Command, facts.Argv = sub.command.Source, argv.Texts(sub.command.Args)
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
	if !r.When.Needs.MetBy(pattern.NewText(facts.Command)) {
		return false, nil
	}
	if r.policy.Engines.Evaluate == nil {
		return false, call.ErrNeedsEngine
	}
	return r.policy.Engines.Evaluate(r.When.Source, facts)
}

// risk is the whole call's level, by the analyzer that suits its kind or that the
// asking layer's "tools" gives it; another layer's could sway an allow. It is
// empty for a call that no analyzer reads.
func (j *judgement) risk(layer *policy.Layer) string {
	if level, known := j.risks[layer]; known {
		return level
	}
	var levels []risk.Level
	switch j.scene.Call.Kind {
	case call.Shell:
		levels = append(levels, rules.Assess(j.scene).Level)
	case call.Edit, call.Read:
		levels = append(levels, analyze.Filesystem(j.scene, "").Level)
	}
	for _, tool := range j.speaking(layer) {
		if tool.Analyzer != "" {
			assessment, _ := j.analyze(tool) // conditions run only where every engine is present
			levels = append(levels, assessment.Level)
		}
	}
	if len(levels) > 0 {
		j.risks[layer] = slices.Max(levels).String()
	}
	return j.risks[layer]
}
