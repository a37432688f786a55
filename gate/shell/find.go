package shell

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// selection stands for some of what lies under a folder.
func selection(root argv.Word, pattern string) argv.Word {
	root.Glob = true
	return root.With(strings.TrimSuffix(root.Text, "/") + "/**/" + pattern)
}

// some stands for files under a folder that were picked by something other than a name.
func some(root argv.Word) argv.Word { return selection(root, "?*") }

// everything stands for all that a folder holds.
func everything(root argv.Word) argv.Word {
	root.Glob = true
	return root.With(strings.TrimSuffix(root.Text, "/") + "/*")
}

func listing(paths []argv.Word) stream { return printed(Join(paths, "\n")) }

// search is what the tests of a find expression select, as far as it has been read.
type search struct {
	roots    []argv.Word
	names    []string
	narrowed bool
	shallow  bool // -maxdepth 0: only the roots themselves
}

func (s search) matches() []argv.Word {
	var paths []argv.Word
	for _, root := range s.roots {
		switch {
		case s.shallow:
			paths = append(paths, root)
		case len(s.names) > 0:
			for _, name := range s.names[:min(len(s.names), MaxDepth)] {
				paths = append(paths, selection(root, name))
			}
		case s.narrowed:
			paths = append(paths, some(root))
		default:
			paths = append(paths, everything(root))
		}
	}
	return paths
}

// test takes in one test and its argument.
func (s *search) test(name, argument string, negated bool) {
	switch {
	case name == "-maxdepth":
		s.shallow = argument == "0"
	case name == "-prune" && argv.Names("-o -or").Has(argument):
		s.names, s.narrowed = nil, false // what came before is what the search leaves out
	case negated:
	case name == "-name" || name == "-iname":
		if argument != "*" {
			s.names = append(s.names, argument)
		}
	case name == "-type":
		s.narrowed = s.narrowed || !argv.Names("f d").Has(argument)
	case argv.Names("-path -ipath -wholename -regex -iregex -mtime -mmin -atime -amin -ctime -cmin -newer* -size -empty -perm -user -group -links -inum -xtype -lname -samefile").Has(name):
		s.narrowed = true
	}
}

func (r *reader) find(in *invocation) stream {
	args := in.args()
	for len(args) > 0 && argv.Names("-H -L -P -E -x -s -O* --").Has(args[0].Text) {
		args = args[1:]
	}
	var s search
	for ; len(args) > 0 && !argv.Names("-* ( !").Has(args[0].Text); args = args[1:] {
		s.roots = append(s.roots, args[0])
	}
	if len(s.roots) == 0 {
		s.roots = []argv.Word{{Text: "."}}
	}
	var out collector
	for i := 0; i < len(args) && r.spend(len(s.roots)*(1+len(s.names))); i++ {
		var next argv.Word
		if i+1 < len(args) {
			next = args[i+1]
		}
		switch name := args[i].Text; name {
		case "-delete":
			r.addFiles(in, File{Access: Removes, Recursive: true}, s.matches()...)
		case "-fprint", "-fprint0", "-fprintf", "-fls":
			r.addFiles(in, File{Access: Writes}, next)
		case "-exec", "-execdir", "-ok", "-okdir":
			command := args[i+1:]
			if end := slices.IndexFunc(command, func(arg argv.Word) bool { return arg.Text == ";" || arg.Text == "+" }); end >= 0 {
				command = command[:end]
			}
			out.add(r.forEach(in, command, "{}", s.matches()), in.frame)
			i += len(command) + 1
			s.narrowed = true
		case "-printf":
			out.add(unknownStream(), in.frame)
		default:
			s.test(name, next.Text, i > 0 && argv.Names("! -not").Has(args[i-1].Text))
		}
	}
	if out.empty() {
		return listing(s.matches())
	}
	return out.stream()
}

// forEach starts a command once for each item, put in place of a marker.
func (r *reader) forEach(in *invocation, command []argv.Word, marker string, items []argv.Word) stream {
	var out collector
	for _, item := range items {
		args := slices.Clone(command)
		for i, arg := range args {
			count := strings.Count(arg.Text, marker)
			if !r.spend(stepCost + len(arg.Text) + count*len(item.Text)) {
				return unknownStream()
			}
			if count > 0 {
				args[i] = arg.Doubting(item).With(strings.ReplaceAll(arg.Text, marker, item.Text))
			}
		}
		out.add(r.start(in, args), in.frame)
	}
	return out.stream()
}

func (r *reader) fd(in *invocation) stream {
	args := in.args()
	var command []argv.Word
	if at := slices.IndexFunc(args, func(arg argv.Word) bool { return argv.Names("-x -X --exec --exec-batch").Has(arg.Text) }); at >= 0 {
		args, command = args[:at], args[at+1:]
	}
	o := argv.Split(args, "-e --extension -t --type -E --exclude -d --max-depth -S --size --changed-within --changed-before")
	hasPattern := o.Operand(0) != "" && o.Operand(0) != "."
	s := search{roots: o.From(1), narrowed: hasPattern || o.Has("-e --extension -S --size --changed-*")}
	if len(s.roots) == 0 {
		s.roots = []argv.Word{{Text: "."}}
	}
	if len(command) == 0 {
		return listing(s.matches())
	}
	return r.forEach(in, withMarker(command), "{}", s.matches())
}

// withMarker adds {} to a command that does not say where its item goes.
func withMarker(command []argv.Word) []argv.Word {
	if slices.ContainsFunc(command, func(arg argv.Word) bool { return strings.Contains(arg.Text, "{}") }) {
		return command
	}
	return append(slices.Clip(command), argv.Word{Text: "{}"})
}

// takeItems returns the arguments that a command reads from its input, which the commands it starts do not get.
func (r *reader) takeItems(in *invocation, byLine bool) []argv.Word {
	input := in.frame.stdin.Word
	in.frame.stdin = unknownStream()
	if strings.TrimSpace(input.Text) == "" || !r.spend(len(input.Text)) {
		return []argv.Word{{Text: "$INPUT", Unknown: true, Fetched: input.Fetched}}
	}
	if !byLine {
		items := splitBlanks(input)
		for i, item := range items {
			items[i].Text = strings.Trim(item.Text, `"'`)
		}
		return items
	}
	var items []argv.Word
	for line := range strings.FieldsFuncSeq(input.Text, func(c rune) bool { return c == '\n' || c == 0 }) {
		items = append(items, input.With(line))
	}
	return items
}

func (r *reader) xargs(in *invocation) stream {
	o := argv.Leading(in.args(), "-I -J -i? -n -L -P -s -d -E -a -R -S --max-args --max-procs --max-chars --delimiter --arg-file")
	if len(o.Operands) == 0 {
		return in.frame.stdin
	}
	if file, ok := o.Value("-a --arg-file"); ok {
		in.frame.stdin = r.texts.open(in.Abs(file))
	}
	r.wraps(in)
	marker, replaces := o.Value("-I -J -i --replace")
	items := r.takeItems(in, replaces || o.Has("-0 --null -d --delimiter"))
	if !replaces {
		return r.start(in, slices.Concat(o.Operands, items))
	}
	if marker.Text == "" {
		marker.Text = "{}"
	}
	return r.forEach(in, o.Operands, marker.Text, items)
}

func (r *reader) parallel(in *invocation) stream {
	command := argv.Leading(in.args(), "-j --jobs -P -n -N -S --sshlogin -a --colsep --halt --timeout --delay --joblog").Operands
	var items []argv.Word
	if at := slices.IndexFunc(command, func(arg argv.Word) bool { return arg.Text == ":::" }); at >= 0 {
		command, items = command[:at], command[at+1:]
	} else {
		items = r.takeItems(in, true)
	}
	r.wraps(in)
	return r.forEach(in, []argv.Word{{Text: "sh"}, {Text: "-c"}, Join(withMarker(command), " ")}, "{}", items)
}
