package gate

import (
	"context"
	"slices"

	"gitvow/findings"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx"
	"gitvow/providers"
)

// PathFindings returns an "edit" finding for each changed path that a rule
// objects to. A path that would have been confirmed or denied is among them,
// since it may have changed out of the gate's sight. Rules that depend on the
// call (its tool, command, input or time) cannot apply to a commit. A rule that
// cannot be evaluated, for want of an engine too, flags the path.
func PathFindings(p *policy.Policy, changes []gitx.Change) []findings.Finding {
	rules := commitRules(p)
	facts := policy.Facts{Kind: call.Edit, Repo: rootOf(p.Repo)}
	if slices.ContainsFunc(rules, func(r written) bool { return r.When.Uses&policy.UsesWorktree != 0 }) {
		branch := p.Repo.Branch()
		facts.Branch = func() string { return branch }
	}
	var found []findings.Finding
	for _, change := range changes {
		matches := builtInPath(p, change.Path)
		if len(rules) > 0 {
			facts.Path = change.Path
			matches = append(matches, writtenPath(p, rules, facts)...)
		}
		if len(matches) > 0 {
			found = append(found, editFinding(change.Path, matches))
		}
	}
	return found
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
			aboutEdits := r.Kind == call.Edit || r.Kind == "" && aboutPaths(r.Rule)
			byPath := r.Form == policy.PathPattern || r.Form == policy.Globs && aboutEdits && r.Command == "" && r.Tool == "" && r.When.Uses&unknown == 0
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
		} else if matched = r.Path == "" || r.matchesPath(sub, p.Home); matched && r.When.Source != "" {
			matched, err = r.holds(facts)
		}
		if err != nil {
			matches = append(matches, r.failure(sub.path, err))
		} else if matched {
			matches = append(matches, r.match(call.Edit, sub.path))
		}
	}
	return matches
}

// Changes returns all the findings about a commit's changes: those of
// PathFindings, the providers', and one for each provider that lacks trust.
// With an error, they are the ones that could be worked out.
func (g *Gate) Changes(ctx context.Context, p *policy.Policy, repo *gitx.Repo, changes []gitx.Change) ([]findings.Finding, error) {
	if len(changes) == 0 {
		return nil, nil
	}
	found := PathFindings(p, changes)
	for _, provider := range p.UntrustedProviders() {
		found = append(found, untrusted(provider))
	}
	panel := providers.Panel{Repo: repo, Providers: p.Providers()}
	if len(panel.Providers) == 0 {
		return found, nil
	}
	if g.Engines.Diff == nil {
		return nil, call.ErrNeedsEngine
	}
	answers, err := panel.AskCommit(ctx, changes, g.Engines.Diff)
	index := make(map[string]int, len(found))
	for i, finding := range found {
		index[finding.Text] = i
	}
	for _, finding := range answers {
		if at, known := index[finding.Text]; known {
			found[at] = merged(found[at], finding)
		} else {
			index[finding.Text] = len(found)
			found = append(found, finding)
		}
	}
	return found, err
}
