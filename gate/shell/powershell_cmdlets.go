package shell

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
)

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
