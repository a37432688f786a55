package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/gate/argv"
)

// invocation is a command being followed.
type invocation struct {
	Command
	index int // in reader.commands, which may move as it grows
	tool  string
	frame frame
}

func (in *invocation) args() []argv.Word { return in.Args[1:] }

func (r *reader) emitted(in *invocation) *Command { return &r.commands[in.index] }

// wraps marks a command as one that only starts others.
func (r *reader) wraps(in *invocation) { r.emitted(in).Wrapper = !in.Args[0].Unknown }

func (r *reader) emit(c Command, f frame) int {
	c.Script, c.Place, c.Remote, c.Salvaged, c.StdinFile = f.script, f.place, f.place != Here, f.salvaged, f.stdin.file
	c.Indirect = f.indirect
	if f.stdin.Text != "" {
		input := f.stdin.Word
		c.Stdin = &input
	}
	r.spend(len(c.Args)*stepCost + len(c.Assigns) + pathCost(c.Dir) + len(f.stdin.Text)/16)
	r.commands = append(r.commands, c)
	return len(r.commands) - 1
}

// simple follows a simple command whose redirections name files.
func (r *reader) simple(node *syntax.CallExpr, files []File, f frame) stream {
	c := Command{Args: r.fields(node.Args, f), Source: f.source(node), Dir: r.dir, Files: files, Assigns: slices.Clip(r.exports)}
	for _, assign := range node.Assigns {
		if assign.Name == nil {
			continue
		}
		values := r.assigned(assign, f)
		if len(c.Args) == 0 {
			r.assign(assign.Name.Value, values...)
		}
		c.Assigns = append(c.Assigns, Assign{assign.Name.Value, Join(values, " ")})
	}
	if len(c.Args) == 0 {
		r.emit(c, f)
		return stream{}
	}
	name := c.Args[0].Text
	if text, ok := r.aliases[name]; ok && node.Args[0].Lit() == name {
		delete(r.aliases, name)
		defer func() { r.aliases[name] = text }()
		c.Wrapper = true
		r.emit(c, f)
		return r.evaluate(Join([]argv.Word{{Text: text}, quoted(c.Args[1:])}, " "), f)
	}
	if called := r.functions[name]; called != nil {
		return r.call(called, c, f)
	}
	return r.run(c, f)
}

// assigned returns the values that an assignment leaves in its variable.
func (r *reader) assigned(node *syntax.Assign, f frame) []argv.Word {
	old, known := r.lookup(node.Name.Value)
	if node.Array == nil {
		value := r.word(node.Value, f)
		switch {
		case node.Index != nil:
			r.substitutions(node.Index, f)
			value.Unknown = true
		case node.Append && known && r.spend(len(Join(old, "").Text)):
			value = Join(append(slices.Clip(old), value), "")
		case node.Append:
			value = Join([]argv.Word{unknown("${" + node.Name.Value + "}"), value}, "")
		}
		return []argv.Word{value}
	}
	var values []argv.Word
	if node.Append && known && r.spend(len(old)) {
		values = slices.Clone(old)
	}
	for _, element := range node.Array.Elems {
		if element.Value != nil {
			values = append(values, r.fields([]*syntax.Word{element.Value}, f)...)
		}
	}
	return values
}

// declare follows export, local and their kin.
func (r *reader) declare(node *syntax.DeclClause, f frame) {
	c := Command{Args: []argv.Word{{Text: node.Variant.Value}}, Source: f.source(node), Dir: r.dir}
	exports := node.Variant.Value == "export"
	for _, arg := range node.Args {
		var word argv.Word
		switch {
		case arg.Name == nil:
			word = r.word(arg.Value, f)
			isExportOption := strings.HasPrefix(word.Text, "-") && strings.Contains(word.Text, "x")
			exports = exports || isExportOption
			if name, value, ok := strings.Cut(word.Text, "="); ok {
				r.assign(name, word.With(value))
			}
		case arg.Naked:
			word.Text = arg.Name.Value
		default:
			values := r.assigned(arg, f)
			r.assign(arg.Name.Value, values...)
			word = Join([]argv.Word{{Text: arg.Name.Value}, Join(values, " ")}, "=")
		}
		if name, _, _ := strings.Cut(word.Text, "="); exports {
			r.export(name)
		}
		c.Args = append(c.Args, word)
	}
	c.Assigns = slices.Clip(r.exports)
	r.emit(c, f)
}

type function struct {
	body    *syntax.Stmt
	frame   frame
	running bool
}

func (r *reader) define(node *syntax.FuncDecl, f frame) {
	if node.Name == nil { // Zsh runs a function without a name at once
		r.statement(node.Body, f)
		return
	}
	r.functions[node.Name.Value] = &function{body: node.Body, frame: f}
}

// call follows a function. A recursive call adds nothing that the first did not show.
func (r *reader) call(called *function, c Command, f frame) stream {
	c.Wrapper, c.Multiplies = true, called.running && f.concurrent && len(c.Args) == 1
	r.emit(c, f)
	if called.running {
		return unknownStream()
	}
	saved, exports := r.params, r.exports
	self, _ := r.lookupParam(0)
	r.params, r.exports = append([]argv.Word{Join(self, "")}, c.Args[1:]...), c.Assigns
	f.code, f.script, f.doubts, f.concurrent = called.frame.code, called.frame.script, called.frame.doubts, false
	called.running = true
	out := r.statement(called.body, f)
	called.running, r.params = false, saved
	if len(c.Assigns) > len(exports) {
		r.exports = exports
	}
	return out
}

// run records a command, follows whatever it starts, and returns its output.
func (r *reader) run(c Command, f frame) stream {
	if len(c.Args) == 0 || !r.descend() {
		return unknownStream()
	}
	defer r.ascend()
	in := &invocation{Command: c, index: r.emit(c, f), tool: c.Tool(), frame: f}
	program := c.Args[0]
	if isDownload(program) {
		r.emitted(in).Download = Piped
	}
	if strings.Contains(program.Text, "/") {
		if out, ok := r.execute(in); ok {
			return out
		}
	}
	if out, ok := r.builtin(in); ok {
		return out
	}
	if out, ok := r.launch(in); ok {
		return out
	}
	r.touch(in)
	r.start(in, otherReading(in))
	if !f.captured && in.tool != "tee" {
		return unknownStream()
	}
	return r.output(in)
}

// otherReading returns what a command may also be, where its program's name does not say so plainly.
func otherReading(in *invocation) []argv.Word {
	program, args := in.Args[0], in.args()
	if subcommand, ok := strings.CutPrefix(in.tool, "git-"); ok && argv.GitCommands.Has(subcommand) {
		return append([]argv.Word{{Text: "git"}, {Text: subcommand}}, args...)
	}
	isKnown := !program.Unknown && !program.Glob
	if len(args) == 0 || isKnown {
		return nil
	}
	if _, known := findProgram(in.tool); !known && argv.Names("-rf -fr -Rf -fR").Has(args[0].Text) {
		return append([]argv.Word{{Text: "rm"}}, args...)
	}
	if strings.HasPrefix(program.Text, "$") && !strings.HasPrefix(args[0].Text, "-") {
		return args // the variable may be empty, or hold a wrapper
	}
	return nil
}

// launch follows the commands that a program starts, if it is one that does.
func (r *reader) launch(in *invocation) (stream, bool) {
	if argv.UnixShells.Has(in.tool) || in.tool == "shell" { // as $SHELL is known
		return r.interpretShell(in), true
	}
	if r.runTasks(in) || r.console(in, in.tool, in.args()) {
		return unknownStream(), true
	}
	if interpreters.Has(in.tool) {
		return r.interpret(in), true
	}
	switch in.tool {
	case "awk", "mawk":
		r.awk(in)
	case "osascript":
		r.appleScript(in)
	case "psql", "mysql", "mariadb", "sqlite3", "duckdb":
		r.shellEscapes(in)
	case "find":
		return r.find(in), true
	case "fd", "fdfind":
		return r.fd(in), true
	case "xargs":
		return r.xargs(in), true
	case "parallel":
		return r.parallel(in), true
	case "git":
		return r.git(in), true
	case "bun":
		o := argv.Leading(in.args(), "")
		runsFile := slices.ContainsFunc(o.Operands[:min(2, len(o.Operands))], isJavaScript)
		if o.Has("-e --eval -p --print") || runsFile {
			return r.interpret(in), true
		}
	}
	if out, ok := r.launchOnWindows(in); ok {
		return out, true
	}
	return r.unwrap(in)
}

func isJavaScript(file argv.Word) bool {
	return argv.Names("*.js *.mjs *.cjs *.ts *.mts *.tsx").Has(file.Text)
}

// start follows a command that another starts with the same environment.
func (r *reader) start(parent *invocation, args []argv.Word) stream {
	return r.run(Command{Args: args, Source: parent.Source, Assigns: parent.Assigns, Dir: parent.Dir}, parent.frame)
}

// quoted writes arguments as shell code that gives them back.
func quoted(args []argv.Word) argv.Word {
	words := make([]argv.Word, len(args))
	for i, arg := range args {
		words[i] = arg.With(argv.SingleQuoted(arg.Text))
	}
	return Join(words, " ")
}
