package tasks

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
)

// makefile is what GNU make would have read.
type makefile struct {
	plan
	Request
	values    map[string]string // not yet expanded
	overrides map[string]string
	rules     map[string]*makeRule
	patterns  []string // the targets that hold a %
	first     string
}

type makeRule struct {
	needs  []string
	recipe []string
}

// Make returns the recipes of the requested targets in a Makefile, after those of their prerequisites.
func Make(text string, request Request) []Step {
	m := makefile{Request: request, rules: map[string]*makeRule{}}
	goals, overrides := request.goals()
	m.overrides = overrides
	m.values = map[string]string{
		"MAKE": "make", "RM": "rm -f", "CURDIR": request.Dir, "MAKECMDGOALS": strings.Join(goals, " "),
	}
	m.read(text)
	if len(goals) == 0 {
		goals = []string{cmp.Or(m.expand(m.values[".DEFAULT_GOAL"], 0), m.first)}
	}
	for _, goal := range goals {
		m.build(goal)
	}
	// What CMake or Automake wrote only builds, and is often past every limit.
	if header, _, _ := strings.Cut(text, "\n"); strings.Contains(header, " generated ") {
		return m.steps
	}
	return m.result()
}

func (m *makefile) read(text string) {
	var open []*makeRule // those that the next recipe line belongs to
	var conditions conditionals
	lines := logicalLines(text)
	for i := 0; i < len(lines) && m.affords("", 0); i++ {
		if strings.HasPrefix(lines[i], "\t") && open != nil {
			if conditions.hold() {
				m.addRecipe(open, lines[i])
			}
			continue
		}
		line, _, _ := strings.Cut(lines[i], "#")
		line = strings.TrimSpace(line)
		line = strings.TrimPrefix(strings.TrimPrefix(line, "export "), "override ")
		word, rest, _ := strings.Cut(line, " ")
		switch {
		case line == "" || conditions.follow(line, m.test) || !conditions.hold():
		case word == "define":
			start := i + 1
			for i < len(lines) && strings.TrimSpace(lines[i]) != "endef" {
				i++
			}
			m.values[strings.TrimRight(rest, " :=")] = strings.Join(lines[start:i], "\n")
		case word == "include" || word == "-include" || word == "sinclude":
			m.include(rest)
		default:
			open = m.statement(line)
		}
	}
}

func (m *makefile) addRecipe(rules []*makeRule, line string) {
	m.spent += len(rules)
	for _, rule := range rules {
		rule.recipe = append(rule.recipe, line)
	}
}

func (m *makefile) include(names string) {
	for name := range strings.FieldsSeq(m.expand(names, 0)) {
		listsHeaders := slices.Contains([]string{".d", ".Po", ".Plo"}, path.Ext(name)) // a compiler's, with no recipe
		if !listsHeaders && m.mayInclude() {
			m.read(m.Read(name))
		}
	}
}

// statement reads an assignment or the head of a rule, and returns the rules that it opens.
func (m *makefile) statement(line string) []*makeRule {
	at := indexOutside(line, ":=")
	if at < 0 {
		return nil
	}
	if value, assigns := strings.CutPrefix(strings.TrimLeft(line[at:], ":"), "="); assigns {
		m.assign(line[:at], strings.TrimSpace(value), line[at] == ':')
		return nil
	}
	needs, inline, _ := strings.Cut(strings.TrimLeft(line[at:], ":"), ";")
	if indexOutside(needs, "=") >= 0 { // a variable for these targets alone
		return nil
	}
	open := []*makeRule{}
	prerequisites := strings.Fields(m.expand(needs, 0))
	for target := range strings.FieldsSeq(m.expand(line[:at], 0)) {
		m.spent += len(prerequisites)
		if !m.affords("", 0) {
			break
		}
		rule := m.rule(target)
		rule.needs = append(rule.needs, prerequisites...)
		open = append(open, rule)
	}
	if inline != "" {
		m.addRecipe(open, inline)
	}
	return open
}

func (m *makefile) rule(target string) *makeRule {
	if rule, ok := m.rules[target]; ok {
		return rule
	}
	if strings.Contains(target, "%") {
		m.patterns = append(m.patterns, target)
	} else if m.first == "" && target[0] != '.' {
		m.first = target
	}
	m.rules[target] = &makeRule{}
	return m.rules[target]
}

// assign sets a variable. left ends with the sign before the "=", if there is one.
func (m *makefile) assign(left, value string, atOnce bool) {
	name := strings.TrimRight(left, "?+! \t")
	old, defined := m.lookup(name)
	switch {
	case strings.HasSuffix(left, "?") && defined:
		return
	case strings.HasSuffix(left, "+") && m.affords(old, 0):
		value = strings.TrimSpace(old + " " + value)
	case strings.HasSuffix(left, "!"):
		value = "$(shell " + value + ")"
	case atOnce:
		value = strings.ReplaceAll(m.expand(value, 0), "$", "$$")
	}
	m.values[name] = value
}

func (m *makefile) lookup(name string) (string, bool) {
	if value, ok := m.overrides[name]; ok {
		return value, true
	}
	if value, ok := m.values[name]; ok {
		return value, true
	}
	return m.Getenv(name)
}

// indexOutside returns the first of some bytes that is in no brackets, or -1.
func indexOutside(text, bytes string) int {
	depth := 0
	for i, c := range []byte(text) {
		switch {
		case depth == 0 && strings.IndexByte(bytes, c) >= 0:
			return i
		case c == '(' || c == '{':
			depth++
		case c == ')' || c == '}':
			depth--
		}
	}
	return -1
}

// expand fills in variables. One that make would take from the environment is left for the shell.
func (m *makefile) expand(text string, depth int) string {
	if !m.affords(text, depth) {
		return unknownValue
	}
	var out strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "$")
		out.WriteString(before)
		switch {
		case rest == "":
			return out.String()
		case rest[0] == '$':
			out.WriteByte('$')
			text = rest[1:]
		case rest[0] == '(' || rest[0] == '{':
			end := indexOutside(rest[1:], ")}") + 1
			if end == 0 {
				return out.String() + unknownValue
			}
			out.WriteString(m.reference(rest[1:end], depth+1))
			text = rest[end+1:]
		default:
			out.WriteString(m.reference(rest[:1], depth+1))
			text = rest[1:]
		}
	}
}

func (m *makefile) reference(inside string, depth int) string {
	function, argument, isCall := strings.Cut(inside, " ")
	switch {
	case function == "shell" && isCall:
		return "$(" + m.expand(argument, depth) + ")"
	case function == "call" && isCall:
		return m.call(strings.Split(argument, ","), depth)
	case isCall && slices.Contains([]string{"strip", "wildcard", "abspath", "realpath"}, function):
		return m.expand(argument, depth)
	case isCall:
		return unknownValue
	}
	name := m.expand(inside, depth)
	if value, ok := m.lookup(name); ok {
		return m.expand(value, depth)
	}
	if !isName(name) || strings.Contains(name, "-") {
		return unknownValue
	}
	return "${" + name + "}"
}

func (m *makefile) call(arguments []string, depth int) string {
	for i, argument := range arguments {
		arguments[i] = m.expand(argument, depth)
	}
	for i, argument := range arguments {
		m.values[strconv.Itoa(i)] = strings.ReplaceAll(argument, "$", "$$")
	}
	return m.reference(strings.TrimSpace(arguments[0]), depth+1)
}

// test says which branches of a conditional may be taken. One that cannot be decided may take both.
func (m *makefile) test(directive, argument string) branches {
	var holds bool
	if strings.HasSuffix(directive, "def") {
		value, _ := m.lookup(m.expand(argument, 0))
		holds = value != ""
	} else {
		pair := strings.TrimSuffix(strings.TrimPrefix(argument, "("), ")")
		comma := indexOutside(pair, ",")
		if comma < 0 {
			return branches{this: true, later: true}
		}
		left, right := m.expand(pair[:comma], 0), m.expand(pair[comma+1:], 0)
		if strings.Contains(left+right, "$") {
			return branches{this: true, later: true}
		}
		holds = strings.TrimSpace(left) == strings.TrimSpace(right)
	}
	holds = holds != strings.HasPrefix(directive, "ifn")
	return branches{this: holds, later: !holds}
}

// branches says whether the present branch of a conditional may be taken, and whether a later one may.
type branches struct{ this, later bool }

// conditionals are those that are open, the innermost last. Each already counts those around it.
type conditionals []branches

func (c conditionals) hold() bool { return len(c) == 0 || c[len(c)-1].this }

// follow takes in a line, and reports whether it is part of a conditional.
func (c *conditionals) follow(line string, test func(directive, argument string) branches) bool {
	directive, argument, _ := strings.Cut(line, " ")
	reached := c.hold()
	closes := len(*c) > 0 && slices.Contains([]string{"endif", "else"}, directive)
	if closes {
		reached = (*c)[len(*c)-1].later
		*c = (*c)[:len(*c)-1]
		if directive == "endif" {
			return true
		}
		directive, argument, _ = strings.Cut(strings.TrimSpace(argument), " ")
	}
	switch {
	case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, directive):
		taken := test(directive, strings.TrimSpace(argument))
		*c = append(*c, branches{reached && taken.this, reached && taken.later})
	case closes:
		*c = append(*c, branches{this: reached})
	default:
		return false
	}
	return true
}

func (m *makefile) build(target string) {
	rule, stem := m.ruleFor(target)
	if rule == nil || !m.enter(target) || m.upToDate(target, rule) {
		return
	}
	var needs []string
	for _, need := range rule.needs {
		if m.affords(stem, 0) {
			needs = append(needs, strings.Replace(need, "%", stem, 1))
			m.build(needs[len(needs)-1])
		}
	}
	m.values["@"], m.values["*"] = target, stem
	m.values["<"], m.values["^"] = cmp.Or(needs...), strings.Join(needs, " ")
	var lines []string
	for _, written := range rule.recipe {
		if !m.affords("", 0) {
			break
		}
		for line := range strings.SplitSeq(m.expand(written, 0), "\n") {
			lines = append(lines, withoutMarks(line))
		}
	}
	if m.rules[".ONESHELL"] != nil {
		lines = []string{strings.Join(lines, "\n")}
	}
	for _, line := range lines {
		m.steps = append(m.steps, Step{Code: line})
	}
}

// upToDate reports whether a target is a file that is there, and that nothing can make stale.
func (m *makefile) upToDate(target string, rule *makeRule) bool {
	phony := m.rules[".PHONY"]
	isPhony := phony != nil && slices.Contains(phony.needs, target)
	return len(rule.needs) == 0 && !isPhony && m.Exists(target)
}

func (m *makefile) ruleFor(target string) (rule *makeRule, stem string) {
	if rule, ok := m.rules[target]; ok {
		return rule, ""
	}
	for _, pattern := range m.patterns {
		if !m.affords("", 0) {
			break
		}
		prefix, suffix, _ := strings.Cut(pattern, "%")
		rest, begins := strings.CutPrefix(target, prefix)
		if stem, ends := strings.CutSuffix(rest, suffix); begins && ends && pattern != "%" {
			return m.rules[pattern], stem
		}
	}
	return nil, ""
}
