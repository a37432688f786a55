package gate

import (
	"context"

	"gitvow/findings"
	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gitx"
	"gitvow/providers"
)

func findByProviders(ctx context.Context, _ *policy.Policy, changes Changes) ([]findings.Finding, error) {
	if changes.Providers == nil {
		return nil, nil
	}
	return changes.Providers(ctx, changes.Files)
}

// TrustedProviders runs a worktree's trusted providers. Each that lacks trust is a finding instead.
func (g *Gate) TrustedProviders(p *policy.Policy, repo *gitx.Repo) Providers {
	return func(ctx context.Context, changes []gitx.Change) ([]findings.Finding, error) {
		var found []findings.Finding
		for _, provider := range p.UntrustedProviders() {
			found = append(found, untrusted(provider))
		}
		panel := providers.Panel{Repo: repo, Providers: p.Providers()}
		if len(panel.Providers) > 0 && g.Engines.Diff == nil {
			return nil, call.ErrNeedsEngine
		}
		answers, err := panel.AskCommit(ctx, changes, g.Engines.Diff)
		return append(found, answers...), err
	}
}
