package argv

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// Gitvow returns the executable and the arguments of a command that runs gitvow in dir, built or from source.
func Gitvow(dir string, command []Word) (executable string, args []Word, ok bool) {
	program := command[0]
	executable, args = Executable(program.Text), command[1:]
	mayBeGitvow := program.Unknown && strings.Contains(strings.ToLower(program.Text), "gitvow")
	if mayBeGitvow && !strings.Contains(executable, ".") {
		return "gitvow", args, true
	}
	if executable == "go" {
		return gitvowFromSource(dir, args)
	}
	return executable, args, gitvowExecutables.Has(executable)
}

const gitvowExecutables Names = "gitvow gitvow-hook"

// Executable returns a program's name in lower case, without its folder or ".exe".
func Executable(program string) string {
	return strings.TrimSuffix(strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/"))), ".exe")
}

func gitvowFromSource(dir string, goArgs []Word) (executable string, args []Word, ok bool) {
	verb := slices.IndexFunc(goArgs, func(arg Word) bool { return arg.Text == "run" || arg.Text == "tool" })
	if verb < 0 {
		return "", nil, false
	}
	isGoFile := func(i int) bool { return i < len(goArgs) && strings.HasSuffix(goArgs[i].Text, ".go") }
	for i := verb + 1; i < len(goArgs); i++ {
		source, _, _ := strings.Cut(goArgs[i].Text, "@")
		if isGoFile(i) || strings.HasSuffix(source, "...") {
			source = path.Dir(source)
		}
		for isGoFile(i) && isGoFile(i+1) {
			i++
		}
		executable = Executable(path.Join(dir, source))
		if gitvowExecutables.Has(executable) {
			return executable, goArgs[i+1:], true
		}
	}
	return "", nil, false
}

// GitvowSubcommands lists each word that could be gitvow's subcommand, with the
// operand after it. There can be several, since an option's value may stand first.
func GitvowSubcommands(args []Word) iter.Seq2[Word, Word] {
	return func(yield func(subcommand, next Word) bool) {
		for i, arg := range args {
			if isOption(arg) && !arg.Unknown {
				continue
			}
			var next Word
			if at := slices.IndexFunc(args[i+1:], func(later Word) bool { return !isOption(later) }); at >= 0 {
				next = args[i+1+at]
			}
			mayBeValue := i > 0 && isOption(args[i-1])
			if !yield(arg, next) || !mayBeValue {
				return
			}
		}
	}
}

// GitvowShowsHelp reports whether --help is there as an option, not as another's value, and is not taken back.
func GitvowShowsHelp(args []Word) bool {
	help := false
	for i, arg := range args {
		if arg.Unknown || Names("-- --help=* -h=*").Has(arg.Text) {
			return false
		}
		mayBeValue := i > 0 && isOption(args[i-1]) && args[i-1].Text != "--yes"
		if Names("--help -h").Has(arg.Text) && !mayBeValue {
			help = true
		}
	}
	return help
}
