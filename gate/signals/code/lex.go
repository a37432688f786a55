package code

import (
	"strings"
	"sync"
)

// Kind is what sort of thing a token is.
type Kind uint8

// The kinds of token. Keywords are names.
const (
	Name Kind = iota
	Number
	String // with its quotes; also a regular expression or a here-document
	Operator
	Comment
)

// Token is one word or sign of the code.
type Token struct {
	Text    string
	Kind    Kind
	first   bool // on its line
	bracket int8 // 1 if it opens one, -1 if it closes one
	indent  uint16
	line    int32
	offset  int32
}

// Line returns the line on which the token begins, from 1.
func (t Token) Line() int { return int(t.line) }

// Value returns a string without its quotes, and any other token as it is.
func (t Token) Value() string {
	if t.Kind != String {
		return t.Text
	}
	if at := strings.IndexAny(t.Text, "\"'`"); at >= 0 {
		return strings.Trim(t.Text, t.Text[at:at+1])
	}
	return t.Text
}

// class is what a byte can begin.
type class uint8

const (
	sign     class = iota // an operator of any length, or a regular expression
	loneSign              // an operator of one byte
	opening               // perhaps a comment or a string
	blank
	lineBreak
	namePart
)

// classesOf returns the class of each byte.
func classesOf(language *Language) [256]class {
	classes := usualClasses
	for _, mark := range append([]string{language.blockComment[0], language.heredoc}, language.lineComments...) {
		if mark != "" {
			classes[mark[0]] = opening
		}
	}
	for _, q := range language.quotes {
		classes[q.open[0]] = opening
	}
	return classes
}

var usualClasses = func() (classes [256]class) {
	for c := range classes {
		if nameParts[c] {
			classes[c] = namePart
		}
	}
	for _, c := range "()[]{},;" {
		classes[c] = loneSign
	}
	classes[' '], classes['\t'], classes['\r'], classes['\n'] = blank, blank, blank, lineBreak
	return classes
}()

var brackets = [256]int8{'(': 1, '[': 1, '{': 1, ')': -1, ']': -1, '}': -1}

// extent is a token while its text is read. It holds no pointer, which makes it cheap to write and to throw away.
type extent struct {
	offset, end, line int32
	indent            uint16
	kind              Kind
	first             bool
}

type lexer struct {
	*Language
	text             string
	at               int
	line             int32
	indent           uint16
	first            bool
	heredocs         []string // the names that end those which begin after this line
	unclosed         map[string]bool
	continued        bool // a string or a regular expression that did not end may have been followed to the next line
	tokens, comments []extent
}

// lexers keep their room from one text to the next, so that the tokens take no more than they need.
var lexers = sync.Pool{New: func() any { return new(lexer) }}

// lexed is a text, or a part of one, as tokens.
type lexed struct {
	tokens, comments []Token
	// lookedAhead says that the end of something was sought in vain beyond its line,
	// so that later text decided how it was read.
	lookedAhead bool
}

func lex(language *Language, text string) lexed {
	return lexPart(language, text, Token{line: 1}, len(text))
}

// lexPart reads from the first token of a line, and stops after the token that reaches an offset.
func lexPart(language *Language, text string, from Token, until int) lexed {
	l := lexers.Get().(*lexer)
	defer lexers.Put(l)
	*l = lexer{
		Language: language, text: text, at: int(from.offset), line: from.line, indent: from.indent, first: true,
		unclosed: map[string]bool{}, tokens: l.tokens[:0], comments: l.comments[:0],
	}
	l.read(until)
	return lexed{tokensAt(l.tokens, text), tokensAt(l.comments, text), l.continued || len(l.unclosed) > 0}
}

func tokensAt(extents []extent, text string) []Token {
	tokens := make([]Token, len(extents))
	for i := range extents {
		t, e := &tokens[i], &extents[i]
		t.Text = text[e.offset:e.end]
		t.Kind, t.first, t.indent, t.line, t.offset = e.kind, e.first, e.indent, e.line, e.offset
		if e.end == e.offset+1 {
			t.bracket = brackets[text[e.offset]]
		}
	}
	return tokens
}

func (l *lexer) read(until int) {
	classes, text := classesOf(l.Language), l.text
	l.readIndent()
	for l.at < until {
		switch classes[text[l.at]] {
		case blank:
			l.at++
		case namePart:
			l.name()
		case loneSign:
			l.emit(Operator, 1)
		case lineBreak:
			l.at++
			l.line++
			if len(l.heredocs) > 0 {
				l.readHeredocs()
			}
			l.first, l.indent = true, 0
			l.readIndent()
		case opening:
			l.opening()
		case sign:
			l.operator()
		}
	}
}

// readIndent counts the white space before a line's first token, which comments may interrupt.
func (l *lexer) readIndent() {
	const tab = 4
	if !l.first {
		return
	}
	text, at, indent := l.text, l.at, l.indent
	for ; at < len(text) && usualClasses[text[at]] == blank; at++ {
		indent++
		if text[at] == '\t' {
			indent += tab - 1
		}
	}
	l.at, l.indent = at, indent
}

// emit adds a token that holds no line break.
func (l *lexer) emit(kind Kind, size int) {
	l.tokens = append(l.tokens, extent{})
	e := &l.tokens[len(l.tokens)-1] // filling it in place is twice as quick as copying it there
	e.offset, e.end, e.line, e.indent, e.kind, e.first = int32(l.at), int32(l.at+size), l.line, l.indent, kind, l.first
	l.at += size
	l.first = false
}

func (l *lexer) emitString(size int) {
	breaks := strings.Count(l.text[l.at:l.at+size], "\n")
	l.emit(String, size)
	l.line += int32(breaks)
}

func (l *lexer) emitComment(size int) {
	l.comments = append(l.comments, extent{int32(l.at), int32(l.at + size), l.line, l.indent, Comment, l.first})
	l.line += int32(strings.Count(l.text[l.at:l.at+size], "\n"))
	l.at += size
	l.readIndent()
}

func (l *lexer) opening() {
	switch {
	case l.opened():
	case isNamePart(l.text[l.at]):
		l.name()
	default:
		l.operator()
	}
}

func isNamePart(c byte) bool { return nameParts[c] }

var nameParts = func() (parts [256]bool) {
	for c := range parts {
		parts[c] = c >= 0x80 || strings.ContainsRune("_$0123456789abcdefghijklmnopqrstuvwxyz", rune(c)) ||
			isUpper(byte(c))
	}
	return parts
}()

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

func (l *lexer) name() {
	rest, size := l.text[l.at:], 1
	for size < len(rest) && isNamePart(rest[size]) {
		size++
	}
	if rest[0] >= '0' && rest[0] <= '9' {
		l.emit(Number, size)
		return
	}
	hasEnding := l.nameEndings != "" && size < len(rest) && strings.IndexByte(l.nameEndings, rest[size]) >= 0
	if hasEnding && !strings.HasPrefix(rest[size+1:], "=") {
		size++
	}
	l.emit(Name, size)
}

func (l *lexer) operator() {
	rest := l.text[l.at:]
	if strings.HasPrefix(rest, "\\\n") {
		l.at += 2
		l.line++
		l.readIndent()
		return
	}
	if len(rest) > 1 && usualClasses[rest[1]] != sign && rest[0] != '/' {
		l.emit(Operator, 1)
		return
	}
	if size := l.regexp(rest); size > 0 {
		l.emitString(size)
		return
	}
	switch rest[:min(3, len(rest))] {
	case "===", "!==", "?->", "...", "||=", "&&=", "??=":
		l.emit(Operator, 3)
		return
	}
	switch rest[:min(2, len(rest))] {
	case "&&", "||", "==", "!=", "<=", ">=", "->", "=>", "::", "?.", "&.", "??", "?:", ":=", "+=", "-=", "|=", "++",
		"--",
		"=~", "!~":
		l.emit(Operator, 2)
		return
	}
	l.emit(Operator, 1)
}

// opened reads the comment or string that begins here, if one does.
func (l *lexer) opened() bool {
	rest := l.text[l.at:]
	for _, mark := range l.lineComments {
		isAttribute := l.Language == PHP && strings.HasPrefix(rest, "#[")
		if strings.HasPrefix(rest, mark) && !isAttribute {
			l.emitComment(lineLength(rest))
			return true
		}
	}
	if open, end := l.blockComment[0], l.blockComment[1]; open != "" && strings.HasPrefix(rest, open) &&
		!l.unclosed[open] {
		if size := strings.Index(rest[len(open):], end); size >= 0 {
			l.emitComment(len(open) + size + len(end))
			return true
		}
		l.unclosed[open] = true // so that the rest is searched only once
	}
	for i := range l.quotes {
		q := &l.quotes[i]
		if q.open[0] != rest[0] || !strings.HasPrefix(rest, q.open) || l.unclosed[q.open] {
			continue
		}
		if size := q.length(rest); size > 0 {
			l.emitString(size)
			return true
		}
		if q.multiline {
			l.unclosed[q.open] = true
		}
		l.missEnd(rest)
	}
	return l.heredoc != "" && l.openHeredoc(rest)
}

// missEnd notes that a text begins like a string or a regular expression, and is none.
func (l *lexer) missEnd(text string) {
	const longest = 1000 // so that a long line is not searched again and again
	line, _, ends := strings.Cut(text[:min(len(text), longest)], "\n")
	l.continued = l.continued || !ends || strings.HasSuffix(line, `\`)
}

func lineLength(text string) int {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return end
	}
	return len(text)
}

// length returns that of the string with which a text begins, or 0 if it does not end.
func (q *quote) length(text string) int {
	depth := 0 // of braces in embedded code
	for at := len(q.open); at < len(text); at++ {
		switch c := text[at]; {
		case c == ' ', isNamePart(c) && c != '$': // as most bytes are
		case c == '\\' && !q.raw:
			at++
		case c == '\n' && !q.multiline:
			return 0
		case depth > 0 && c == '{':
			depth++
		case depth > 0 && c == '}':
			depth--
		case depth > 0:
		case q.doubles && strings.HasPrefix(text[at:], q.close+q.close):
			at++
		case c == q.close[0] && strings.HasPrefix(text[at:], q.close):
			return at + len(q.close)
		case q.embeds != "" && strings.HasPrefix(text[at:], q.embeds):
			depth, at = 1, at+len(q.embeds)-1
		}
	}
	return 0
}

// regexp returns the length of the literal with which a text begins, or 0. After a value, a slash divides.
func (l *lexer) regexp(text string) int {
	const longest = 1000
	if !l.regexps || text[0] != '/' || len(l.tokens) == 0 {
		return 0
	}
	last := l.tokens[len(l.tokens)-1]
	switch l.text[last.offset:last.end] {
	case "(", ",", "=", ":", "[", "!", "&&", "||", "?", "=>", "=~", "!~", "return", "when", "if", "unless":
	default:
		return 0
	}
	inClass := false
	for at := 1; at < min(len(text), longest) && text[at] != '\n'; at++ {
		switch text[at] {
		case '\\':
			at++
		case '[', ']':
			inClass = text[at] == '['
		case '/':
			if !inClass {
				return at + 1
			}
		}
	}
	l.missEnd(text)
	return 0
}

// openHeredoc reads an opening such as <<~SQL. The name must be in capitals, or it could be a shift's operand.
func (l *lexer) openHeredoc(text string) bool {
	rest, found := strings.CutPrefix(text, l.heredoc)
	rest = strings.TrimLeft(rest, `~-'"`)
	if !found || rest == "" || !isUpper(rest[0]) {
		return false
	}
	size := 1
	for size < len(rest) && isNamePart(rest[size]) {
		size++
	}
	l.heredocs = append(l.heredocs, rest[:size])
	rest = strings.TrimLeft(rest[size:], `'"`)
	l.emit(Operator, len(text)-len(rest))
	return true
}

// readHeredocs makes one string of each here-document that the last line opened.
func (l *lexer) readHeredocs() {
	for _, name := range l.heredocs {
		size, closed := 0, false
		for line := range strings.Lines(l.text[l.at:]) {
			if l.unclosed[l.heredoc] {
				break
			}
			after, ends := strings.CutPrefix(strings.TrimLeft(line, " \t"), name)
			closed = ends && strings.Trim(after, ";,)\r\n") == ""
			if closed {
				size += len(line) - len(after)
				break
			}
			size += len(line)
		}
		if closed {
			l.emitString(size)
		} else {
			l.unclosed[l.heredoc] = true
		}
	}
	l.heredocs = nil
}

// IsCapitalised reports whether a text starts with a letter from A to Z.
func IsCapitalised(text string) bool { return text != "" && isUpper(text[0]) }
