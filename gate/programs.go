package gate

import (
	"cmp"
	"context"
	"slices"

	"gitvow/findings"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/verdict"
	"gitvow/providers"
)

// askProviders puts each edit that a tool spells out to the providers of the repository that holds the file.
func (j *judgement) askProviders(ctx context.Context) {
	if len(j.scene.Call.Files) == 0 || j.action() == verdict.Deny {
		return
	}
	next := 0
	for _, sub := range j.subjects {
		if sub.file == nil || sub.byShell() {
			continue
		}
		edit := j.scene.Call.Files[next]
		next++
		if sub.repo != nil && sub.kind == call.Edit {
			j.askAboutEdit(ctx, sub, edit)
		}
	}
}

func (j *judgement) askAboutEdit(ctx context.Context, sub *subject, edit call.File) {
	for _, provider := range sub.policy.UntrustedProviders() {
		if j.uncommittable(sub) != "" {
			break
		}
		finding := untrusted(provider)
		j.add(verdict.Match{Rule: finding.Rule, Action: verdict.AtCommit, Reason: finding.Reason, Part: sub.path, Layer: verdict.Repository})
		j.raise(sub.repo, finding)
	}
	panel := providers.Panel{Repo: sub.repo, Providers: sub.policy.Providers()}
	if len(panel.Providers) == 0 {
		return
	}
	found, failures := panel.AskEdit(ctx, j.scene.Call.Tool, sub.path, edit.Old, edit.New)
	for _, failure := range failures {
		m := providerMatch(sub, failure.Provider)
		m.Action, m.Reason = verdict.Confirm, failure.Error()
		j.add(m)
	}
	if len(found) == 0 {
		return
	}
	why := j.uncommittable(sub)
	for _, finding := range found {
		m := providerMatch(sub, finding.Rule)
		m.Action, m.Reason = verdict.AtCommit, finding.Reason
		if why != "" {
			m = cannotWait(m, why)
		} else {
			j.raise(sub.repo, finding)
		}
		j.add(m)
	}
}

// providerMatch is a provider's match of a file, still without an action or a reason.
func providerMatch(sub *subject, name string) verdict.Match {
	m := verdict.Match{Rule: name, Part: sub.path, Layer: verdict.Repository}
	for _, layer := range sub.policy.Layers {
		if slices.ContainsFunc(layer.Providers, func(p providers.Provider) bool { return p.Name == name }) {
			m.Layer, m.File = layer.Name, layer.Path
		}
	}
	return m
}

// untrusted is the finding that a provider did not run.
func untrusted(provider providers.Provider) findings.Finding {
	finding := findings.Unchecked("provider " + provider.Name)
	finding.Rule = provider.Name
	finding.Reason = "provider " + provider.Name + " did not run, because this repository's policy is not trusted"
	finding.Evidence = []string{"A person can review and trust it with 'gitvow policy trust'."}
	return finding
}

// askClassifiers puts a call that nothing has decided to each classifier. They can only object.
func (j *judgement) askClassifiers(ctx context.Context) {
	var asked []string
	for _, p := range j.policies {
		for _, layer := range p.Classifiers() {
			if !slices.Contains(asked, layer.Path) && !j.decided(layer) {
				asked = append(asked, layer.Path)
				j.classify(ctx, p, layer)
			}
		}
	}
}

// decided reports whether a call is settled, as far as a layer's classifier is
// concerned. Short of a deny, a repository cannot settle one for the other
// layers, or its mildest rule would switch their classifiers off.
func (j *judgement) decided(layer *policy.Layer) bool {
	return j.allowed() || slices.ContainsFunc(j.matches, func(m verdict.Match) bool {
		counts := m.Layer != verdict.Repository || layer.Name == verdict.Repository
		decides := counts && m.Action != verdict.Allow && m.Rule != classifierRule
		return m.Action == verdict.Deny || decides
	})
}

const classifierRule = "llm_classifier"

func (j *judgement) classify(ctx context.Context, p *policy.Policy, layer *policy.Layer) {
	c := j.scene.Call
	// A failure comes back as a confirm that gives the cause.
	answer, _ := providers.Classify(ctx, layer.Classifier, cmp.Or(rootOf(p.Repo), c.Dir), c.Tool, string(c.Input))
	m := verdict.Match{Rule: classifierRule, Action: verdict.Confirm, Reason: answer.Reason, Part: cmp.Or(c.Command, c.Tool), Layer: layer.Name, File: layer.Path}
	if answer.Ruling == providers.Deny {
		m.Action = verdict.Deny
	}
	if answer.Ruling != providers.Allow {
		j.add(m)
	}
}
