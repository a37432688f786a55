package redact

import "strings"

// Code is Text for a piece of a program's source. There a secret is a literal, so
// the expression in "token = request.token" stays, unless it is in a string or a comment.
func Code(s string) string { return withMarks(s, find(reader{text: s, code: new(literals)})) }

// literals follows a program's strings and comments through a text, from left to right.
type literals struct {
	at   int
	open byte // the quote that is open there, '\n' in a comment, or 0
}

func (l *literals) hold(text string, at int) bool {
	for ; l.at < at; l.at++ {
		rest := text[l.at:]
		switch c := rest[0]; {
		case l.open != 0 && c == '\\':
			l.at++
		case l.open != 0 && c == l.open:
			l.open = 0
		case l.open != 0:
		case isQuote(c), c == '`':
			l.open = c
		case c == '#', strings.HasPrefix(rest, "//"), strings.HasPrefix(rest, "/*"):
			l.open = '\n'
		}
	}
	return l.open != 0
}

// isExpression reports whether the value at an offset is code that only says where a secret comes from.
func (r *reader) isExpression(at int) bool {
	const longestNumber = 3 // a longer one may be a PIN
	if r.code == nil || r.code.hold(r.text, at) {
		return false
	}
	rest := r.text[at:]
	name := rest[:run(rest, isWord)]
	after := rest[len(name):]
	switch {
	case name == "":
		return rest != "" && strings.IndexByte("([{!&*", rest[0]) >= 0
	case run(name, isDigit) == len(name):
		return len(name) <= longestNumber
	case after != "" && isQuote(after[0]): // the prefix of a string
		return true
	}
	goesOn := after != "" && strings.IndexByte(".([", after[0]) >= 0
	return goesOn || !strings.ContainsAny(name, "0123456789")
}

// literalIn returns the string that an expression is, or falls back on, as in: env.TOKEN || "text".
func (r *reader) literalIn(at int) span {
	const farthest = 120 // keeps the work linear
	for end := at; end < min(len(r.text), at+farthest) && r.text[end] != '\n' && r.text[end] != ';'; end++ {
		if !isQuote(r.text[end]) {
			continue
		}
		before := strings.TrimRight(r.text[at:end], " ")
		isPrefixed := len(before) <= len("rb") && run(before, isLetter) == len(before)
		for _, operator := range []string{"=", "||", "??", " or"} {
			if isPrefixed || strings.HasSuffix(before, operator) {
				return r.until(end+1, r.text[end:end+1])
			}
		}
	}
	return span{}
}
