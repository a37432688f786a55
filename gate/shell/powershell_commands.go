package shell

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/powershell"
)

// begin returns a command that runs here and now.
func (r *reader) begin(source string, args ...argv.Word) Command {
	return Command{Args: args, Source: source, Dir: r.dir, Assigns: slices.Clip(r.exports)}
}

func (p psReader) command(node *powershell.Command) objects {
	program, args := p.unpiped().text(node.Name), p.unpiped().arguments(node.Args)
	name := strings.ToLower(program.Text)
	if module, bare, ok := strings.Cut(name, `\`); ok && strings.HasPrefix(module, "microsoft.powershell.") {
		name = bare
	}
	if aliased, ok := p.session.aliases[name]; ok {
		name, program.Text = strings.ToLower(aliased), aliased
	}
	if block := p.things[program.Text]; block.block != nil {
		return p.invoke(block, args, node.Dotted)
	}
	c := p.begin(node.Source(), program)
	if function, ok := p.session.functions[name]; ok {
		c.Wrapper = true
		p.emit(c, p.frame)
		return p.invoke(function, args, node.Dotted)
	}
	for _, arg := range args {
		c.Args = append(c.Args, arg.words()...)
	}
	row, isCmdlet := findCmdlet(name)
	if !isCmdlet {
		if node.Dotted && strings.HasSuffix(name, ".ps1") {
			c.Args = slices.Concat(objects{{Text: "."}, p.path(program)}, c.Args[1:])
			return p.program(c)
		}
		return p.other(c, args)
	}
	bound := row.signature().bind(args)
	switch {
	case len(c.Args) > 2 && cmdBuiltins.Has(name) && isCmdSwitch(c.Args[1].Text):
		// PowerShell refuses it, but the line may be bound for cmd.
		return p.asObjects(cmdReader{p.reader, p.frame}.run(c), c.Source)
	case meansProgram(name, args, bound):
		return p.unixProgram(c, name)
	case rehearsed(args):
		return p.other(p.begin(c.Source, argv.Word{Text: row.name()}), args)
	}
	c.Args = nil
	return p.cmdlet(row, bound, c)
}

// meansProgram reports whether a name that is both an alias and a program is given the program's arguments.
// Which of the two runs depends on the system and on PowerShell's version.
func meansProgram(name string, args []argument, bound binding) bool {
	switch name {
	case "curl", "wget":
		return bound.loose || !slices.ContainsFunc(args, func(arg argument) bool { return len(arg.name) > len("-ab") })
	case "sc":
		return argv.Names("query* start stop delete config create").Has(bound.text("path").Text)
	}
	misfits := bound.loose || len(bound.rest) > 0
	return misfits && argv.Names("rm rmdir cp mv cat ls tee kill mkdir").Has(name)
}

func (p psReader) unixProgram(c Command, name string) objects {
	if !argv.Names("curl wget sc").Has(name) {
		c.Args = p.fill("/all", binding{values: map[string]objects{"all": c.Args}})
	}
	return p.program(c)
}

// rehearsed reports whether -WhatIf is certainly on.
func rehearsed(args []argument) bool {
	bound := signature{switches: []string{"whatif|wi"}}.bind(args)
	abbreviated := slices.ContainsFunc(args, func(arg argument) bool { return strings.EqualFold(arg.name, "-w") })
	return bound.on("whatif") && !bound.text("whatif").Unknown && !abbreviated
}

// other follows a program, a script, or a cmdlet that is not in the table.
func (p psReader) other(c Command, args []argument) objects {
	name := strings.ToLower(c.Args[0].Text)
	if !argv.Names("pwsh powershell").Has(c.Tool()) { // which get a block as text
		p.followBlocks(c.Args[1:])
	}
	if verb, noun, _ := strings.Cut(name, "-"); cmdletVerbs.Has(verb) && noun != "" && !strings.Contains(noun, ".") {
		if rehearsed(args) {
			c.Args = objects{{Text: name}, {Text: "--what-if"}}
		} else if resource, ok := strings.CutPrefix(noun, "az"); ok && verb == "remove" {
			c.Args = objects{{Text: "az"}, {Text: resource}, {Text: "delete"}}
		}
		return p.program(c)
	}
	if isDriveName(name) {
		c.Args = objects{{Text: "cd"}, p.path(c.Args[0])}
	} else if !isDownload(c.Args[0]) {
		c.Args[0] = p.path(c.Args[0])
	}
	if !strings.Contains(c.Args[0].Text, "/") && !c.Args[0].Unknown {
		c.Args[0].Text = strings.ToLower(c.Args[0].Text)
	}
	for i, arg := range c.Args {
		if arg.Text == "~" || strings.HasPrefix(arg.Text, "~/") || strings.HasPrefix(arg.Text, `~\`) {
			c.Args[i] = p.path(arg)
		}
		if strings.Contains(arg.Text, "*") && !strings.Contains(arg.Text, " ") {
			c.Args[i].Glob = true
		}
	}
	return p.program(c)
}

// cmdletVerbs tell a cmdlet from a program such as docker-compose.
const cmdletVerbs argv.Names = "add clear disable dismount enable format get initialize install invoke measure new " +
	"optimize publish register remove reset restart set start stop uninstall unregister update"

// program follows a command that has its Unix form.
func (p psReader) program(c Command) objects {
	f := p.frame
	if p.piped {
		f.stdin = p.asStream(p.input)
	}
	return p.asObjects(p.run(c, f), c.Source)
}

// followBlocks follows, for each object of the input, the blocks that are among some values or in their tables.
func (p psReader) followBlocks(values objects) objects {
	var out objects
	for _, value := range values {
		held := objects{value}
		for _, entry := range p.things[value.Text].table {
			held = append(held, entry.values...)
		}
		for _, one := range held {
			if block := p.things[one.Text].block; p.spend(1) && block != nil && !p.running[block] {
				p.running[block] = true
				p.perhaps(func() { out = append(out, p.each("_", p.input, block)...) })
				delete(p.running, block)
			}
		}
	}
	return out
}
