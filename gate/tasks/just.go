package tasks

import (
	"cmp"
	"strings"
)

type justfile struct {
	plan
	Request
	values    map[string]string // expressions
	overrides map[string]string
	aliases   map[string]string
	recipes   map[string]*recipe
	first     string
}

type recipe struct {
	parameters []string // as written: name, name="default", *name
	needs      string
	body       []string
	dir        string
}

// Just returns the lines of the requested recipes in a justfile, after those of their dependencies.
func Just(text string, request Request) []Step {
	words, overrides := request.goals()
	j := justfile{
		Request: request, overrides: overrides,
		values: map[string]string{}, aliases: map[string]string{}, recipes: map[string]*recipe{},
	}
	j.read(text)
	if len(words) == 0 {
		words = []string{j.first}
	}
	for len(words) > 0 {
		words = j.run(words[0], words[1:])
	}
	return j.result()
}

func (j *justfile) read(text string) {
	open, dir := &recipe{}, ""
	for _, line := range logicalLines(text) {
		name, value, assigns := strings.Cut(line, ":=")
		name, value = strings.TrimSpace(strings.TrimPrefix(name, "export ")), strings.TrimSpace(value)
		switch {
		case line == "" || line[0] == '#':
		case line[0] == ' ' || line[0] == '\t':
			open.body = append(open.body, strings.TrimSpace(line))
		case strings.HasPrefix(line, "[working-directory"):
			dir = strings.Trim(strings.TrimPrefix(line, "[working-directory"), `:()] "'`)
		case line[0] == '[':
		case assigns && strings.HasPrefix(name, "alias "):
			j.aliases[strings.TrimPrefix(name, "alias ")] = value
		case assigns:
			j.values[name], open = value, &recipe{}
		case strings.HasPrefix(line, "import") && strings.ContainsAny(line, `'"`) && !strings.Contains(line, ":"):
			if j.mayInclude() {
				first := j.first // the default is never an imported recipe
				j.read(j.Read(strings.Trim(strings.TrimPrefix(line, "import"), `? "'`)))
				j.first = first
			}
		default:
			open, dir = j.define(line, dir), ""
		}
	}
}

func (j *justfile) define(line, dir string) *recipe {
	head := splitOutsideQuotes(strings.TrimPrefix(line, "@"), ":")
	defined := &recipe{dir: dir}
	if len(head) == 0 {
		return defined
	}
	words := splitOutsideQuotes(head[0], " ")
	if len(words) == 0 || !strings.Contains(line, ":") {
		return defined
	}
	defined.parameters = words[1:]
	defined.needs, _, _ = strings.Cut(strings.Join(head[1:], ":"), "#")
	j.recipes[words[0]], j.first = defined, cmp.Or(j.first, words[0])
	return defined
}

// splitOutsideQuotes cuts a text at separators that are in no quotes or brackets, and drops the empty pieces.
func splitOutsideQuotes(text, separators string) []string {
	var quote rune
	depth := 0
	return strings.FieldsFunc(text, func(c rune) bool {
		switch {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'' || c == '`':
			quote = c
		case c == '(':
			depth++
		case c == ')':
			depth--
		default:
			return depth == 0 && strings.ContainsRune(separators, c)
		}
		return false
	})
}

// run follows a recipe, and returns the words that are not its arguments.
func (j *justfile) run(name string, words []string) []string {
	called := j.recipes[cmp.Or(j.aliases[name], name)]
	if called == nil || !j.affords(called.needs, 0) {
		return nil
	}
	arguments, given := map[string]string{}, words
	for _, parameter := range called.parameters {
		parameterName, fallback, _ := strings.Cut(strings.TrimLeft(parameter, "*+$"), "=")
		switch {
		case len(words) == 0:
			arguments[parameterName] = j.evaluate(fallback, arguments, 0)
		case parameter[0] == '*' || parameter[0] == '+':
			arguments[parameterName], words = strings.Join(words, " "), nil
		default:
			arguments[parameterName], words = words[0], words[1:]
		}
	}
	if !j.enter(name + " " + strings.Join(given[:len(given)-len(words)], " ")) {
		return words
	}
	for _, need := range splitOutsideQuotes(called.needs, " &") {
		call := splitOutsideQuotes(strings.TrimSuffix(strings.TrimPrefix(need, "("), ")"), " ")
		for i := 1; i < len(call); i++ {
			call[i] = j.evaluate(call[i], arguments, 0)
		}
		if len(call) > 0 {
			j.run(call[0], call[1:])
		}
	}
	j.addBody(called, arguments)
	return words
}

func (j *justfile) addBody(called *recipe, arguments map[string]string) {
	lines := called.body
	if first := cmp.Or(lines...); strings.HasPrefix(first, "#!") {
		lines = []string{strings.Join(lines, "\n")}
		if !strings.Contains(first, "sh") { // a script in another language
			return
		}
	}
	for _, line := range lines {
		if !j.affords("", 0) {
			return
		}
		code := j.fill(line, 0, func(expression string) string { return j.evaluate(expression, arguments, 0) })
		dir := cmp.Or(called.dir, strings.Trim(j.values["set working-directory"], `"'`))
		j.steps = append(j.steps, Step{Code: withoutMarks(code), Dir: dir})
	}
}

// evaluate works out strings, names and commands in backquotes, joined by + or /.
func (j *justfile) evaluate(expression string, arguments map[string]string, depth int) string {
	if !j.affords(expression, depth) {
		return unknownValue
	}
	var out strings.Builder
	for _, term := range splitOutsideQuotes(expression, " +") {
		argument, isArgument := arguments[term]
		override, isOverridden := j.overrides[term]
		switch {
		case term[0] == '#':
			return out.String()
		case term == "/":
			out.WriteString(term)
		case term[0] == '"' || term[0] == '\'':
			out.WriteString(strings.Trim(term, term[:1]))
		case term[0] == '`':
			out.WriteString("$(" + strings.Trim(term, "`") + ")")
		case term == "justfile_directory()":
			out.WriteString(j.Dir)
		case isArgument && j.affords(argument, depth):
			out.WriteString(argument)
		case isOverridden && j.affords(override, depth):
			out.WriteString(override)
		case j.values[term] != "":
			out.WriteString(j.evaluate(j.values[term], nil, depth+1))
		default:
			return unknownValue
		}
	}
	return out.String()
}
