package logic

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/rust"
)

// partKind is what a part declares.
type partKind int

const (
	function partKind = iota
	value             // a constant, a variable or a field that is given a value
	field             // one that is given none
	class             // only its header
	shape             // a type or a signature, which only the compiler reads
	script            // all that a file or a class does besides declaring things, in order
)

// part is a piece of a file whose place among the others means nothing.
type part struct {
	kind        partKind
	name, owner string
	side        *side
	marks       []*code.Statement // decorators and annotations
	statements  []*code.Statement // those that stand in no other of its own
	// line is what it has of a statement that declares many things, as Go's const does.
	line       code.Tokens
	holder     *part // the class or structure in which it stands, or nil
	isPrivate  bool  // it comes after Ruby's "private"
	isUnpaired bool  // the file's other version lacks it

	reduced *outline
	bones   string // skeleton, once known
}

func (p *part) id() string { return p.owner + "." + p.name }

// walk visits all the part's code.
func (p *part) walk(visit func(code.Tokens)) {
	if p.line != nil {
		visit(p.line)
		return
	}
	for _, top := range slices.Concat(p.marks, p.statements) {
		top.Walk(func(s *code.Statement) bool {
			visit(s.Tokens)
			return p.kind != class
		})
	}
}

// isSameCode reports whether two parts are written alike, to the letter.
func (p *part) isSameCode(other *part) bool {
	if p.line != nil || other.line != nil {
		return p.line.String() == other.line.String()
	}
	var same func(a, b *code.Statement) bool
	same = func(a, b *code.Statement) bool {
		if a.Code() != b.Code() {
			return false
		}
		return p.kind == class || slices.EqualFunc(a.Children, b.Children, same)
	}
	return p.isPrivate == other.isPrivate && slices.EqualFunc(p.marks, other.marks, same) &&
		slices.EqualFunc(p.statements, other.statements, same)
}

// tokens returns all of a part's code with its brackets, whatever its lines, if they alone make its blocks.
func (p *part) tokens() code.Tokens {
	language := p.side.source.Language
	hasBraces := language != code.Python && language != code.Ruby
	if !hasBraces || p.kind == script || p.kind == class || p.line != nil {
		return nil
	}
	first, last := slices.Concat(p.marks, p.statements)[0], p.last().Tokens
	t := code.Tokenize(language, first.Quote(code.Tokens{first.Tokens[0], last[len(last)-1]}))
	if language == code.Rust {
		t = withoutModules(withoutRustModifiers(t))
	}
	return withoutLastSeparators(t)
}

// withoutLastSeparators leaves out the commas and semicolons that end a list or a block, and all that only closes.
func withoutLastSeparators(t code.Tokens) (kept code.Tokens) {
	t = trimmed(t)
	for at, token := range t {
		if !t[at:at+1].Has(", ;") || !t[at+1:at+2].Has(") ] }") {
			kept = append(kept, token)
		}
	}
	return kept
}

// countWords counts what neither layout nor a move changes: the tokens that are no signs and lead to no member.
func (p *part) countWords() (count int) {
	p.walk(func(t code.Tokens) {
		for at, token := range t {
			if token.Kind != code.Operator && !code.Members.Has(t.Text(at+1)) {
				count++
			}
		}
	})
	return count
}

// splitter divides a source into parts.
type splitter struct {
	side  *side
	units map[*code.Statement]*code.Unit // by header
	parts []*part
}

func partsOf(s *side) []*part {
	split := splitter{side: s, units: map[*code.Statement]*code.Unit{}}
	for _, unit := range s.source.Units() {
		split.units[unit.Header] = unit
	}
	split.body(nil, s.source.Top, false)
	return split.parts
}

// body adds the parts of a file or, if isType, of a class or a structure.
func (sp *splitter) body(holder *part, statements []*code.Statement, isType bool) {
	var owner string
	if holder != nil {
		owner = holder.name
	}
	language := sp.side.source.Language
	rest := &part{kind: script, owner: owner, side: sp.side}
	var marks []*code.Statement
	isPrivate := false
	for _, s := range unindented(language, statements) {
		t := code.AfterDecorators(language, s.Tokens)
		if language == code.Rust {
			t = withoutRustModifiers(t)
		}
		isCheckedMember := isType && t.Text(1) == "?:" && len(marks) > 0
		switch {
		case len(t) == 0:
			marks = append(marks, s)
			continue
		case isInert(language, s) && !opensNamespace(s) && !declaresType(language, t) && !isCheckedMember:
		case t.Text(0) == ">" && sp.endsIn(shape, s): // the rest of a type with a long list of parameters
		case hidesRest(language, s):
			isPrivate = true
		case language == code.Ruby && t[:1].Has("rescue else ensure") && sp.endsIn(function, s):
			last := sp.parts[len(sp.parts)-1]
			last.statements = append(last.statements, s)
		case opensNamespace(s):
			sp.body(holder, s.Children, isType)
		case rust.IsTest(sp.side.source, s), sp.side.isPackageClause(s):
		case language == code.Go && t.Text(1) == "(" && t[:1].Has("const var") && !t.Has("iota"):
			sp.group(s)
		default:
			p := &part{owner: owner, holder: holder, side: sp.side, marks: marks, isPrivate: isPrivate}
			p.statements = []*code.Statement{s}
			if sp.declare(p, t, isType) {
				sp.parts = append(sp.parts, p)
			} else {
				rest.statements = append(append(rest.statements, marks...), s)
			}
		}
		marks = nil
	}
	if rest.statements = append(rest.statements, marks...); len(rest.statements) > 0 {
		sp.parts = append(sp.parts, rest)
	}
}

// endsIn reports whether the last part is of a kind, and runs up to a statement.
func (sp *splitter) endsIn(kind partKind, next *code.Statement) bool {
	if len(sp.parts) == 0 || sp.parts[len(sp.parts)-1].kind != kind {
		return false
	}
	return sp.parts[len(sp.parts)-1].last().Index+1 == next.Index
}

// last returns the last of a part's statements, at any depth.
func (p *part) last() *code.Statement {
	end := p.statements[len(p.statements)-1]
	for len(end.Children) > 0 {
		end = end.Children[len(end.Children)-1]
	}
	return end
}

func hidesRest(language *code.Language, s *code.Statement) bool {
	return language == code.Ruby && argv.Names("private protected").Has(s.Code())
}

// unindented brings the methods that are indented under Ruby's "private" to the level of their class.
func unindented(language *code.Language, statements []*code.Statement) (level []*code.Statement) {
	for _, s := range statements {
		level = append(level, s)
		if hidesRest(language, s) {
			level = append(level, s.Children...)
		}
	}
	return level
}

func opensNamespace(s *code.Statement) bool {
	opens := s.Tokens[:1].Has("namespace companion extension") || s.Plain() == "class < < self"
	return opens && len(s.Children) > 0
}

// isPackageClause is false for one that is all of a new or deleted file, and so all that can be said of it.
func (s *side) isPackageClause(statement *code.Statement) bool {
	isAll := len(s.file.Old.Top)+len(s.file.New.Top) == 1 && len(s.source.Comments) == 0
	t := statement.Tokens
	return s.source.Language == code.Go && t.Text(0) == "package" && len(t) == 2 && !isAll
}

// group adds a part for each line of Go's "const (…)".
func (sp *splitter) group(s *code.Statement) {
	t := s.Flatten()[2:]
	if len(s.Children) > 0 { // the brackets that close its values are in no statement
		whole := &part{kind: value, name: t.Text(0), side: sp.side, statements: []*code.Statement{s}}
		sp.parts = append(sp.parts, whole)
		return
	}
	for start, at := 0, 0; at < len(t); {
		last := min(t.Closing(at), len(t)-1)
		at = last + 1
		goesOn := t[last].Kind == code.Operator && !argv.Names(") ] }").Has(t[last].Text)
		if at < len(t) && t[at].Line() > t[last].Line() && !goesOn {
			sp.parts = append(sp.parts, &part{kind: value, name: t.Text(start), side: sp.side, line: t[start:at]})
			start = at
		}
	}
}

// declare gives a part the kind and the name that its statement declares, and reports whether there is one.
func (sp *splitter) declare(p *part, t code.Tokens, isType bool) bool {
	language, s := sp.side.source.Language, p.statements[0]
	unit := sp.units[s]
	switch {
	case declaresType(language, t):
		p.kind, p.name = shape, t.Text(t.Index("type interface")+1)
	case unit != nil && unit.Kind == code.Function && isSignature(s):
		p.kind, p.name = shape, unit.Name
	case t.Has("struct") && t[:1].Has("type struct"):
		p.kind, p.name = class, t.Text(t.Index("type struct")+1)
		sp.body(p, s.Children, true)
	case unit == nil && declaresRecord(t), unit != nil && unit.Kind == code.Function && declaresRecord(t):
		p.kind, p.name = class, t.Text(t.Index("class record")+1)
	case unit != nil && unit.Kind == code.Class:
		p.kind, p.name = class, unit.Name
		sp.body(p, s.Children, unit.Name != "module.exports")
	case language == code.JavaScript && !isType && t.Text(1) == "(" && t.Text(0) != "function":
		// Outside a class, this is a call.
	case unit != nil && unit.Kind == code.Function:
		p.kind, p.name = function, unit.Name
		if language == code.Go && t.Text(1) == "(" {
			p.owner = t.Text(t.Closing(1) - 1)
		}
	case unit != nil && unit.Kind == code.Value:
		p.kind, p.name = value, unit.Name
		if isArrow(t) {
			p.kind = function
		}
	default:
		p.kind, p.name = declaredBy(language, t, isType)
		if p.kind == field && language != code.Go && len(s.Children) > 0 { // it has accessors
			p.kind = value
		}
	}
	return p.name != ""
}

// declaresType reports whether a statement, with all that stands in it, only tells the compiler of a shape.
func declaresType(language *code.Language, t code.Tokens) bool {
	switch language {
	case code.JavaScript:
		return t.Declares("type interface declare")
	case code.Go:
		return t.Text(0) == "type" && !t.Has("struct")
	}
	return false
}

// isSignature reports whether a function is declared without a body, as in an interface.
func isSignature(s *code.Statement) bool {
	t := s.Tokens
	return len(s.Children) == 0 && t.Text(len(t)-1) == ";" && !t.Has("{ => =") && !declaresRecord(t)
}

// declaresRecord reports whether a statement declares a class that has no body.
func declaresRecord(t code.Tokens) bool {
	at := t.Index("class record")
	return at >= 0 && code.IsCapitalised(t.Text(at+1)) && !t[:at].Has("= ( .")
}

// isArrow reports whether a statement is of the form "name = (…) =>".
func isArrow(t code.Tokens) bool {
	open := t.Index("(")
	return open > 0 && argv.Names("= async").Has(t.Text(open-1)) && t[min(t.Closing(open), len(t)):].Has("=>")
}

// declaredBy returns the variable, field, enumeration or signature that a statement declares, or an empty name.
func declaredBy(language *code.Language, t code.Tokens, isType bool) (partKind, string) {
	if at := t.Index("enum"); at >= 0 && language != code.Ruby {
		return value, t.Text(at + 1)
	}
	if language == code.Go && isType {
		return field, t.Text(0)
	}
	if language == code.Go && t[:1].Has("var const") {
		return value, t.Text(slices.IndexFunc(t[1:], isName) + 1)
	}
	if language == code.Python && t.Has("auto") { // its place in an enumeration gives it its value
		return script, ""
	}
	target := t.Before("=")
	hasValue := len(target) < len(t)
	isScripted := language == code.Ruby || language == code.Python
	if open := target.Index("("); open > 0 {
		isDeclared := t.Text(len(t)-1) == ";" && !t.Has("=> {") && !target[:open].Has(".")
		if isType && !isScripted && isDeclared {
			return shape, t.Text(open - 1)
		}
		return script, ""
	}
	target = target.Before(": ?: ; {")
	isBare := language == code.Ruby || t[:1].Has("use case") || !isType
	switch {
	case len(target) == 0, target.Has(". -> " + code.BranchWords), !isName(target[len(target)-1]):
		return script, ""
	case hasValue:
		return value, target.Text(len(target) - 1)
	case isBare:
		return script, ""
	}
	return field, target.Text(len(target) - 1)
}

func isName(token code.Token) bool { return token.Kind == code.Name }
