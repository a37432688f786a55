package powershell

import (
	"strings"
	"unicode"
)

func (p *parser) chain() Node {
	start := p.at
	links := []Node{p.pipeline()}
	for p.space(); p.take("&&") || p.take("||"); p.space() {
		p.blank()
		links = append(links, p.pipeline())
	}
	if len(links) == 1 {
		return links[0]
	}
	return &Chain{p.since(start), links}
}

func (p *parser) pipeline() Node {
	start := p.at
	var stages []Node
	for more := true; more; more = p.pipes() {
		p.blank()
		stages = append(stages, p.stage())
	}
	if len(stages) == 1 {
		return stages[0]
	}
	return &Pipeline{p.since(start), stages}
}

// pipes consumes a "|", which may begin the next line.
func (p *parser) pipes() bool {
	start := p.at
	p.blank()
	if !p.sees("||") && p.take("|") {
		return true
	}
	p.back(start)
	return false
}

func (p *parser) stage() Node {
	start := p.at
	var stage Node
	var to []Redirection
	if p.seesExpression() {
		stage = p.expression(true)
		if operator := p.assigner(); operator != "" {
			value := p.statement()
			return &Assignment{p.since(start), stage, value, operator}
		}
		for p.space(); p.seesRedirection(); p.space() {
			to = p.redirection(to)
		}
	} else {
		stage, to = p.command()
	}
	if len(to) == 0 {
		return stage
	}
	return &Redirected{p.since(start), stage, to}
}

func (p *parser) assigner() string {
	p.space()
	for _, operator := range [...]string{"=", "+=", "-=", "*=", "/=", "%=", "??="} {
		if p.take(operator) {
			return operator
		}
	}
	return ""
}

func (p *parser) seesRedirection() bool {
	ofStream := strings.ContainsRune("123456*", p.peek()) && p.second() == '>'
	return ofStream || p.sees(">")
}

// redirection adds the next one to a list, unless it only merges two streams.
func (p *parser) redirection(to []Redirection) []Redirection {
	stream := p.through(">")
	if p.take("&1") || p.take("&2") {
		return to
	}
	appends := p.take(">")
	p.space()
	return append(to, Redirection{p.word(), appends, stream == "" || stream == "1" || stream == "*"})
}

func (p *parser) command() (*Command, []Redirection) {
	start := p.at
	command := &Command{Dotted: p.sees(".") && strings.ContainsRune(" \t$({'\"", p.second())}
	if command.Dotted || p.sees("&") {
		p.next()
		p.space()
		command.Name = p.word()
	} else {
		command.Name = p.bareWord()
	}
	var to []Redirection
	last := p.at
	for p.space(); !p.endsStatement() && !p.sees("|") && !p.sees("&"); p.space() {
		if p.seesRedirection() {
			to = p.redirection(to)
		} else {
			command.Args = append(command.Args, p.argument())
		}
		last = p.at
	}
	p.back(last)
	command.Written = p.since(start)
	return command, to
}

func (p *parser) argument() Argument {
	switch {
	case p.take("--% "):
		return Argument{Verbatim: p.while(func(c rune) bool { return c != '|' && !isNewline(c) })}
	case p.sees("@") && isNamePart(p.second()):
		start, splat := p.at, p.variable()
		if endsWord(p.peek()) {
			return Argument{Value: splat, Splat: true}
		}
		p.back(start)
	case p.peek() == '-' && unicode.IsLetter(p.second()):
		start := p.at
		p.next()
		name := "-" + p.while(func(c rune) bool { return c == '-' || isNamePart(c) })
		if p.take(":") {
			p.space()
			return Argument{Name: name, Value: p.array(p.word)}
		}
		if endsWord(p.peek()) {
			p.nodes++
			return Argument{Name: name}
		}
		p.back(start)
	}
	return Argument{Value: p.array(p.word)}
}

// word reads one value among a command's arguments. One that begins with a quote or a bracket ends with it.
func (p *parser) word() Node {
	start := p.at
	switch c := p.peek(); {
	case c == '<':
		p.fail(`something other than "<", which is reserved`)
	case strings.ContainsRune(`({'"`, c), p.sees("$("), p.sees("@("), p.sees("@{"), p.seesHereString():
		return p.members(p.primary(), start)
	case p.seesExpansion():
		variable := p.variable()
		if endsWord(p.peek()) || p.seesMember() || p.sees("[") {
			return p.members(variable, start)
		}
		p.back(start)
	}
	return p.bareWord()
}
