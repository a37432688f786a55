// Package engines gathers the large libraries that the gate may need. The full
// executable links it, and the small hook does not.
package engines

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"go.yaml.in/yaml/v3"

	"gitvow/gate"
	"gitvow/gate/archive"
	"gitvow/gate/policy"
	"gitvow/gate/policy/condition"
	"gitvow/gate/policy/python"
	"gitvow/gate/policy/source"
	"gitvow/gate/sql"
	"gitvow/gitx/patch"
)

// All returns every engine.
func All() gate.Engines {
	return gate.Engines{
		Engines: policy.Engines{
			Parse: source.Parse, Digest: digest, Evaluate: condition.Evaluate, Backtrack: python.Search,
		},
		SQL:         sql.Analyze,
		SQLDamage:   sql.Damage,
		YAML:        yamlToJSON,
		ListArchive: archive.List,
		Diff:        patch.Unified,
	}
}

func digest(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

func yamlToJSON(text string) string {
	var document map[string]any
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return ""
	}
	data, _ := json.Marshal(document) // empty if a key is not text, which no runner accepts either
	return string(data)
}
