package shell

import (
	"errors"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/powershell"
)

// objects is a value of PowerShell: a list in which a file or folder is its path.
type objects = []argv.Word

// session is what PowerShell holds beside its variables.
type session struct {
	things    map[string]thing // by the text of the word that stands for each
	functions map[string]thing
	aliases   map[string]string
	running   map[*powershell.Block]bool
	given     map[string]bool // the parameters that still hold what the caller gave them
	lists     map[string]bool // the variables, as they are written, that were given a list
	quoted    []powershell.Quoted
}

// thing is an object that is more than its text: a script block, a hash table or the content of a file.
type thing struct {
	block *powershell.Block
	frame frame // in which block is written
	table []argument
	file  string
}

// psReader follows PowerShell in one frame.
type psReader struct {
	*reader
	*session
	frame frame
	input objects // from the stage before
	piped bool
}

// powerShell follows code in the current PowerShell.
func (r *reader) powerShell(code string, f frame) stream {
	if r.session == nil {
		r.session = &session{
			things: map[string]thing{}, functions: map[string]thing{}, aliases: map[string]string{},
			running: map[*powershell.Block]bool{}, given: map[string]bool{}, lists: map[string]bool{},
		}
	}
	f.captured = true
	p := psReader{reader: r, session: r.session, frame: f}
	script, err := powershell.Parse(code)
	if r.depth == 0 {
		p.quoted = script.Quoted
	}
	if err == nil {
		if len(r.params) > 0 {
			p.bindParameters(&script.Block, asArguments(r.params[1:]))
		}
		return p.asStream(p.statements(script.Body))
	}
	switch {
	case errors.Is(err, powershell.ErrTooDeep):
		r.tooDeep()
	case errors.Is(err, powershell.ErrTooLarge):
		r.exceed("it has more than %d words", powershell.MaxNodes)
		p.statements(script.Body)
		return unknownStream()
	case r.err == nil:
		r.err = err
	}
	p.statements(script.Body)
	p.salvage(code)
	return unknownStream()
}

// salvage searches code that does not parse, piece by piece. What it finds counts in full, since PowerShell itself may
// read the code well. If it is good Bash, it may be bound for Bash after all.
func (p psReader) salvage(code string) {
	if stmts, err := parse(code, call.Bash); err == nil {
		f := p.frame
		f.dialect = call.Bash
		p.subshell(func() stream { return p.list(stmts, f) })
		if strings.Contains(code, "<<") { // a here-document, which PowerShell does not have
			return
		}
	}
	attempt := func(piece string) bool {
		if !p.spend(parseCost + len(piece)) {
			return true
		}
		script, err := powershell.Parse(piece)
		if err == nil {
			p.statements(script.Body)
		}
		return err == nil
	}
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		if attempt(line) {
			continue
		}
		_ = attempt(line+`"`) || attempt(line+`'`)
		for piece := range strings.FieldsFuncSeq(line, func(c rune) bool { return strings.ContainsRune(";&(){}", c) }) {
			piece = strings.Trim(piece, "|@` ")
			_ = attempt(piece) || attempt(without(piece, `"'<>[]`))
		}
	}
}

// unpiped returns the reader for code that takes no input from a pipe.
func (p psReader) unpiped() psReader {
	p.input, p.piped = nil, false
	return p
}

func (p psReader) statements(body []powershell.Node) objects {
	var out objects
	for i, statement := range body {
		from := p.dir
		out = append(out, p.value(statement)...)
		if p.dir != from && p.goesOnAfter(statement) && i+1 < len(body) {
			p.afterMissingFolder(from, p.frame, func() { p.statements(body[i+1:]) })
		}
	}
	return out
}

// goesOnAfter reports whether the script would go on if a statement failed to change the folder.
func (p psReader) goesOnAfter(statement powershell.Node) bool {
	preference, _ := p.visible(psPrefix + "erroractionpreference")
	written := strings.ToLower(statement.Source() + " " + Join(preference.values, "").Text)
	_, isControl := statement.(*powershell.Control)
	return !isControl && !strings.Contains(written, "stop") && !strings.Contains(written, "||")
}

// value follows a statement or an expression, and returns its output.
func (p psReader) value(node powershell.Node) objects {
	if node == nil {
		return nil
	}
	if !p.descend() {
		return objects{unknown("$_")}
	}
	defer p.ascend()
	out := p.statement(node)
	if !p.spend(len(out) * stepCost) {
		return objects{unknown("$_")}
	}
	return slices.Clip(out)
}

func (p psReader) statement(node powershell.Node) objects {
	switch node := node.(type) {
	case *powershell.Command:
		return p.command(node)
	case *powershell.Pipeline:
		p.input = p.value(node.Stages[0])
		for _, stage := range node.Stages[1:] {
			p.piped = true
			p.input = p.value(stage)
		}
		return p.input
	case *powershell.Chain:
		out := p.value(node.Links[0])
		p.perhaps(func() {
			for _, link := range node.Links[1:] {
				out = append(out, p.value(link)...)
			}
		})
		return out
	case *powershell.Redirected:
		return p.redirected(node)
	case *powershell.Assignment:
		p.assignment(node)
	case *powershell.Control:
		return p.control(node)
	case *powershell.ForEach:
		return p.each(node.Variable, p.value(node.Items), node.Body)
	case *powershell.Function:
		p.acts = true
		p.session.functions[node.Name] = thing{block: node.Body, frame: p.frame}
	default:
		return p.unpiped().expression(node)
	}
	return nil
}

func (p psReader) redirected(node *powershell.Redirected) objects {
	out := p.value(node.Stage)
	c := Command{Source: node.Source(), Dir: p.dir}
	for _, to := range node.To {
		for _, name := range p.unpiped().value(to.File) {
			file := p.throughLinks(c.Abs(p.path(name)), true)
			if !isPseudoFile(file.Text) && p.spend(fileCost+pathCost(file)) {
				c.Files = append(c.Files, File{Path: file, Access: Writes, Redirect: true, Spares: to.Appends})
			}
			if to.Output {
				p.save(file, p.asStream(out).Word, to.Appends)
			}
		}
		if to.Output {
			out = nil
		}
	}
	if len(c.Files) > 0 {
		p.emit(c, p.frame)
	}
	return out
}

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

// invoke follows a function or a block. A recursive call adds nothing that the first did not show.
func (p psReader) invoke(called thing, args []argument, dotted bool) objects {
	if p.running[called.block] {
		return objects{unknown("$_")}
	}
	p.running[called.block] = true
	defer delete(p.running, called.block)
	mark := len(p.journal)
	p.frame.script, p.frame.doubts = called.frame.script, called.frame.doubts
	p.set("input", p.input)
	p.bindParameters(called.block, args)
	out := p.unpiped().statements(called.block.Body)
	if dotted || !p.spend(len(p.journal)-mark) {
		return out
	}
	for _, made := range slices.Backward(p.journal[mark:]) { // the variables were its own
		if name, ok := strings.CutPrefix(made.name, psPrefix); ok && !p.byName[made.name].exported {
			p.byName[made.name] = made.old
			delete(p.given, name)
		}
	}
	return out
}

func (p psReader) bindParameters(block *powershell.Block, args []argument) {
	var declared signature
	for _, parameter := range block.Parameters {
		if parameter.Switch {
			declared.switches = append(declared.switches, parameter.Name)
		} else {
			declared.positional = append(declared.positional, parameter.Name)
		}
	}
	if !p.spend(len(args) * len(block.Parameters)) {
		return
	}
	bound := declared.bind(args)
	p.set("args", bound.rest)
	for _, parameter := range block.Parameters {
		values, given := bound.values[parameter.Name]
		switch {
		case given:
		case parameter.Default != nil:
			values = p.unpiped().value(parameter.Default)
		case parameter.Switch:
			values = objects{{Text: psFalse}}
		}
		p.set(parameter.Name, values)
		if values == nil && !given {
			p.store(psPrefix+parameter.Name, variable{})
		}
		p.given[parameter.Name] = !p.piped && !bound.loose && !argv.List(bound.rest).HasUnknown()
	}
}

// asStream returns objects as the text that a program or a file gets.
func (p psReader) asStream(values objects) stream {
	if len(values) == 0 {
		return stream{}
	}
	if file := p.things[values[0].Text].file; file != "" {
		return stream{Word: argv.Word{Unknown: true}, file: file}
	}
	return printed(p.join(values, "\n"))
}

// asObjects returns the lines that a command prints.
func (p psReader) asObjects(out stream, source string) objects {
	if out.Unknown && out.Text == "" {
		opaque := p.opaque(source, out.Word)
		if out.file != "" {
			p.things[opaque[0].Text] = thing{file: out.file}
		}
		return opaque
	}
	var lines objects
	for line := range strings.Lines(out.Text) {
		lines = append(lines, out.With(strings.TrimRight(line, "\r\n")))
	}
	return lines
}

// Contents returns the strings of a PowerShell line that are documents: its here-strings, and what it puts in files.
func (s Script) Contents() []powershell.Quoted {
	if s.session == nil {
		return nil
	}
	var contents []string
	for _, content := range s.texts.written {
		contents = append(contents, content.Text)
	}
	written := strings.Join(contents, "\x00")
	tooMany := len(written)*len(s.session.quoted) > maxWork
	return slices.DeleteFunc(slices.Clone(s.session.quoted), func(quoted powershell.Quoted) bool {
		return !quoted.Here && !tooMany && !strings.Contains(written, quoted.Value)
	})
}
