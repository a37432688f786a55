// Package source reads a policy file, in JSON or YAML, into the rule model.
//
// Both syntaxes become one tree with line numbers, so both give the same errors.
// Everything is checked at once, so that a mistake shows when it is made and not
// on the day that its rule would have mattered.
package source

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"gitvow/gate/policy"
)

// Version is the newest version of the policy language that this release reads.
const Version = 1

// Parse checks the bytes of the policy file at path, which is JSON if its name
// says so and otherwise YAML. Its errors are *policy.Error.
func Parse(path string, data []byte) (*policy.File, error) {
	file, err := parse(path, data)
	if problem, ok := errors.AsType[*policy.Error](err); ok {
		problem.File = path
	}
	return file, err
}

func parse(path string, data []byte) (*policy.File, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	if err != nil {
		return nil, fault(0, "save it as UTF-8", "is not text (%v)", err)
	}
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	if at := strings.IndexAny(text, "\x00\ufffd"); at >= 0 {
		return nil, fault(lineAt(text, at), "save it as UTF-8", "holds bytes that are not UTF-8 text")
	}
	if at := strings.Index("\n"+text, "\n<<<<<<< "); at >= 0 {
		return nil, fault(lineAt(text, at), "resolve the conflict, or abort the merge", "holds a merge conflict")
	}
	if strings.HasPrefix(strings.TrimSpace(text), "```") {
		return nil, fault(1, "remove the lines with ```", "is wrapped in a Markdown code fence")
	}
	read, isJSON := readYAML, strings.EqualFold(filepath.Ext(path), ".json")
	if isJSON {
		read = readJSON
	}
	root, err := read(text)
	if err != nil {
		return nil, err
	}
	if err := checkVersion(root); err != nil {
		return nil, err
	}
	if expandedSize(root, map[*yaml.Node]int{}) > policy.MaxSize {
		return nil, fault(0, "use fewer aliases", "grows past %d MiB when its aliases are filled in", policy.MaxSize>>20)
	}
	var doc document
	var d decoder
	if isJSON {
		d.heritage = heritageOf(root)
	}
	if err := d.decode(root, reflect.ValueOf(&doc).Elem(), "the policy"); err != nil {
		return nil, err
	}
	if d.heritage == ported {
		doc.Decisions.takePythonDefaults()
	}
	return doc.file(d.notes)
}

// checkVersion comes before all else, since a newer policy's keys would look like mistakes.
func checkVersion(root *yaml.Node) error {
	for i := 0; root.Kind == yaml.MappingNode && i < len(root.Content); i += 2 {
		var version float64
		if value := root.Content[i+1]; strings.EqualFold(root.Content[i].Value, "version") && yaml.Unmarshal([]byte(value.Value), &version) == nil && version > Version {
			return fault(value.Line, "upgrade gitvow", "needs a newer gitvow: it is version %s, and this one reads version %d", value.Value, Version)
		}
	}
	return nil
}

// expandedSize is about the bytes that a node would take without aliases, up to just past the limit.
// anchors holds the sizes already known. An alias within its own anchor counts for nothing; the decoder refuses it.
func expandedSize(node *yaml.Node, anchors map[*yaml.Node]int) int {
	if node.Kind == yaml.AliasNode {
		return anchors[node.Alias]
	}
	size := 1 + len(node.Value)
	for _, child := range node.Content {
		size = min(size+expandedSize(child, anchors), policy.MaxSize+1)
	}
	if node.Anchor != "" {
		anchors[node] = size
	}
	return size
}

func fault(line int, fix, cause string, args ...any) *policy.Error {
	return &policy.Error{Line: line, Cause: fmt.Sprintf(cause, args...), Fix: fix}
}

func lineAt(text string, offset int) int { return 1 + strings.Count(text[:offset], "\n") }
