package shell

import (
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/argv"
	"gitvow/gate/call"
)

// parameter expands $name and its ${…} forms.
func (r *reader) parameter(node *syntax.ParamExp, f frame) []argv.Word {
	unresolved := []argv.Word{unknown(f.source(node))}
	if !r.descend() {
		return unresolved
	}
	defer r.ascend()
	namesMany := node.Index != nil || node.Names != 0
	listsKeys := node.Excl && namesMany
	if node.Param == nil || listsKeys || node.Flags != nil || len(node.Modifiers) > 0 {
		r.substitutions(node, f)
		return unresolved
	}
	values, known := r.element(node, f)
	if node.Excl && known {
		values, known = r.lookup(Join(values, "").Text)
	}
	switch {
	case node.Slice != nil:
		r.substitutions(node, f)
		values, known = r.slice(node, values, known, f)
	case node.Length || node.Param.Value == "#":
		return []argv.Word{someNumber()}
	case node.Exp != nil:
		values, known = r.operate(node, values, known, f)
	case node.Repl != nil:
		values, known = r.replace(node.Repl, Join(values, " "), known, f)
	}
	if !known {
		return unresolved
	}
	return values
}

// element returns the values that a parameter's name and index select.
func (r *reader) element(node *syntax.ParamExp, f frame) ([]argv.Word, bool) {
	name := node.Param.Value
	if name == "@" || name == "*" {
		if r.params == nil {
			return nil, false
		}
		if name == "*" {
			return []argv.Word{Join(r.params[1:], " ")}, true
		}
		return r.params[1:], true
	}
	values, known := r.lookup(name)
	if position, err := strconv.Atoi(name); err == nil {
		values, known = r.lookupParam(position)
	}
	index, first := "0", 0
	if f.dialect == call.Zsh { // where a bare name is the whole array, which counts from 1
		index, first = "@", 1
	}
	if node.Index != nil {
		r.substitutions(node.Index, f)
		index = f.source(node.Index)
	}
	if index == "@" || index == "*" {
		return values, known
	}
	position, err := strconv.Atoi(index)
	if err != nil || position < first {
		return nil, false
	}
	position -= first
	if position >= len(values) {
		return []argv.Word{{}}, known
	}
	return values[position : position+1], known
}

// slice returns ${name:offset:length}, where those are plain numbers.
func (r *reader) slice(node *syntax.ParamExp, values []argv.Word, known bool, f frame) ([]argv.Word, bool) {
	number := func(written syntax.ArithmExpr, absent int) int {
		if written == nil {
			return absent
		}
		n, err := strconv.Atoi(f.source(written))
		known = known && err == nil && n >= 0
		return max(0, min(n, MaxLine))
	}
	offset, length := number(node.Slice.Offset, 0), number(node.Slice.Length, MaxLine)
	switch {
	case node.Param.Value == "@":
		values = r.params
	case node.Index == nil:
		value := Join(values, " ")
		rest := value.Text[min(offset, len(value.Text)):]
		return []argv.Word{value.With(rest[:min(length, len(rest))])}, known && !value.Unknown && !value.Glob
	}
	values = values[min(offset, len(values)):]
	return values[:min(length, len(values))], known
}

func (r *reader) operate(node *syntax.ParamExp, values []argv.Word, known bool, f frame) ([]argv.Word, bool) {
	value, operand := Join(values, " "), r.word(node.Exp.Word, f)
	switch node.Exp.Op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		return values, known
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull, syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if known && value.Text != "" {
			return values, true
		}
		// A variable with a default is taken to be unset, as the line's author expects.
		if node.Exp.Op == syntax.AssignUnset || node.Exp.Op == syntax.AssignUnsetOrNull {
			r.assign(node.Param.Value, operand)
		}
		return []argv.Word{operand}, known || operand.Text != ""
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if known && value.Text == "" {
			return []argv.Word{{}}, true
		}
		operand.Unknown = operand.Unknown || !known
		return []argv.Word{operand}, operand.Text != ""
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		usable := known && !value.Unknown && !operand.Unknown && len(value.Text)+len(operand.Text) <= sniffSize
		if !usable || !r.spend(len(value.Text)*len(value.Text)) {
			return nil, false
		}
		return []argv.Word{value.With(trim(value.Text, operand.Text, node.Exp.Op))}, true
	case syntax.LowerAll:
		return []argv.Word{value.With(strings.ToLower(value.Text))}, known
	}
	return nil, false
}

// trim removes the shortest or longest prefix or suffix that matches a pattern.
func trim(text, pattern string, op syntax.ParExpOperator) string {
	// Here a * crosses slashes, which in path.Match it does not.
	flat := func(s string) string { return strings.ReplaceAll(s, "/", "\x00") }
	subject, pattern := flat(text), flat(pattern)
	for size := range len(text) + 1 {
		if op == syntax.RemLargePrefix || op == syntax.RemLargeSuffix {
			size = len(text) - size
		}
		cut, kept := subject[:size], text[size:]
		if op == syntax.RemSmallSuffix || op == syntax.RemLargeSuffix {
			cut, kept = subject[len(text)-size:], text[:len(text)-size]
		}
		if matched, _ := path.Match(pattern, cut); matched {
			return kept
		}
	}
	return text
}

func (r *reader) replace(node *syntax.Replace, value argv.Word, known bool, f frame) ([]argv.Word, bool) {
	old, with := r.word(node.Orig, f), r.word(node.With, f)
	count := 1
	if node.All {
		count = strings.Count(value.Text, old.Text)
	}
	if !known || old.Unknown || old.Glob || old.Text == "" || strings.ContainsAny(old.Text[:1], "#%") || !r.spend(count*len(with.Text)) {
		return nil, false
	}
	return []argv.Word{value.Doubting(with).With(strings.Replace(value.Text, old.Text, with.Text, count))}, true
}
