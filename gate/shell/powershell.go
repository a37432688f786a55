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
