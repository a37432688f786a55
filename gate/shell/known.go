package shell

import (
	"slices"

	"gitvow/gate/argv"
)

// Knows reports whether this package reads what a tool's arguments mean.
func Knows(tool string) bool {
	const others = argv.Shells + " . source eval trap alias wait find fd fdfind xargs parallel make gmake just task " +
		"rake rails turbo lerna nx concurrently run-s run-p npm-run-all"
	if _, known := findProgram(tool); known || others.Has(tool) {
		return true
	}
	return slices.ContainsFunc(wrappers, func(w wrapper) bool { return w.tools.Has(tool) })
}

// ScriptOf returns the script or task that an interpreter or a runner starts, followed by
// the arguments that it passes on. Code that is given inline stands as a script with no name.
func ScriptOf(c Command) (script []argv.Word, runs bool) {
	const runners argv.Names = "go npm pnpm yarn bun mise"
	tool, args := c.Tool(), c.Args[1:]
	nameless := func(passed []argv.Word) []argv.Word { return append([]argv.Word{{}}, passed...) }
	switch {
	case argv.UnixShells.Has(tool) && argv.ShellScript(args) != "":
		return argv.ShellOptions(args).Operands, true
	case interpreters.Has(tool):
		valued, code := interpreterOptions(tool)
		o := argv.Leading(args, valued)
		if o.Has("-m") && tool == "python" { // the module is a command of its own
			return nil, true
		}
		if o.Has(code) {
			return nameless(o.Operands), true
		}
		return o.Operands, true
	case tool == "just":
		return nameless(argv.Leading(args, "").From(1)), true
	case tool == "cargo" || runners.Has(tool):
		valued, _ := argv.GlobalOptions(tool)
		o := argv.Leading(args, valued)
		switch verb := o.Operand(0); {
		case verb == "run" && tool != "cargo", verb == "run-script":
			return nameless(argv.Leading(o.From(1), valued).From(1)), true
		case verb == "run", verb == "start":
			return nameless(o.From(1)), true
		}
	}
	return nil, false
}
