package code

import (
	"slices"
	"strings"

	"gitvow/findings/redact"
	"gitvow/gate/argv"
)

// Source is one version of a file.
type Source struct {
	Language   *Language
	Statements []*Statement // all of them, in order
	Top        []*Statement // those that stand in no other
	Comments   []Token

	units       []*Unit
	lookedAhead bool // as in lexed
}

// Statement is a logical line: a line of code together with those that continue it. A brace or
// a square bracket at the end of a line ends it, so each entry of a long list or map is one too.
// What only closes a block is none.
type Statement struct {
	Tokens   Tokens
	Parent   *Statement // by indentation
	Children []*Statement
	Index    int // in the source's Statements

	text    string // of the whole file
	plain   string // Plain, once known
	isFresh bool   // as in line
}

// Parse reads a text. With a nil language the source is empty.
func Parse(language *Language, text string) *Source {
	if language == nil {
		return &Source{}
	}
	all := lex(language, text)
	return newSource(language, text, split(language, all.tokens), all.comments, all.lookedAhead)
}

func newSource(language *Language, text string, lines []line, comments []Token, lookedAhead bool) *Source {
	s := &Source{Language: language, Comments: comments, lookedAhead: lookedAhead}
	statements := make([]Statement, len(lines))
	s.Statements = make([]*Statement, len(lines))
	children := make([]int32, len(lines)) // how many each has
	var open *Statement
	for i, line := range lines {
		for open != nil && open.Tokens[0].indent >= line.tokens[0].indent {
			open = open.Parent
		}
		statement := &statements[i]
		statement.Tokens, statement.Parent = line.tokens, open
		statement.Index, statement.text, statement.isFresh = i, text, line.isFresh
		if open != nil {
			children[open.Index]++
		}
		s.Statements[i], open = statement, statement
	}
	room := make([]*Statement, len(lines)) // for the children of them all
	for i, statement := range s.Statements {
		if count := children[i]; count > 0 {
			statement.Children, room = room[:0:count], room[count:]
		}
		if parent := statement.Parent; parent == nil {
			s.Top = append(s.Top, statement)
		} else {
			parent.Children = append(parent.Children, statement)
		}
	}
	return s
}

// line is a logical line.
type line struct {
	tokens Tokens
	// isFresh says that it begins a line of the text with a name, so that nothing before it decides how it is read.
	isFresh bool
}

// span is a run of tokens, by their positions.
type span struct{ from, to int32 }

// split divides tokens into logical lines.
func split(language *Language, tokens []Token) []line {
	const usualLength = 8
	lines := make([]line, 0, len(tokens)/usualLength+1)
	start, depth := 0, 0
	end := func(at int) {
		first := start
		for start < at && closes(language, tokens[start]) {
			start++
		}
		// What follows a closing bracket goes on with the statement that opened it, unless it begins a further branch.
		if first < start && start < at && !furtherBranches.Has(tokens[start].Text) {
			tokens[start].indent++
		}
		if start < at {
			isFresh := first == start && tokens[start].first && tokens[start].Kind == Name
			lines = append(lines, line{tokens[start:at:at], isFresh})
		}
		start, depth = at, 0
	}
	whole, wholeUntil := unbroken(language, tokens), 0
	for at := range tokens {
		token := &tokens[at]
		if token.first && at > max(start, wholeUntil) && !continues(language, tokens[start:at], token, depth) {
			end(at)
		}
		depth = max(depth+int(token.bracket), 0)
		if len(whole) > 0 && int(whole[0].from) == at {
			whole, wholeUntil = whole[1:], max(wholeUntil, int(whole[0].to))
		}
	}
	end(len(tokens))
	return lines
}

// unbroken returns the brackets, from the opening one to the closing one, in which no line ends a statement. They hold
// JavaScript's parameters and patterns, whose braces open no block.
func unbroken(language *Language, t Tokens) []span {
	if language != JavaScript {
		return nil
	}
	const declaring argv.Names = "function async public private protected static"
	var found []span
	var open []int
	for end := range t {
		switch token := &t[end]; token.bracket {
		case 1:
			open = append(open, end)
		case -1:
			if len(open) == 0 {
				continue
			}
			at := open[len(open)-1]
			open = open[:len(open)-1]
			if at == 0 || t[at].Line() == token.Line() {
				continue
			}
			before, after := t.Text(at-1), t.Text(end+1)
			isHeader := declaring.Has(t.Text(at-2)) || argv.Names("async = function").Has(before)
			hasResult := isHeader && after == ":"
			hasBody := after == "=>" || after == "{"
			endsHeader := hasBody || hasResult
			areParameters := token.Text == ")" && endsHeader
			if areParameters || argv.Names("const let var").Has(before) {
				found = append(found, span{int32(at), int32(end)})
			}
		}
	}
	slices.SortFunc(found, func(a, b span) int { return int(a.from - b.from) })
	return found
}

const furtherBranches argv.Names = "else elseif catch finally while"

func closes(language *Language, token Token) bool {
	switch token.Text {
	case ")", "]", "}", ";", ",":
		return true
	case "end":
		return language == Ruby && token.first
	}
	return false
}

// continues reports whether the next line belongs to a statement so far, which has depth brackets open.
func continues(language *Language, sofar Tokens, next *Token, depth int) bool {
	const longestLead = 4 // as in "internal abstract data class"
	last := sofar[len(sofar)-1].Text
	switch last {
	case "{", "[", ";", "do", "|":
		return false
	case "&&", "||", "and", "or", "+", "=", ":=", ".", "?", "??", "==", "!=":
		return true
	case ",":
		listsBases := language == Kotlin && depth == 0 && sofar[:min(len(sofar), longestLead)].Has(classWords)
		goesOn := language == Ruby || listsBases
		if goesOn && next.indent > sofar[0].indent {
			return true
		}
	case "->":
		if language == Kotlin { // the parameters of a lambda, or a branch of when
			return false
		}
	case ":":
		isKey := language == JavaScript && len(sofar) == 2 && sofar[0].Text != "default"
		goesOn := isKey || language == Kotlin
		if goesOn && next.indent > sofar[0].indent {
			return true
		}
	case "=>":
		if next.indent > sofar[0].indent {
			return true
		}
	}
	switch next.Text {
	case ".", "?.", "&.", "->", "?->", "&&", "||", "?", "??", "?:", "=>", "==", "!=", "<=", ">=":
		return true
	case "<", ">": // which may also be a page's tags, or close a list of types
		if language == Rust && sofar.Has("if while") && next.indent > sofar[0].indent {
			return true
		}
	case ":", "+", "throws", "extends", "implements":
		isSymbol := language == Ruby && depth == 0
		return next.indent > sofar[0].indent && !isSymbol
	case "{":
		if language != JavaScript && language != Go && last != "," && next.indent == sofar[0].indent {
			return true
		}
	case ")", "]", "}":
		return depth > 0
	}
	// A bracket that is never closed, as in the text of a page, ends with the indentation.
	return depth > 0 && next.indent > sofar[0].indent
}

// Line returns the line on which the statement begins.
func (s *Statement) Line() int { return s.Tokens[0].Line() }

// Resumes reports whether the statement follows a closing bracket on its line, and so is the rest of its parent.
func (s *Statement) Resumes() bool {
	return !s.Tokens[0].first && !furtherBranches.Has(s.Tokens[0].Text)
}

// Depth returns how many statements it stands in.
func (s *Statement) Depth() (depth int) {
	for s = s.Parent; s != nil; s = s.Parent {
		depth++
	}
	return depth
}

// Plain returns the statement in a form that no formatter changes.
func (s *Statement) Plain() string {
	if s.plain == "" {
		s.plain = s.Tokens.String()
	}
	return s.plain
}

// Code returns the statement as it is written.
func (s *Statement) Code() string { return s.Quote(s.Tokens) }

// Quote returns a run of the file's tokens as it is written.
func (s *Statement) Quote(run Tokens) string {
	if len(run) == 0 {
		return ""
	}
	last := run[len(run)-1]
	return s.text[run[0].offset : int(last.offset)+len(last.Text)]
}

// Walk visits the statement and all that stand in it, in order. Where visit returns false, it does not go further in.
func (s *Statement) Walk(visit func(*Statement) bool) {
	if !visit(s) {
		return
	}
	for _, child := range s.Children {
		child.Walk(visit)
	}
}

// Tokens is a run of tokens.
type Tokens []Token

// Text returns a token's text, or "" outside the run.
func (t Tokens) Text(at int) string {
	if at < 0 || at >= len(t) {
		return ""
	}
	return t[at].Text
}

// Index returns the position of the first token that is one of some names or operators, or -1.
func (t Tokens) Index(wanted argv.Names) int {
	initials := wanted.Initials()
	for at := range t {
		if token := &t[at]; initials.Admit(token.Text) && token.Kind != String && wanted.Has(token.Text) {
			return at
		}
	}
	return -1
}

// Has reports whether a token is one of some names or operators.
func (t Tokens) Has(wanted argv.Names) bool { return t.Index(wanted) >= 0 }

// Closing returns the position of the bracket that closes the one at a position, or the run's length.
func (t Tokens) Closing(at int) int {
	for depth := 0; at < len(t); at++ {
		switch t[at].Text {
		case "(", "[", "{":
			depth++
		case ")", "]", "}":
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return at
}

// Split divides the run at each of some separators that stands in no bracket.
func (t Tokens) Split(separators argv.Names) []Tokens {
	var parts []Tokens
	start := 0
	for at := 0; at < len(t); at = t.Closing(at) + 1 {
		if t[at].Kind != String && separators.Has(t[at].Text) {
			parts, start = append(parts, t[start:at]), at+1
		}
	}
	if start < len(t) {
		parts = append(parts, t[start:])
	}
	return parts
}

// String returns a form that no formatter changes: single spaces, one sort of quotes, and no optional commas
// or semicolons.
func (t Tokens) String() string {
	var out strings.Builder
	size := len(t)
	for at := range t {
		size += len(t[at].Text)
	}
	out.Grow(size)
	for at, token := range t {
		next := t.Text(at + 1)
		endsList := next == "" || next == ")" || next == "]" || next == "}"
		separates := token.Text == "," || token.Text == ";"
		if separates && endsList {
			continue
		}
		if out.Len() > 0 {
			out.WriteByte(' ')
		}
		if token.Kind == String && token.Text[0] == '\'' && !strings.ContainsAny(token.Text, `$#"`) {
			out.WriteString(`"` + token.Value() + `"`)
		} else {
			out.WriteString(token.Text)
		}
	}
	return out.String()
}

// Brief returns code on one line of at most limit characters, without cutting a secret in two.
func Brief(code string, limit int) string {
	return redact.Clip(strings.Join(strings.Fields(code), " "), limit)
}

// Excerpt is Brief at the length that fits into a signal's title.
func Excerpt(code string) string { return Brief(code, 70) }

// StandsIn reports whether a statement is another, or lies within it.
func (s *Statement) StandsIn(outer *Statement) bool {
	for s != nil && s != outer {
		s = s.Parent
	}
	return s != nil
}
