package powershell

import (
	"strings"
	"unicode"
)

// Parse reads a script. With an error, it returns the statements before the one that has it.
func Parse(code string) (*Script, error) {
	p := parser{code: code}
	block := p.body()
	if p.peek() != end {
		p.fail("a statement")
	}
	block.code = code
	return &Script{*block, p.quoted}, p.err
}

// body reads statements up to a closing bracket or the end.
func (p *parser) body() *Block {
	block := &Block{}
	for {
		p.separators()
		if p.peek() == end || p.sees("}") || p.sees(")") {
			return block
		}
		if p.keyword() == "param" {
			p.at += len("param")
			block.Parameters = p.parameters()
			continue
		}
		statement := p.statement()
		switch statement.(type) {
		case *Control, *ForEach, *Function, *Type: // a Type is an attribute before "param"
		default:
			p.space()
			if !p.endsStatement() && !p.take("&") {
				p.fail("the end of a statement")
			}
		}
		if p.err == nil {
			block.Body = append(block.Body, statement)
		}
	}
}

func (p *parser) separators() {
	for p.blank(); p.take(";"); {
		p.blank()
	}
}

func (p *parser) endsStatement() bool {
	return p.peek() == end || strings.ContainsRune("\r\n;)}", p.peek())
}

func (p *parser) block() *Block {
	p.blank()
	start := p.at
	p.expect("{")
	block := p.body()
	p.expect("}")
	block.Written = p.since(start)
	return block
}

// group reads "( )", "$( )" or "@( )".
func (p *parser) group() *Group {
	p.enter()
	defer p.leave()
	p.blank()
	start := p.at
	_ = p.take("$") || p.take("@")
	p.expect("(")
	body := p.body().Body
	p.expect(")")
	return &Group{p.since(start), body}
}

func (p *parser) parameters() []Parameter {
	var parameters []Parameter
	p.expect("(")
	for p.blank(); p.err == nil && !p.take(")"); p.blank() {
		var parameter Parameter
		for ; p.sees("["); p.blank() {
			parameter.Switch = p.typeName() == "switch" || parameter.Switch
		}
		if !p.sees("$") {
			p.fail("a parameter")
		}
		parameter.Name = p.variable().Name
		p.blank()
		if p.take("=") {
			parameter.Default = p.expression(false)
		}
		p.blank()
		p.take(",")
		parameters = append(parameters, parameter)
	}
	return parameters
}

func (p *parser) statement() Node {
	p.enter()
	defer p.leave()
	p.blank()
	if p.sees(":") && unicode.IsLetter(p.second()) { // a loop's label
		p.next()
		p.while(isNamePart)
		p.blank()
	}
	start, keyword := p.at, p.keyword()
	p.at += len(keyword)
	p.space()
	control := &Control{Keyword: keyword}
	switch keyword {
	case "if":
		control.Clauses = p.conditions()
	case "while", "for":
		control.Clauses = []Clause{{p.group(), p.block()}}
	case "do":
		control.Clauses = []Clause{{Body: p.block()}}
		if !p.continuesWith("while") && !p.continuesWith("until") {
			p.fail("while or until")
		}
		control.Clauses[0].Test = p.group()
	case "try", "trap":
		control.Clauses = p.handlers()
	case "switch":
		p.cases(control)
	case "return", "throw", "exit", "break", "continue":
		if !p.endsStatement() {
			control.Subject = p.chain()
		}
	case "function", "filter":
		return p.function(start)
	case "class":
		control.Clauses = []Clause{{Body: p.methods()}}
	case "enum":
		p.through("{")
		p.balanced('{', '}')
	default:
		return p.notAlwaysKeyword(control, start)
	}
	control.Written = p.since(start)
	return control
}

// notAlwaysKeyword reads a statement whose first word is a keyword only before the right bracket.
func (p *parser) notAlwaysKeyword(control *Control, start int) Node {
	p.blank()
	switch control.Keyword {
	case "foreach":
		if p.sees("(") {
			return p.forEach(start)
		}
	case "begin", "process", "end", "clean", "dynamicparam":
		if p.sees("{") {
			control.Clauses = []Clause{{Body: p.block()}}
			control.Written = p.since(start)
			return control
		}
	}
	p.back(start)
	return p.chain()
}

// continuesWith consumes a keyword such as else, which may stand on a later line.
func (p *parser) continuesWith(keyword string) bool {
	start := p.at
	p.blank()
	if p.keyword() == keyword {
		p.at += len(keyword)
		return true
	}
	p.back(start)
	return false
}

// back returns to where a look ahead began, unless that met an error.
func (p *parser) back(start int) {
	if p.err == nil {
		p.at = start
	}
}

func (p *parser) conditions() []Clause {
	clauses := []Clause{{p.group(), p.block()}}
	for p.continuesWith("elseif") {
		clauses = append(clauses, Clause{p.group(), p.block()})
	}
	if p.continuesWith("else") {
		clauses = append(clauses, Clause{Body: p.block()})
	}
	return clauses
}

// handlers reads the block of a try or a trap, and those of catch and finally.
func (p *parser) handlers() []Clause {
	var clauses []Clause
	for more := true; more; more = p.continuesWith("catch") || p.continuesWith("finally") {
		for p.blank(); p.sees("["); p.blank() {
			p.typeName()
			p.blank()
			p.take(",")
		}
		clauses = append(clauses, Clause{Body: p.block()})
	}
	return clauses
}

// cases reads a switch. One with options, which change how it matches, gets the keyword "switch -".
func (p *parser) cases(control *Control) {
	for p.blank(); p.peek() == '-'; p.blank() {
		p.bareWord()
		control.Keyword = "switch -"
	}
	control.Subject = p.word()
	p.expect("{")
	for p.separators(); p.err == nil && !p.take("}"); p.separators() {
		clause := Clause{Test: p.word(), Body: p.block()}
		if strings.EqualFold(clause.Test.Source(), "default") {
			clause.Test = nil
		}
		control.Clauses = append(control.Clauses, clause)
	}
}

func (p *parser) forEach(start int) Node {
	p.expect("(")
	p.blank()
	if !p.sees("$") {
		p.fail("a variable")
	}
	loop := &ForEach{Variable: p.variable().Name}
	p.blank()
	if !strings.EqualFold(p.while(unicode.IsLetter), "in") {
		p.fail("in")
	}
	loop.Items = p.statement()
	p.expect(")")
	loop.Body = p.block()
	loop.Written = p.since(start)
	return loop
}

// methods reads a class, and returns its methods as functions whose names begin with a dot.
func (p *parser) methods() *Block {
	p.through("{")
	methods := &Block{}
	for p.separators(); p.err == nil && !p.take("}"); p.separators() {
		start := p.at
		switch word := strings.ToLower(p.while(isNamePart)); {
		case word == "static", word == "hidden":
		case word != "":
			p.back(start)
			method := p.function(start)
			method.Name = "." + method.Name
			methods.Body = append(methods.Body, method)
		case p.sees("["):
			p.typeName()
		default: // a property
			p.statement()
		}
	}
	return methods
}

func (p *parser) function(start int) *Function {
	name := strings.ToLower(p.bareWord().code)
	var parameters []Parameter
	p.blank()
	if p.sees("(") {
		parameters = p.parameters()
	}
	p.blank()
	if p.take(":") { // a constructor's call of its base
		p.blank()
		p.name()
		p.methodArguments()
	}
	body := p.block()
	body.Parameters = append(body.Parameters, parameters...)
	return &Function{p.since(start), name[strings.LastIndexByte(name, ':')+1:], body}
}
