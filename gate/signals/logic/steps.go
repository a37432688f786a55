package logic

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// stepKind is what a step does.
type stepKind int

const (
	action    stepKind = iota // a call, an assignment or anything else
	header                    // a function's or a class's name
	parameter                 // a function's, or a class's base
	mark                      // a decorator or an annotation
	entry                     // of a list or a map, or a named argument
	branch                    // a condition, or a case
	otherwise                 // an else
	attempt                   // a try
	rescue                    // a catch
	loop
	exit    // leaves with a result
	failure // leaves with an error, or reports one
)

// step is one thing that a part does, in words that no layout, type or message changes.
type step struct {
	kind      stepKind
	words     code.Tokens
	line      int
	parent    *step
	children  []*step
	before    *step    // the one before it in its block
	sets      []string // the variables that it gives a value
	isKeyed   bool     // an entry whose place among the others means nothing
	refuses   bool     // a failure that denies access
	isTelling bool     // it counts by what it says itself
	counts    bool
}

// outline is a part as steps.
type outline struct {
	*part
	language *code.Language
	root     step
	steps    []*step // at any depth, in order
	bound    map[string]bool
}

// deepest bounds how far brackets are followed, so that the work stays linear.
const deepest = 12

func (p *part) outline() *outline {
	if p.reduced != nil {
		return p.reduced
	}
	o := &outline{part: p, language: p.side.source.Language, bound: map[string]bool{}}
	p.reduced = o
	for _, s := range p.marks {
		o.marked(s.Flatten())
	}
	switch {
	case p.line != nil:
		o.simple(&o.root, action, p.line)
	case p.kind == script:
		o.block(&o.root, p.statements)
	default:
		o.declaration(p.statements[0])
	}
	o.weigh()
	return o
}

func (o *outline) add(parent *step, kind stepKind, words code.Tokens, line int) *step {
	s := &step{kind: kind, words: words, line: line, parent: parent}
	if n := len(parent.children); n > 0 {
		s.before = parent.children[n-1]
	}
	parent.children, o.steps = append(parent.children, s), append(o.steps, s)
	return s
}

func (o *outline) block(parent *step, statements []*code.Statement) {
	for _, s := range statements {
		o.statement(parent, s)
	}
}

func (o *outline) statement(parent *step, s *code.Statement) {
	t := s.Tokens
	if isInert(o.language, s) {
		return
	}
	if b, isBranch := s.Branch(o.language); isBranch {
		o.block(o.branch(parent, s, b), s.Children)
		return
	}
	kind := kindOf(o.language, t)
	if t.Text(0) == "else" && !t[1:min(2, len(t))].Has(": -> =>") {
		made := o.add(parent, otherwise, t[:1], s.Line())
		o.inline(made, t[1:])
		o.block(made, s.Children)
		return
	}
	if kind == action || kind == exit {
		if o.failed(parent, s.Flatten) {
			return
		}
	}
	made := o.simple(parent, kind, t)
	if !opensLiteral(o.language, made, t) {
		o.block(made, s.Children)
		return
	}
	o.entries(lastOpen(made), s.Children)
}

// lastOpen returns the step, or the entry within it, whose bracket is left open at the end of a line.
func lastOpen(s *step) *step {
	for len(s.children) > 0 {
		last := s.children[len(s.children)-1]
		if !last.isKeyed || len(last.words) > 2 {
			break
		}
		s = last
	}
	return s
}

func kindOf(language *code.Language, t code.Tokens) stepKind {
	isKey := t.IsKey(0) && !t[:1].Has("else try except finally default")
	if isKey || code.Members.Has(t.Text(1)) {
		return action
	}
	switch t.Text(0) {
	case "true", "false":
		if language == code.Ruby || language == code.Rust { // the last value is the result
			return exit
		}
	case "return", "continue", "break":
		return exit
	case "switch", "case", "when", "match", "while":
		return branch
	case "else", "default":
		return otherwise
	case "try", "begin", "finally", "ensure":
		return attempt
	case "catch", "except", "rescue":
		return rescue
	case "for", "foreach":
		return loop
	case "next":
		if language == code.Ruby {
			return exit
		}
	case "@":
		if language != code.Ruby {
			return mark
		}
	}
	return action
}

// branch adds a condition, and what its own statement does before it and under it.
func (o *outline) branch(parent *step, s *code.Statement, b code.Branch) *step {
	condition := b.Condition
	if first := condition.Before(";"); o.language == code.Go && len(first) < len(condition) {
		condition = condition[len(first)+1:]
		if _, value := first.Assignment(); value.Has("AsType") && condition.String() == "ok" {
			condition = value
		} else {
			o.simple(parent, action, first)
		}
	}
	keyword := "if"
	switch {
	case b.Negated:
		keyword = "unless"
	case s.Tokens[:1].Has("else elif elsif elseif"):
		keyword = "elif"
	}
	words := append(code.Tokens{word(keyword)}, withErrorNames(o.spell(condition))...)
	made := o.add(parent, branch, words, s.Line())
	inline := b.Inline
	if argv.Names("{ : then").Has(inline.Text(0)) {
		inline = inline[1:]
	}
	o.inline(made, inline)
	return made
}

// inline adds what a branch or a function does on its own line.
func (o *outline) inline(parent *step, t code.Tokens) {
	if t = trimmed(t); len(t) > 0 && !t.Logs() && !o.failed(parent, func() code.Tokens { return t }) {
		o.simple(parent, kindOf(o.language, t), t)
	}
}

// simple adds a step, and below it the entries in its brackets.
func (o *outline) simple(parent *step, kind stepKind, t code.Tokens) *step {
	made := o.add(parent, kind, nil, t[0].Line())
	switch kind {
	case rescue, attempt: // which errors it catches matters, and not what it calls them
		made.words = slices.DeleteFunc(o.spell(t), func(k code.Token) bool { return !code.IsCapitalised(k.Text) })
		made.words = slices.Insert(made.words, 0, t[0])
		return made
	case action:
		t = o.assigned(made, t)
	case loop:
		made.sets = namesIn(t[1:max(t.Index("in of : := as"), 1)])
	}
	for _, name := range append(lambdaParameters(t), made.sets...) {
		o.bound[name] = true
	}
	made.words = o.withoutEntries(made, o.spell(t), 0)
	return made
}

// assigned notes the variables that a statement sets, and returns it without their declaration.
func (o *outline) assigned(s *step, t code.Tokens) code.Tokens {
	const adding argv.Names = "push append add Add set Set put extend"
	target := t.Before("= := += |= ||= ??=")
	if len(target) == len(t) || len(target) == 0 {
		if code.Members.Has(t.Text(1)) && adding.Has(t.Text(2)) {
			s.sets = []string{t.Text(0)}
		}
		return t
	}
	isOwnName := o.kind == value && s.parent == &o.root
	isGlobal := isOwnName && o.language == code.Go
	if isGlobal || target.Has(code.Members+" (") {
		return t
	}
	variables := target.Before(":")
	for len(variables) > 1 && code.Declaring.Has(variables.Text(0)) {
		variables = variables[1:]
	}
	if last := len(variables) - 1; last > 0 && isName(variables[last]) && variables.Text(last-1) != "," {
		if o.language == code.Go {
			variables = variables[:1]
		} else if variables.Text(0) != "@" {
			variables = variables[last:] // its type comes first
		}
	}
	if !isOwnName {
		s.sets = namesIn(variables.Before("["))
	}
	sign := t[len(target)]
	if sign.Text == ":=" {
		sign.Text = "="
	}
	return slices.Concat(variables, code.Tokens{sign}, t[len(target)+1:])
}

func namesIn(t code.Tokens) (names []string) {
	for _, token := range t {
		if isName(token) && token.Text != "_" && !code.Declaring.Has(token.Text) {
			names = append(names, token.Text)
		}
	}
	return names
}

// lambdaParameters returns the names that stand before an arrow.
func lambdaParameters(t code.Tokens) []string {
	arrow := t.Index("=>")
	if arrow < 1 {
		return nil
	}
	start := arrow - 1
	for t.Text(arrow-1) == ")" && start > 0 && t.Text(start) != "(" {
		start--
	}
	return slices.DeleteFunc(namesIn(t[start:arrow]), code.IsCapitalised)
}

func word(text string) code.Token { return code.Token{Text: text} }
