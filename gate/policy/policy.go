// Package policy holds the rules that people write: their model, their layers,
// and the trust that a repository needs before it may loosen anything.
//
// A Policy holds only what is in force. An untrusted repository's allows,
// overrides and programs never reach it, and a file that cannot be used is an
// *Error, never an empty policy. Reading JSON and YAML is left to package
// source, which the small hook does without by reading a snapshot.
package policy

import (
	"cmp"
	"slices"

	"gitvow/gate/verdict"
	"gitvow/gitx"
	"gitvow/providers"
)

// Layer is one policy file and its standing.
type Layer struct {
	Name verdict.Layer
	Path string
	*File
	// Trusted is false only for a repository's file that has parts which need trust, and lacks it.
	Trusted bool
	// Granted are the parts that are trusted although the whole is not, as Loosening words them.
	Granted []string
	// Pinned are the absolute paths of the files that a trusted repository's commands name.
	Pinned []string
	// DroppedBy is the layer whose "inherit: false" sets this one aside, if any does.
	DroppedBy verdict.Layer
	// Disabled are the rule names that higher layers drop from this one.
	Disabled []string

	large []largePin // a snapshot of the layer holds while these stay the same
}

// InForce reports whether one of the layer's rules applies.
func (l *Layer) InForce(name string, action verdict.Action) bool {
	lacksTrust := action == verdict.Allow && !l.Trusted && !l.grantsAllow(name)
	return l.DroppedBy == "" && !lacksTrust && !slices.Contains(l.Disabled, name)
}

// grantsAllow reports whether every allow with a name is among the granted parts.
func (l *Layer) grantsAllow(name string) bool {
	return len(l.Granted) > 0 && !slices.ContainsFunc(l.allows(), func(a allow) bool { return a.name == name && !l.applies(a.part) })
}

// applies reports whether one of the layer's loosening parts is in force.
func (l *Layer) applies(part string) bool {
	trusted := l.Trusted || slices.Contains(l.Granted, part)
	return trusted && l.DroppedBy == ""
}

// Waiting returns the parts that wait for trust.
func (l *Layer) Waiting() []string {
	if l.Trusted {
		return nil
	}
	return slices.DeleteFunc(l.Loosening(), l.applies)
}

// Runs reports whether one of the layer's providers may be started.
func (l *Layer) Runs(provider providers.Provider) bool {
	return l.applies(describeProvider(provider)) && l.InForce(provider.Name, verdict.AtCommit)
}

// ExceptionsInForce returns the layer's exceptions that apply.
func (l *Layer) ExceptionsInForce() []Exception {
	return slices.DeleteFunc(slices.Clone(l.Exceptions), func(e Exception) bool { return !l.applies(e.part()) })
}

// Policy is every layer that applies in one place, added up.
type Policy struct {
	// Repo is the worktree that it is for; nil outside one, and for the policy of a past commit.
	Repo *gitx.Repo
	// Home is what "~" stands for in a path; empty for the policy of a past commit.
	Home string
	// Layers are the files that exist, from the lowest up: the user's, the repository's, the organisation's.
	Layers []*Layer
	// BuiltIn is the standing of the built-in rules, which lie below them all. Its File is empty.
	BuiltIn Layer

	// Exceptions are those of all the layers that are in force.
	Exceptions []Exception

	Decisions Decisions
	Approvals Approvals
	Signals   Signals
	Engines   Engines
}

// Stack adds up layers, given from the lowest up.
func Stack(repo *gitx.Repo, engines Engines, layers ...Layer) *Policy {
	p := &Policy{
		Repo:      repo,
		BuiltIn:   Layer{Name: verdict.BuiltIn, File: &File{}, Trusted: true},
		Decisions: DefaultDecisions(),
		Approvals: Approvals{AwayAfter: DefaultAwayAfter, Hold: DefaultHold},
		Engines:   engines,
	}
	for i := range layers {
		p.Layers = append(p.Layers, &layers[i])
	}
	for i, layer := range slices.Backward(p.Layers) {
		p.Exceptions = append(p.Exceptions, layer.ExceptionsInForce()...)
		p.BuiltIn.override(layer)
		// The organisation stands beside the others: it cannot be overridden, and it overrides only gitvow.
		if layer.Name != verdict.Organisation {
			for _, lower := range p.Layers[:i] {
				lower.override(layer)
			}
		}
	}
	p.mergeSettings()
	return p
}

func (l *Layer) override(by *Layer) {
	for _, name := range by.Disable {
		if by.applies(describeDisable(name)) {
			l.Disabled = append(l.Disabled, name)
		}
	}
	if by.Isolated && by.applies(isolationPart) && l.DroppedBy == "" {
		l.DroppedBy = by.Name
	}
}

// mergeSettings works out the settings that the layers share.
func (p *Policy) mergeSettings() {
	p.Decisions.Mode = p.mode()
	for _, layer := range p.Layers {
		if layer.DroppedBy == "" {
			p.Decisions.tighten(layer.Decisions)
			p.Signals.add(layer.Signals)
		}
		if layer.Name == verdict.User {
			p.Approvals.AwayAfter = cmp.Or(layer.Approvals.AwayAfter, DefaultAwayAfter)
			p.Approvals.Hold = min(cmp.Or(layer.Approvals.Hold, DefaultHold), MaxHold)
		}
	}
	if p.BuiltIn.DroppedBy == "" || len(p.Decisions.ProductionBranches) == 0 {
		p.Decisions.tighten(Decisions{SessionScope: true, ProductionBranches: []string{"main", "master", "production"}})
	}
}

// mode is the strictest that any layer states. Even a layer that is dropped rules out a trial.
func (p *Policy) mode() Mode {
	wantsTrial, refusesTrial := false, false
	for _, layer := range p.Layers {
		switch mode := layer.Decisions.Mode; {
		case mode == Strict && layer.DroppedBy == "":
			return Strict
		case mode == Observe:
			wantsTrial = wantsTrial || layer.applies(trialPart)
		case mode != "":
			refusesTrial = true
		}
	}
	if wantsTrial && !refusesTrial {
		return Observe
	}
	return Open
}

// Layer returns the layer with a name, or nil if it has no file.
func (p *Policy) Layer(name verdict.Layer) *Layer {
	for _, layer := range p.Layers {
		if layer.Name == name {
			return layer
		}
	}
	return nil
}

// Providers returns the providers that may be run.
func (p *Policy) Providers() []providers.Provider {
	var all []providers.Provider
	for _, layer := range p.Layers {
		for _, provider := range layer.Providers {
			if layer.Runs(provider) {
				all = append(all, provider)
			}
		}
	}
	return all
}

// UntrustedProviders returns the providers that would run if the repository were trusted.
func (p *Policy) UntrustedProviders() []providers.Provider {
	if layer := p.Layer(verdict.Repository); layer != nil && !layer.Trusted {
		return slices.DeleteFunc(slices.Clone(layer.Providers), layer.Runs)
	}
	return nil
}

// Classifiers returns the layers whose classifier may be run.
func (p *Policy) Classifiers() []*Layer {
	return slices.DeleteFunc(slices.Clone(p.Layers), func(l *Layer) bool {
		return l.Classifier == nil || !l.applies(describeClassifier(l.Classifier))
	})
}

// Pinned returns the absolute paths of the files that the trusted commands name.
func (p *Policy) Pinned() []string {
	if layer := p.Layer(verdict.Repository); layer != nil {
		return layer.Pinned
	}
	return nil
}
