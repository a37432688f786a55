// Package inspect answers a person's questions about a policy: what is in force,
// what is ignored and why, and whether its tests pass. It changes nothing.
package inspect

import (
	"fmt"
	"slices"

	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// State is the standing of a layer.
type State string

// The states of a layer.
const (
	Absent    State = "none"
	Broken    State = "broken"
	InForce   State = "in force"
	Trusted   State = "trusted"
	Untrusted State = "untrusted"
	Dropped   State = "dropped"
)

// Status is every layer that could apply in one place, from the highest down.
type Status struct {
	Layers    []Layer          `json:"layers"`
	Decisions policy.Decisions `json:"decisions"`
	Signals   policy.Signals   `json:"signals,omitzero"`
	// Allowed are the exceptions that the user has made here with "gitvow allow".
	Allowed []policy.Allowance `json:"allowed,omitempty"`
	// Mistakes are as the function gives them.
	Mistakes []string `json:"mistakes,omitempty"`
}

// Layer is the standing of one layer.
type Layer struct {
	Name  verdict.Layer `json:"layer"`
	State State         `json:"state"`
	// Path is its file, or with none the folder in which one would be.
	Path       string             `json:"path,omitempty"`
	Error      string             `json:"error,omitempty"`
	Rules      []Rule             `json:"rules"`                // those in force
	Providers  []string           `json:"providers,omitempty"`  // those that run
	Exceptions []policy.Exception `json:"exceptions,omitempty"` // those in force
	Ignored    []Ignored          `json:"ignored"`
	// Changed says what has cost a repository the trust that it had.
	Changed []string `json:"changed_since_trust,omitempty"`
	// Unpinned are files that its trusted commands run, and whose content was not part of the trust.
	Unpinned []string `json:"unpinned,omitempty"`
}

// Rule is a rule in force.
type Rule struct {
	Name   string `json:"name"`
	Action string `json:"action"`
	Reason string `json:"reason"`
	Locked bool   `json:"locked,omitempty"` // no policy can disable it
}

// Spoken is the rule's Action as screens word it.
func (r Rule) Spoken() string {
	var action verdict.Action
	if action.UnmarshalText([]byte(r.Action)) != nil {
		return r.Action // it depends on the call
	}
	return action.Spoken()
}

// Ignored is a part of a layer that has no effect.
type Ignored struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

// Broken reports whether any layer's file cannot be used.
func (s Status) Broken() bool {
	return slices.ContainsFunc(s.Layers, func(l Layer) bool { return l.State == Broken })
}

// Survey returns the status of the policy in a worktree or, if repo is nil, in a folder outside any.
func Survey(g *gate.Gate, repo *gitx.Repo, dir string) Status {
	loader := g.Loader()
	loader.Fresh = true
	var usable []policy.Layer
	problems := map[verdict.Layer]error{}
	for _, name := range policy.LayerNames {
		layer, found, err := loader.Layer(name, repo)
		problems[name] = err
		if found {
			usable = append(usable, layer)
		}
	}
	p := policy.Stack(repo, loader.Engines, usable...)
	status := Status{Decisions: p.Decisions, Signals: p.Signals}
	for _, name := range slices.Backward(policy.LayerNames) {
		described := Layer{Name: name, State: Absent, Path: loader.Dir(name, repo), Rules: []Rule{}, Ignored: []Ignored{}}
		if err := problems[name]; err != nil {
			described.State, described.Error = Broken, err.Error()
		} else if layer := p.Layer(name); layer != nil {
			described = describe(p, layer)
			described.Changed = changedSinceTrust(loader, repo, layer)
			if name == verdict.Repository && layer.Trusted {
				described.Unpinned = loader.Trust(repo).Unpinned(layer.File)
			}
		}
		status.Layers = append(status.Layers, described)
	}
	status.Layers = append(status.Layers, describe(p, &p.BuiltIn))
	for _, mistake := range Mistakes(g, repo) {
		status.Mistakes = append(status.Mistakes, mistake.Error())
	}
	var err error
	status.Allowed, err = loader.Allowed(policy.PlaceOf(repo, dir))
	if err != nil {
		status.Mistakes = append(status.Mistakes, err.Error())
	}
	return status
}

func changedSinceTrust(loader policy.Loader, repo *gitx.Repo, layer *policy.Layer) []string {
	if layer.Trusted {
		return nil
	}
	trust := loader.Trust(repo)
	versions, _ := trust.Versions() // a record that cannot be read has already made the layer broken
	if len(versions) == 0 {
		return nil
	}
	terms, err := trust.Terms(layer.File)
	if err != nil {
		return []string{err.Error()}
	}
	var changed []string
	for _, difference := range terms.Since(versions[len(versions)-1].Terms) {
		changed = append(changed, difference.How+" "+difference.What)
	}
	return changed
}

// named is a rule of any kind.
type named struct {
	Rule
	action verdict.Action
}

func rulesOf(layer *policy.Layer) []named {
	var all []named
	add := func(name string, action verdict.Action, shown, reason string) {
		all = append(all, named{Rule{Name: name, Action: shown, Reason: reason}, action})
	}
	if layer.Name == verdict.BuiltIn {
		for _, rule := range rules.Rules() {
			add(rule.Name, rule.Action, rule.Action.String(), rule.Reason)
			all[len(all)-1].Locked = rule.Lock == rules.Locked
		}
	}
	for _, rule := range layer.Rules {
		shown := rule.Action.String()
		if rule.Waits {
			shown = "ask"
		}
		add(rule.Name, rule.Action, shown, rule.Reason)
	}
	for _, tool := range layer.Tools {
		if tool.Analyzer != "" {
			add(tool.Name(), verdict.Confirm, "by risk", "asks the "+string(tool.Analyzer)+" analyzer")
		} else {
			add(tool.Name(), tool.Action, tool.Action.String(), tool.Reason)
		}
	}
	return all
}

func describe(p *policy.Policy, layer *policy.Layer) Layer {
	l := Layer{Name: layer.Name, State: InForce, Path: layer.Path, Rules: []Rule{}, Ignored: []Ignored{}}
	builtIn := layer.Name == verdict.BuiltIn
	switch {
	case layer.DroppedBy != "" && builtIn:
		l.State = Dropped
		l.ignore("every rule but self-protection", fmt.Sprintf("the %s's policy has inherit: false", layer.DroppedBy))
	case layer.DroppedBy != "":
		l.State = Dropped
		l.ignore("every rule", fmt.Sprintf("the %s's policy has inherit: false", layer.DroppedBy))
		return l
	case !layer.Trusted:
		l.State = Untrusted
		for _, part := range layer.Waiting() {
			l.ignore(part, "you have not trusted it")
		}
	case layer.Name == verdict.Repository && len(layer.Loosening()) > 0:
		l.State = Trusted
	}
	for _, rule := range rulesOf(layer) {
		inForce := layer.InForce(rule.Name, rule.action)
		if builtIn {
			inForce = rules.InForce(p, rule.Name, rule.action)
		}
		if inForce {
			l.Rules = append(l.Rules, rule.Rule)
		} else if slices.Contains(layer.Disabled, rule.Name) {
			l.ignore("rule "+rule.Name, "a higher layer disables it")
		}
	}
	for _, provider := range layer.Providers {
		if layer.Runs(provider) {
			l.Providers = append(l.Providers, provider.Name)
		}
	}
	l.Exceptions = layer.ExceptionsInForce()
	l.noteIdleKeys(p, layer)
	return l
}

// noteIdleKeys lists what a file says to no effect, whatever its trust.
func (l *Layer) noteIdleKeys(p *policy.Policy, layer *policy.Layer) {
	for _, name := range layer.Disable {
		if canDisable(p, layer, name) {
			continue
		}
		why := "no lower layer has a rule of that name; 'gitvow policy status --rules' lists them"
		if slices.ContainsFunc(rules.Rules(), func(rule rules.Rule) bool { return rule.Name == name }) {
			why = "self-protection is locked"
		}
		l.ignore(fmt.Sprintf("disable rule %q", name), why)
	}
	for _, place := range layer.Signals.AlwaysAsk {
		if !p.BuiltIn.InForce(place, verdict.AtCommit) {
			l.ignore("always_ask: "+place, "that built-in rule is switched off")
		}
	}
	if layer.Decisions.Mode == policy.Observe && layer.Trusted && p.Decisions.Mode != policy.Observe {
		l.ignore("decisions.mode: observe", "another layer states a stricter mode")
	}
	if layer.Name != verdict.User && layer.Approvals != (policy.Approvals{}) {
		l.ignore("approvals", "they are read from the user's policy only")
	}
	for _, note := range layer.Notes {
		l.ignore(fmt.Sprintf("%s on line %d", note.Key, note.Line), note.Text)
	}
}

func canDisable(p *policy.Policy, by *policy.Layer, name string) bool {
	lower := []*policy.Layer{&p.BuiltIn}
	if user := p.Layer(verdict.User); user != nil && by.Name == verdict.Repository {
		lower = append(lower, user)
	}
	for _, layer := range lower {
		for _, provider := range layer.Providers {
			if provider.Name == name {
				return true
			}
		}
		if slices.ContainsFunc(rulesOf(layer), func(rule named) bool { return rule.Name == name && !rule.Locked }) {
			return true
		}
	}
	return false
}

func (l *Layer) ignore(what, why string) { l.Ignored = append(l.Ignored, Ignored{what, why}) }
