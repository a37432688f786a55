package shell

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/powershell"
)

// argument is "value", "-Name" or "-Name:value", worked out.
type argument struct {
	name   string // with its dash
	values objects
	valued bool
	commas bool // it is written "a,b", which a program gets as one word
	splat  bool // it is "@name" with an unknown value, so it may stand for any parameters
}

func (p psReader) arguments(written []powershell.Argument) []argument {
	var args []argument
	for _, arg := range written {
		values := p.value(arg.Value)
		switch {
		case arg.Verbatim != "":
			for _, word := range windowsFields(p.frame.literal(p.expandPercents(arg.Verbatim)), true) {
				args = append(args, argument{values: objects{word}, valued: true})
			}
		case arg.Splat && len(values) == 1 && p.things[values[0].Text].table != nil:
			args = append(args, p.things[values[0].Text].table...)
		case arg.Splat && argv.List(values).HasUnknown() && len(values) == 1:
			args = append(args, argument{values: values, valued: true, splat: true})
		case arg.Splat:
			args = append(args, asArguments(values)...)
		default:
			_, isArray := arg.Value.(*powershell.Array)
			commas := isArray && !strings.Contains(arg.Value.Source(), " ")
			args = append(args, argument{name: arg.Name, values: values, valued: arg.Value != nil, commas: commas})
		}
		if !p.spend(len(args)) {
			break
		}
	}
	return args
}

// asArguments reads words as a script's arguments.
func asArguments(words []argv.Word) []argument {
	args := make([]argument, len(words))
	for i, word := range words {
		name, value, valued := strings.Cut(word.Text, ":")
		if len(name) < 2 || name[0] != '-' || name[1] == '-' || word.Unknown {
			name, value, valued = "", word.Text, true
		}
		args[i] = (argument{name: name, valued: valued})
		if valued {
			args[i].values = objects{word.With(value)}
		}
	}
	return args
}

// words returns the argument as a program gets it.
func (a argument) words() []argv.Word {
	switch {
	case a.name != "" && a.valued:
		value := Join(a.values, ",")
		return []argv.Word{value.With(a.name + ":" + value.Text)}
	case a.name != "":
		return []argv.Word{{Text: a.name}}
	case a.commas:
		return []argv.Word{Join(a.values, ",")}
	}
	return a.values
}

// signature is the parameters of a cmdlet, a function or a script, each as "name" or "name|alias|…".
type signature struct {
	positional, valued, switches []string
	common                       bool // it has the parameters that all cmdlets have
}

const (
	commonValued = "erroraction|ea warningaction|wa informationaction|infa progressaction|proga errorvariable|ev " +
		"warningvariable|wv informationvariable|iv outvariable|ov outbuffer|ob pipelinevariable|pv"
	commonSwitches = "verbose|vb debug|db whatif|wi confirm|cf"
)

// binding is arguments, matched to parameters.
type binding struct {
	values  map[string]objects
	rest    objects // what no parameter takes
	loose   bool    // PowerShell would not know which parameter is meant, or has none for an argument
	literal bool    // paths have no wildcards
}

// on reports whether a switch is given and not turned off. One whose value is unknown may be on.
func (b binding) on(name string) bool {
	value := strings.ToLower(Join(b.values[name], "").Text)
	return value != "" && !argv.Names("false $false 0").Has(value)
}

func (b binding) has(name string) bool { return len(b.values[name]) > 0 }

func (b binding) text(name string) argv.Word { return Join(b.values[name], " ") }

// candidate is a parameter that a written name may stand for.
type candidate struct {
	name     string
	isSwitch bool
}

// find returns the parameters that a name spells or abbreviates. A command's own come before the common ones.
func (s signature) find(written string) []candidate {
	var exact, abbreviated []candidate
	abbreviates := func(name string) bool { return strings.HasPrefix(name, written) }
	search := func(parameters []string, isSwitch bool) {
		for _, parameter := range parameters {
			spellings := strings.Split(parameter, "|")
			if slices.Contains(spellings, written) {
				exact = append(exact, candidate{spellings[0], isSwitch})
			} else if slices.ContainsFunc(spellings, abbreviates) {
				abbreviated = append(abbreviated, candidate{spellings[0], isSwitch})
			}
		}
	}
	search(s.switches, true)
	search(s.positional, false)
	search(s.valued, false)
	own := abbreviated
	if s.common {
		search(strings.Fields(commonValued), false)
		search(strings.Fields(commonSwitches), true)
	}
	switch {
	case len(exact) > 0:
		return exact[:1]
	case len(own) > 0:
		return own
	}
	return abbreviated
}

// bind matches arguments to parameters. Where PowerShell would refuse, it takes the likeliest reading.
func (s signature) bind(args []argument) binding {
	b := binding{values: map[string]objects{}}
	var unnamed []argument
	for i := 0; i < len(args); i++ {
		arg := args[i]
		b.loose = b.loose || arg.splat
		var found []candidate
		if arg.name != "" {
			found = s.find(strings.ToLower(arg.name[1:]))
			b.loose = b.loose || len(found) != 1
		}
		switch {
		case s.common && arg.name == "" && Join(arg.values, "").Text == "--":
		case len(found) == 0:
			unnamed = append(unnamed, arg)
		case arg.valued:
			b.values[found[0].name] = arg.values
		case found[0].isSwitch:
			b.values[found[0].name] = objects{{Text: psTrue}}
		case i+1 < len(args) && args[i+1].name == "":
			i++
			b.values[found[0].name] = args[i].values
		default:
			b.loose = true
		}
	}
	free := s.freePositions(b)
	for _, arg := range unnamed {
		if len(free) > 0 && arg.name == "" {
			b.values[free[0]], free = arg.values, free[1:]
		} else {
			arg.commas = false
			b.rest = append(b.rest, arg.words()...)
		}
	}
	return b
}

// freePositions returns the positional parameters that have not been given by name.
func (s signature) freePositions(b binding) []string {
	var free []string
	for _, parameter := range s.positional {
		name, _, _ := strings.Cut(parameter, "|")
		_, named := b.values[name]
		if takenLiterally := name == "path" && b.has("literalpath"); !named && !takenLiterally {
			free = append(free, name)
		}
	}
	return free
}

// template writes a Unix command from a binding. Its words stand for themselves, except for these:
//
//	$name     the parameter's values
//	/name     its values, as paths
//	<name     its values, as the input
//	-x?name   -x, if the switch is on
//	-x!name   -x, unless it is
//	-x=$name  -x before each value; likewise -x=/name
type template string

// runAs follows the command that a template writes.
func (p psReader) runAs(as template, b binding, c Command) objects {
	for field := range strings.FieldsSeq(string(as)) {
		option, name := field, ""
		if at := strings.IndexAny(field, "?!="); at > 0 {
			option, name = field[:at], field[at:]
		}
		switch {
		case field[0] == '<':
			if b.has(field[1:]) {
				p.input, p.piped = b.values[field[1:]], true
			}
		case name == "":
			c.Args = append(c.Args, p.fill(field, b)...)
		case name[0] == '=':
			for _, value := range p.fill(name[1:], b) {
				c.Args = append(c.Args, argv.Word{Text: option}, value)
			}
		case b.on(name[1:]) == (name[0] == '?'):
			c.Args = append(c.Args, argv.Word{Text: option})
		}
	}
	return p.program(c)
}

func (p psReader) fill(field string, b binding) objects {
	switch field[0] {
	case '$':
		return b.values[field[1:]]
	case '/':
		var files objects
		for _, name := range b.values[field[1:]] {
			file := p.path(name)
			if !b.literal && isPattern(file.Text) {
				file.Glob = true
			}
			files = append(files, file)
		}
		return files
	}
	return objects{{Text: field}}
}
