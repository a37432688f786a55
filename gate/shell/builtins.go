package shell

import (
	"slices"
	"strconv"
	"strings"

	"gitvow/gate/argv"
)

// builtin follows the commands that change the shell itself.
func (r *reader) builtin(in *invocation) (stream, bool) {
	args := in.args()
	switch in.Args[0].Text {
	case "cd", "pushd", "popd":
		r.navigate(in)
	case "eval":
		return r.runCode(in, Join(argv.Leading(args, "").Operands, " "), func(code argv.Word) stream { return r.evaluate(code, in.frame) }), true
	case "source", ".":
		return r.source(in), true
	case "trap":
		if operands := argv.Leading(args, "").Operands; len(operands) > 1 && operands[0].Text != "-" {
			r.wraps(in)
			r.trap(in, operands[0])
		}
	case "alias":
		r.alias(args)
	case "set":
		if o := argv.Leading(args, "-o"); o.Dashes >= 0 {
			self, _ := r.lookupParam(0)
			r.params = append([]argv.Word{Join(self, "")}, o.Operands...)
		}
	case "shift":
		r.shift(args)
	case "unset":
		for _, name := range argv.Leading(args, "").Operands {
			r.assign(name.Text)
			delete(r.functions, name.Text)
		}
	case "read", "mapfile", "readarray", "getopts":
		r.read(in)
	case "printf":
		o := argv.Leading(args, "-v")
		name, ok := o.Value("-v")
		if !ok {
			return stream{}, false
		}
		r.assign(name.Text, r.printf(o.Operands))
	default:
		return stream{}, false
	}
	return stream{}, true
}

// trap keeps code for the shell's end. Code that sets itself as a trap again is not followed twice.
func (r *reader) trap(in *invocation, code argv.Word) {
	if f := in.frame; !slices.Contains(f.callers, code.Text) {
		f.callers = append(slices.Clip(f.callers), code.Text)
		r.traps = append(r.traps, trap{code, f})
	}
}

func (r *reader) navigate(in *invocation) {
	operands := argv.Leading(in.args(), "").Operands
	to := unknown("$OLDPWD")
	switch last := len(r.dirStack) - 1; {
	case in.tool == "popd" && last >= 0:
		to, r.dirStack = r.dirStack[last], r.dirStack[:last]
	case len(operands) > 0 && operands[0].Text != "-":
		to = operands[0]
	case len(operands) > 0 && r.oldDir.Text != "":
		to = r.oldDir
	case len(operands) == 0 && in.tool == "cd":
		home, _ := r.lookup("HOME")
		to = Join(home, "")
	}
	if in.tool == "pushd" && r.spend(len(r.dirStack)*stepCost) {
		r.dirStack = append(slices.Clip(r.dirStack), r.dir)
	}
	r.changeDir(to)
}

func (r *reader) alias(args []argv.Word) {
	for _, arg := range args {
		if name, text, ok := strings.Cut(arg.Text, "="); ok {
			r.aliases[name] = text
		}
	}
}

func (r *reader) shift(args []argv.Word) {
	count := 1
	if len(args) > 0 {
		count, _ = strconv.Atoi(args[0].Text)
	}
	if count > 0 && count < len(r.params) && r.spend(len(r.params)) {
		r.params = slices.Concat(r.params[:1], r.params[1+count:])
	}
}

// read gives variables the command's input, where that is known and there is one way to share it out.
func (r *reader) read(in *invocation) {
	valued := argv.Names("-d -n -N -p -t -u -i -a")
	if in.tool != "read" {
		valued = "-d -n -O -s -u"
	}
	o := argv.Split(in.args(), valued)
	names := append(o.Values("-a"), o.Operands...)
	input := in.frame.stdin.Word
	for _, name := range names {
		switch {
		case input.Text == "" || len(names) > 1 || o.Has("-u") || in.tool == "getopts":
			r.assign(name.Text, argv.Word{Text: "$" + name.Text, Unknown: true, Fetched: input.Fetched})
		case in.tool == "read" && !o.Has("-a"):
			line, _, _ := strings.Cut(input.Text, "\n")
			r.assign(name.Text, input.With(strings.TrimSpace(line)))
		case r.spend(len(input.Text)):
			r.assign(name.Text, splitBlanks(input)...)
		}
	}
}
