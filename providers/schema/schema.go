// Package schema holds the JSON Schemas of the provider protocol.
package schema

import _ "embed" // for go:embed

// Request describes what a provider reads.
//
//go:embed request.schema.json
var Request string

// Response describes what a provider prints.
//
//go:embed response.schema.json
var Response string
