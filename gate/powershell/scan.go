package powershell

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The limits on one script.
const (
	MaxDepth = 100     // statements and expressions inside one another
	MaxNodes = 500_000 // statements, expressions and words
)

// The errors for code past a limit.
var (
	ErrTooDeep  = errors.New("nested too deeply")
	ErrTooLarge = errors.New("too many words")
)

// parser reads code at an offset. After an error it stands at the end, where every loop stops.
type parser struct {
	code         string
	at           int
	err          error
	depth, nodes int
	quoted       []Quoted
}

// end is what peek returns after the last character.
const end rune = -1

func (p *parser) stop(err error) {
	if p.err == nil {
		p.err = err
	}
	p.at = len(p.code)
}

func (p *parser) fail(wanted string) {
	if p.err == nil {
		p.stop(fmt.Errorf("line %d: expected %s", 1+strings.Count(p.code[:p.at], "\n"), wanted))
	}
}

// enter goes one level deeper. The caller defers leave.
func (p *parser) enter() {
	p.depth++
	if p.depth > MaxDepth {
		p.stop(ErrTooDeep)
	}
}

func (p *parser) leave() { p.depth-- }

// since returns the code of the node that began at start.
func (p *parser) since(start int) Written {
	p.nodes++
	if p.nodes > MaxNodes {
		p.stop(ErrTooLarge)
	}
	return Written{strings.TrimSpace(p.code[start:p.at])}
}

func (p *parser) rest() string { return p.code[p.at:] }

// peek returns the next character. PowerShell takes typographic quotes and dashes for plain ones.
func (p *parser) peek() rune {
	if p.at == len(p.code) {
		return end
	}
	switch c, _ := utf8.DecodeRuneInString(p.rest()); c {
	case '‘', '’', '‚', '‛':
		return '\''
	case '“', '”', '„':
		return '"'
	case '–', '—', '―':
		return '-'
	default:
		return c
	}
}

// second returns the character after the next.
func (p *parser) second() rune {
	start := p.at
	p.next()
	c := p.peek()
	p.at = start
	return c
}

// next consumes a character and returns it as written.
func (p *parser) next() string {
	_, size := utf8.DecodeRuneInString(p.rest())
	p.at += size
	return p.code[p.at-size : p.at]
}

func (p *parser) sees(text string) bool { return strings.HasPrefix(p.rest(), text) }

func (p *parser) take(text string) bool {
	found := p.sees(text)
	if found {
		p.at += len(text)
	}
	return found
}

func (p *parser) expect(text string) {
	p.blank()
	if !p.take(text) {
		p.fail(text)
	}
}

func (p *parser) while(wanted func(rune) bool) string {
	start := p.at
	for p.peek() != end && wanted(p.peek()) {
		p.next()
	}
	return p.code[start:p.at]
}

// space passes over white space and comments, up to the end of the line.
func (p *parser) space() {
	for {
		switch c := p.peek(); {
		case p.take("`\r\n"), p.take("`\n"), p.take("` "):
		case p.take("<#"):
			p.through("#>")
		case c == '#':
			p.while(func(c rune) bool { return !isNewline(c) })
		case c == '\ufeff', unicode.IsSpace(c) && !isNewline(c):
			p.next()
		default:
			return
		}
	}
}

// blank is space that goes on over line ends.
func (p *parser) blank() {
	for p.space(); isNewline(p.peek()); p.space() {
		p.next()
	}
}

// through consumes code up to and with a closer, and returns what stood before it.
func (p *parser) through(closer string) string {
	before, _, found := strings.Cut(p.rest(), closer)
	if !found {
		p.fail(closer)
		return ""
	}
	p.at += len(before) + len(closer)
	return before
}

// keyword returns the next word in lower case, if it stands alone, without consuming it.
func (p *parser) keyword() string {
	start := p.at
	word := p.while(func(c rune) bool { return c < utf8.RuneSelf && unicode.IsLetter(c) })
	alone := endsWord(p.peek())
	p.at = start
	if !alone {
		return ""
	}
	return strings.ToLower(word)
}

func isNewline(c rune) bool { return c == '\n' || c == '\r' }

func endsWord(c rune) bool {
	return c == end || unicode.IsSpace(c) || strings.ContainsRune("&(),;{|}", c)
}

func isNamePart(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

// textBuilder collects the parts of a Text.
type textBuilder struct {
	parts []Part
	plain strings.Builder
}

func (b *textBuilder) expand(node Node) {
	b.parts = append(b.finish(), Part{Expanded: node})
}

func (b *textBuilder) finish() []Part {
	if b.plain.Len() > 0 {
		b.parts = append(b.parts, Part{Plain: b.plain.String()})
		b.plain.Reset()
	}
	return b.parts
}

// bareWord reads a word without quotes around it, though it may hold some.
func (p *parser) bareWord() *Text {
	start := p.at
	var b textBuilder
	for c := p.peek(); !endsWord(c) && !p.sees("`\n") && !p.sees("`\r"); c = p.peek() {
		switch {
		case c == '\'' || c == '"':
			p.inQuotes(&b)
		case p.seesExpansion():
			b.expand(p.expansion())
		default:
			b.plain.WriteString(p.character(true))
		}
	}
	if p.at == start {
		p.fail("a word")
	}
	return &Text{p.since(start), b.finish()}
}

func (p *parser) seesHereString() bool {
	return p.sees("@") && strings.ContainsRune(`'"`, p.second())
}

// quotedText reads a string or a here-string.
func (p *parser) quotedText() *Text {
	start := p.at
	var b textBuilder
	if p.take("@") {
		p.inHereString(&b)
	} else {
		p.inQuotes(&b)
	}
	return &Text{p.since(start), b.finish()}
}

func (p *parser) inQuotes(b *textBuilder) {
	quote := p.peek()
	p.next()
	p.content(b, quote, false, func() bool { return p.peek() == quote && p.second() != quote })
	p.next()
}

func (p *parser) inHereString(b *textBuilder) {
	quote := p.peek()
	p.next()
	p.while(func(c rune) bool { return c == ' ' || c == '\t' })
	closer := "\n" + string(quote) + "@"
	closes := func() bool { return p.sees(closer) || p.sees("\r"+closer) }
	if !closes() {
		p.take("\r")
		if !p.take("\n") {
			p.fail("a new line after the start of a here-string")
		}
		p.content(b, quote, true, closes)
	}
	p.through(closer)
}

// content reads what a string holds, up to where it closes.
func (p *parser) content(b *textBuilder, quote rune, here bool, closes func() bool) {
	start, before := p.at, b.plain.Len()
	note := func() {
		if p.at > start {
			p.quoted = append(p.quoted, Quoted{start, p.at, b.plain.String()[before:], here})
		}
	}
	for !closes() {
		switch {
		case p.peek() == end:
			note()
			p.fail("the end of a string")
			return
		case quote == '"' && p.seesExpansion():
			note()
			b.expand(p.expansion())
			start, before = p.at, 0
		case p.peek() == quote && !here: // doubled
			p.next()
			b.plain.WriteString(p.next())
		default:
			b.plain.WriteString(p.character(quote == '"'))
		}
	}
	note()
}

// character consumes one character, or what a backtick makes of the one after it.
func (p *parser) character(escapes bool) string {
	if !escapes || !p.take("`") {
		return p.next()
	}
	if p.take("u{") {
		code, _ := strconv.ParseUint(p.through("}"), 16, 21) // a malformed one stops the whole script
		return string(rune(code))
	}
	escaped := p.next()
	if i := strings.Index("0abefnrtv", escaped); i >= 0 && escaped != "" {
		return "\x00\a\b\x1b\f\n\r\t\v"[i : i+1]
	}
	return escaped
}

func (p *parser) seesExpansion() bool {
	if !p.sees("$") {
		return false
	}
	return isNamePart(p.second()) || strings.ContainsRune("({?$^", p.second())
}

// expansion reads "$name", "${name}" or "$(statements)".
func (p *parser) expansion() Node {
	if p.sees("$(") {
		return p.group()
	}
	return p.variable()
}

// variable reads a name after its "$" or "@".
func (p *parser) variable() *Variable {
	start := p.at
	p.next()
	var name string
	switch {
	case p.take("{"):
		name = p.through("}")
	case strings.ContainsRune("?$^", p.peek()):
		name = p.next()
	default:
		name = p.while(isNamePart)
		if p.take(":?") {
			name = "?"
		} else if p.sees(":") && isNamePart(p.second()) {
			name += p.next()
			name += p.while(isNamePart)
		}
	}
	return &Variable{p.since(start), strings.ToLower(name)}
}

// Quote returns a string whose value is text.
func Quote(text string) string {
	var quoted strings.Builder
	for p := (parser{code: text}); p.peek() != end; {
		isQuote := p.peek() == '\''
		written := p.next()
		quoted.WriteString(written)
		if isQuote {
			quoted.WriteString(written)
		}
	}
	return "'" + quoted.String() + "'"
}
