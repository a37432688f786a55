package replay

import (
	"slices"
	"strings"

	"gitvow/findings/redact"
	"gitvow/gate/journal"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gate/verdict"
	"gitvow/providers"
)

// compare sets a new verdict against the logged one. A rule that the replay
// cannot truly test keeps the answer that it gave at the time.
func compare(e *journal.Entry, v verdict.Verdict, p *policy.Policy) result {
	now := journal.Rules(v.Matches)
	var standing, gone []journal.Rule
	doubted := false
	for _, rule := range now {
		if !slices.Contains(e.Rules, rule) && readsLostInput(p, rule, e) {
			doubted = true
		} else {
			standing = append(standing, rule)
		}
	}
	for _, rule := range e.Rules {
		switch rematched := slices.ContainsFunc(standing, func(other journal.Rule) bool { return other.Name == rule.Name && other.Layer == rule.Layer }); {
		case slices.Contains(standing, rule):
		case !rematched && untestable(p, rule, v):
			standing = append(standing, rule)
		case !rematched && readsLostInput(p, rule, e), !rematched && readsLostCommand(p, rule, e):
			standing, doubted = append(standing, rule), true
		default:
			gone = append(gone, rule)
		}
	}
	keepsVerdict := e.Verdict > verdict.Allow || doubted || e.Redacted
	if len(gone) == 0 && len(standing) == len(e.Rules) && keepsVerdict {
		return result{uncertain: doubted && v.Outcome() != e.Verdict}
	}
	to := outcome(v, now, standing)
	blamed := slices.Concat(withAction(standing, to), withAction(gone, e.Verdict), gone, standing)
	if to < e.Verdict {
		blamed = slices.Concat(withAction(gone, e.Verdict), blamed)
	}
	if len(blamed) == 0 {
		return result{uncertain: doubted}
	}
	return result{Change: Change{blamed[0].Name, e.Verdict, to}, uncertain: doubted}
}

// outcome is a verdict's outcome once its rules, now, are replaced by the standing ones.
func outcome(v verdict.Verdict, now, standing []journal.Rule) verdict.Action {
	found := verdict.NoOpinion
	for _, rule := range standing {
		unmatchedNow := rule.Action > verdict.Allow && !slices.Contains(now, rule)
		// An allow must cover the whole call, and a finding needs one file: only the gate can say that they do.
		if rule.Action >= verdict.Confirm || unmatchedNow {
			found = max(found, rule.Action)
		}
	}
	if judged := v.Outcome(); len(withAction(standing, judged)) > 0 {
		return max(found, judged)
	}
	return found
}

func withAction(rules []journal.Rule, action verdict.Action) []journal.Rule {
	return slices.DeleteFunc(slices.Clone(rules), func(rule journal.Rule) bool { return rule.Action != action })
}

// untestable reports whether a logged rule is still in force, but is a program that
// a replay does not run, or one of gitvow's own, which also look at the state of the machine.
func untestable(p *policy.Policy, rule journal.Rule, v verdict.Verdict) bool {
	switch {
	case rule.Layer == verdict.BuiltIn:
		return rules.InForce(p, rule.Name, rule.Action)
	case rule.Name == "llm_classifier":
		return len(p.Classifiers()) > 0 && v.Outcome() == verdict.NoOpinion
	case rule.Layer == verdict.Protection:
		return !slices.Contains(p.BuiltIn.Disabled, rule.Name) || rules.InForce(p, rule.Name, rule.Action)
	case rule.Layer == "":
		return true
	}
	return slices.ContainsFunc(slices.Concat(p.Providers(), p.UntrustedProviders()), func(provider providers.Provider) bool { return provider.Name == rule.Name })
}

// written returns the policy's rules and tools, in force, that go by a logged rule's name.
func written(p *policy.Policy, rule journal.Rule) (rules []policy.Rule, tools []policy.Tool) {
	layer := p.Layer(rule.Layer)
	if layer == nil || !layer.InForce(rule.Name, rule.Action) {
		return nil, nil
	}
	for _, candidate := range layer.Rules {
		if journal.RuleName(candidate.Name) == rule.Name {
			rules = append(rules, candidate)
		}
	}
	for _, candidate := range layer.Tools {
		if candidate.Name() == rule.Name {
			tools = append(tools, candidate)
		}
	}
	return rules, tools
}

// readsLostCommand reports whether a rule may have matched the part of a command or address that the log took out.
func readsLostCommand(p *policy.Policy, rule journal.Rule, e *journal.Entry) bool {
	if !e.Redacted {
		return false
	}
	rules, tools := written(p, rule)
	return len(rules) > 0 || slices.ContainsFunc(tools, func(tool policy.Tool) bool { return tool.Analyzer != "" })
}

// hidesCommand reports whether the log took out a word just where a rule that did not match then names one.
func hidesCommand(p *policy.Policy, e *journal.Entry) bool {
	if !e.Redacted {
		return false
	}
	for _, layer := range p.Layers {
		for _, rule := range layer.Rules {
			words := strings.Fields(string(rule.Command))
			isThisRule := func(logged journal.Rule) bool { return logged.Name == journal.RuleName(rule.Name) }
			for i := 1; i < len(words) && words[i] != "*"; i++ {
				isHidden := strings.Contains(e.Command, strings.Join(words[:i], " ")+" "+redact.Mark)
				if isHidden && !slices.ContainsFunc(e.Rules, isThisRule) {
					return true
				}
			}
		}
	}
	return false
}

// readsLostInput reports whether a rule looks at an argument that the log did not keep whole.
func readsLostInput(p *policy.Policy, rule journal.Rule, e *journal.Entry) bool {
	if !e.Omitted {
		return false
	}
	rules, tools := written(p, rule)
	if slices.ContainsFunc(tools, func(tool policy.Tool) bool { return tool.Analyzer != "" && tool.Analyzer != policy.Filesystem }) {
		return e.Command == ""
	}
	return slices.ContainsFunc(rules, func(r policy.Rule) bool {
		source := r.When.Source
		needsRisk := e.Command == "" && e.Paths == nil && strings.Contains(source, "risk")
		needsInput := strings.Contains(source, "input") && e.Lacks(source)
		return needsRisk || needsInput
	})
}
