package sql

import (
	"iter"
	"strings"
)

type kind uint8

const (
	none     kind = iota // stands past either end of a statement
	word                 // a keyword or name, in lower case
	quoted               // a name in quotes or brackets, in lower case
	literal              // a string, without its quotes
	number               // as written
	variable             // @name, or a parameter such as $1
	mark                 // one character of punctuation or of an operator
)

type token struct {
	text string
	kind kind
	// length is, for an opening bracket, how many tokens follow it up to and including its partner.
	length int32
}

// list is a set of words, each with a space on both sides.
type list string

func (l list) has(text string) bool {
	for rest := string(l); text != ""; {
		at := strings.Index(rest, text)
		if at < 0 {
			break
		}
		if at > 0 && rest[at-1] == ' ' && strings.HasPrefix(rest[at+len(text):], " ") {
			return !strings.Contains(text, " ")
		}
		rest = rest[at+len(text):]
	}
	return false
}

// isSyntax tells a keyword or a mark from a string or a quoted name with the same text.
func (t token) isSyntax() bool { return t.kind == word || t.kind == mark }

// is reports whether the token is this keyword or mark.
func (t token) is(text string) bool { return t.text == text && t.isSyntax() }

func (t token) in(l list) bool { return t.isSyntax() && l.has(t.text) }

func (t token) isName() bool { return t.kind == word || t.kind == quoted }

type tokens []token

func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

// after returns the index that follows a token or, if it opens a bracket, the bracket.
func (ts tokens) after(i int) int { return min(len(ts), i+1+int(ts.at(i).length)) }

// inside returns what the bracket at an index holds.
func (ts tokens) inside(i int) tokens {
	if ts.at(i).length == 0 {
		return nil
	}
	return ts[i+1 : max(i+1, ts.after(i)-1)]
}

// level yields the tokens that are in no bracket, up to one that closes a bracket around them all.
func (ts tokens) level() iter.Seq2[int, token] {
	return func(yield func(int, token) bool) {
		for i := 0; i < len(ts) && !ts[i].is(")") && yield(i, ts[i]); i = ts.after(i) {
			continue
		}
	}
}

// has reports whether any of the keywords is there, at any depth.
func (ts tokens) has(l list) bool {
	for _, t := range ts {
		if t.in(l) {
			return true
		}
	}
	return false
}

// split cuts at a keyword or mark that is in no bracket, and not part of a CASE or BETWEEN.
func (ts tokens) split(separator string) []tokens {
	var parts []tokens
	start, cases, between := 0, 0, false
	for i, t := range ts.level() {
		switch {
		case t.is("case"):
			cases++
		case t.is("end"):
			cases--
		case t.is("between"):
			between = true
		case t.is("and") && between:
			between = false
		case t.is(separator) && cases <= 0:
			parts, start = append(parts, ts[start:i]), i+1
		}
	}
	return append(parts, ts[start:])
}

// statement is the tokens up to a terminator, or one command to a client such as psql.
type statement struct {
	tokens tokens // valid until the next statement
	source string
	client bool   // source is a client's own command
	fault  string // why the dialect would reject it, or ""
}
