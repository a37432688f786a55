package render

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/lists"
	"gitvow/findings/plain"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gate/verdict"
)

// ruleSet is a policy that judged some of a report's changes, as far as it bears on commits.
type ruleSet struct {
	Source string `json:"source"`
	// From and To are the first and last day on which a change landed under it.
	From         string             `json:"from,omitempty"`
	To           string             `json:"to,omitempty"`
	Broken       string             `json:"broken,omitempty"`
	Organisation bool               `json:"organisation"`
	BuiltIn      []string           `json:"built_in"`
	Off          []string           `json:"built_in_off"`
	Written      []string           `json:"written"`
	Except       []policy.Exception `json:"except,omitempty"`
	Signals      policy.Signals     `json:"signals"`
	Decisions    policy.Decisions   `json:"decisions"`
}

// ruleSets returns the policies in force, oldest first.
func (r Report) ruleSets() []ruleSet {
	if r.History == nil && r.Rules != nil {
		return []ruleSet{ruleSetOf(r.Rules, r.Policy)}
	}
	if r.History == nil {
		return nil
	}
	var sets []ruleSet
	for _, era := range r.History.Eras {
		set := ruleSetOf(era.Policy, r.sourceOf(&era))
		set.From, set.To = day(era.First.At), day(era.Last.At)
		if era.Broken != nil {
			set.Broken = era.Broken.File + ": " + era.Broken.Cause
		}
		sets = append(sets, set)
	}
	return sets
}

func (r Report) sourceOf(era *audit.Era) string {
	switch {
	case r.Draft != "":
		return r.Policy
	case era.Policy.Layer(verdict.Repository) == nil:
		return "the built-in policy"
	}
	return "the policy at " + era.Source.Short()
}

// policyOn names the policy that judged an item.
func (r Report) policyOn(item *audit.Item) string {
	if life := r.life(item); life != nil {
		return r.sourceOf(life.Era)
	}
	return r.Policy
}

func ruleSetOf(p *policy.Policy, source string) ruleSet {
	set := ruleSet{
		Source: source, Organisation: p.Layer(verdict.Organisation) != nil, Signals: p.Signals, Decisions: p.Decisions,
		BuiltIn: []string{}, Off: []string{}, Written: []string{},
	}
	for _, rule := range builtInRules() {
		if rules.InForce(p, rule.Name, verdict.AtCommit) {
			set.BuiltIn = append(set.BuiltIn, rule.Name)
		} else {
			set.Off = append(set.Off, rule.Name)
		}
	}
	set.Except = lists.Where(p.Exceptions, policy.Exception.OnlyPaths) // the others are about calls
	for _, layer := range p.Layers {
		for _, rule := range layer.Rules {
			atCommit := rule.Action == verdict.AtCommit || rule.Waits
			if atCommit && layer.InForce(rule.Name, rule.Action) {
				set.Written = append(set.Written, rule.Name)
			}
		}
	}
	return set
}

// fact is a line of a ruleSet for people.
type fact struct{ Label, Text string }

var modes = map[policy.Mode]string{
	policy.Open:    "open, so a commit goes ahead if nobody can be asked",
	policy.Strict:  "strict, so a commit waits for an answer",
	policy.Observe: "observe, a trial in which no commit or check is stopped",
}

// Facts says how the set differs from the built-in policy, and whose answers count.
func (s ruleSet) Facts() []fact {
	organisation, independent := "none was given", ""
	if s.Organisation {
		organisation = "applied"
	}
	if s.Decisions.Independent {
		independent = "required"
	}
	var lifted []string
	for _, e := range s.Except {
		text := fmt.Sprint(e.Rule, " in ", e.Path.Include)
		if len(e.Path.Exclude) > 0 {
			text += fmt.Sprint(" but not ", e.Path.Exclude)
		}
		if e.Reason != "" {
			text += " (" + e.Reason + ")"
		}
		lifted = append(lifted, text)
	}
	facts := slices.DeleteFunc([]fact{
		{"The repository's policy was broken", s.Broken},
		{"Built-in rules switched off", strings.Join(s.Off, ", ")},
		{"Lifted for some paths", strings.Join(lifted, "; ")},
		{"Added rules", strings.Join(s.Written, ", ")},
		{"Every change is asked about in", strings.Join(s.Signals.AlwaysAsk, ", ")},
		{"Added guards", strings.Join(s.Signals.Guards, ", ")},
		{"Mode", modes[s.Decisions.Mode]},
		{"Who may accept", s.Decisions.Authorities.String()},
		{"Independent approval", independent},
		{"Organisation's policy", organisation},
	}, func(f fact) bool { return f.Text == "" })
	for i := range facts {
		facts[i].Text = plain.Line(facts[i].Text)
	}
	return facts
}

// builtInRules returns gitvow's own rules about commits, each once.
func builtInRules() []rules.Rule {
	var all []rules.Rule
	for _, rule := range rules.Rules() {
		listed := slices.ContainsFunc(all, func(other rules.Rule) bool { return other.Name == rule.Name })
		if rule.Action == verdict.AtCommit && !listed {
			all = append(all, rule)
		}
	}
	return all
}
