package code

import "strings"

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
	Text   string
	Kind   Kind
	first  bool // on its line
	indent uint16
	line   int32
	offset int32
}

// Line returns the line on which the token begins, from 1.
func (t Token) Line() int { return int(t.line) }

// Value returns a string without its quotes, and any other token as it is.
func (t Token) Value() string {
	if t.Kind != String {
		return t.Text
	}
	return strings.Trim(t.Text, "\"'`")
}

type lexer struct {
	*Language
	text             string
	at               int
	line             int32
	indent           uint16
	first            bool
	opens            [256]bool // the bytes that may begin a comment or a string
	heredocs         []string  // the names that end those which begin after this line
	unclosed         map[string]bool
	tokens, comments []Token
}

func lex(language *Language, text string) (tokens, comments []Token) {
	const usualTokenSize = 4
	l := lexer{Language: language, text: text, line: 1, first: true, unclosed: map[string]bool{}}
	l.tokens = make([]Token, 0, len(text)/usualTokenSize+1)
	for _, opening := range append([]string{l.blockComment[0], l.heredoc}, l.lineComments...) {
		if opening != "" {
			l.opens[opening[0]] = true
		}
	}
	for _, q := range l.quotes {
		l.opens[q.open[0]] = true
	}
	for l.at < len(text) {
		l.next()
	}
	return l.tokens, l.comments
}

func (l *lexer) next() {
	const tab = 4
	c := l.text[l.at]
	switch {
	case c == '\n':
		l.at++
		l.line++
		l.readHeredocs()
		l.first, l.indent = true, 0
	case c == ' ' || c == '\t' || c == '\r':
		if l.first && c == '\t' {
			l.indent += tab
		} else if l.first {
			l.indent++
		}
		l.at++
	case l.opens[c] && l.opened():
	case isNamePart(c):
		l.name()
	case strings.HasPrefix(l.text[l.at:], "\\\n"):
		l.at += 2
		l.line++
	default:
		l.operator()
	}
}

func (l *lexer) emit(kind Kind, size int) {
	token := Token{
		Text: l.text[l.at : l.at+size], Kind: kind, first: l.first, indent: l.indent, line: l.line, offset: int32(l.at),
	}
	l.at += size
	if kind == String || kind == Comment {
		l.line += int32(strings.Count(token.Text, "\n"))
	}
	if kind == Comment {
		l.comments = append(l.comments, token)
		return
	}
	l.tokens, l.first = append(l.tokens, token), false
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
	hasEnding := size < len(rest) && strings.IndexByte(l.nameEndings, rest[size]) >= 0
	if hasEnding && !strings.HasPrefix(rest[size+1:], "=") {
		size++
	}
	l.emit(Name, size)
}

func (l *lexer) operator() {
	rest := l.text[l.at:]
	if size := l.regexp(rest); size > 0 {
		l.emit(String, size)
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
			l.emit(Comment, lineLength(rest))
			return true
		}
	}
	if open, end := l.blockComment[0], l.blockComment[1]; open != "" && strings.HasPrefix(rest, open) &&
		!l.unclosed[open] {
		if size := strings.Index(rest[len(open):], end); size >= 0 {
			l.emit(Comment, len(open)+size+len(end))
			return true
		}
		l.unclosed[open] = true // so that the rest is searched only once
	}
	for _, q := range l.quotes {
		if !strings.HasPrefix(rest, q.open) || l.unclosed[q.open] {
			continue
		}
		if size := q.length(rest); size > 0 {
			l.emit(String, size)
			return true
		}
		if q.multiline {
			l.unclosed[q.open] = true
		}
	}
	return l.heredoc != "" && l.openHeredoc(rest)
}

func lineLength(text string) int {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return end
	}
	return len(text)
}

// length returns that of the string with which a text begins, or 0 if it does not end.
func (q quote) length(text string) int {
	depth := 0 // of braces in embedded code
	for at := len(q.open); at < len(text); at++ {
		switch c := text[at]; {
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
	switch l.tokens[len(l.tokens)-1].Text {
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
			l.emit(String, size)
		} else {
			l.unclosed[l.heredoc] = true
		}
	}
	l.heredocs = nil
}

// IsCapitalised reports whether a text starts with a letter from A to Z.
func IsCapitalised(text string) bool { return text != "" && isUpper(text[0]) }
