package protection

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/rust"
)

// statement is one statement while it is read.
type statement struct {
	*Reader
	*code.Statement
	language *code.Language
	head     string
}

// CompareSources compares two versions of a program. To save time it reads only the statements that begin
// as a changed one does, or as the block around that.
func CompareSources(before, after *code.Source) *Difference {
	gone, come := code.Differences(before.Statements, after.Statements, (*code.Statement).Code)
	var old, now Reader
	if !holdsFacts(before, gone) && !holdsFacts(after, come) {
		return Compare(&old, &now)
	}
	wanted := heads{map[string]bool{}, map[string]bool{}}
	for _, s := range slices.Concat(gone, come) {
		wanted.add(s)
		wanted.add(s.Parent)
	}
	old.source(before, wanted)
	now.source(after, wanted)
	return Compare(&old, &now)
}

// holdsFacts reports whether some statements have any, or those around them or in them.
func holdsFacts(source *code.Source, statements []*code.Statement) bool {
	var r Reader
	isRead := map[*code.Statement]bool{nil: true}
	read := func(s *code.Statement) {
		if !isRead[s] && len(r.facts) == 0 {
			isRead[s] = true
			statement{&r, s, source.Language, headOf(s)}.read(source)
		}
	}
	for _, s := range statements {
		read(s)
		read(s.Parent)
		for _, child := range s.Children {
			read(child)
		}
	}
	return len(r.facts) > 0
}

// heads is a set of statements' heads.
type heads struct {
	whole  map[string]bool
	starts map[string]bool // their first tokens, which are quicker to look up
}

func (h heads) add(s *code.Statement) {
	if s != nil {
		h.whole[headOf(s)], h.starts[s.Tokens[0].Text] = true, true
	}
}

func (r *Reader) source(source *code.Source, wanted heads) {
	for _, top := range source.Top {
		top.Walk(func(s *code.Statement) bool {
			if setsNothing(source, s) {
				return false
			}
			if !wanted.starts[s.Tokens[0].Text] {
				return true
			}
			current := statement{r, s, source.Language, headOf(s)}
			if !wanted.whole[current.head] {
				return true
			}
			r.Holder(current.head)
			current.read(source)
			return true
		})
	}
}

func (s statement) read(source *code.Source) {
	const mostTokens = 2000 // since each looks back over those before it
	if len(s.facts) == mostFacts || !senseOf(s.Code()).known() {
		return
	}
	for at := range min(len(s.Tokens), mostTokens) {
		s.token(source, at)
	}
}

// setsNothing reports whether a statement is an import, a docstring, a type of TypeScript's or one of Rust's tests.
func setsNothing(source *code.Source, s *code.Statement) bool {
	language := source.Language
	imports := s.Parent == nil && language.Imports.Has(s.Tokens.Text(0)) && language != code.Ruby
	t := s.Tokens
	onlyTypesVariable := t.Text(0) == "let" && t.Text(2) == ":" && !s.Flatten().Has("=")
	namesType := t.Declares("type interface") || onlyTypesVariable
	isType := language == code.JavaScript && namesType
	return imports || isType || rust.IsTest(source, s) || s.IsDocstring(language)
}

// headOf returns the beginning of a statement, which stays the same when its arguments change.
func headOf(s *code.Statement) string {
	const longest = 8
	if s == nil {
		return ""
	}
	end := 1
	for end < min(len(s.Tokens), longest) && !argv.Names("( = { :").Has(s.Tokens[end].Text) {
		end++
	}
	return s.Quote(s.Tokens[:end])
}

// fact returns where a run of tokens stands. What is a statement of its own belongs to the block around it.
func (s statement) fact(from, to int) Fact {
	f := Fact{Line: s.Tokens[from].Line(), holder: headOf(s.Parent), block: headOf(s.Parent)}
	f.Code = code.Excerpt(s.Quote(s.Tokens[from:min(to, len(s.Tokens))]))
	f.scope = f.holder + " " + s.head
	isValue := s.Tokens[from].Kind == code.String && from > 1
	if isValue || s.Tokens[:from].Has("( {") {
		f.holder = s.head
	}
	return f
}

// around returns the context of a token, from its statement and the two around that.
func (s statement) around(at int) sense {
	const nearby, levels = 40, 2
	found := senseOf(s.Quote(s.Tokens[max(at-nearby, 0):at]))
	for outer, level := s.Parent, 0; outer != nil && level < levels; outer, level = outer.Parent, level+1 {
		found |= senseOf(outer.Quote(outer.Tokens[:min(len(outer.Tokens), nearby)]))
	}
	return context(found, senseOf(s.owner(at)))
}

// owner returns the name that a token is a member, a key or an argument of.
func (s statement) owner(at int) string {
	t, depth := s.Tokens, 0
	if argv.Names(". ->").Has(t.Text(at - 1)) {
		return t.Text(at - 2)
	}
	for at--; at >= 0 && depth >= 0; at-- {
		switch t[at].Text {
		case ")", "}":
			depth++
		case "(", "{":
			depth--
		}
	}
	if depth >= 0 && s.Parent != nil {
		t, at = s.Parent.Tokens, len(s.Parent.Tokens)-1
	}
	for ; at >= 0; at-- {
		if t[at].Kind != code.Operator {
			return t[at].Value()
		}
		if !argv.Names("( { [ : = =>").Has(t[at].Text) {
			break
		}
	}
	return ""
}

func (s statement) token(source *code.Source, at int) {
	token := s.Tokens[at]
	if token.Kind != code.String && s.phrase(source, at) {
		return
	}
	if token.Kind != code.Name && token.Kind != code.String {
		return
	}
	name := token.Value()
	words := senseOf(name)
	if !words.known() || s.namesType(at) {
		return
	}
	if token.Kind == code.Name && s.exemption(source, words, at) {
		return
	}
	if token.Kind == code.String {
		isRead := s.Tokens.Text(at-1) == "(" && argv.Names("get Get getHeader has replace").Has(s.Tokens.Text(at-2))
		isTested := s.Tokens.Text(0) == "if" && strings.Contains(name, "unsafe-") && !s.Tokens.Has("push append add")
		if !isRead && !isTested {
			s.literal(strings.TrimLeft(name, `f"`), s.fact(at, at+1))
		}
		const mostDashes = 4 // in the name of a setting
		if strings.ContainsAny(name, " \n") || strings.Count(name, "-") > mostDashes {
			return
		}
		s.middleware(name, words, at)
	}
	const directives argv.Names = "*defaultsrc *scriptsrc *objectsrc *frameancestors"
	isDirective := words.has(hint) && directives.Has(bare(name)) && s.isKey(at) && !s.declares(at)
	if isDirective && (strings.Contains(name, "-") || s.holdsSource()) { // without its dash it may be any script's address
		s.strong(strings.TrimPrefix(bare(name), "csp"), "the directive "+name, s.fact(at, at+1))
	}
	if s.Tokens.Text(at+1) == "." && bare(s.Tokens.Text(at+2)) == "setdefault" && s.Tokens.Text(at+5) == ")" {
		s.setting(name, s.value(s.Tokens[at+4:at+5], words), 0, s.fact(at, at+6))
	}
	s.list(name, words, at)
	s.closedList(name, words, at)
	s.scopeList(name, words, at)
	s.assigned(name, words, at)
}

// namesType reports whether a token is the type of one of Go's constants, or a member of a union of TypeScript's.
func (s statement) namesType(at int) bool {
	t := s.Tokens
	if s.language != code.Go || t.Text(0) != "const" {
		return t.Text(at-1) == "{" && t.Text(at-2) == "|" && s.language == code.JavaScript
	}
	return at > 1 && t.Text(at+1) == "=" && t[at-1].Line() == t[at].Line() && t.Text(at-1) != "("
}

// assigned adds the setting that a name is given, if any.
func (s statement) assigned(name string, words sense, at int) {
	from, to := s.valueAfter(at)
	if from == to {
		return
	}
	v, fact := s.value(s.Tokens[from:to], words), s.fact(at, to)
	if s.Tokens.Text(at+1) == "]" && at >= 2 {
		fact.Code = s.fact(at-2, to).Code
	}
	if s.language == code.Go && name == "SetEscapeHTML" { // JSON is valid either way
		return
	}
	if s.Tokens.Text(at+1) == "(" {
		fact, name = s.fact(at, to+1), strings.TrimPrefix(strings.TrimPrefix(name, "set"), "Set")
	}
	if verb := s.habitual(at, v); verb != "" {
		s.weak(bare(name), verb, fact.Code, fact)
		return
	}
	if name == "required" && s.describesField() {
		return
	}
	isLocal := s.declares(at) && name != strings.ToUpper(name)
	if isLocal && v == computed {
		return
	}
	fact.mayOnlyFlip = s.Tokens[:at].Has("def function fun") && s.Tokens[:at].Has("(") && !s.Tokens[:at].Has("{")
	isDefault := s.language == code.JavaScript && s.Tokens.Text(at+1) == "=" && argv.Names("{ ,").Has(s.Tokens.Text(at-1))
	isOffered := (isLocal || isDefault) && senseOf(name).has(escaping) // as an option of the application's
	isFinding := at == 0 && s.Tokens.Text(1) == "=" && s.language == code.Python && name == strings.ToLower(name) &&
		s.Parent != nil && s.Parent.Tokens.Text(0) == "if" && senseOf(name).has(allows)
	isReadByPage := bare(name) == "httponly" && s.isOfCSRFCookie() // as such a token must be
	if isOffered || isFinding || isReadByPage {
		fact.mayOnlyFlip = true
	}
	if fallback := fallbackOf(s.Tokens[from:to]); v == computed && fallback != computed {
		v, fact.mayOnlyFlip = fallback, true
	}
	if name == "InsecureSkipVerify" && s.isNear("AcceptOptions") {
		name = "SkipCORSCheck" // which is what it means in Go's WebSocket library
	}
	s.setting(name, v, s.around(at), fact)
}

// isOfCSRFCookie reports whether the statement, or the name beside it, speaks of CSRF.
func (s statement) isOfCSRFCookie() bool {
	namesIt := func(other *code.Statement) bool {
		isName := other.Tokens[:1].Has("name Name key") && other.Tokens.Text(1) == ":"
		return isName && senseOf(other.Code()).has(csrf)
	}
	return senseOf(s.Code()).has(csrf) || slices.ContainsFunc(s.neighbours(), namesIt)
}

// describesField reports whether the statement is part of a schema's entry for one field.
func (s statement) describesField() bool {
	namesType := func(other *code.Statement) bool { return other.Tokens.Text(0) == "type" }
	return slices.ContainsFunc(s.neighbours(), namesType)
}

// neighbours returns the statements of the same block, as far as they can belong to one object.
func (s statement) neighbours() []*code.Statement {
	const most = 100
	if s.Parent == nil {
		return nil
	}
	return s.Parent.Children[:min(len(s.Parent.Children), most)]
}

// isNear reports whether a name is in the statement, the one around it or a neighbour.
func (s statement) isNear(name argv.Names) bool {
	has := func(other *code.Statement) bool { return other.Tokens.Has(name) }
	return has(s.Statement) || has(cmp.Or(s.Parent, s.Statement)) || slices.ContainsFunc(s.neighbours(), has)
}

// holdsSource reports whether the statement, or the first within it, has a keyword of a content security policy.
func (s statement) holdsSource() bool {
	text := s.Code()
	if len(s.Children) > 0 {
		text += s.Children[0].Code()
	}
	text = strings.ToLower(text)
	return strings.Contains(text, "self") || strings.Contains(text, "none")
}

// isKey reports whether a token is given a value, in Ruby also without a sign.
func (s statement) isKey(at int) bool {
	next := s.Tokens.Text(at + 1)
	if s.Tokens.Text(at-1) == "case" || s.Tokens.Text(at-1) == "?" {
		return false
	}
	isCommand := s.language == code.Ruby && at <= 2 && at+1 < len(s.Tokens) && s.Tokens[at+1].Kind == code.String
	return isCommand || argv.Names("= := += : => <<").Has(next)
}

// decorated returns what the statement decorates, or nil if it is no decorator.
func (s statement) decorated(source *code.Source) *code.Statement {
	const mostDecorators = 30
	for i, next := range source.Statements[s.Index:min(s.Index+mostDecorators, len(source.Statements))] {
		isDecorator := argv.Names("@ [ #").Has(next.Tokens.Text(0))
		if !isDecorator && i == 0 {
			break
		}
		if !isDecorator && next.Parent == s.Parent {
			return next
		}
	}
	return nil
}

// habitual says what a setting does whose name is a switch only by a language's habits, or returns "".
func (s statement) habitual(at int, v value) string {
	name := s.Tokens.Text(at)
	isOption := s.Tokens[:at].Has("(") || s.Tokens.Text(at-1) == "."
	switch {
	case s.language == code.PHP && s.Tokens[at].Value() == "verify" && v == off:
		return "turns off verification"
	case s.language != code.Python:
	case name == "verify" && v == off && isOption && !s.Tokens.Has("def"):
		return "turns off verification"
	case name == "shell" && v == on && s.Tokens[:at].Has("(") && !s.Tokens.Has("def"):
		return "runs a command through a shell"
	case name == "DEBUG" && v == on && s.Parent == nil, name == "debug" && v == on && s.Tokens[:at].Has("run"):
		return "turns on debugging"
	}
	return ""
}
