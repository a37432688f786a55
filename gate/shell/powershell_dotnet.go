package shell

import (
	"encoding/base64"
	"path"
	"slices"
	"strconv"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gate/powershell"
)

// method is a method of .NET that is read as a Unix command. Its arguments are named by their places, from 0.
type method struct {
	types, names argv.Names // no types for a method of an object, which is then named "this"
	as           template
}

const fileSystemType = "microsoft.visualbasic.fileio.filesystem"

var methods = []method{
	{"io.file " + fileSystemType, "delete deletefile", "rm -- /0"},
	{"io.file", "writeall* create createtext openwrite", "tee -- /0 <1"},
	{"io.file", "appendall* appendtext", "tee -a -- /0 <1"},
	{"io.streamwriter", "new", "tee -a?1 -- /0"},
	{"io.file", "readall* readlines openread opentext", "cat -- /0"},
	{"io.streamreader", "new", "cat -- /0"},
	{"io.file", "copy", "cp -n!2 -- /0 /1"},
	{"io.file io.directory", "move", "mv -n!2 -- /0 /1"},
	{"io.file", "replace", "mv -- /0 /1"},
	{"io.file io.directory", "exists", "test -e /0"},
	{"io.directory", "delete", "rm -r?1 -- /0"},
	{fileSystemType, "deletedirectory", "rm -r -- /0"},
	{"io.directory", "createdirectory", "mkdir -- /0"},

	{"", "delete", "rm -r?0 -- /this"},
	{"", "deletefolder", "rm -r -- /0"},
	{"", "moveto", "mv -n!1 -- /this /0"},
	{"", "downloadstring downloaddata getstringasync", "curl -- $0"},
	{"", "downloadfile", "curl -o=/1 -- $0"},
}

// harmlessMethods only work out a value.
const harmlessMethods argv.Names = "trim* to* substring startswith endswith contains* indexof lastindexof pad* " +
	"equals replace split add* get* is* round floor ceiling min max abs match* escape parse* format join concat"

// member follows a property or a method.
func (p psReader) member(node *powershell.Member) objects {
	var this objects
	owner, static := node.Of.(*powershell.Type)
	if !static {
		this, owner = p.value(node.Of), &powershell.Type{}
	}
	name := strings.ToLower(p.text(node.Name).Text)
	p.acts = p.acts || node.Called
	args := make([]objects, len(node.Args))
	for i, arg := range node.Args {
		args[i] = p.value(arg)
	}
	if argv.Names("guid datetime datetimeoffset").Has(owner.Name) || slices.Equal(this, objects{someNumber()}) {
		return objects{someNumber()}
	}
	if !node.Called {
		return p.property(this, name, node.Source())
	}
	if list, ok := node.Of.(*powershell.Variable); ok && argv.Names("add addrange").Has(name) && len(args) == 1 {
		p.set(list.Name, slices.Concat(this, args[0]))
	}
	return p.method(owner.Name, this, name, args, node.Source())
}

func (p psReader) property(of objects, name, source string) objects {
	var out objects
	for _, item := range of {
		values, isEntry := p.entry(item, name)
		switch {
		case isEntry:
			out = append(out, values...)
		case argv.Names("fullname path pspath providerpath source currentuser* allusers*").Has(name):
			out = append(out, item)
		case item.Unknown:
			return p.opaque(source, of...)
		case name == "name", name == "basename":
			out = append(out, item.With(path.Base(item.Text)))
		case argv.Names("parent directory directoryname psparentpath").Has(name):
			out = append(out, p.parent(item))
		default:
			return p.opaque(source, of...)
		}
	}
	if len(of) == 0 {
		return p.opaque(source)
	}
	return out
}

func (p psReader) parent(item argv.Word) argv.Word {
	item = p.path(item)
	if item.Unknown {
		return item.With("$(Split-Path " + item.Text + ")")
	}
	if root, _, searched := strings.Cut(item.Text, "/**/"); searched {
		return some(item.With(root))
	}
	return item.With(paths.Clean(item.Text + "/.."))
}

func (p psReader) method(owner string, this objects, name string, args []objects, source string) objects {
	for _, m := range methods {
		ofOwner := m.types.Has(owner) || string(m.types) == owner
		if !ofOwner || !m.names.Has(name) {
			continue
		}
		bound := binding{values: map[string]objects{"this": this}, literal: true}
		for i, arg := range args {
			bound.values[strconv.Itoa(i)] = arg
		}
		c := p.begin(source)
		if owner != "" && p.level == 0 { // Set-Location does not move the process
			c.Dir = argv.Word{Text: p.env.Dir}
		}
		return p.runAs(m.as, bound, c)
	}
	flat := slices.Concat(args...)
	for _, declared := range [...]string{name, owner} { // by a class, whose constructor has its name
		if called, ok := p.session.functions["."+declared]; ok {
			p.invoke(called, asArguments(flat), false)
		}
	}
	out, known := p.staticValue(owner+"::"+name, flat, source)
	if owner == "" {
		out, known = p.instanceValue(this, name, flat)
	}
	if known {
		return out
	}
	if !harmlessMethods.Has(name) {
		p.emit(p.begin(source, argv.Word{Text: owner + "." + name}), p.frame)
	}
	p.followBlocks(flat)
	return p.opaque(source, slices.Concat(this, flat)...)
}

// instanceValue follows the methods of texts, lists and blocks.
func (p psReader) instanceValue(this objects, name string, args objects) (objects, bool) {
	first := Join(args[:min(1, len(args))], "")
	var out objects
	switch name {
	case "tostring", "tolower", "toupper":
		return this, true
	case "trim", "trimend":
		for _, text := range this {
			if first.Text == "" {
				out = append(out, text.With(strings.TrimSpace(text.Text)))
			} else {
				out = append(out, text.With(strings.TrimRight(text.Text, first.Text)))
			}
		}
	case "replace":
		out = p.replaced(this, first, p.join(args[min(1, len(args)):], ""))
	case "split":
		out = p.split(this, first)
	case "getstring": // of an encoding, whose bytes are a text here
		return objects{first.With(without(first.Text, "\x00"))}, true
	case "foreach", "where":
		p.input = this
		out = p.followBlocks(args)
		if name == "where" {
			out = someOf(this)
		}
		return out, true
	case "invoke", "invokereturnasis":
		code := p.join(this, "\n")
		if called := p.things[code.Text]; called.block != nil {
			return p.invoke(called, asArguments(args), false), true
		}
		return p.runAs("eval -- $code", binding{values: map[string]objects{"code": {code}}}, p.begin(code.Text)), true
	}
	return out, out != nil
}

// staticValue follows the static methods that work out a path or code, or that change the environment.
func (p psReader) staticValue(name string, args objects, source string) (objects, bool) {
	first, rest := Join(args[:min(1, len(args))], ""), args[min(1, len(args)):]
	var value argv.Word
	switch name {
	case "io.path::combine", "io.path::join":
		value = p.join(args, "/")
	case "io.path::gettemppath":
		value.Text = p.windowsVariable("TEMP")
	case "io.path::gettempfilename":
		value = p.temporaryFile()
	case "io.path::changeextension":
		value = p.join(objects{first.With(strings.TrimSuffix(first.Text, path.Ext(first.Text))), Join(rest, "")}, "")
	case "io.path::getrandomfilename":
		value = someNumber()
	case "io.path::getfullpath", "io.directoryinfo::new", "io.fileinfo::new":
		value = under(p.dir, p.path(first))
	case "io.path::getdirectoryname":
		value = p.parent(first)
	case "environment::getfolderpath":
		value.Text = p.specialFolder(first.Text)
	case "environment::getenvironmentvariable":
		value = p.environment(first.Text, "$("+source+")")
	case "environment::setenvironmentvariable":
		if len(rest) > 0 && argv.Names("user machine").Has(strings.ToLower(rest[len(rest)-1].Text)) {
			p.run(p.begin(source, argv.Word{Text: "setx"}, first), p.frame)
		} else {
			p.setEnvironment(first.Text, Join(rest[:min(1, len(rest))], ""), source, p.frame)
		}
		return nil, true
	case "diagnostics.process::start":
		return p.startProcess(p.begin(source), first, rest), true
	case "scriptblock::create", "management.automation.scriptblock::create":
		return p.compile(first), true
	case "convert::frombase64string":
		decoded, _ := base64.StdEncoding.DecodeString(first.Text) // what is not base64 gives no value
		value.Text = string(decoded)
	case "convert::tostring":
		value = first
	}
	return objects{value}, value.Text != ""
}

// asCode takes code with a download anywhere in it for that download: installers are run by "& { $(irm …) } -Quiet".
func asCode(code argv.Word) argv.Word {
	if code.Fetched {
		code.Text = "$(download)"
	}
	return code
}

// compile returns code as a block, or as it is if it cannot be read.
func (p psReader) compile(code argv.Word) objects {
	code = asCode(code)
	if isDownload(code) || !p.spend(parseCost+len(code.Text)) {
		return objects{code}
	}
	if script, err := powershell.Parse(code.Text); err == nil && !code.Unknown {
		p.things[code.Text] = thing{block: &script.Block, frame: p.frame}
	}
	return objects{code}
}

func (p psReader) temporaryFile() argv.Word {
	p.serial++
	return argv.Word{Text: p.windowsVariable("TEMP") + "/tmpXXXX" + strconv.Itoa(p.serial)}
}

// specialFolder returns the folder that .NET knows by a name, or "".
func (p psReader) specialFolder(name string) string {
	switch name = strings.ToLower(strings.TrimSuffix(name[strings.LastIndexByte(name, ':')+1:], ")")); name {
	case "userprofile":
		return p.env.Home
	case "desktop":
		return p.env.Home + "/Desktop"
	case "mydocuments", "personal":
		return p.env.Home + "/Documents"
	case "applicationdata":
		return p.windowsVariable("APPDATA")
	case "localapplicationdata":
		return p.windowsVariable("LOCALAPPDATA")
	}
	return ""
}
