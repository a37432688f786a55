//go:build unix

package providers

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"gitvow/findings/plain"
	"gitvow/providers/schema"
)

// validator closes the schema's objects, so that a member which it does not describe fails too.
func validator(t *testing.T, text string) func(document string) error {
	t.Helper()
	var parsed jsonschema.Schema
	closed := strings.ReplaceAll(text, `"type": "object",`, `"type": "object", "additionalProperties": false,`)
	if err := json.Unmarshal([]byte(closed), &parsed); err != nil {
		t.Fatal(err)
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	return func(document string) error {
		var value any
		if err := json.Unmarshal([]byte(document), &value); err != nil {
			return err
		}
		return resolved.Validate(value)
	}
}

func TestRequestsFitTheirSchema(t *testing.T) {
	b := newBench(t, "echo {}", Questions()...)
	b.AskEdit(t.Context(), "Edit", "a.go", `"/old"`, `"/new"`)
	b.commit(b.change("a.go", `"/old"`, `"/new"`), b.change("b.go", "", "1"), b.change("c.go", "2", ""))
	b.Ask(t.Context(), RouteGate, "/new", "")
	log, _ := os.ReadFile(filepath.Join(b.Home, "requests"))
	if count := strings.Count(string(log), "\n"); count != 10 {
		t.Fatalf("%d requests; want 10", count)
	}
	validate := validator(t, schema.Request)
	for request := range strings.Lines(string(log)) {
		if err := validate(request); err != nil {
			t.Errorf("%s: %v", request, err)
		}
	}
}

func TestResponseSchemaAgreesWithTheParser(t *testing.T) {
	validate := validator(t, schema.Response)
	for question, outputs := range map[Question][]string{
		RouteGate: {`{}`, `{"answer":"Yes","evidence":["a"]}`, `{"answer":"no","evidence":"a"}`, `{"answer":"unknown","evidence":null}`,
			`{"answer":"maybe"}`, `{"answer":true}`, `{"answer":null}`, `[]`},
		ReviewChange: {`{"findings":[]}`, `{"findings":null}`, `{"findings":[{"title":"t"},{"path":"a","line":1,"title":"t","evidence":["e"]}]}`,
			`{"findings":[{"path":"a"}]}`, `{"findings":[{"title":" "}]}`, `{"findings":{}}`, `{"finding":[]}`},
	} {
		for _, output := range outputs {
			response, err := parseResponse(question, output)
			if schemaErr := validate(output); (err == nil) != (schemaErr == nil) {
				t.Errorf("%s: the parser says %v, and the schema %v", output, err, schemaErr)
			}
			if printed, _ := plain.Encode(response); validate(string(printed)) != nil {
				t.Errorf("a shipped provider would print %s", printed)
			}
		}
	}
}
