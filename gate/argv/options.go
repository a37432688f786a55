package argv

import (
	"slices"
	"strings"
)

// Names is a set of words, separated by spaces: a constant that costs nothing
// at start-up. "--rec[ursive]" stands for every abbreviation from --rec up,
// "delete-*" for every word that begins so, "--*-dir" for one that also ends so,
// and "*cache*" for every word that holds it.
type Names string

// Has reports whether word is in the set.
func (n Names) Has(word string) bool {
	if word == "" {
		return false
	}
	if len(n) >= shortestOutlined && outlining.Load() {
		o := outlines[n.firstPlace()].Load()
		if !o.isOf(n) {
			o = n.outline()
		}
		if o != nil {
			return o.initials.Admit(word) && o.holds(word)
		}
	}
	for at := range len(n) {
		mayMatch := n[at] == word[0] || n[at] == '*' // spares most names the full comparison
		if !mayMatch {
			continue
		}
		if at > 0 && n[at-1] != ' ' {
			continue
		}
		end := at + 1
		for end < len(n) && n[end] != ' ' {
			end++
		}
		if n[at] != ' ' && spells(string(n[at:end]), word) {
			return true
		}
	}
	return false
}

func spells(name, word string) bool {
	switch last := len(name) - 1; {
	case name[last] == '*' && name[0] == '*' && last > 1:
		return strings.Contains(word, name[1:last])
	case name[last] == '*':
		return strings.HasPrefix(word, name[:last])
	case name[0] == '*':
		return strings.HasSuffix(word, name[1:])
	case name[last] == ']' && last > 1:
		least, more, _ := strings.Cut(name[:last], "[")
		extra, ok := strings.CutPrefix(word, least)
		return ok && strings.HasPrefix(more, extra)
	}
	start, end, hasGap := strings.Cut(name, "*")
	if !hasGap {
		return name == word
	}
	rest, begins := strings.CutPrefix(word, start)
	return begins && strings.HasSuffix(rest, end)
}

// Option is one option on a command line.
type Option struct {
	Name  string // with its dashes; -rf is two options
	Value Word
	// Next is the index of the operand that directly follows an option without
	// a value, and so would be its value if it took one; otherwise -1.
	Next int
}

// Options is a command line taken apart.
type Options struct {
	Given    []Option
	Operands []Word
	// Dashes is the number of operands before "--", or -1 if there is none.
	Dashes int
}

// LongOnly begins the list of options that take a value, for a program that has
// no bundles: -force is one option, the same as --force.
const LongOnly Names = "-- "

// Split takes arguments apart as getopt does, given the options that take a
// value. One listed as "-i?" takes a value only if it is attached.
func Split(args []Word, valued Names) Options { return split(args, valued, false) }

// Leading is Split for a program whose options end at its first operand.
func Leading(args []Word, valued Names) Options { return split(args, valued, true) }

func split(args []Word, valued Names, leading bool) Options {
	o := Options{Dashes: -1}
	longOnly := strings.HasPrefix(string(valued), string(LongOnly))
	for i := 0; i < len(args); i++ {
		arg := args[i]
		var wantsValue bool
		switch {
		case arg.Text == "--":
			o.Dashes = len(o.Operands)
			o.Operands = append(o.Operands, args[i+1:]...)
			return o
		case len(arg.Text) < 2 || arg.Text[0] != '-':
			if leading {
				o.Operands = slices.Clip(args[i:])
				return o
			}
			o.Operands = append(o.Operands, arg)
		case arg.Text[1] == '-' || longOnly:
			wantsValue = o.addLong(arg, valued)
		default:
			wantsValue = o.addBundle(arg, valued)
		}
		if wantsValue && i+1 < len(args) {
			i++
			last := &o.Given[len(o.Given)-1]
			last.Value, last.Next = args[i], -1
		}
	}
	return o
}

func (o *Options) addLong(arg Word, valued Names) (wantsValue bool) {
	name, value, attached := strings.Cut(arg.Text, "=")
	if len(name) > 2 && name[1] != '-' {
		name = "-" + name
	}
	if attached {
		o.Given = append(o.Given, Option{name, arg.With(value), -1})
		return false
	}
	o.Given = append(o.Given, Option{Name: name, Next: len(o.Operands)})
	return valued.Has(name)
}

func (o *Options) addBundle(arg Word, valued Names) (wantsValue bool) {
	for i := 1; i < len(arg.Text); i++ {
		name, rest := arg.Text[:2], arg.Text[i+1:]
		if i > 1 {
			name = "-" + arg.Text[i:i+1]
		}
		takes := valued.Has(name)
		takesAttached := rest != "" && valued.Has(name+"?")
		if takes || takesAttached || strings.HasPrefix(rest, "=") {
			o.Given = append(o.Given, Option{name, arg.With(strings.TrimPrefix(rest, "=")), -1})
			return takes && rest == ""
		}
		o.Given = append(o.Given, Option{Name: name, Next: len(o.Operands)})
	}
	return false
}

// Has reports whether any of the options is given.
func (o Options) Has(names Names) bool {
	_, given := o.Value(names)
	return given
}

// Only reports whether no option but these is given.
func (o Options) Only(names Names) bool {
	return !slices.ContainsFunc(o.Given, func(option Option) bool { return !names.Has(option.Name) })
}

// Value returns the last value given for any of the options.
func (o Options) Value(names Names) (Word, bool) {
	for _, option := range slices.Backward(o.Given) {
		if names.Has(option.Name) {
			return option.Value, true
		}
	}
	return Word{}, false
}

// Text returns the text of the last value given for any of the options, or "".
func (o Options) Text(names Names) string {
	value, _ := o.Value(names)
	return value.Text
}

// On reports whether a switch is given, and not turned off afterwards.
func (o Options) On(on, off Names) bool {
	for _, option := range slices.Backward(o.Given) {
		if on.Has(option.Name) || off.Has(option.Name) {
			return on.Has(option.Name)
		}
	}
	return false
}

// Values returns every value given for the options.
func (o Options) Values(names Names) []Word {
	var values []Word
	for _, option := range o.Given {
		if names.Has(option.Name) {
			values = append(values, option.Value)
		}
	}
	return values
}

// Operand returns the text of an operand, or "" if there are too few.
func (o Options) Operand(index int) string {
	if index >= len(o.Operands) {
		return ""
	}
	return o.Operands[index].Text
}

// From returns the operands from an index on.
func (o Options) From(index int) []Word { return o.Operands[min(index, len(o.Operands)):] }
