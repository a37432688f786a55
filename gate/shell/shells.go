package shell

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/call"
)

// isDownload reports whether code is, as a whole, something from the network.
// A download that is only quoted somewhere inside other code is data.
func isDownload(code argv.Word) bool {
	text := strings.TrimSpace(code.Text)
	isExpansion := strings.HasPrefix(text, "$") && !strings.Contains(text[strings.LastIndexByte(text, ')')+1:], "/")
	isWhole := text == "" || text[0] == '`' || isExpansion
	return code.Fetched && isWhole
}

// runCode has follow read the code that a command is given, unless there is nothing to read.
func (r *reader) runCode(in *invocation, code argv.Word, follow func(argv.Word) stream) stream {
	if isDownload(code) {
		r.emitted(in).Download = Piped
		return unknownStream()
	}
	if code.Text == "" {
		return unknownStream()
	}
	r.emitted(in).Wrapper = !code.Unknown && !in.Args[0].Unknown
	return follow(code)
}

// newShell follows code in a shell of its own, which sees only exported variables.
func (r *reader) newShell(in *invocation, code argv.Word, params []argv.Word) stream {
	return r.subshell(func() stream {
		r.level++
		r.dir, r.params, r.exports = in.Dir, params, slices.Clip(in.Assigns)
		for _, assign := range in.Assigns {
			r.store(assign.Name, variable{values: []argv.Word{assign.Value}, set: true, exported: true, level: r.level})
		}
		r.spend(len(in.Assigns) * stepCost)
		f := in.frame
		f.dialect = call.DialectOf(in.tool)
		return r.evaluate(code, f)
	})
}

// shellCode follows a string that a command hands to sh -c.
func (r *reader) shellCode(in *invocation, code argv.Word, params ...argv.Word) stream {
	if len(params) == 0 {
		params = []argv.Word{{Text: "sh"}}
	}
	return r.runCode(in, code, func(code argv.Word) stream { return r.newShell(in, code, params) })
}

// interpretShell follows sh and its kin.
func (r *reader) interpretShell(in *invocation) stream {
	o := argv.ShellOptions(in.args())
	switch {
	case o.Has("-n --help --version"):
		r.addFiles(in, File{Access: Reads}, o.Operands...)
		return unknownStream()
	case o.Has("-c --command") && len(o.Operands) > 0:
		return r.shellCode(in, o.Operands[0], o.Operands[1:]...)
	case o.Has("-c"):
		return unknownStream()
	case o.Has("-s") || len(o.Operands) == 0:
		return r.shellFromStdin(in, o.Operands)
	case isStdin(o.Operand(0)):
		return r.shellFromStdin(in, o.Operands[1:])
	}
	if code, ok := r.script(in, o.Operands[0], isText); ok {
		return r.newShell(in, code, o.Operands)
	}
	return unknownStream()
}

func isStdin(name string) bool { return argv.Names("- /dev/stdin /dev/fd/0 /proc/self/fd/0").Has(name) }

func (r *reader) shellFromStdin(in *invocation, args []argv.Word) stream {
	input := in.frame.stdin
	in.frame.stdin = unknownStream()
	params := append([]argv.Word{{Text: "sh"}}, args...)
	if input.file == "" {
		return r.shellCode(in, input.Word, params...)
	}
	if code, ok := r.script(in, argv.Word{Text: input.file}, isText); ok {
		return r.newShell(in, code, params)
	}
	return unknownStream()
}

// script returns the code in a file that a command runs, if the line wrote the
// file or it is no installed tool's, and notes in the frame where that code is from.
func (r *reader) script(in *invocation, name argv.Word, wanted func(start string) bool) (argv.Word, bool) {
	file := in.Abs(name)
	r.addFiles(in, File{Access: Reads}, name)
	opened := r.texts.open(file)
	code := opened.Word
	if isDownload(code) {
		r.emitted(in).Download = Saved
		if isPseudoFile(file.Text) {
			r.emitted(in).Download = Piped
		}
		return argv.Word{}, false
	}
	if opened.file != "" && in.frame.place == Here && r.spend(parseCost) {
		text, _ := r.texts.load(opened.file, wanted)
		if len(text) > MaxScript {
			r.exceed("it runs a script of more than %d MiB", MaxScript>>20)
		}
		code = argv.Word{Text: text}
	}
	if code.Text == "" || !wanted(code.Text[:min(len(code.Text), sniffSize)]) || slices.Contains(in.frame.callers, path.Clean(file.Text)) {
		return argv.Word{}, false
	}
	in.frame.script = path.Clean(file.Text)
	in.frame.callers = append(slices.Clip(in.frame.callers), in.frame.script)
	return code, true
}

// execute follows a program that is named by its path, if it is a script that can be read.
func (r *reader) execute(in *invocation) (stream, bool) {
	if dir := path.Dir(in.Args[0].Text); argv.Names("/bin /usr/bin /usr/local/bin /sbin /usr/sbin").Has(dir) {
		return stream{}, false
	}
	_, written := r.texts.wrote(in.Abs(in.Args[0]))
	own := *in
	code, ok := r.script(&own, in.Args[0], func(start string) bool {
		own.tool = interpreterOf(in.Args[0].Text, start)
		followed := written || scriptShells.Has(own.tool)
		return isText(start) && followed
	})
	if !ok {
		r.programFile(&own, in.Args[0], in.args())
		return stream{}, false
	}
	if !scriptShells.Has(own.tool) {
		r.inline(&own, code)
		return unknownStream(), true
	}
	params := in.Args
	if own.tool == "cmd" { // for %~dp0
		params = append([]argv.Word{{Text: own.frame.script}}, in.args()...)
	}
	return r.newShell(&own, code, params), true
}

// scriptShells are what interpreterOf returns for the scripts that are followed command by command.
const scriptShells argv.Names = "sh zsh pwsh cmd"

// interpreterOf returns the tool that a script's name or first line asks for, with "sh" for that shell's kin.
func interpreterOf(name, script string) string {
	switch strings.ToLower(path.Ext(name)) {
	case ".ps1":
		return "pwsh"
	case ".bat", ".cmd":
		return "cmd"
	}
	first, _, _ := strings.Cut(script, "\n")
	words, ok := strings.CutPrefix(first, "#!")
	if !ok {
		return "sh"
	}
	for word := range strings.FieldsSeq(words) {
		switch tool := (Command{Args: []argv.Word{{Text: word}}}).Tool(); {
		case argv.BourneShells.Has(tool) && tool != "zsh":
			return "sh"
		case tool != "env" && word[0] != '-':
			return tool
		}
	}
	return ""
}

func (r *reader) source(in *invocation) stream {
	args := argv.Leading(in.args(), "").Operands
	if len(args) == 0 {
		return stream{}
	}
	if isStdin(args[0].Text) {
		return r.shellFromStdin(in, args[1:])
	}
	code, ok := r.script(in, args[0], isText)
	if !ok {
		return unknownStream()
	}
	outer, _ := r.visible("BASH_SOURCE")
	params := r.params
	r.store("BASH_SOURCE", variable{values: args[:1], set: true, level: r.level})
	if len(args) > 1 {
		r.params = args
	}
	out := r.evaluate(code, in.frame)
	r.params = params
	r.store("BASH_SOURCE", outer)
	return out
}
