package signals

import (
	"strconv"
	"strings"
	"sync"
	"unicode"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// blockToken is a token of HCL or Bicep, in which the end of a line ends a setting.
type blockToken struct {
	text, value string
	line        int
	first       bool // on its line
}

// blockParser makes a document of HCL or Bicep. It checks no grammar: every token ends up in a key, a value or a tag.
type blockParser struct {
	tokens []blockToken
	at     int
	failed bool
}

func docFromBlocks(source *code.Source) *document {
	p := blockParser{tokens: blockTokens(source)}
	root := p.body(0)
	if p.failed || p.at < len(p.tokens) {
		return &document{}
	}
	return &document{roots: []*docNode{root}, parsed: true}
}

// blockTokens puts back the closing brackets that stand between statements, so that indentation means nothing.
func blockTokens(source *code.Source) []blockToken {
	var all []blockToken
	var last code.Token
	for _, s := range source.Statements {
		if len(all) > 0 {
			gap := s.Quote(code.Tokens{last, s.Tokens[0]})
			for line := range strings.Lines(gap[len(last.Text) : len(gap)-len(s.Tokens[0].Text)]) {
				for _, mark := range line[:len(line)-len(strings.TrimLeft(line, " \t)]},"))] {
					if mark > ' ' {
						all = append(all, blockToken{text: string(mark), value: string(mark)})
					}
				}
			}
		}
		for _, t := range s.Tokens {
			first := t.Line() > last.Line()+strings.Count(last.Text, "\n") && !strings.HasPrefix(last.Text, "<<")
			all, last = append(all, blockToken{t.Text, t.Value(), t.Line(), first}), t
		}
	}
	return all
}

func (p *blockParser) next() string {
	if p.at == len(p.tokens) {
		return ""
	}
	return p.tokens[p.at].text
}

// closes reports whether the next token ends a map or a list, as the end of the text does.
func (p *blockParser) closes() bool {
	return p.failed || p.next() == "" || p.next() == "}" || p.next() == "]"
}

func (p *blockParser) body(depth int) *docNode {
	n, repeats := &docNode{kind: docMap}, map[string]int{}
	for !p.closes() {
		if p.next() == "," {
			p.at++
			continue
		}
		line := p.tokens[p.at].line
		key, hasValue := p.key()
		child := &docNode{}
		if hasValue {
			child = p.expression(depth)
		}
		child.key, child.line = key, line
		repeats[key]++
		if repeats[key] > 1 && child.kind != docScalar {
			child.tag += "#" + strconv.Itoa(repeats[key])
		}
		n.adopt(child)
	}
	return n
}

// key reads a setting's name with its sign, or a block's type and labels.
func (p *blockParser) key() (key string, hasValue bool) {
	var words []string
	for !p.closes() && !argv.Names("{ [ ( ,").Has(p.next()) {
		t := p.tokens[p.at]
		if t.first && len(words) > 0 {
			return strings.Join(words, " "), false
		}
		p.at++
		if t.text == "=" || t.text == ":" {
			break
		}
		words = append(words, t.value)
	}
	return strings.Replace(strings.Join(words, " "), "@ ", "@", 1), true
}

var blockTidy = sync.OnceValue(func() *strings.Replacer {
	return strings.NewReplacer(" . ", ".", " ( ", "(", " )", ")", " ,", ",")
})

// expression reads a value. The maps and lists within a longer one become its children, and the rest its tag.
func (p *blockParser) expression(depth int) *docNode {
	var words []string
	var parts []*docNode
	var text string
	n, start, brackets := &docNode{}, p.at, 0
	p.failed = p.failed || depth > docDeepest
	for !p.closes() {
		t := p.tokens[p.at]
		startsEntry := t.first && p.at > start && !argv.Names("? : ?? && ||").Has(t.text)
		separates := t.text == "," || startsEntry
		if brackets == 0 && separates {
			break
		}
		if p.at == start {
			n.line, n.textLine = t.line, t.line
		}
		p.at++
		if len(words) > 0 && p.opensIndex(words[len(words)-1]) {
			words[len(words)-1] += "[" + p.next() + "]"
			p.at += 2
			continue
		}
		switch t.text {
		case "{", "[":
			parts = append(parts, p.nested(t, depth+1))
			continue
		case "(":
			brackets++
		case ")":
			brackets = max(brackets-1, 0)
		}
		words, text = append(words, t.text), t.value
	}
	if len(words) > 1 || p.at > start+1 {
		text = blockTidy().Replace(strings.Join(words, " "))
	}
	switch {
	case len(parts) == 0:
		n.value = text
	case len(parts) == 1:
		n, parts[0].tag = parts[0], text
	default:
		n.kind, n.tag = docList, text
		for _, part := range parts {
			n.adopt(part)
		}
	}
	return n
}

// opensIndex reports whether the token just read begins a plain index, as in role[0], and not a list.
func (p *blockParser) opensIndex(previous string) bool {
	isBracketed := p.tokens[p.at-1].text == "[" && p.at+1 < len(p.tokens) && p.tokens[p.at+1].text == "]"
	return isBracketed && unicode.IsLetter(rune(previous[0])) && previous != "in"
}

func (p *blockParser) nested(opening blockToken, depth int) *docNode {
	n := &docNode{kind: docList}
	if opening.text == "{" {
		n = p.body(depth)
	}
	for !p.closes() {
		if p.next() == "," {
			p.at++
		} else {
			n.adopt(p.expression(depth))
		}
	}
	p.at, n.line = min(p.at+1, len(p.tokens)), opening.line
	return n
}
