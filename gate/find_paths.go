package gate

import (
	"context"
	"slices"

	"gitvow/findings"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// findByPath returns an "edit" finding for each changed path that a rule
// objects to. A path that would have been confirmed or denied is among them,
// since it may have changed out of the gate's sight. Rules that depend on the
// call (its tool, command, input or time) cannot apply to a commit. A rule that
// cannot be evaluated, for want of an engine too, flags the path.
func findByPath(_ context.Context, p *policy.Policy, changes Changes) ([]findings.Finding, error) {
	rulesFor := pathRules(p)
	var found []findings.Finding
	for _, change := range changes.Files {
		matches := rulesFor(change.Path)
		if changes.Signals != nil { // they speak for the built-in places
			matches = slices.DeleteFunc(matches, func(m verdict.Match) bool {
				return m.Layer == verdict.BuiltIn && !slices.Contains(p.Signals.AlwaysAsk, m.Rule)
			})
		}
		if len(matches) > 0 {
			found = append(found, editFinding(change.Path, matches))
		}
	}
	return found, nil
}

// Flags reports whether a rule objects to changes at a path.
func Flags(p *policy.Policy, path string) bool { return len(pathRules(p)(path)) > 0 }

// pathRules returns a function that gives the rules that object to changes at a path.
func pathRules(p *policy.Policy) func(path string) []verdict.Match {
	rules := commitRules(p)
	facts := policy.Facts{Kind: call.Edit, Repo: rootOf(p.Repo)}
	if slices.ContainsFunc(rules, func(r written) bool { return r.When.Uses&policy.UsesWorktree != 0 }) {
		branch := p.Repo.Branch()
		facts.Branch = func() string { return branch }
	}
	return func(path string) []verdict.Match {
		matches := builtInPath(p, path)
		if len(rules) == 0 {
			return matches
		}
		facts := facts
		facts.Path = path
		return append(matches, writtenPath(p, rules, facts)...)
	}
}

// commitRules returns the objections that a path is enough to evaluate.
func commitRules(p *policy.Policy) []written {
	unknown := policy.UsesCall
	if p.Repo == nil {
		unknown |= policy.UsesWorktree
	}
	var rules []written
	for _, layer := range p.Layers {
		for i := range layer.Rules {
			r := written{p, layer, &layer.Rules[i]}
			aboutEdits := r.Kind == call.Edit
			if r.Kind == "" {
				aboutEdits = aboutPaths(r.Rule)
			}
			needsCall := r.Command != "" || r.Tool != "" || r.When.Uses&unknown != 0
			byGlob := r.Form == policy.Globs && aboutEdits && !needsCall
			byPath := byGlob || r.Form == policy.PathPattern
			if byPath && r.Action != verdict.Allow && layer.InForce(r.Name, r.Action) {
				rules = append(rules, r)
			}
		}
	}
	return rules
}

func writtenPath(p *policy.Policy, rules []written, facts policy.Facts) []verdict.Match {
	sub := &subject{kind: call.Edit, path: facts.Path, repo: p.Repo, file: &scene.File{Real: "/" + facts.Path}}
	if p.Repo != nil {
		sub.file.Real = p.Repo.Abs(facts.Path)
	}
	var matches []verdict.Match
	for _, r := range rules {
		var matched bool
		var err error
		if r.Form == policy.PathPattern {
			matched, err = r.testPathPattern(sub)
		} else {
			matched = r.Path == "" || r.matchesPath(sub, p.Home)
			if matched && r.When.Source != "" {
				matched, err = r.holds(facts)
			}
		}
		if err != nil {
			matches = append(matches, r.failure(sub.path, err))
		} else if matched {
			matches = append(matches, r.match(call.Edit, sub.path))
		}
	}
	return matches
}
