package shell

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/paths"
)

const programLanguages argv.Names = "python node bun deno tsx ts-node ruby"

// programFile follows the plain destructive calls in a file that an interpreter is given.
func (r *reader) programFile(in *invocation, name argv.Word, args []argv.Word) {
	file := in.Abs(name)
	const installed argv.Names = "node_modules site-packages vendor"
	isInstalled := slices.ContainsFunc(strings.Split(name.Text, "/"), installed.Has)
	entered := slices.Contains(in.frame.callers, path.Clean(file.Text))
	if in.frame.place != Here || !programLanguages.Has(in.tool) || isInstalled || entered {
		return
	}
	code := r.readText(file)
	inRepo, _ := paths.Below(path.Clean(file.Text), r.env.Root)
	if code == "" || isBundle(cmp.Or(inRepo, name.Text), code) || !r.spend(len(code)) {
		return
	}
	if len(code) > MaxScript {
		r.exceed("it runs a program of more than %d MiB", MaxScript>>20)
	}
	r.program(in, path.Clean(file.Text), code, args)
}

// program follows the plain destructive calls in code from a file.
func (r *reader) program(in *invocation, file, code string, args []argv.Word) {
	own := *in
	own.frame.script, own.frame.indirect = file, true
	own.frame.callers = append(slices.Clip(in.frame.callers), own.frame.script)
	// The calls get a command of their own, so that a match can name the file.
	own.index = r.emit(Command{Source: in.Source, Dir: in.Dir, Assigns: in.Assigns}, own.frame)
	before := r.err
	r.search(&own, argv.Word{Text: code}, reachable(tokenize(code+"\n", in.tool), argv.Texts(args)))
	if !errors.Is(r.err, ErrLimit) {
		r.err = before
	}
	// A program is meant to read its keys, and most of the paths that it works out cannot be followed.
	r.emitted(&own).Files = slices.DeleteFunc(r.emitted(&own).Files, func(touched File) bool {
		return touched.Access == Reads || touched.Path.Unknown
	})
}

// isBundle reports whether a file is a bundler's output, which counts as a compiled program: large
// JavaScript that is minified, or lies where a build or a package manager puts it.
func isBundle(name, code string) bool {
	const smallest, longLine = 256 << 10, 200
	if len(code) < smallest || !argv.Names("*.js *.mjs *.cjs").Has(name) {
		return false
	}
	isOutput := func(dir string) bool { return dir == ".yarn" || paths.OutputFolder(dir) || paths.RemadeFolder(dir) }
	built := !paths.IsAbs(name) && slices.ContainsFunc(strings.Split(path.Dir(name), "/"), isOutput)
	return built || strings.Count(code, "\n") < len(code)/longLine
}

// reachable returns a program without the blocks that running it with these arguments does not reach: request
// handlers, tests, branches for other arguments, and functions that nothing names. Blocks go by indentation.
func reachable(tokens []token, args []string) []token {
	const rounds = 4 // each drops the functions that only those of the last one called
	for range rounds {
		uses := map[string]int{}
		for _, t := range tokens {
			if t.kind != markToken {
				uses[t.text]++
			}
		}
		var kept []token
		indent, skipsBelow := 0, -1
		for rest := tokens; len(rest) > 0; {
			end := slices.IndexFunc(rest, func(t token) bool { return t.is("\n") })
			if end < 0 {
				end = len(rest) - 1
			}
			line := rest[:end+1]
			continuesBlock := indent > skipsBelow || len(line) == 1 || line[0].is(")")
			skipped := skipsBelow >= 0 && continuesBlock
			if !skipped {
				skipsBelow = -1
				if unreached(line, uses, args) {
					skipsBelow, skipped = indent, true
				}
			}
			if skipped {
				line = line[end:]
			}
			kept, indent, rest = append(kept, line...), rest[end].indent, rest[end+1:]
		}
		if len(kept) == len(tokens) {
			break
		}
		tokens = kept
	}
	return tokens
}

// unreached reports whether a line begins a block that is not reached.
func unreached(line []token, uses map[string]int, args []string) bool {
	for len(line) > 0 && argv.Names("async export } else").Has(line[0].text) {
		line = line[1:]
	}
	if len(line) < 3 || line[0].kind != nameToken {
		return false
	}
	switch first, second := line[0].text, line[1].text; {
	case first == "def" || first == "function":
		return uses[second] == 1 && !argv.Names("__* initialize self handle main").Has(second)
	case argv.Names("app router server fastify").Has(first):
		return argv.Names("get post put patch delete all route").Has(line[2].text)
	case argv.Names("describe it test beforeEach afterEach beforeAll afterAll").Has(first):
		return line[1].is("(") || line[1].kind == stringToken
	case argv.Names("if elif elsif").Has(first):
		return testsOtherArguments(line[1:], args)
	}
	return false
}

// testsOtherArguments reports whether a condition holds only for a command or an option that is not given.
func testsOtherArguments(condition []token, args []string) bool {
	compares := mentions(condition, "argv ARGV args cmd command action")
	if !compares || mentions(condition, "not ! or | len length") {
		return false
	}
	var wanted []string
	for _, t := range condition {
		if t.kind == stringToken {
			wanted = append(wanted, t.text)
		}
	}
	isSwitch := len(condition) == 5 && condition[0].text == "args" && condition[3].is(":") // if args.reset:
	if isSwitch && argv.Names("reset drop wipe clean clear purge fresh force delete").Has(condition[2].text) {
		wanted = append(wanted, "--"+condition[2].text, "-"+condition[2].text[:1])
	}
	return len(wanted) > 0 && !slices.ContainsFunc(args, func(arg string) bool {
		return slices.Contains(wanted, arg) || strings.Contains(arg, "$")
	})
}

// console follows the code that a framework's runner or console is given, and reports whether the command is one.
func (r *reader) console(in *invocation, tool string, args []argv.Word) bool {
	if !argv.Names("manage.py django-admin flask artisan mix rails").Has(tool) {
		return false
	}
	const codeOptions = "-c --command --execute -e --eval"
	o := argv.Split(args, codeOptions+" --environment --settings")
	code, _ := o.Value(codeOptions)
	own := *in
	switch verb := o.Operand(0); {
	case argv.Names("manage.py django-admin flask").Has(tool) && argv.Names("shell shell_plus").Has(verb):
		own.tool = "python"
	case tool == "artisan" && verb == "tinker":
		own.tool = "php"
	case tool == "mix" && verb == "run":
		own.tool = "ruby" // whose calls Elixir's look like
	case tool == "rails" && argv.Names("runner r console c").Has(verb):
		own.tool, code = "ruby", Join(o.From(1), " ") // its -e names an environment
		if strings.HasSuffix(code.Text, ".rb") {
			r.programFile(&own, code, nil)
			return true
		}
	default:
		return false
	}
	if input := in.frame.stdin; code.Text == "" || code.Text == "-" {
		code = input.Word
		if input.file != "" {
			r.programFile(&own, argv.Word{Text: input.file}, nil)
		}
	}
	r.inline(&own, code)
	return true
}
