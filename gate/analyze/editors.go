package analyze

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

func isGlob(arg argv.Word) bool { return arg.Glob }

// sedReads reports whether sed was given only options and scripts that print.
func sedReads(args argv.List) bool {
	const gives argv.Names = "-e --expression"
	o := argv.Split(args, gives)
	if !o.Only(gives + " -n -E -r -s -u -z --quiet --silent --regexp-extended --posix") {
		return false
	}
	scripts := o.Values(gives)
	if len(scripts) == 0 {
		scripts = o.Operands[:min(1, len(o.Operands))]
	}
	return !slices.ContainsFunc(scripts, func(script argv.Word) bool { return !sedPrints(script.Text) })
}

// sedPrints reports whether a sed script is free of the commands and flags that write a file or run a program.
func sedPrints(script string) bool {
	for ok := true; ok; {
		script = strings.TrimLeft(script, " \t\n;{}!,$+~0123456789IM")
		if script == "" {
			return true
		}
		command, rest := script[0], script[1:]
		switch {
		case command == '/':
			script, ok = delimited(rest, '/', true)
		case command == 's' && rest != "", command == 'y' && rest != "":
			script, ok = delimited(rest[1:], rest[0], command == 's')
			if ok {
				script, ok = delimited(script, rest[0], false)
				script = strings.TrimLeft(script, "gpiImM0123456789")
			}
		case strings.IndexByte("aic#rR", command) >= 0:
			var text string
			text, script, _ = strings.Cut(rest, "\n")
			ok = !strings.HasSuffix(text, `\`)
		case strings.IndexByte(":btT", command) >= 0:
			rest = strings.TrimLeft(rest, " ")
			script = rest[strings.IndexAny(rest+";", "; \t\n}"):]
		default:
			script, ok = rest, strings.IndexByte("pPdDnNgGhHxlqQz=F", command) >= 0
		}
	}
	return false
}

// delimited returns what follows the next unescaped delimiter. Implementations
// disagree about a pattern's delimiter inside brackets, so that is not ok.
func delimited(text string, delimiter byte, pattern bool) (rest string, ok bool) {
	bracket := -1
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == delimiter && bracket < 0:
			return text[i+1:], true
		case c == delimiter:
			return "", false
		case c == '\\':
			i++
		case c == '[' && pattern && bracket < 0:
			bracket = i
		case c == ']' && i > bracket+1:
			bracket = -1
		}
	}
	return "", false
}

// awkReads reports whether awk was given its program in line, and one that only prints.
func awkReads(args argv.List) bool {
	o := argv.Leading(args, "-F -v")
	return o.Only("-F -v") && len(o.Operands) > 0 && awkPrints(o.Operand(0)) && !argv.List(o.Operands).HasPrefix("-")
}

// awkPrints reports whether an awk program has no system call, pipe, directive or redirected print.
// It does not tell code from strings and patterns, since a slash can start a pattern or divide.
func awkPrints(program string) bool {
	if strings.Contains(program, "system") || strings.Contains(program, "@") {
		return false
	}
	_, printed, _ := strings.Cut(program, "print")
	if strings.Contains(program, "getline") {
		printed = program
	}
	return !strings.ContainsAny(strings.NewReplacer("||", "", ">=", "").Replace(printed), ">|")
}
