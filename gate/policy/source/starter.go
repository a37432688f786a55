package source

import _ "embed" // for the starters

// The same first policy in each syntax. Its rules are only examples, and none applies.
var (
	//go:embed starter.json
	StarterJSON string
	//go:embed starter.yaml
	StarterYAML string
)
