package source

import (
	"slices"

	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/rules"
	"gitvow/gate/verdict"
)

func (e exception) reduce() (policy.Exception, error) {
	m := e.Match
	paths, err := m.Path.reduce(e.line)
	if err != nil {
		return policy.Exception{}, err
	}
	reduced := policy.Exception{
		Rule: string(e.Rule), Reason: string(e.Reason), Line: e.line, Path: exact(paths),
		Command: pattern.Glob(m.Command), Target: pattern.Glob(m.Target), Dir: pattern.Glob(m.Dir), Tool: pattern.Glob(m.Tool),
	}
	all := rules.Rules()
	named := func(rule rules.Rule) bool { return rule.Name == reduced.Rule }
	at := slices.IndexFunc(all, func(rule rules.Rule) bool { return named(rule) && rule.Lock == rules.Unlocked })
	switch {
	case at < 0 && slices.ContainsFunc(all, named):
		return reduced, fault(e.line, "remove it", "%s is self-protection, to which there is no exception", e.Rule)
	case at < 0:
		fix := "take a name from 'gitvow policy status --rules'; to narrow a rule of your own, change its match"
		if name, near := NearestRule(reduced.Rule); near {
			fix = "did you mean " + quoted(name) + "?"
		}
		return reduced, fault(e.line, fix, "an exception is to a built-in rule, and none is called %q", e.Rule)
	case all[at].Action == verdict.AtCommit && !reduced.OnlyPaths(),
		all[at].Action == verdict.AtCommit && paths.Absolute():
		return reduced, fault(e.line, `match only a relative "path"`, "%s reads a commit, which holds no call", e.Rule)
	}
	return reduced, nil
}

// NearestRule returns the built-in rule whose name is most like a text, and whether a slip could explain the difference.
func NearestRule(typed string) (name string, near bool) {
	var names []string
	for _, rule := range rules.Rules() {
		names = append(names, rule.Name)
	}
	return nearest(typed, names)
}
