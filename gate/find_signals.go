package gate

import (
	"context"

	"gitvow/findings"
	"gitvow/gate/policy"
)

// Signals reads what changes do, and returns one finding for each file that a person must see.
// Package signals has the reader, which the small hook does without.
type Signals func(context.Context, *policy.Policy, Changes) ([]findings.Finding, error)

func findBySignals(ctx context.Context, p *policy.Policy, changes Changes) ([]findings.Finding, error) {
	if changes.Signals == nil {
		return nil, nil
	}
	return changes.Signals(ctx, p, changes)
}
