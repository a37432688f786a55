package audit

import (
	"errors"
	"fmt"

	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// PolicyFor returns the policy that judges a range: the one that its base holds,
// so that a branch cannot loosen its own check. If that is broken and the head
// repairs it, the built-in policy stands in, and broken says what was wrong.
func PolicyFor(g *gate.Gate, repo *gitx.Repo, base, head gitx.ObjectID) (p *policy.Policy, broken *policy.Error, err error) {
	p, broken, err = PolicyOrBuiltIn(g, repo, base)
	if broken == nil || err != nil {
		return p, nil, err
	}
	if _, err := g.PolicyAt(repo, head); err != nil {
		return nil, nil, fmt.Errorf("the policy at the base is broken, and this range does not repair it: %w", broken)
	}
	return p, broken, nil
}

// PolicyOrBuiltIn returns the policy that a commit holds or, if that is broken, the built-in one and the fault.
// The organisation's applies either way.
func PolicyOrBuiltIn(g *gate.Gate, repo *gitx.Repo, commit gitx.ObjectID) (*policy.Policy, *policy.Error, error) {
	p, err := g.PolicyAt(repo, commit)
	if broken, ok := errors.AsType[*policy.Error](err); ok {
		var layers []policy.Layer
		loader := g.Loader()
		loader.Fresh = true
		organisation, found, err := loader.Layer(verdict.Organisation, nil)
		if found {
			layers = append(layers, organisation)
		}
		return policy.Stack(nil, g.Engines.Engines, layers...), broken, err
	}
	return p, nil, err
}
