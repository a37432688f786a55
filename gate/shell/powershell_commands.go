package shell

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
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

// cmdlet follows one that is in the table.
func (p psReader) cmdlet(row *cmdlet, b binding, c Command) objects {
	b.literal = b.has("literalpath")
	if b.literal {
		b.values["path"] = b.values["literalpath"]
	}
	if row.piped != "" && p.piped && !b.has(row.piped) {
		b.values[row.piped] = p.input
	}
	if row.as == "" {
		return p.unlike(row.name(), b, c)
	}
	if row.piped == "path" {
		p = p.pathsFromBlocks(b)
	}
	if p.inProviders(row.name(), b, c) {
		return p.opaque(c.Source)
	}
	as := p.prepare(row, b)
	out := p.runAs(as, b, c)
	switch row.name() {
	case "get-childitem":
		return p.children(b)
	case "get-item", "resolve-path", "new-item", "mkdir":
		return p.absolute(p.fill("/path", b))
	case "get-command":
		return b.values["name"]
	case "write-output":
		return slices.Concat(b.values["inputobject"], b.rest)
	case "tee-object":
		return p.input
	case "get-content", "select-string", "import-csv", "test-path", "get-location", "invoke-webrequest",
		"invoke-expression":
		return out
	}
	return nil
}

// pathsFromBlocks works out a path that is given as a block, which is run for each object of the input.
func (p psReader) pathsFromBlocks(b binding) psReader {
	for _, name := range [...]string{"path", "destination", "newname"} {
		if p.things[b.text(name).Text].block != nil {
			b.values[name] = p.followBlocks(b.values[name])
		}
	}
	return p.unpiped()
}

// prepare completes a binding, and returns the template that fits it.
func (p psReader) prepare(row *cmdlet, b binding) template {
	switch row.name() {
	case "remove-item":
		operands := slices.DeleteFunc(b.rest, func(word argv.Word) bool { return strings.HasPrefix(word.Text, "-") })
		b.values["path"] = slices.Concat(b.values["path"], operands)
		if b.has("include") || b.has("filter") {
			b.values["path"] = p.children(b)
		}
		b.values["path"] = p.withDotted(b.values["path"])
	case "copy-item", "move-item":
		if !b.has("destination") {
			b.values["destination"] = objects{{Text: "."}}
		}
	case "rename-item":
		if sources := b.values["path"]; len(sources) > 0 {
			folder := p.parent(under(p.dir, p.path(sources[0])))
			b.values["destination"] = objects{under(folder, p.path(b.text("newname")))}
		}
	case "new-item", "mkdir":
		return p.newItem(row, b)
	case "select-string":
		if !b.has("path") && len(p.input) > 0 && paths.IsAbs(p.input[0].Text) {
			b.values["path"] = p.input
		}
	case "set-alias":
		p.session.aliases[strings.ToLower(b.text("name").Text)] = b.text("value").Text
	case "invoke-expression":
		b.values["command"] = objects{asCode(p.join(b.values["command"], "\n"))}
		if file := p.things[b.text("command").Text].file; file != "" {
			b.values["command"] = objects{{Text: file}}
			return ". /command"
		}
	}
	return row.as
}

// withDotted adds ".*git*" to a pattern such as "*git*", which in PowerShell also matches what begins with a dot.
func (p psReader) withDotted(names objects) objects {
	for _, name := range names {
		dir, last := path.Split(p.path(name).Text)
		if len(last) > 1 && last[0] == '*' && last[1] != '.' {
			names = append(names, name.With(dir+"."+last))
		}
	}
	return names
}

func (p psReader) newItem(row *cmdlet, b binding) template {
	if b.has("name") {
		b.values["path"] = objects{under(under(p.dir, p.path(b.text("path"))), p.path(b.text("name")))}
	}
	switch kind := strings.ToLower(b.text("itemtype").Text); {
	case argv.Names("d[irectory]").Has(kind):
		return "mkdir -- /path"
	case argv.Names("s[ymboliclink] j[unction] h[ardlink]").Has(kind):
		return "ln -s -T -- /value /path"
	case row.name() == "mkdir":
	case b.on("force"), b.has("value"): // -Force empties a file that is there
		return "tee -a!force -- /path <value"
	}
	return row.as
}

func (p psReader) absolute(names objects) objects {
	out := make(objects, len(names))
	for i, name := range names {
		out[i] = under(p.dir, name)
	}
	return out
}

// children returns what Get-ChildItem lists.
func (p psReader) children(b binding) objects {
	roots := p.absolute(p.fill("/path", b))
	if len(roots) == 0 {
		roots = objects{p.dir}
	}
	patterns := slices.Concat(b.values["filter"], b.values["include"])
	if !p.spend(len(roots) * len(patterns) * stepCost) {
		return nil
	}
	var out objects
	for _, root := range roots {
		names := patterns
		if last := path.Base(root.Text); isPattern(last) && !b.literal && !strings.Contains(root.Text, "/**/") {
			root.Text = path.Dir(root.Text)
			if len(names) == 0 {
				names = objects{{Text: last}}
			}
		}
		if len(names) == 0 {
			out = append(out, everything(root))
		}
		for _, name := range names {
			out = append(out, named(root, name, b.on("recurse") || b.has("depth")))
		}
	}
	return out
}

// named stands for what has a name in a folder or, if deep, anywhere below it.
func named(root, name argv.Word, deep bool) argv.Word {
	switch {
	case name.Unknown:
		return some(root)
	case deep && name.Text != "*" && name.Text != "*.*":
		return selection(root, name.Text)
	}
	root.Glob = true
	return root.With(strings.TrimSuffix(root.Text, "/") + "/" + name.Text)
}

// inProviders follows the paths that name variables or the registry, and reports whether no file is left.
func (p psReader) inProviders(name string, b binding, c Command) bool {
	var files objects
	for _, item := range b.values["path"] {
		drive, rest, found := strings.Cut(item.Text, ":")
		rest = strings.TrimLeft(rest, `:\/`)
		switch drive = strings.ToLower(drive); {
		case !found || !argv.Names("env hklm hkcu hkcr registry variable function alias cert wsman").Has(drive):
			files = append(files, item)
		case drive == "env" && argv.Names("remove-item clear-content set-item set-content new-item").Has(name):
			p.setEnvironment(rest, b.text("value"), c.Source, p.frame)
		case strings.HasPrefix(drive, "hk") || drive == "registry":
			key := item.With(strings.TrimPrefix(drive+`\`, `registry\`) + rest)
			c.Args = objects{{Text: "reg"}, {Text: registryVerb(name)}, key}
			p.program(c)
		case strings.HasSuffix(name, "-location"):
			files = append(files, unknown("$PWD"))
		default:
			c.Args = objects{{Text: name}, item}
			p.program(c)
		}
	}
	noneLeft := b.has("path") && len(files) == 0
	b.values["path"] = files
	return noneLeft
}

func registryVerb(cmdlet string) string {
	switch verb, _, _ := strings.Cut(cmdlet, "-"); verb {
	case "remove":
		return "delete"
	case "set", "new":
		return "add"
	}
	return "query"
}

// unlike follows the cmdlets that have no like among Unix commands.
func (p psReader) unlike(name string, b binding, c Command) objects {
	switch name {
	case "join-path":
		var out objects
		for _, root := range b.values["path"] {
			root.Text = strings.TrimRight(root.Text, `\/`)
			parts := slices.Concat(objects{root}, b.values["childpath"], b.values["additionalchildpath"], b.rest)
			out = append(out, p.join(parts, "/"))
		}
		return out
	case "split-path":
		if b.on("leaf") {
			return p.property(p.fill("/path", b), "name", c.Source)
		}
		return objects{p.parent(b.text("path"))}
	case "new-temporaryfile":
		return objects{p.temporaryFile()}
	case "get-date":
		return objects{someNumber()}
	case "new-object":
		p.acts = true
		kind := strings.TrimPrefix(strings.ToLower(b.text("typename").Text), "system.")
		return p.method(kind, nil, "new", slices.Collect(slices.Chunk(b.values["argumentlist"], 1)), c.Source)
	case "set-variable":
		p.acts = true
		p.set(strings.ToLower(b.text("name").Text), b.values["value"])
	case "start-process":
		return p.started(b, c)
	case "invoke-command":
		return p.invokeCommand(b, c)
	default:
		return p.filtered(name, b, c)
	}
	return nil
}

// filtered follows the cmdlets that pass on, pick from or show the objects of a pipeline.
func (p psReader) filtered(name string, b binding, c Command) objects {
	var results objects
	for _, parameter := range [...]string{"begin", "process", "parallel", "end", "filterscript", "property"} {
		results = append(results, p.followBlocks(b.values[parameter])...)
	}
	results = append(results, p.followBlocks(b.rest)...)
	switch name {
	case "foreach-object":
		member := Join(slices.Concat(b.values["process"], b.values["membername"]), "")
		if member.Text == "" || p.things[member.Text].block != nil {
			return results
		}
		p.acts = true // the member may be a method
		if strings.EqualFold(member.Text, "delete") {
			return p.method("", p.input, "delete", nil, c.Source)
		}
		return p.property(p.input, strings.ToLower(member.Text), c.Source)
	case "where-object":
		return someOf(p.input)
	case "select-object":
		items := p.input
		if b.has("first") || b.has("last") || b.has("skip") {
			items = someOf(items)
		}
		if b.has("expandproperty") {
			return p.property(items, strings.ToLower(b.text("expandproperty").Text), c.Source)
		}
		return items
	case "sort-object":
		return p.input
	case "out-null":
		return nil
	}
	return p.opaque(c.Source, p.input...)
}

func (p psReader) started(b binding, c Command) objects {
	p.acts = true // it has more ways than these to change what the program does
	if b.has("workingdirectory") {
		c.Dir = c.Abs(p.path(b.text("workingdirectory")))
	}
	for _, file := range slices.Concat(p.fill("/redirectstandardoutput", b), p.fill("/redirectstandarderror", b)) {
		c.Files = append(c.Files, File{Path: under(p.dir, file), Access: Writes, Redirect: true})
	}
	if strings.EqualFold(b.text("verb").Text, "runas") || b.has("credential") {
		c.Args = objects{{Text: "sudo"}}
	}
	return p.startProcess(c, b.text("filepath"), b.values["argumentlist"])
}

// startProcess follows a program whose arguments are joined into one line, which it takes apart again.
func (p psReader) startProcess(c Command, program argv.Word, args objects) objects {
	c.Args = slices.Concat(c.Args, objects{p.path(program)}, windowsFields(p.join(args, " "), true))
	p.unpiped().program(c)
	return p.opaque(c.Source)
}

func (p psReader) invokeCommand(b binding, c Command) (out objects) {
	c.Args = objects{{Text: "invoke-command"}}
	in := &invocation{Command: c, index: p.emit(c, p.frame), frame: p.frame}
	var args []argument
	for _, value := range b.values["argumentlist"] {
		args = append(args, argument{values: objects{value}, valued: true})
	}
	remote := len(b.rest) > 0 || slices.ContainsFunc([]string{"computername", "session", "hostname", "vmname"}, b.has)
	p.subshell(func() stream {
		if remote {
			p.leave(in, Host)
			p.frame, p.dir = in.frame, in.Dir
		}
		if b.has("filepath") {
			p.runAs("pwsh -File /filepath $argumentlist", b, p.begin(c.Source))
		}
		for _, code := range slices.Concat(b.values["scriptblock"], b.rest) {
			if called := p.things[code.Text]; called.block != nil {
				out = p.invoke(called, args, false)
			} else if isDownload(code) {
				p.emitted(in).Download = Piped
			}
		}
		return stream{}
	})
	return out
}
