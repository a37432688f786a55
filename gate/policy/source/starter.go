package source

import _ "embed" // for the starters

// The same first policy in each syntax. It only tightens, so it needs no trust.
var (
	//go:embed starter.json
	StarterJSON string
	//go:embed starter.yaml
	StarterYAML string
)
