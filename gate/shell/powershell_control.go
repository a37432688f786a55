package shell

import (
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/powershell"
)

// guarded follows a block that may be skipped.
func (p psReader) guarded(block *powershell.Block) (out objects) {
	before := p.dir
	p.perhaps(func() { out = p.statements(block.Body) })
	if p.dir != before {
		p.dir.Unknown = true
	}
	return out
}

func (p psReader) control(node *powershell.Control) objects {
	subject := p.value(node.Subject)
	var out objects
	switch node.Keyword {
	case "return":
		return subject
	case "if":
		return p.conditions(node.Clauses)
	case "switch", "switch -":
		return p.cases(node, subject)
	case "process":
		items, _ := p.visible(psPrefix + "input")
		if len(items.values) > 0 {
			return p.each("_", items.values, node.Clauses[0].Body)
		}
		return p.statements(node.Clauses[0].Body.Body)
	case "try", "begin", "end":
		out = p.statements(node.Clauses[0].Body.Body)
		for _, handler := range node.Clauses[1:] {
			p.guarded(handler.Body)
		}
		return out
	}
	p.frame.repeated = true
	for _, clause := range node.Clauses {
		p.value(clause.Test)
		out = append(out, p.guarded(clause.Body)...)
	}
	return out
}

func (p psReader) conditions(clauses []powershell.Clause) objects {
	var out objects
	certain := true
	for _, clause := range clauses {
		p.value(clause.Test)
		holds, decided := p.decide(clause.Test)
		if decided && !holds {
			continue
		}
		certain = certain && decided
		if certain {
			return p.statements(clause.Body.Body)
		}
		out = append(out, p.guarded(clause.Body)...)
		if decided {
			break
		}
	}
	return out
}

// cases follows the arms of a switch that can match, which is all of them unless it tests a parameter.
func (p psReader) cases(node *powershell.Control, subject objects) objects {
	given, certain := p.parameter(node.Subject)
	certain = certain && node.Keyword == "switch"
	var out objects
	matched := false
	p.set("_", subject)
	for _, clause := range node.Clauses {
		pattern := Join(p.value(clause.Test), " ")
		_, isText := clause.Test.(*powershell.Text)
		matches := strings.EqualFold(pattern.Text, given)
		differs := isText && !pattern.Unknown && !matches
		pastDefault := clause.Test == nil && matched
		matched = matched || matches
		if skipped := differs || pastDefault; !certain || !skipped {
			out = append(out, p.guarded(clause.Body)...)
		}
	}
	return out
}

// decide settles a script's test of one of its parameters, by which it picks what to do.
func (p psReader) decide(test powershell.Node) (holds, decided bool) {
	switch test := test.(type) {
	case nil:
		return true, true
	case *powershell.Group:
		if len(test.Body) == 1 {
			return p.decide(test.Body[0])
		}
	case *powershell.Variable:
		given, known := p.parameter(test)
		return given != psFalse && given != "", known && given != "0"
	case *powershell.Member:
		if strings.HasPrefix(strings.ToLower(test.Name.Source()), "isnullor") && len(test.Args) == 1 {
			given, known := p.parameter(test.Args[0])
			return given == "", known && given == strings.TrimSpace(given)
		}
	case *powershell.Operation:
		step := test.Steps[0]
		if test.First == nil && argv.Names("-not !").Has(step.Operator) {
			holds, decided = p.decide(step.Operand)
			return !holds, decided
		}
		given, known := p.parameter(test.First)
		_, isText := step.Operand.(*powershell.Text)
		if known && isText && len(test.Steps) == 1 && argv.Names("-eq -ne").Has(step.Operator) {
			other := Join(p.value(step.Operand), "")
			return strings.EqualFold(given, other.Text) == (step.Operator == "-eq"), !other.Unknown
		}
	}
	return false, false
}

// parameter returns the one value of a node that names a parameter which has not been changed.
func (p psReader) parameter(node powershell.Node) (string, bool) {
	if group, ok := node.(*powershell.Group); ok && len(group.Body) == 1 {
		node = group.Body[0]
	}
	named, ok := node.(*powershell.Variable)
	if !ok || !p.given[named.Name] || p.frame.repeated {
		return "", false
	}
	if _, passed := p.visible(psPrefix + named.Name); !passed {
		return "", true
	}
	values := p.variable(named)
	value := Join(values, "")
	return value.Text, len(values) == 1 && !value.Unknown && !value.Glob
}

// each follows a block once for each item, which it finds in a variable.
func (p psReader) each(name string, items objects, block *powershell.Block) objects {
	if len(items) == 0 {
		items = objects{unknown("$" + name)}
	}
	outer := p.byName[psPrefix+name]
	var out objects
	for _, item := range items {
		if !p.spend(stepCost) {
			break
		}
		p.set(name, objects{item})
		out = append(out, p.unpiped().statements(block.Body)...)
	}
	if name == "_" {
		p.store(psPrefix+name, outer)
	}
	return out
}
