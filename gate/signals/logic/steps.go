package logic

import (
	"slices"
	"strings"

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
	rescue                    // a catch
	loop
	exit    // leaves with a result
	failure // leaves with an error, or reports one
)

// step is one thing that a part does, in words that no layout, type or message changes.
type step struct {
	kind     stepKind
	words    code.Tokens
	line     int
	children []*step
	isKeyed  bool // an entry whose place among its like means nothing
}

// outline is a part as steps.
type outline struct {
	*part
	language *code.Language
	root     step
	steps    []*step        // at any depth, in order
	bound    map[string]int // its variables, numbered as they are declared
	written  code.Tokens    // form, once known
	// isPlainField says that the part is a field whose coming or going changes nothing by itself.
	isPlainField bool
	// isHandler says that a framework fills and checks the function's parameters by their types.
	isHandler bool
	// takesRest says that it has Rust's "..other", beside which an empty field overrides a value.
	takesRest bool
}

// deepest bounds how far brackets are followed, so that the work stays linear.
const deepest = 12

func (p *part) outline() *outline {
	if p.reduced != nil {
		return p.reduced
	}
	o := &outline{part: p, language: p.side.source.Language, bound: map[string]int{}}
	p.reduced = o
	if o.language == code.Rust {
		p.walk(func(t code.Tokens) { o.takesRest = o.takesRest || hasRest(t) })
	}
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
	o.tidy(&o.root)
	o.keepWhatCounts()
	o.steps = o.root.below(nil)
	return o
}

func (o *outline) add(parent *step, kind stepKind, words code.Tokens, line int) *step {
	s := &step{kind: kind, words: words, line: line}
	parent.children = append(parent.children, s)
	return s
}

// below appends all the steps that stand in one.
func (s *step) below(steps []*step) []*step {
	for _, child := range s.children {
		steps = child.below(append(steps, child))
	}
	return steps
}

func (o *outline) bind(names []string) {
	for _, name := range names {
		if _, isBound := o.bound[name]; !isBound {
			o.bound[name] = len(o.bound)
		}
	}
}

// tidy takes out of a block the conditions and the loops in which nothing is left to do.
func (o *outline) tidy(parent *step) {
	var kept []*step
	isChained := false // the next step is a further branch
	for _, s := range slices.Backward(parent.children) {
		o.tidy(s)
		isCondition := s.words[:min(1, len(s.words))].Has("if unless elif else") && mayFail(s)
		isIdle := len(s.children) == 0 && onlyReads(s.words) && o.language != code.Ruby
		if isCondition && isIdle && !isChained {
			continue
		}
		if s.kind == loop && isIdle && s.words.Has("in of") && !isChained {
			continue
		}
		kept, isChained = append(kept, s), s.kind == otherwise || s.words.Text(0) == "elif"
	}
	slices.Reverse(kept)
	parent.children = withoutIdleTries(kept)
}

// onlyReads reports whether the head of a block neither assigns nor waits, and calls nothing that may act.
func onlyReads(head code.Tokens) bool {
	const grouping argv.Names = "if unless elif for foreach ! not && || and or ("
	const asking argv.Names = "len is_some is_none is_ok is_err is_empty isEmpty isDebugEnabled isTraceEnabled"
	for at, token := range head {
		if token.Text == "(" && !grouping.Has(head.Text(at-1)) && !asking.Has(head.Text(at-1)) {
			return false
		}
	}
	assigns := func(token code.Token) bool {
		return strings.HasSuffix(token.Text, "=") && !argv.Names("== != === !== <= >=").Has(token.Text)
	}
	setsMember := head.Text(0) == "for" && head[:max(head.Index("in of"), 0)].Has(code.Members+" [")
	return !head.Has("await yield new delete ++ -- <-") && !slices.ContainsFunc(head, assigns) && !setsMember
}

// withoutIdleTries leaves out each try that is left with nothing to do, if its handlers do nothing either.
func withoutIdleTries(steps []*step) (kept []*step) {
	doesSomething := func(s *step) bool { return len(s.children) > 0 }
	for at := 0; at < len(steps); at++ {
		end := at + 1
		for end < len(steps) && steps[end].kind == rescue {
			end++
		}
		attempt := steps[at:end]
		isTry := end > at+1 && slices.Contains([]string{"try", "try :"}, steps[at].words.String())
		if !isTry || slices.ContainsFunc(attempt, doesSomething) {
			kept = append(kept, attempt...)
		}
		at = end - 1
	}
	return kept
}

func (o *outline) block(parent *step, statements []*code.Statement) {
	for _, s := range statements {
		o.statement(parent, s)
	}
}

func (o *outline) statement(parent *step, s *code.Statement) {
	t := s.Tokens
	if isInert(o.language, s) {
		o.told(parent, s.Flatten())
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
	isPlain := kind == action || kind == exit
	hasBlock := len(s.Children) > 0 && !endsInLiteral(o.language, t)
	if isPlain && !hasBlock && o.failed(parent, s.Flatten) {
		return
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
		} else if len(first) > 0 {
			o.simple(parent, action, first)
		}
	}
	if o.language == code.Python && condition.Text(0) == "(" && condition.Closing(0) == len(condition)-1 {
		condition = condition[1 : len(condition)-1]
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
	switch kept := trimmed(t); {
	case len(kept) == 0:
	case kept.Logs():
		o.told(parent, t)
	case !o.failed(parent, func() code.Tokens { return kept }):
		o.simple(parent, kindOf(o.language, kept), kept)
	}
}

// simple adds a step, and below it the entries in its brackets.
func (o *outline) simple(parent *step, kind stepKind, t code.Tokens) *step {
	made := o.add(parent, kind, nil, t[0].Line())
	switch kind {
	case rescue: // which errors it catches matters, and not what it calls them
		if t.Text(len(t)-2)+t.Text(len(t)-1) == "{}" {
			t = t[:len(t)-1]
		}
		if t[len(t)-1:].Has("{ :") && !t.Has("when") {
			isPlain := func(k code.Token) bool { return !code.IsCapitalised(k.Text) }
			caught := o.spell(t[1:].Before("as"))
			if o.language != code.Python {
				caught = slices.DeleteFunc(caught, isPlain)
			}
			made.words = slices.Concat(t[:1], caught.Before(":"))
			return made
		}
	case action:
		t = o.assigned(parent, t)
	case loop:
		if o.language != code.PHP { // which names the list first
			o.bind(namesIn(t[1:max(t.Index("in of : :="), 1)]))
		}
	}
	if o.language == code.JavaScript || o.language == code.CSharp {
		o.bind(lambdaParameters(t))
	}
	made.words = o.withoutEntries(made, o.spell(t), 0)
	return made
}

// assigned notes the variables that a statement declares, and returns it without their types.
func (o *outline) assigned(parent *step, t code.Tokens) code.Tokens {
	target := t.Before("= :=")
	if len(target) == len(t) || len(target) == 0 || target.Has(code.Members+" ( @") {
		return t
	}
	sign := t[len(target)]
	variables := target.Before(":")
	for len(variables) > 1 && code.Declaring.Has(variables.Text(0)) {
		variables = variables[1:]
	}
	if last := len(variables) - 1; last > 0 && isName(variables[last]) && variables.Text(last-1) != "," {
		if o.language == code.Go {
			variables = variables[:1]
		} else {
			variables = variables[last:] // its type comes first
		}
	}
	if o.kind == value && parent == &o.root {
		if o.language == code.Go {
			return t
		}
		if o.isModelField(target) {
			return slices.Concat(withPlainTypes(target), t[len(target):])
		}
		return slices.Concat(code.Tokens{word(o.name)}, t[len(target):])
	}
	declaresByUse := o.language == code.Python || o.language == code.Ruby || o.language == code.PHP
	declares := declaresByUse || sign.Text == ":=" || len(variables) < len(target)
	if declares && !variables.Has("[") && o.kind != script {
		o.bind(namesIn(variables))
	}
	// To declare a variable again hides the first, which is usual only for an error.
	sign.Text = "="
	if declares && !slices.ContainsFunc(variables, namesError) {
		sign.Text = ":="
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
