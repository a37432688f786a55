package gate

import (
	"context"
	"slices"
	"sync"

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
	writtenFor := writtenPathRules(p)
	// Signals speak for the built-in places, but for those in which the policy asks about every change.
	needsPlaces := changes.Signals == nil || len(p.Signals.AlwaysAsk) > 0
	var found []findings.Finding
	for _, change := range changes.Files {
		var matches []verdict.Match
		if needsPlaces {
			matches = builtInPath(p, change.Path)
		}
		if changes.Signals != nil {
			matches = slices.DeleteFunc(matches, func(m verdict.Match) bool { return ReadAtCommit(p, m) })
		}
		matches = append(matches, writtenFor(change.Path)...)
		if len(matches) > 0 {
			found = append(found, editFinding(change.Path, matches))
		}
	}
	return found, nil
}

// ReadAtCommit reports whether a match is of a sensitive place in which a harmless change is not asked about.
func ReadAtCommit(p *policy.Policy, m verdict.Match) bool {
	return m.Layer == verdict.BuiltIn && m.Action == verdict.AtCommit && !slices.Contains(p.Signals.AlwaysAsk, m.Rule)
}

// writtenPathRules returns a function that gives the written rules that object to changes at a path.
func writtenPathRules(p *policy.Policy) func(path string) []verdict.Match {
	rules := commitRules(p, policy.Globs, policy.PathPattern)
	facts := commitFacts(p, rules)
	return func(path string) (matches []verdict.Match) {
		for _, r := range rules {
			matched, err := r.coversCommitted(path, facts)
			if err != nil {
				matches = append(matches, r.failure(path, err))
			} else if matched {
				matches = append(matches, r.match(call.Edit, path))
			}
		}
		return matches
	}
}

// commitFacts returns what the rules' conditions can know of a commit, but for the path.
func commitFacts(p *policy.Policy, rules []written) policy.Facts {
	facts := policy.Facts{Kind: call.Edit, Repo: rootOf(p.Repo)}
	if slices.ContainsFunc(rules, func(r written) bool { return r.When.Uses&policy.UsesWorktree != 0 }) {
		facts.Branch = sync.OnceValue(p.Repo.Branch)
	}
	return facts
}

// commitRules returns the objections, of some forms, that a commit is enough to evaluate.
func commitRules(p *policy.Policy, forms ...policy.Form) []written {
	unknown := policy.UsesCall
	if p.Repo == nil {
		unknown |= policy.UsesWorktree
	}
	var rules []written
	for _, layer := range p.Layers {
		for i := range layer.Rules {
			r := written{p, layer, &layer.Rules[i]}
			aboutEdits := r.Kind == call.Edit || r.Form == policy.PathPattern
			if r.Kind == "" {
				aboutEdits = aboutPaths(r.Rule)
			}
			needsCall := r.Command != "" || r.Tool != "" || r.When.Uses&unknown != 0
			applies := slices.Contains(forms, r.Form) && aboutEdits && !needsCall
			if applies && r.Action != verdict.Allow && layer.InForce(r.Name, r.Action) {
				rules = append(rules, r)
			}
		}
	}
	return rules
}

// coversCommitted reports whether a rule's path and condition hold for a file in a commit.
func (r written) coversCommitted(path string, facts policy.Facts) (bool, error) {
	p := r.policy
	sub := &subject{kind: call.Edit, path: path, repo: p.Repo, file: &scene.File{Real: "/" + path}}
	if p.Repo != nil {
		sub.file.Real = p.Repo.Abs(path)
	}
	if r.Form == policy.PathPattern {
		return r.testPathPattern(sub)
	}
	matched := r.matchesPath(sub, p.Home)
	if !matched || r.When.Source == "" {
		return matched, nil
	}
	facts.Path = path
	return r.holds(facts)
}
