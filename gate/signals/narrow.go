package signals

import (
	"slices"

	"gitvow/findings"
	"gitvow/gate/policy"
)

// Narrow returns a policy without the kinds of signal that a finding lacks.
// It is for asking, at less cost, whether a change raises that finding's signals again.
func Narrow(p *policy.Policy, finding findings.Finding) *policy.Policy {
	narrow := *p
	narrow.BuiltIn.Disabled = slices.Clone(p.BuiltIn.Disabled)
	for _, k := range kinds {
		isRaised := slices.ContainsFunc(finding.Signals, func(s findings.Signal) bool { return s.Rule == k.rule.Name })
		if !isRaised && places[k.rule.Name] == nil {
			narrow.BuiltIn.Disabled = append(narrow.BuiltIn.Disabled, k.rule.Name)
		}
	}
	return &narrow
}
