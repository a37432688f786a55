package gate

import (
	"context"
	"slices"

	"gitvow/findings"
	"gitvow/findings/redact"
	"gitvow/gate/policy"
	"gitvow/gate/rules"
	"gitvow/gitx"
)

// Changes is what a commit holds, or would hold.
type Changes struct {
	Parent  gitx.ObjectID // the commit that they lead from; empty before the first
	Files   []gitx.Change
	Content *gitx.Objects // reads both versions of the files, and the parent's other files
	// Beside are the commit's other changes, if Files are only some. A file may have moved from one of them.
	Beside []gitx.Change
	// Signals reads the content. Without it, every change in a sensitive place is a finding, and no other is.
	Signals Signals
	// LooksIntoLFS has secrets sought in what this clone holds of Git LFS's content. It is
	// for a card alone: an audit must come to the same result in a clone that holds none.
	LooksIntoLFS bool
	// Providers runs the programs that have a say. Without it, none is started.
	Providers Providers
}

// Providers asks some providers about a commit's changes.
type Providers func(context.Context, []gitx.Change) ([]findings.Finding, error)

// finder looks for one kind of finding. Each has a file of its own.
type finder func(context.Context, *policy.Policy, Changes) ([]findings.Finding, error)

// whole marks a finder's findings as being about the whole of a change.
func whole(find finder) finder {
	return func(ctx context.Context, p *policy.Policy, changes Changes) ([]findings.Finding, error) {
		found, err := find(ctx, p, changes)
		for i := range found {
			found[i].Whole = true
		}
		return found, err
	}
}

// mindingSecrets marks those of a finder's findings in which a signal is known by a secret.
func mindingSecrets(find finder) finder {
	secret := func(s findings.Signal) bool { return s.Rule == rules.AddedSecret.Name || redact.Text(s.Key) != s.Key }
	return func(ctx context.Context, p *policy.Policy, changes Changes) ([]findings.Finding, error) {
		found, err := find(ctx, p, changes)
		for i := range found {
			found[i].Secret = slices.ContainsFunc(found[i].Signals, secret)
		}
		return found, err
	}
}

// Find returns what a person must see in some changes. It is the one source of
// findings for the commit, the sweep and the audit, so that those always agree.
func Find(ctx context.Context, p *policy.Policy, changes Changes) ([]findings.Finding, error) {
	if len(changes.Files) == 0 {
		return nil, nil
	}
	var all []findings.Finding
	for _, find := range []finder{mindingSecrets(findBySignals), whole(findByPath), whole(findByProviders)} {
		found, err := find(ctx, p, changes)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return findings.Distinct(all), nil
}
