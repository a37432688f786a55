package policy

import "slices"

// Signals are the settings for how changes are read. They only ever ask more, so layers add up and need no trust.
type Signals struct {
	// AlwaysAsk names the built-in places in which even a harmless change is asked about.
	AlwaysAsk []string `json:"always_ask,omitempty"`
	// Guards are names of functions, decorators and middleware that count as guards.
	Guards []string `json:"guards,omitempty"`
}

func (s *Signals) add(other Signals) {
	s.AlwaysAsk, s.Guards = union(s.AlwaysAsk, other.AlwaysAsk), union(s.Guards, other.Guards)
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
