package shell

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
	"gitvow/gate/powershell"
)

const (
	// psPrefix keeps PowerShell's variables apart from the environment's.
	psPrefix = "powershell "

	psTrue  = "True"
	psFalse = "False"
)

// opaque stands for the value of code that cannot be worked out. It comes from the network if a source does.
func (p psReader) opaque(code string, sources ...argv.Word) objects {
	if !p.spend(len(code)) {
		code = ""
	}
	fetched := slices.ContainsFunc(sources, func(source argv.Word) bool { return source.Fetched })
	return objects{{Text: "$(" + code + ")", Unknown: true, Fetched: fetched}}
}

// join is Join within the limit on work.
func (r *reader) join(words []argv.Word, separator string) argv.Word {
	size := 0
	for _, word := range words {
		size += len(word.Text) + len(separator)
	}
	if !r.spend(size) {
		return unknown("$_")
	}
	return Join(words, separator)
}

func (p psReader) text(node powershell.Node) argv.Word { return p.join(p.value(node), " ") }

func (p psReader) expression(node powershell.Node) objects {
	var out objects
	switch node := node.(type) {
	case *powershell.Text:
		for _, part := range node.Parts {
			if part.Expanded != nil {
				out = append(out, p.text(part.Expanded))
			} else {
				out = append(out, p.frame.literal(part.Plain))
			}
		}
		return objects{p.join(out, "")}
	case *powershell.Variable:
		return p.variable(node)
	case *powershell.Group:
		return p.statements(node.Body)
	case *powershell.Array:
		for _, item := range node.Items {
			out = append(out, p.value(item)...)
		}
	case *powershell.Block: // whose text is its code, as in PowerShell
		code := node.Source()[1:len(node.Source())-1] + "\n"
		p.spend(len(code))
		p.things[code] = thing{block: node, frame: p.frame}
		return objects{{Text: code}}
	case *powershell.Table:
		entries := []argument{}
		for i, key := range node.Keys {
			entries = append(entries, tableEntry(p.text(key), p.value(node.Values[i])))
		}
		return p.table(entries)
	case *powershell.Type:
		p.acts = true // to convert a value is to run a constructor
		out = p.value(node.Operand)
		if node.Name == "void" {
			return nil
		}
		if argv.Names("char char[] byte[] int").Has(node.Name) {
			return p.opaque(node.Source(), out...)
		}
	case *powershell.Member:
		return p.member(node)
	case *powershell.Index:
		return p.index(node)
	case *powershell.Operation:
		out = p.value(node.First)
		isList := p.isList(node.First)
		for _, step := range node.Steps {
			if !p.spend(len(out) * stepCost) {
				break
			}
			left, right := out, p.value(step.Operand)
			if step.Operator == "+" && isList {
				out = slices.Concat(left, right)
			} else if out = p.operate(left, step.Operator, right); out == nil {
				out = p.opaque(node.Source(), slices.Concat(left, right)...)
			}
		}
	}
	return out
}

// tableEntry returns a key and its values as the argument that they are when the table is splatted.
func tableEntry(key argv.Word, values objects) argument {
	return argument{name: "-" + key.Text, values: values, valued: true}
}

func (p psReader) table(entries []argument) objects {
	p.serial++
	name := unknown("$(@{" + strconv.Itoa(p.serial) + "})")
	p.things[name.Text] = thing{table: entries}
	return objects{name}
}

// entry returns what a hash table holds under a key.
func (p psReader) entry(table argv.Word, key string) (objects, bool) {
	entries := p.things[table.Text].table
	p.spend(len(entries))
	for _, entry := range slices.Backward(entries) {
		if strings.EqualFold(entry.name[1:], key) {
			return entry.values, true
		}
	}
	return nil, false
}

func (p psReader) index(node *powershell.Index) objects {
	of, key := p.value(node.Of), p.text(node.Key)
	if len(of) == 1 {
		if values, ok := p.entry(of[0], key.Text); ok {
			return values
		}
	}
	at, err := strconv.Atoi(key.Text)
	switch {
	case len(of) == 1 && of[0].Glob:
		return someOf(of)
	case err == nil && at >= 0 && at < len(of) && !argv.List(of).HasUnknown():
		return of[at : at+1]
	}
	return p.opaque(node.Source(), of...)
}

// unscoped returns a variable's name without its scope, and whether that scope outlasts a function.
func unscoped(name string) (bare string, outer bool) {
	scope, bare, found := strings.Cut(name, ":")
	if !found || !argv.Names("global script local private using variable").Has(scope) {
		return name, false
	}
	return bare, scope == "global" || scope == "script"
}

func (p psReader) variable(node *powershell.Variable) objects {
	name, _ := unscoped(node.Name)
	if inherited, ok := strings.CutPrefix(name, "env:"); ok {
		return objects{p.environment(inherited, node.Source())}
	}
	if name == "psitem" {
		name = "_"
	}
	if v, ok := p.visible(psPrefix + name); ok {
		return v.values
	}
	var value argv.Word
	switch name {
	case "null":
		return nil
	case "true":
		value.Text = psTrue
	case "false":
		value.Text = psFalse
	case "home":
		value.Text = p.env.Home
	case "pwd":
		value = p.dir
	case "profile":
		value.Text = p.env.Home + "/Documents/PowerShell/Microsoft.PowerShell_profile.ps1"
	case "pscommandpath":
		value.Text = p.frame.script
	case "psscriptroot":
		value.Text = strings.TrimSuffix(path.Dir(p.frame.script), ".")
	case "pid", "lastexitcode":
		value = someNumber()
	}
	if value.Text == "" {
		value = unknown(node.Source())
	}
	return objects{value}
}

func (p psReader) set(name string, values objects) {
	name, outer := unscoped(name)
	if name == "home" { // it is read-only, and the script goes on with the real one
		return
	}
	delete(p.given, name)
	p.store(psPrefix+name, variable{values: values, set: true, exported: outer, level: p.level})
}

func (p psReader) assignment(node *powershell.Assignment) {
	p.acts = true
	values := p.value(node.Value)
	switch {
	case node.Operator == "=", node.Operator == "??=":
		declared, name, _ := strings.Cut(strings.ToLower(node.Target.Source()), "$")
		p.lists["$"+name] = p.isList(node.Value) || strings.Contains(declared, "[]")
	case node.Operator == "+=" && p.isList(node.Target):
		values = slices.Concat(p.value(node.Target), values)
	case node.Operator == "+=":
		values = p.add(p.value(node.Target), values)
	default:
		values = objects{someNumber()}
	}
	p.assignTo(node.Target, values, node.Source())
}

func (p psReader) assignTo(target powershell.Node, values objects, source string) {
	switch target := target.(type) {
	case *powershell.Variable:
		if name, ok := strings.CutPrefix(target.Name, "env:"); ok {
			p.setEnvironment(name, p.join(values, " "), source, p.frame)
		} else if target.Name != "null" {
			p.set(target.Name, values)
		}
	case *powershell.Type:
		p.assignTo(target.Operand, values, source)
	case *powershell.Array:
		for i, item := range target.Items {
			if len(values) == len(target.Items) {
				p.assignTo(item, values[i:i+1], source)
			} else {
				p.assignTo(item, p.opaque(item.Source(), values...), source)
			}
		}
	case *powershell.Member:
		p.assignEntry(target.Of, target.Name, values, source)
	case *powershell.Index:
		p.assignEntry(target.Of, target.Key, values, source)
	}
}

// assignEntry sets a key of a hash table. To set a part of anything else is to run code that is not known.
func (p psReader) assignEntry(of, key powershell.Node, values objects, source string) {
	holder, name := p.text(of), p.text(key)
	if entries := p.things[holder.Text].table; entries != nil {
		p.things[holder.Text] = thing{table: append(entries, tableEntry(name, values))}
		return
	}
	if named, ok := of.(*powershell.Variable); ok {
		p.set(named.Name, p.opaque(named.Source()))
	}
	p.emit(p.begin(source, argv.Word{Text: "." + name.Text}), p.frame)
}

// isList reports whether a value is written as a list, which it is even if it holds one item.
func (p psReader) isList(node powershell.Node) bool {
	if node == nil {
		return false
	}
	return strings.HasPrefix(node.Source(), "@(") || p.lists[strings.ToLower(node.Source())]
}

// add joins two texts, or two lists.
func (p psReader) add(left, right objects) objects {
	if len(left) != 1 || len(right) != 1 {
		return slices.Concat(left, right)
	}
	if strings.Trim(left[0].Text+right[0].Text, "0123456789[-]*") == "" {
		return objects{someNumber()}
	}
	return objects{p.join(objects{left[0], right[0]}, "")}
}

// operate applies an operator, or returns nil if the result cannot be worked out.
func (p psReader) operate(left objects, operator string, right objects) objects {
	switch operator {
	case "+", ",":
		return p.add(left, right)
	case "..":
		return objects{someNumber()}
	case "-f":
		return objects{p.format(p.join(left, " "), right)}
	case "-join":
		if left == nil {
			return objects{p.join(right, "")}
		}
		return objects{p.join(left, p.join(right, "").Text)}
	case "-split", "-replace", "-creplace":
		if len(right) == 0 || regexp.QuoteMeta(right[0].Text) != right[0].Text {
			return nil
		}
		if operator == "-split" {
			return p.split(left, right[0])
		}
		return p.replaced(left, right[0], p.join(right[1:], ""))
	}
	return nil
}

func (p psReader) format(template argv.Word, values objects) argv.Word {
	var pieces objects
	for rest := template.Text; rest != ""; {
		before, after, _ := strings.Cut(rest, "{")
		field, after, _ := strings.Cut(after, "}")
		pieces, rest = append(pieces, template.With(before)), after
		number, _, _ := strings.Cut(field, ":")
		if at, err := strconv.Atoi(number); err == nil && at >= 0 && at < len(values) {
			pieces = append(pieces, values[at])
		} else if field != "" {
			pieces = append(pieces, unknown("${"+field+"}"))
		}
	}
	return p.join(pieces, "")
}

func (p psReader) split(texts objects, separator argv.Word) (out objects) {
	for _, text := range texts {
		if text.Unknown || separator.Unknown || !p.spend(len(text.Text)*stepCost) {
			return nil
		}
		for piece := range strings.SplitSeq(text.Text, cmp.Or(separator.Text, " ")) {
			out = append(out, text.With(piece))
		}
	}
	return out
}

func (p psReader) replaced(texts objects, old, with argv.Word) (out objects) {
	for _, text := range texts {
		size := len(text.Text) + strings.Count(text.Text, old.Text)*len(with.Text)
		if text.Unknown || old.Unknown || !p.spend(size) {
			return nil
		}
		out = append(out, text.Doubting(with).With(strings.ReplaceAll(text.Text, old.Text, with.Text)))
	}
	return out
}

// path returns the file that a cmdlet takes a text for, without regard to wildcards.
func (p psReader) path(name argv.Word) argv.Word {
	text := name.Text
	if _, rest, ok := strings.Cut(text, "FileSystem::"); ok {
		text = rest
	}
	text = paths.FromWindows(text, p.dir.Text)
	if text == "~" || strings.HasPrefix(text, "~/") {
		text = p.env.Home + text[1:]
	}
	p.spend(len(text))
	return name.With(text)
}

// someOf returns listings of which only some files are left.
func someOf(items objects) objects {
	out := slices.Clone(items)
	for i, item := range out {
		if folder, all := strings.CutSuffix(item.Text, "/*"); all && item.Glob {
			out[i] = some(item.With(strings.TrimSuffix(folder, "/**")))
		}
	}
	return out
}
