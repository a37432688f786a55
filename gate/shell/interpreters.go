package shell

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
)

const interpreters argv.Names = "python node ruby perl php deno tsx ts-node lua"

// interpreterOptions returns a language's options that take a value, and those whose value is code.
func interpreterOptions(tool string) (valued, code argv.Names) {
	switch tool {
	case "python":
		return "-c -m -W -X", "-c"
	case "ruby":
		return "-e -r -I -C -i? -F?", "-e"
	case "perl":
		return "-e -E -I -M? -m? -i? -F?", "-e -E"
	case "php":
		return "-r -d -c -S", "-r"
	}
	return "-e --eval --print -r --require --import --loader --input-type --env-file -P --project --tsconfig", "-e " +
		"--eval --print"
}

// interpret follows the plain calls in code that the line gives to Python, Node, Ruby or Perl.
func (r *reader) interpret(in *invocation) stream {
	valued, codeOptions := interpreterOptions(in.tool)
	args := in.args()
	if in.tool == "python" {
		if module, ok := pythonModule(args); ok {
			r.wraps(in)
			out := r.start(in, module)
			r.programFile(in, module[0].With(strings.ReplaceAll(module[0].Text, ".", "/")+".py"), module[1:])
			return out
		}
	}
	o := argv.Leading(args, valued)
	code, files := Join(o.Values(codeOptions), "\n"), o.Operands
	if argv.Names("deno bun").Has(in.tool) && o.Operand(0) == "run" {
		files = argv.Leading(files[1:], "").Operands
	}
	switch {
	case o.Has(codeOptions):
	case in.tool == "deno" && o.Operand(0) == "eval":
		code, files = Join(o.From(1), " "), nil
	case in.tool == "node" && o.Has("-p") && len(files) > 0:
		code, files = files[0], nil
	case o.Has("--version -V --help -S --check --test"), o.Has("-c") && in.tool != "php": // only checks the syntax
		return unknownStream()
	case len(files) == 0, isStdin(files[0].Text), in.tool == "deno" && isStdin(files[len(files)-1].Text):
		code, files = in.frame.stdin.Word, nil
	case r.console(in, path.Base(files[0].Text), files[1:]):
		return unknownStream()
	default:
		if _, written := r.texts.wrote(in.Abs(files[0])); written {
			code, _ = r.script(in, files[0], isText)
		} else {
			r.programFile(in, files[0], files[1:])
		}
		files = files[1:]
	}
	editsLines := in.tool == "perl" || in.tool == "ruby"
	if editsLines && o.Has("-i") {
		r.addFiles(in, File{Access: Writes, Edits: true}, files...)
	} else if editsLines && o.Has("-n -p") {
		r.addFiles(in, File{Access: Reads}, files...)
	}
	switch {
	case isDownload(code), in.frame.stdin.Fetched && evaluatesInput(code.Text):
		r.emitted(in).Download = Piped
	default:
		r.inline(in, code)
	}
	return stream{Word: argv.Word{Unknown: true, Fetched: in.frame.stdin.Fetched}}
}

// pythonModule returns the command line of the module that python -m runs.
func pythonModule(args []argv.Word) ([]argv.Word, bool) {
	for i, arg := range args {
		name, ok := strings.CutPrefix(arg.Text, "-m")
		switch {
		case ok && name != "":
			return append([]argv.Word{arg.With(packageProgram(name))}, args[i+1:]...), true
		case ok && i+1 < len(args):
			return append([]argv.Word{args[i+1].With(packageProgram(args[i+1].Text))}, args[i+2:]...), true
		case arg.Text == "-c" || !strings.HasPrefix(arg.Text, "-"):
			return nil, false
		}
	}
	return nil, false
}

func evaluatesInput(code string) bool {
	return strings.Contains(code, "exec(sys.stdin") || strings.Contains(code, "eval(sys.stdin") || strings.Contains(code, "eval STDIN")
}

// awk follows the system() calls in an awk program.
func (r *reader) awk(in *invocation) {
	if o := argv.Split(in.args(), "-F -v -f"); strings.Contains(o.Operand(0), "system") {
		r.inline(in, o.Operands[0])
	}
}

// shellEscapes follows the lines on which a database client is told to run a shell command.
func (r *reader) shellEscapes(in *invocation) {
	for _, text := range append(slices.Clip(in.args()), in.frame.stdin.Word) {
		for line := range strings.Lines(text.Text) {
			if escape, code, _ := strings.Cut(strings.TrimSpace(line), " "); argv.Names(`\! .shell .system system`).Has(escape) {
				r.shellCode(in, text.With(code))
			}
		}
	}
	r.emitted(in).Wrapper = false
}
