package signals

import (
	"context"
	"slices"

	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/verdict"
)

// Renews reports whether some changes raise a finding that holds something of an earlier one, as holds judges it.
// It reads only the files, and only for the kinds of signal, that could.
func (r *Reader) Renews(
	ctx context.Context, p *policy.Policy, changes gate.Changes,
	earlier findings.Finding, holds func(findings.Finding) bool,
) (bool, error) {
	defer r.giveBack()
	c := newCommit(r, narrow(p, earlier), changes)
	for _, change := range changes.Files {
		if change.Path != earlier.Path && !r.routeOf(change.Path).mayRaise(earlier) {
			continue
		}
		finding, asks, err := c.finding(ctx, change.Path)
		if err != nil {
			return false, err
		}
		if asks && holds(finding) {
			return true, nil
		}
	}
	return false, nil
}

// narrow returns a policy without the built-in rules that can add nothing to what a finding was raised for.
func narrow(p *policy.Policy, finding findings.Finding) *policy.Policy {
	narrow := *p
	narrow.BuiltIn.Disabled = slices.Clone(p.BuiltIn.Disabled)
	disable := func(rule string) {
		if !hasSignal(finding, rule) {
			narrow.BuiltIn.Disabled = append(narrow.BuiltIn.Disabled, rule)
		}
	}
	for _, k := range kinds {
		if places[k.rule.Name] == nil {
			disable(k.rule.Name)
		}
	}
	if finding.Unnamed == 0 {
		for rule := range places {
			disable(rule)
		}
	}
	return &narrow
}

func hasSignal(finding findings.Finding, rule string) bool {
	return slices.ContainsFunc(finding.Signals, func(s findings.Signal) bool { return s.Rule == rule })
}

// mayRaise reports whether a file can come under one of a finding's rules.
// Any file can come under a rule that someone wrote.
func (r route) mayRaise(finding findings.Finding) bool {
	covers := func(rule string) bool {
		isRule := func(k *kind) bool { return k.rule.Name == rule }
		isBuiltIn := places[rule] != nil || slices.ContainsFunc(kinds, isRule)
		isPlace := slices.ContainsFunc(r.places, func(m verdict.Match) bool { return m.Rule == rule })
		return !isBuiltIn || isPlace || slices.ContainsFunc(r.kinds, isRule)
	}
	coversSignal := func(s findings.Signal) bool { return covers(s.Rule) }
	return covers(finding.Rule) || slices.ContainsFunc(finding.Signals, coversSignal)
}
