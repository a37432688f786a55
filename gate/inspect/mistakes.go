package inspect

import (
	"fmt"

	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/policy/source"
	"gitvow/gitx"
)

// Mistakes returns what was surely meant to apply and does not, though it leaves the policy usable:
// a file with the wrong name, or a slip in the name of a disabled rule.
func Mistakes(g *gate.Gate, repo *gitx.Repo) []*policy.Error {
	mistakes := g.Loader().Misnamed(repo)
	p, err := g.Policy(repo)
	if err != nil {
		return mistakes // whoever needs the policy reports that
	}
	for _, layer := range p.Layers {
		for _, name := range layer.Disable {
			if meant, near := source.NearestRule(name); near && meant != name && !canDisable(p, layer, name) {
				mistakes = append(mistakes, &policy.Error{
					File: layer.Path, Cause: fmt.Sprintf("disables %q, and no rule is called that", name),
					Fix: fmt.Sprintf("did you mean %q?", meant),
				})
			}
		}
	}
	return mistakes
}
