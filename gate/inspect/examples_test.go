package inspect

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"gitvow/gate"
	"gitvow/gate/engines"
	"gitvow/gate/policy"
	"gitvow/gate/policy/source"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

// TestExamples runs the tests of every policy that gitvow ships or documents, and of those in testdata,
// as YAML and as JSON.
func TestExamples(t *testing.T) {
	read := func(path string) string {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	// The starters' examples, as a person would take them up.
	examples := []string{
		strings.ReplaceAll(source.StarterYAML, "\n#  ", "\n  "), gjson.Get(source.StarterJSON, "_examples").Raw,
		read("../../.gitvow/policy.yaml"),
	}
	examples = append(examples, strings.Split(read("testdata/policies.yaml"), "\n---\n")...)
	docs := read("../../docs/policy.md") + read("../../docs/policy-reference.md")
	for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(docs, -1) {
		examples = append(examples, block[1])
	}
	repo := gittest.New(t)
	for _, example := range examples {
		var value any
		if err := yaml.Unmarshal([]byte(example), &value); err != nil {
			t.Fatal(err)
		}
		asJSON, err := json.Marshal(value)
		if err != nil {
			t.Fatal(err)
		}
		runExample(t, repo, "policy.yaml", example)
		runExample(t, repo, "policy.json", string(asJSON))
	}
}

func runExample(t *testing.T, repo *gittest.Repo, name, text string) {
	t.Helper()
	file, err := source.Parse(name, []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	g := &gate.Gate{Home: repo.Home, Engines: engines.All()}
	results, err := Test(t.Context(), g, policy.Layer{Name: verdict.Repository, Path: name, File: file}, repo.Root)
	if err != nil || len(results) == 0 {
		t.Fatalf("no tests ran (%v) in\n%s", err, text)
	}
	for _, result := range results {
		if !result.Passed {
			t.Errorf("%s: want %s, got %s: %+v", result.Name, result.Want, result.Got, result.Matches)
		}
	}
}
