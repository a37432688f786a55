package powershell

import (
	"strings"
	"unicode"
)

// seesExpression reports whether a stage of a pipeline is an expression, and not a command.
func (p *parser) seesExpression() bool {
	if !unicode.IsDigit(p.peek()) {
		return strings.ContainsRune(`$(@"'[{,!-+`, p.peek())
	}
	start := p.at
	number := strings.ToLower(p.number())
	p.at = start
	for _, unit := range [...]string{"kb", "mb", "gb", "tb"} {
		number = strings.TrimSuffix(number, unit)
	}
	return strings.HasPrefix(number, "0x") || strings.Trim(number, "0123456789.") == "" // 7z is a program
}

func (p *parser) number() string {
	start := p.at
	p.while(isNamePart)
	if p.sees(".") && unicode.IsDigit(p.second()) {
		p.next()
		p.while(isNamePart)
	}
	return p.code[start:p.at]
}

// How tightly operators bind.
const (
	noOperator = iota
	choosing
	logical
	comparing
	adding
	multiplying
	formatting
	ranging
)

// expression reads one. Among a method's arguments, commas do not make an array.
func (p *parser) expression(commas bool) Node { return p.operation(choosing, commas) }

// operation reads operands joined by operators that bind at least so tightly.
func (p *parser) operation(least int, commas bool) Node {
	p.blank()
	start := p.at
	operation := &Operation{}
	if commas {
		operation.First = p.array(p.unary)
	} else {
		operation.First = p.unary()
	}
	for {
		before := p.at
		operator, binds := p.operator()
		if binds < least {
			p.back(before)
			break
		}
		operation.Steps = append(operation.Steps, Step{operator, p.operation(binds+1, commas)})
	}
	if len(operation.Steps) == 0 {
		return operation.First
	}
	operation.Written = p.since(start)
	return operation
}

// operator consumes a binary operator. The two halves of "a ? b : c" count as one each.
func (p *parser) operator() (operator string, binds int) {
	p.space()
	switch c := p.peek(); {
	case p.second() == '=', p.sees("??="), p.seesRedirection():
	case c == '-' && unicode.IsLetter(p.second()):
		p.next()
		switch name := "-" + strings.ToLower(p.while(unicode.IsLetter)); name {
		case "-f":
			return name, formatting
		case "-and", "-or", "-xor":
			return name, logical
		default:
			return name, comparing
		}
	case p.take(".."):
		return "..", ranging
	case p.take("??"):
		return "??", choosing
	case c == '?' || c == ':':
		return p.next(), choosing
	case c == '+' || c == '-':
		return p.next(), adding
	case c == '*' || c == '/' || c == '%':
		return p.next(), multiplying
	}
	return "", noOperator
}

// array reads one item, or several with commas between them.
func (p *parser) array(item func() Node) Node {
	start := p.at
	items := []Node{item()}
	last := p.at
	for p.space(); p.take(","); p.space() {
		p.blank()
		items = append(items, item())
		last = p.at
	}
	p.back(last)
	if len(items) == 1 {
		return items[0]
	}
	return &Array{p.since(start), items}
}

func (p *parser) unary() Node {
	p.enter()
	defer p.leave()
	p.blank()
	start := p.at
	switch c := p.peek(); {
	case strings.ContainsRune(",!+-", c):
		operator := p.next()
		if c == '-' {
			operator = "-" + strings.ToLower(p.while(unicode.IsLetter))
		}
		operand := p.unary()
		return &Operation{p.since(start), nil, []Step{{operator, operand}}}
	case c == '[':
		return p.conversion()
	}
	operand := p.members(p.primary(), start)
	if p.take("++") || p.take("--") {
		return &Assignment{p.since(start), operand, operand, "++"}
	}
	return operand
}

// conversion reads a type, with the operand or the static members that follow it.
func (p *parser) conversion() Node {
	start := p.at
	named := &Type{Name: p.typeName()}
	named.Written = p.since(start)
	after := p.at
	p.space()
	if unicode.IsDigit(p.peek()) || strings.ContainsRune(`$(@"'[{!`, p.peek()) {
		named.Operand = p.unary()
		named.Written = p.since(start)
		return named
	}
	p.back(after)
	return p.members(named, start)
}

func (p *parser) typeName() string {
	p.next()
	name := strings.ToLower(strings.TrimSpace(p.balanced('[', ']')))
	return strings.TrimPrefix(name, "system.")
}

// balanced consumes code through the closer of a bracket that is open, and returns what stood before it.
func (p *parser) balanced(opener, closer rune) string {
	start := p.at
	for open := 1; p.err == nil; {
		switch p.blank(); p.peek() {
		case end:
			p.fail(string(closer))
		case '\'', '"':
			p.quotedText()
			continue
		case opener:
			open++
		case closer:
			open--
		}
		p.next()
		if open == 0 {
			return p.code[start : p.at-1]
		}
	}
	return ""
}

func (p *parser) primary() Node {
	start := p.at
	switch c := p.peek(); {
	case c == '(', p.sees("$("), p.sees("@("):
		return p.group()
	case p.sees("@{"):
		return p.table()
	case c == '{':
		return p.block()
	case c == '\'', c == '"', p.seesHereString():
		return p.quotedText()
	case p.seesExpansion():
		return p.variable()
	case unicode.IsDigit(c), c == '.' && unicode.IsDigit(p.second()):
		p.number()
	default:
		p.fail("a value")
	}
	return p.plainSince(start)
}

func (p *parser) plainSince(start int) *Text {
	written := p.since(start)
	return &Text{written, []Part{{Plain: written.code}}}
}

// name reads the name of a member or a key, which may also be a string or a variable.
func (p *parser) name() Node {
	if start := p.at; p.while(isNamePart) != "" {
		return p.plainSince(start)
	}
	return p.primary()
}

func (p *parser) table() Node {
	p.enter()
	defer p.leave()
	start := p.at
	table := &Table{}
	p.take("@{")
	for p.separators(); p.err == nil && !p.take("}"); p.separators() {
		keyStart := p.at
		if isNamePart(p.peek()) {
			table.Keys = append(table.Keys, p.name())
		} else {
			table.Keys = append(table.Keys, p.members(p.unary(), keyStart))
		}
		p.expect("=")
		table.Values = append(table.Values, p.statement())
	}
	table.Written = p.since(start)
	return table
}

func (p *parser) seesMember() bool {
	namesOne := isNamePart(p.second()) || strings.ContainsRune(`$'"(`, p.second())
	afterDot := p.sees(".") && namesOne
	return afterDot || p.sees("::") || p.sees("?.")
}

// members reads the members and indexes that directly follow a value.
func (p *parser) members(of Node, start int) Node {
	for {
		switch {
		case p.take("["):
			key := p.expression(true)
			p.expect("]")
			of = &Index{p.since(start), of, key}
		case p.seesMember(), p.sees(".\n"), p.sees(".\r"):
			_ = p.take("::") || p.take("?.") || p.take(".")
			p.blank()
			member := &Member{Of: of, Name: p.name()}
			member.Args, member.Called = p.methodArguments()
			member.Written = p.since(start)
			of = member
		default:
			return of
		}
	}
}

func (p *parser) methodArguments() (args []Node, called bool) {
	if p.sees("{") { // as in .Where{ }
		return []Node{p.block()}, true
	}
	if !p.take("(") {
		return nil, false
	}
	for p.blank(); p.err == nil && !p.take(")"); p.blank() {
		args = append(args, p.expression(false))
		p.blank()
		if !p.sees(")") {
			p.expect(",")
		}
	}
	return args, true
}
