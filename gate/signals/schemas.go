package signals

import (
	"strings"

	"gitvow/findings/plain"
)

// isSchema reports whether each version of a file is a JSON Schema or an OpenAPI document. Those describe data, and set
// nothing.
func (f *file) isSchema() bool {
	isOne := func(v *version) bool {
		const head = 300
		start := strings.TrimLeft(v.text()[:min(len(v.text()), head)], "{-\" \n")
		isOfAPI := strings.HasPrefix(start, "openapi: 3") || strings.HasPrefix(start, `openapi": "3`)
		return !v.exists || isOfAPI || plain.Mentions(start, "//json-schema.org/draft")
	}
	return named(f.path, "*.json *.yaml *.yml") && isOne(f.old) && isOne(f.new)
}
