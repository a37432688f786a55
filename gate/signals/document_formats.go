package signals

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2/unstable"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v3"

	"gitvow/gate/argv"
)

const (
	// docDeepest bounds the nesting of a document, and so that of whatever walks it.
	docDeepest = 100
	// docExpansion is the most bytes that YAML's aliases may add to a document.
	docExpansion = 4 << 20
	// docBrackets is the most "[" and "{" in JSON. It keeps the parser, which has no bound, from exhausting the stack.
	docBrackets = 100_000
)

// docFormats says by a file's name how it is parsed. The first row that fits counts.
var docFormats = []struct {
	names argv.Names
	parse func(text string) ([]*docNode, bool)
}{
	{"*.yml *.yaml", docFromYAML},
	{"*.json *.jsonc *.code-workspace", docFromJSON},
	{"*.toml", docFromTOML},
	{"*.ini *.cfg *.properties *.env .env .env.* .npmrc .coveragerc .flake8 .pylintrc pylintrc", docFromLines},
}

// document parses the content, in the format that the file's name implies. Nobody may change the result.
func (v *version) document() *document {
	for _, format := range docFormats {
		if named(v.path, format.names) {
			return remember(v, "document", func() *document { return v.documentAs(format.parse) })
		}
	}
	return &document{parsed: !v.exists}
}

// documentAs parses the content in a given format, such as docFromTOML.
func (v *version) documentAs(parse func(string) ([]*docNode, bool)) *document {
	if strings.TrimSpace(v.text()) == "" {
		return &document{parsed: v.content().problem == ""}
	}
	roots, parsed := parse(v.text())
	if !parsed {
		return &document{}
	}
	return &document{roots: roots, parsed: true}
}

func docFromYAML(text string) ([]*docNode, bool) {
	var roots []*docNode
	decoder, builder := yaml.NewDecoder(strings.NewReader(text)), docYAML{budget: docExpansion}
	for {
		var top yaml.Node
		if err := decoder.Decode(&top); err != nil {
			return roots, errors.Is(err, io.EOF) && !builder.failed
		}
		if len(top.Content) > 0 && top.Content[0].Tag != "!!null" {
			roots = append(roots, builder.node(top.Content[0], 0, false))
		}
	}
}

// docYAML copies YAML's nodes, with aliases and merge keys replaced by what they stand for.
type docYAML struct {
	budget int
	failed bool
}

func (b *docYAML) node(from *yaml.Node, depth int, isCopy bool) *docNode {
	const nodeSize = 40
	n := &docNode{line: from.Line, textLine: from.Line}
	if isCopy {
		b.budget -= nodeSize + len(from.Value)
	}
	b.failed = b.failed || b.budget < 0 || depth > docDeepest
	if b.failed {
		return n
	}
	if !strings.HasPrefix(from.Tag, "!!") {
		n.tag = from.Tag
	}
	switch from.Kind {
	case yaml.AliasNode:
		return b.node(from.Alias, depth+1, true)
	case yaml.SequenceNode:
		n.kind = docList
		for _, entry := range from.Content {
			n.adopt(b.node(entry, depth+1, isCopy))
		}
	case yaml.MappingNode:
		n.kind = docMap
		b.fill(n, from, depth+1, isCopy)
	default:
		if from.Tag != "!!null" {
			n.value = from.Value
		}
		if from.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
			n.textLine++
		}
	}
	return n
}

func (b *docYAML) fill(n *docNode, from *yaml.Node, depth int, isCopy bool) {
	var merged []*docNode
	for pair := range slices.Chunk(from.Content, 2) {
		key, child := b.node(pair[0], depth, isCopy), b.node(pair[1], depth, isCopy)
		switch {
		case pair[0].Tag != "!!merge":
			b.failed = b.failed || key.kind != docScalar // as a template's {{ name }} is
			child.key, child.line = key.value, pair[0].Line
			n.adopt(child)
		case child.kind == docList:
			merged = append(merged, child.children...)
		default:
			merged = append(merged, child)
		}
	}
	if len(merged) == 0 {
		return
	}
	taken := map[string]bool{}
	for _, child := range n.children {
		taken[child.key] = true
	}
	for _, other := range merged {
		for _, child := range other.children {
			if !taken[child.key] {
				taken[n.adopt(child).key] = true
			}
		}
	}
}

// docLines gives the line of each offset in a text. Offsets must not decrease.
type docLines struct {
	text           string
	offset, breaks int
}

func (l *docLines) at(offset int) int {
	if offset > l.offset {
		l.breaks, l.offset = l.breaks+strings.Count(l.text[l.offset:offset], "\n"), offset
	}
	return l.breaks + 1
}

func docFromJSON(text string) ([]*docNode, bool) {
	if strings.Count(text, "[")+strings.Count(text, "{") > docBrackets {
		return nil, false
	}
	top, err := hujson.Parse([]byte(text + "\n")) // a last comment needs its line's end
	if err != nil {
		return nil, false
	}
	lines, parsed := docLines{text: text}, true
	var node func(from *hujson.Value, depth int) *docNode
	node = func(from *hujson.Value, depth int) *docNode {
		n := &docNode{line: lines.at(from.StartOffset)}
		n.textLine = n.line
		if depth > docDeepest {
			parsed = false
			return n
		}
		switch value := from.Value.(type) {
		case *hujson.Object:
			n.kind = docMap
			for i := range value.Members {
				key := node(&value.Members[i].Name, depth+1)
				child := n.adopt(node(&value.Members[i].Value, depth+1))
				child.key, child.line = key.value, key.line
			}
		case *hujson.Array:
			n.kind = docList
			for i := range value.Elements {
				n.adopt(node(&value.Elements[i], depth+1))
			}
		case hujson.Literal:
			isAsWritten := value.Kind() == '"' && bytes.IndexByte(value, '\\') < 0 && utf8.Valid(value)
			if isAsWritten { // which spares nearly every string a JSON decoder of its own
				n.value = text[from.StartOffset+1 : from.EndOffset-1]
			} else if value.Kind() != 'n' {
				n.value = value.String()
			}
		}
		return n
	}
	root := node(&top, 0)
	return []*docNode{root}, parsed
}

func docFromTOML(text string) ([]*docNode, bool) {
	var parser unstable.Parser
	parser.Reset([]byte(text))
	root, b := &docNode{kind: docMap, line: 1}, docTOML{lines: docLines{text: text}, members: map[docMember]*docNode{}}
	table := root
	for parser.NextExpression() {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			b.fill(b.descend(table, expression), expression.Value(), 0)
		case unstable.ArrayTable:
			list := b.descend(root, expression)
			list.kind = docList
			table = list.adopt(&docNode{kind: docMap, line: b.lines.at(0)})
		case unstable.Table:
			table = b.descend(root, expression)
		default:
		}
	}
	return []*docNode{root}, parser.Error() == nil && !b.failed
}

type docTOML struct {
	lines   docLines
	members map[docMember]*docNode
	failed  bool
}

type docMember struct {
	of  *docNode
	key string
}

// descend follows an expression's dotted key, and makes the maps that are missing.
func (b *docTOML) descend(n *docNode, expression *unstable.Node) *docNode {
	for keys, depth := expression.Key(), 0; keys.Next(); depth++ {
		if n.kind == docList && len(n.children) > 0 {
			n = n.children[len(n.children)-1]
		}
		key, line := string(keys.Node().Data), b.lines.at(int(keys.Node().Raw.Offset))
		b.failed = b.failed || n.kind != docMap || depth > docDeepest
		member := docMember{n, key}
		if b.members[member] == nil {
			b.members[member] = n.adopt(&docNode{kind: docMap, key: key, line: line})
		}
		n = b.members[member]
	}
	return n
}

func (b *docTOML) fill(n *docNode, from *unstable.Node, depth int) {
	b.failed = b.failed || depth > docDeepest || len(n.children) > 0
	if b.failed {
		return
	}
	switch from.Kind {
	case unstable.InlineTable:
		for pairs := from.Children(); pairs.Next(); {
			b.fill(b.descend(n, pairs.Node()), pairs.Node().Value(), depth+1)
		}
	case unstable.Array:
		n.kind = docList
		for entries := from.Children(); entries.Next(); {
			entry := &docNode{kind: docMap, line: b.lines.at(int(entries.Node().Raw.Offset))}
			b.fill(n.adopt(entry), entries.Node(), depth+1)
		}
	default:
		n.kind, n.value, n.textLine = docScalar, string(from.Data), n.line
	}
}

// docFromLines reads INI, .properties and .env files: sections, and "key = value" or "key: value".
// A line that is indented further than its key, or follows a backslash, continues the value.
func docFromLines(text string) ([]*docNode, bool) {
	root := &docNode{kind: docMap, line: 1}
	section, keyIndent := root, 0
	var last *docNode
	var lastValue strings.Builder
	for i, raw := range strings.Split(text, "\n") {
		trimmed := strings.TrimSpace(raw)
		if trimmed == "" || strings.ContainsAny(trimmed[:1], "#;") {
			continue
		}
		indent := strings.Index(raw, trimmed)
		isDeeper := section != root && indent > keyIndent
		continues := isDeeper || strings.HasSuffix(last.text(), `\`)
		switch {
		case last != nil && continues:
			lastValue.WriteString("\n" + trimmed)
			last.value = lastValue.String()
		case strings.HasPrefix(trimmed, "[") && strings.HasSuffix(trimmed, "]"):
			section, last = root.adopt(&docNode{kind: docMap, key: trimmed[1 : len(trimmed)-1], line: i + 1}), nil
		default:
			at := strings.IndexByte(trimmed, '=')
			if colon := strings.Index(trimmed, ": "); colon >= 0 && !strings.Contains(trimmed[:colon], "=") {
				at = colon
			}
			if at < 0 {
				at, trimmed = len(trimmed), trimmed+"="
			}
			key, value := strings.TrimPrefix(strings.TrimSpace(trimmed[:at]), "export "), strings.TrimSpace(trimmed[at+1:])
			last = section.adopt(&docNode{key: key, value: docUnquote(value), line: i + 1, textLine: i + 1})
			keyIndent = indent
			lastValue.Reset()
			lastValue.WriteString(last.value)
		}
	}
	return []*docNode{root}, true
}

func docUnquote(value string) string {
	if len(value) >= 2 && value[0] == value[len(value)-1] && strings.ContainsAny(value[:1], `"'`) {
		return value[1 : len(value)-1]
	}
	return value
}

// docXMLDecoder also takes XML 1.1 and other encodings, which Go's refuses: the names that matter are ASCII.
func docXMLDecoder(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(strings.Replace(text, `<?xml version="1.1"`, `<?xml version="1.0"`, 1)))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	return decoder
}

// docFromXML makes each element a map of its attributes and of the elements in it, whose value is its text.
func docFromXML(text string) ([]*docNode, bool) {
	top, parsed := docElements(docXMLDecoder(text), func(element *docNode, text string, _ int) {
		element.value = cmp.Or(element.value, strings.TrimSpace(text))
	})
	return top.children, parsed
}

// docElements returns a map of the outermost elements. An element's attributes are its first children, and addText
// is given each piece of its text.
func docElements(decoder *xml.Decoder, addText func(element *docNode, text string, line int)) (*docNode, bool) {
	top := &docNode{kind: docMap}
	for open, depth := top, 0; depth <= docDeepest; {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if err != nil {
			return top, errors.Is(err, io.EOF)
		}
		switch token := token.(type) {
		case xml.StartElement:
			open, depth = open.adopt(&docNode{kind: docMap, key: token.Name.Local, line: line}), depth+1
			for _, attribute := range token.Attr {
				open.adopt(&docNode{key: attribute.Name.Local, value: attribute.Value, line: line})
			}
		case xml.EndElement:
			open, depth = open.parent, depth-1
		case xml.CharData:
			addText(open, string(token), line)
		}
	}
	return top, false
}
