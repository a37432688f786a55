package policy

// Signals are the settings for how changes are read. They only ever ask more, so layers add up and need no trust.
type Signals struct {
	// AlwaysAsk names the built-in places in which even a harmless change is asked about.
	AlwaysAsk []string
	// Guards are names of functions, decorators and middleware that count as guards.
	Guards []string
}
