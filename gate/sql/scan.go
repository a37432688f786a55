package sql

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/DataDog/go-sqllexer"
)

type dialect int

const (
	postgres dialect = iota
	mysql
	sqlite
	tsql
)

// lexerDialect returns the lexer's dialect that treats quotes as this one does.
func (d dialect) lexerDialect() sqllexer.DBMSType {
	return [...]sqllexer.DBMSType{sqllexer.DBMSPostgres, sqllexer.DBMSMySQL, sqllexer.DBMSSQLServer, sqllexer.DBMSSQLServer}[d]
}

// scanner cuts text into statements. The lexer is made for hiding literals, and
// lets a name or an operator run on into a comment or a quote. So it is asked for
// one token at a time, and comments and clients' commands are found here.
type scanner struct {
	dialect
	text      string
	at        int
	start     int // of the statement's first token
	current   statement
	offsets   []int  // where each of its tokens begins
	open      []int  // the indexes of the brackets still to be closed
	squares   int    // how many square ones are
	delimiter string // set by the mysql client's DELIMITER
	versioned bool   // inside /*! */, which MySQL runs
}

func statements(text string, d dialect) iter.Seq[statement] {
	return func(yield func(statement) bool) {
		s := scanner{dialect: d, text: text}
		for s.at < len(text) {
			next := s.statement()
			isEmpty := next.source == "" && next.fault == ""
			if !isEmpty && !yield(next) {
				return
			}
		}
	}
}

func (s *scanner) statement() statement {
	s.current, s.open, s.squares = statement{tokens: s.current.tokens[:0]}, s.open[:0], 0
	s.offsets = s.offsets[:0]
	for s.skipBlanks(); s.at < len(s.text); s.skipBlanks() {
		if length := s.terminator(); length > 0 {
			s.at += length
			break
		}
		if length := s.clientCommand(); length > 0 {
			if len(s.current.tokens) == 0 {
				s.current.source, s.current.client = strings.TrimSpace(s.text[s.at:s.at+length]), true
				s.at += length
			}
			break
		}
		if len(s.current.tokens) == 0 {
			s.start = s.at
		}
		s.offsets = append(s.offsets, s.at)
		s.token()
		s.current.source = s.text[s.start:s.at]
	}
	if len(s.open) > 0 || s.squares > 0 {
		s.reject("has a bracket that is never closed")
	}
	first := s.current.tokens.at(0)
	startsBadly := first.kind != none && first.kind != word && !first.is("(")
	if startsBadly || first.is("delimiter") {
		s.reject(unknownStatement)
	}
	return s.current
}

func (s *scanner) reject(fault string) {
	if s.current.fault == "" {
		s.current.fault = fault
	}
}

func (s *scanner) terminator() int {
	switch rest := s.text[s.at:]; {
	case s.delimiter != "" && strings.HasPrefix(rest, s.delimiter):
		return len(s.delimiter)
	case rest[0] == ';':
		return 1
	case s.dialect == mysql && strings.HasPrefix(rest, `\G`), s.dialect == mysql && strings.HasPrefix(rest, `\g`):
		return 2
	}
	return 0
}

// clientCommand returns the length of the command to psql, sqlite3 or mysql that starts here, or 0.
func (s *scanner) clientCommand() int {
	const setDelimiter = "delimiter "
	rest, fresh := s.text[s.at:], len(s.current.tokens) == 0
	switch {
	case s.dialect == postgres && strings.HasPrefix(rest, `\\`):
		return 2
	case s.dialect == postgres && rest[0] == '\\' && !strings.HasPrefix(rest, `\G`):
		return 1 + lengthUntil(rest[1:], "\\\n")
	case s.dialect == sqlite && rest[0] == '.' && fresh:
		return lengthUntil(rest, "\n")
	case s.dialect == mysql && fresh && strings.EqualFold(rest[:min(len(rest), len(setDelimiter))], setDelimiter):
		length := lengthUntil(rest, "\n")
		s.delimiter, _, _ = strings.Cut(strings.TrimSpace(rest[len(setDelimiter):length]), " ")
		return length
	}
	return 0
}

func lengthUntil(text, ends string) int {
	if end := strings.IndexAny(text, ends); end >= 0 {
		return end
	}
	return len(text)
}

// skipBlanks passes over white space and comments.
func (s *scanner) skipBlanks() {
	for s.at < len(s.text) {
		switch rest := s.text[s.at:]; {
		case strings.IndexByte(" \t\n\r\f\v", rest[0]) >= 0:
			s.at++
		case s.dialect == mysql && rest[0] == '#', s.startsDashComment(rest):
			s.at += lengthUntil(rest, [...]string{postgres: "\r\n", mysql: "\n", sqlite: "\n", tsql: "\r\n"}[s.dialect])
		case s.dialect == mysql && strings.HasPrefix(rest, "/*!"), s.dialect == mysql && strings.HasPrefix(rest, "/*M!"):
			_, code, _ := strings.Cut(rest, "!")
			s.at, s.versioned = len(s.text)-len(strings.TrimLeft(code, "0123456789")), true
		case s.versioned && strings.HasPrefix(rest, "*/"):
			s.at, s.versioned = s.at+2, false
		case strings.HasPrefix(rest, "/*"):
			s.skipComment()
		default:
			return
		}
	}
}

func (s *scanner) skipComment() {
	nests := s.dialect == postgres || s.dialect == tsql
	for depth := 0; s.at < len(s.text); s.at++ {
		mayOpen := nests || depth == 0
		if rest := s.text[s.at:]; strings.HasPrefix(rest, "/*") && mayOpen {
			depth++
			s.at++
		} else if strings.HasPrefix(rest, "*/") {
			s.at++
			depth--
			if depth == 0 {
				s.at++
				return
			}
		}
	}
	if s.dialect != sqlite || len(s.current.tokens) == 0 { // SQLite lets the end of the text close it
		s.reject("has a comment that is never closed")
	}
}

func (s *scanner) emit(kind kind, text string, length int) {
	s.current.tokens = append(s.current.tokens, token{kind: kind, text: text})
	s.at += length
}

func (s *scanner) token() {
	rest := s.text[s.at:]
	takesBackticks := s.dialect == mysql || s.dialect == sqlite
	takesBrackets := s.dialect == sqlite || s.dialect == tsql
	switch c := rest[0]; {
	case c == '\'', c == '"' && s.dialect == mysql:
		s.literal(0)
	case strings.HasPrefix(rest, "e'"), strings.HasPrefix(rest, "E'"):
		if s.dialect != postgres {
			s.reject("has a PostgreSQL string")
		}
		s.literal(1)
	case c == '"', c == '`' && takesBackticks, c == '[' && takesBrackets:
		s.quotedName(rest)
	case c == '$':
		s.dollar(rest)
	case '0' <= c && c <= '9':
		digits := s.lex(rest[:min(len(rest), numberMax)]).Value
		s.emit(number, digits, len(digits))
	case isNameRune(rune(c)), c == '#' && s.dialect == tsql && len(s.current.tokens) > 0 && nameLength(rest[1:]) > 0:
		length := 1 + nameLength(rest[1:])
		if cut := strings.Index(rest[:length], s.delimiter); cut > 0 {
			length = cut
		}
		s.emit(word, strings.ToLower(rest[:length]), length)
	case c == '@' && nameLength(rest[1:]) > 0 && s.dialect != postgres:
		s.emit(variable, rest[:1+nameLength(rest[1:])], 1+nameLength(rest[1:]))
	default:
		s.mark(rest)
	}
}

const numberMax = 64

func (s *scanner) lex(text string) *sqllexer.Token {
	return sqllexer.New(text, sqllexer.WithDBMS(s.lexerDialect())).Scan()
}

func isNameRune(r rune) bool {
	isDigit := '0' <= r && r <= '9'
	isLetter := 'a' <= r|0x20 && r|0x20 <= 'z'
	return r >= utf8.RuneSelf || r == '_' || r == '$' || isDigit || isLetter
}

func nameLength(text string) int { return len(text) - len(strings.TrimLeftFunc(text, isNameRune)) }

// literal reads the string that starts after a prefix of this length.
func (s *scanner) literal(prefix int) {
	lexer := sqllexer.New(s.text[s.at:], sqllexer.WithDBMS(s.lexerDialect()))
	if prefix > 0 {
		lexer.Scan()
	}
	t := lexer.Scan()
	quote := t.Value[:1]
	body, closed := strings.CutSuffix(t.Value[1:], quote)
	isEscapeString := s.dialect == postgres && prefix > 0
	escapes := s.dialect == mysql || isEscapeString
	closerIsEscaped := escapes && (len(body)-len(strings.TrimRight(body, `\`)))%2 == 1
	if t.Type != sqllexer.STRING || !closed || closerIsEscaped {
		s.reject("has a string that is never closed")
	}
	if escapes && strings.Contains(body, `\`) {
		body = strings.NewReplacer(`\\`, `\`, `\`+quote, quote, `\n`, "\n", `\t`, "\t").Replace(body)
	}
	s.emit(literal, strings.ReplaceAll(body, quote+quote, quote), prefix+len(t.Value))
}

func (s *scanner) quotedName(rest string) {
	closer := strings.Replace(rest[:1], "[", "]", 1)
	doubles := closer != "]" || s.dialect == tsql
	for end := 1; ; end += 2 {
		end += lengthUntil(rest[end:], closer)
		if end == len(rest) {
			s.reject("has a quoted name that is never closed")
			s.emit(quoted, "", end)
			return
		}
		if !doubles || !strings.HasPrefix(rest[end+1:], closer) {
			s.emit(quoted, strings.ToLower(rest[1:end]), end+1)
			return
		}
	}
}

// dollar reads a parameter or a PostgreSQL dollar quote. Elsewhere $tag$ can
// be a name, and is taken for one where a SELECT could give an alias.
func (s *scanner) dollar(rest string) {
	length := nameLength(rest)
	tag := strings.IndexByte(rest[1:length], '$') + 2
	ts := s.current.tokens
	switch last := ts.at(len(ts) - 1); {
	case tag < 2, '0' <= rest[1] && rest[1] <= '9':
	case s.dialect == postgres:
		body, _, closed := strings.Cut(rest[tag:], rest[:tag])
		if !closed {
			s.reject("has a dollar quote that is never closed")
		}
		s.emit(literal, body, min(len(rest), len(body)+2*tag))
		return
	case !ts.at(0).is("select"), !last.is("as") && !last.is(")") && last.kind != number && last.kind != literal:
		s.reject("has a PostgreSQL dollar quote")
	}
	s.emit(variable, rest[:length], length)
}

func (s *scanner) mark(rest string) {
	ts := s.current.tokens
	startsLine := s.at > 0 && s.text[s.at-1] == '\n'
	switch c := rest[0]; {
	case c == '(':
		s.open = append(s.open, len(ts))
	case c == ')' && len(s.open) > 0:
		opener := s.open[len(s.open)-1]
		ts[opener].length, s.open = int32(len(ts)-opener), s.open[:len(s.open)-1]
	case c == '[' && s.dialect == postgres:
		s.squares++
	case c == ']':
		s.squares--
	case strings.HasPrefix(rest, "*/") && !strings.HasPrefix(rest, "*/*"):
		s.reject("closes a comment that was never opened")
	case c == ')', c == '`', c == '\\', c < ' ', c == '[' && s.dialect == mysql,
		c == '#' && s.dialect != postgres, c == '#' && strings.HasPrefix(strings.TrimLeft(rest[1:], " "), ";"):
		s.reject("has a stray " + rest[:1])
	case startsLine && strings.HasPrefix(rest, "!!"), startsLine && strings.HasPrefix(rest, ":r "):
		s.reject("has a command to sqlcmd")
	}
	s.emit(mark, rest[:1], 1)
}

// startsDashComment knows that MySQL wants white space after the dashes.
func (s *scanner) startsDashComment(rest string) bool {
	if !strings.HasPrefix(rest, "--") {
		return false
	}
	return s.dialect != mysql || len(rest) == 2 || rest[2] <= ' '
}
