package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/analyze"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/risk"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

func (j *judgement) applyTools(p *policy.Policy, layer *policy.Layer) error {
	for _, tool := range j.speaking(layer) {
		m, err := j.answer(tool)
		if err != nil {
			return err
		}
		if m.Action == verdict.NoOpinion || !layer.InForce(m.Rule, m.Action) {
			continue
		}
		m.Layer, m.File = layer.Name, layer.Path
		j.add(m)
		for _, sub := range j.subjects {
			isOwnCall := sub.file == nil && p == j.own()
			isCovered := sub.policy == p || isOwnCall
			if m.Action == verdict.Allow && isCovered {
				sub.covered = true
			}
		}
	}
	return nil
}

// speaking returns a layer's most specific entry for the call's tool; several, if they tie.
func (j *judgement) speaking(layer *policy.Layer) []policy.Tool {
	const exact = 1 << 30
	var best []policy.Tool
	highest := 0
	for _, tool := range layer.Tools {
		rank := len(tool.Key)
		switch {
		case !j.matchesTool(tool.Key):
			continue
		case tool.Key.Literal(): // the full name is longer than the bare one, and outranks it
			rank += exact
		}
		if rank > highest {
			best, highest = nil, rank
		}
		if rank == highest {
			best = append(best, tool)
		}
	}
	return best
}

// answer returns what one entry of "tools" says about the call.
func (j *judgement) answer(tool policy.Tool) (verdict.Match, error) {
	m := verdict.Match{Rule: tool.Name(), Action: tool.Action, Reason: tool.Reason, Part: j.scene.Call.Tool, Line: tool.Line}
	if tool.Analyzer == "" {
		return m, nil
	}
	assessment, err := j.analyze(tool)
	m.Part, m.Instead = cmp.Or(assessment.Part, m.Part), tool.Reason
	byRisk := tool.Risks[assessment.Level]
	worseByRisk := assessment.Level >= risk.Write && byRisk > tool.Action
	// What could be read still counts, so that adding gibberish never softens an answer.
	if !assessment.Unparsed || worseByRisk {
		m.Action, m.Reason = byRisk, "its risk is "+assessment.Level.String()
	} else {
		m.Reason = "the " + string(tool.Analyzer) + " analyzer cannot read it"
	}
	if assessment.Reason != "" {
		m.Reason += " (" + assessment.Reason + ")"
	}
	return m, err
}

func (j *judgement) analyze(tool policy.Tool) (risk.Assessment, error) {
	s := j.scene
	switch {
	case tool.Analyzer == policy.Filesystem:
		return analyze.Filesystem(s, tool.Argument), nil
	case tool.Analyzer == policy.Shell && s.Call.Kind == call.Shell && tool.Argument == "":
		return rules.Assess(s), nil
	case tool.Analyzer == policy.Shell:
		return assessTexts(s.Call.Input, tool.Argument, []string{"command", "cmd", "commands", "script"}, j.assessLine), nil
	case j.gate.Engines.SQL == nil:
		return risk.Assessment{}, call.ErrNeedsEngine
	}
	return assessTexts(s.Call.Input, tool.Argument, []string{"sql", "query", "statement", "queries", "statements"}, j.gate.Engines.SQL), nil
}

func (j *judgement) assessLine(line string) risk.Assessment {
	c := j.scene.Call
	c.Kind, c.Command, c.Files = call.Shell, line, nil
	if j.scene.Hypothetical {
		return rules.Assess(scene.Replayed(c, j.scene.Home))
	}
	return rules.Assess(scene.Of(c, j.scene.Home))
}

// assessTexts assesses the text in a tool's input: the field that argument names,
// or with none, every field that has one of the usual names, or the only field.
func assessTexts(input call.JSON, argument string, usual []string, assess func(string) risk.Assessment) risk.Assessment {
	var fields, all []gjson.Result
	object := gjson.Parse(string(input))
	for key, value := range object.ForEach { // a key may be there twice, and servers differ on which counts
		all = append(all, value)
		isUsual := argument == "" && slices.Contains(usual, strings.ToLower(key.Str))
		isNamed := argument != "" && key.Str == argument
		if isUsual || isNamed {
			fields = append(fields, value)
		}
	}
	switch {
	case len(fields) > 0:
	case argument == "" && len(all) == 1:
		fields = all
	case argument != "" && object.Get(argument).Exists(): // a nested field, such as params.sql
		fields = append(fields, object.Get(argument))
	default:
		return risk.Assessment{Unparsed: true, Reason: "the input has no field " + cmp.Or(argument, strings.Join(usual, ", "))}
	}
	var worst risk.Assessment
	for _, field := range fields {
		items := field.Array()
		if len(items) == 0 || slices.ContainsFunc(items, func(item gjson.Result) bool { return item.Type != gjson.String }) {
			worst = risk.Worse(worst, risk.Assessment{Unparsed: true, Reason: "the argument is not text"})
		}
		for _, item := range items {
			if item.Type == gjson.String {
				worst = risk.Worse(worst, assess(item.Str))
			}
		}
	}
	return worst
}
