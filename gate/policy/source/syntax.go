package source

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

func readYAML(text string) (*yaml.Node, error) {
	// Pasted from a web page, it looks like indentation or the gap after a key, and YAML reads it as a letter.
	if at := regexp.MustCompile(`(?m)^[ -]*(\w+:)?\x{a0}`).FindStringIndex(text); at != nil {
		return nil, fault(lineAt(text, at[0]), "replace it with a plain space", "invalid YAML: a no-break space (U+00A0)")
	}
	in := yaml.NewDecoder(strings.NewReader(text))
	var root *yaml.Node
	for {
		var doc yaml.Node
		switch err := in.Decode(&doc); {
		case errors.Is(err, io.EOF) && strings.TrimSpace(text) == "":
			return nil, empty()
		case errors.Is(err, io.EOF):
			return cmp.Or(root, &yaml.Node{Kind: yaml.MappingNode}), nil
		case err != nil:
			return nil, yamlFault(err)
		case isNull(doc.Content[0]): // what a closing "---" opens
		case root != nil:
			return nil, fault(doc.Line, "remove the '---' and merge the two", "a second YAML document starts here")
		default:
			root = doc.Content[0]
			markBareTags(root, bareTags(text))
		}
	}
}

// bareTags returns the line and column of each "! " in text.
func bareTags(text string) map[[2]int]bool {
	places := map[[2]int]bool{}
	line, column := 1, 0
	for at, r := range text {
		column++
		if r == '\n' {
			line, column = line+1, 0
		} else if strings.HasPrefix(text[at:], "! ") {
			places[[2]int{line, column}] = true
		}
	}
	return places
}

// markBareTags keeps the "!" that the library drops from "when: ! a", which would silently reverse the condition.
func markBareTags(node *yaml.Node, places map[[2]int]bool) {
	if places[[2]int{node.Line, node.Column}] {
		node.Tag, node.Style = "!", node.Style|yaml.TaggedStyle
	}
	for _, child := range node.Content {
		markBareTags(child, places)
	}
}

// empty is the fault of a file with nothing in it, which a failed write leaves as often as a person does.
func empty() error {
	return fault(1, "restore its content, or write {} for a policy with no rules", "is empty")
}

func yamlFault(err error) error {
	line, cause := 1, strings.TrimPrefix(err.Error(), "yaml: ")
	if _, err := fmt.Sscanf(cause, "line %d:", &line); err == nil {
		_, cause, _ = strings.Cut(cause, ": ")
	}
	fix := "check the indentation, quotes and brackets from this line on"
	switch {
	case strings.Contains(cause, "escape"):
		fix = "put the text in single quotes, where a backslash is just a backslash"
	case strings.Contains(cause, "tab") || strings.Contains(cause, "cannot start any token"):
		fix = "indent with spaces, not tabs, and put quotes around a value that starts with a symbol"
	case strings.Contains(cause, "alphabetic or numeric") || strings.Contains(cause, "unknown anchor"):
		fix = "put quotes around a key or value that starts with * or &"
	}
	return fault(line, fix, "invalid YAML: %s", cause)
}

func readJSON(text string) (*yaml.Node, error) {
	if strings.TrimSpace(text) == "" {
		return nil, empty()
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
		return nil, jsonFault(text, syntax)
	}
	r := jsonReader{text: text, in: json.NewDecoder(strings.NewReader(text)), line: 1}
	r.in.UseNumber()
	return r.value(), nil
}

// jsonFault names the mistakes that people make in JSON, which the library only locates.
func jsonFault(text string, syntax *json.SyntaxError) error {
	at := max(int(syntax.Offset)-1, 0)
	before, rest := strings.TrimRight(text[:at], " \t\n"), text[at:]
	line := lineAt(text, at)
	switch {
	case strings.Contains(syntax.Error(), "unexpected end"):
		return fault(lineAt(text, len(before)), "close every {, [ and quote", "invalid JSON: the file ends too early")
	case strings.Contains(syntax.Error(), "string escape"):
		return fault(line, `write each backslash twice, as in \\s`, `invalid JSON: \%c is not an escape`, []rune(rest)[0])
	case strings.Contains(syntax.Error(), "string literal"):
		return fault(line, `close the quote, and write a line break as \n or a tab as \t`, "invalid JSON: a string holds a line break or control character")
	case strings.HasSuffix(before, ",") && strings.ContainsAny(rest[:1], "]}"):
		return fault(lineAt(text, len(before)), "remove it", "invalid JSON: a trailing comma")
	case strings.ContainsAny(rest[:1], "/#"):
		return fault(line, `move it into a key that starts with "_", or use policy.yaml`, "invalid JSON: a comment")
	case strings.IndexAny(rest, "'‘’“”") == 0:
		return fault(line, `use straight double quotes (")`, "invalid JSON: %c is the wrong kind of quote", []rune(rest)[0])
	case strings.ContainsAny(rest[:1], `"{[`) && strings.Contains(syntax.Error(), "after") && !strings.Contains(syntax.Error(), "top-level"):
		return fault(line, "add the missing comma or colon before it", "invalid JSON: %v", syntax)
	case rest[0] >= 0x80:
		return fault(line, "remove it, or make it a plain space", "invalid JSON: the character %U", []rune(rest)[0])
	}
	return fault(line, "correct the syntax there", "invalid JSON: %v", syntax)
}

// jsonReader builds the tree of a text that is known to be valid JSON.
type jsonReader struct {
	text         string
	in           *json.Decoder
	line, offset int
}

func (r *jsonReader) value() *yaml.Node {
	token, _ := r.in.Token()
	end := int(r.in.InputOffset())
	r.line, r.offset = r.line+strings.Count(r.text[r.offset:end], "\n"), end
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: r.line}
	switch token := token.(type) {
	case json.Delim:
		node.Kind = yaml.SequenceNode
		if token == '{' {
			node.Kind = yaml.MappingNode
		}
		for r.in.More() {
			node.Content = append(node.Content, r.value())
		}
		_, _ = r.in.Token() // the closing bracket
	case string:
		node.Tag, node.Value = "!!str", token
	case nil:
		node.Tag = "!!null"
	default:
		node.Value = fmt.Sprint(token)
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }
