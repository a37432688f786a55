package argv

import (
	"slices"
	"strings"
)

// The shells, each set with the one before it.
const (
	// BourneShells read the language of sh.
	BourneShells Names = "sh bash zsh dash ksh ash mksh"
	// UnixShells take the options of sh, and write a simple command as it does.
	UnixShells = BourneShells + " fish csh tcsh"
	Shells     = UnixShells + " nu pwsh powershell"
)

// Escalators run a command as root or another user.
const Escalators Names = "sudo sudoedit doas su runuser pkexec run0 gsudo runas"

// ShellValued are the options of a shell that take a value.
const ShellValued Names = "-o -O --rcfile --init-file"

// ShellOptions takes a shell's arguments apart. An option that is turned off, as in "+x", is read like "-x".
func ShellOptions(args []Word) Options {
	args = slices.Clone(args)
	for i, arg := range args {
		if len(arg.Text) < 2 || arg.Text[0] != '+' {
			continue
		}
		followsOption := i > 0 && isOption(args[i-1]) && !strings.Contains(args[i-1].Text, "c")
		if i == 0 || followsOption {
			args[i].Text = "-" + strings.ReplaceAll(arg.Text[1:], "n", "e") // "+n" runs the code, as "-n" does not
		}
	}
	return Leading(args, ShellValued)
}

// ShellScript returns the file that a shell with these arguments runs, or "".
func ShellScript(args []Word) string {
	o := ShellOptions(args)
	if o.Has("-c -s") || o.Operand(0) == "-" {
		return ""
	}
	return o.Operand(0)
}

// EnvironmentChanges returns the variables that a command sets or unsets for the
// commands that it starts or that follow it, and whether it may clear any other.
func EnvironmentChanges(program string, args []Word) (names []string, clears bool) {
	switch program {
	case "env":
		return envChanges(args)
	case "exec":
		return nil, Leading(args, "-a").Has("-c")
	case "unset", "export", "declare", "typeset":
		for _, operand := range Split(args, "").Operands {
			name, _, _ := strings.Cut(operand.Text, "=")
			names = append(names, name)
		}
		return names, program == "unset" && List(args).HasUnknown()
	}
	return nil, false
}

func envChanges(args []Word) (names []string, clears bool) {
	const (
		unsets Names = "-u --u[nset]"
		splits Names = "-S --s[plit-string]"
		valued       = unsets + " " + splits + " -C --c[hdir] -P -a --a[rgv0]"
	)
	o := Leading(args, valued)
	if line, given := o.Value(splits); given {
		inner := Leading(append(Words(strings.Fields(line.Text)), o.Operands...), valued)
		o.Given, o.Operands = append(o.Given, inner.Given...), inner.Operands
	}
	names = Texts(o.Values(unsets))
	for _, operand := range o.Operands {
		name, _, assigns := strings.Cut(operand.Text, "=")
		if !assigns {
			break
		}
		names = append(names, name)
	}
	return names, o.Has("-i --ignore-e[nvironment]") || o.Operand(0) == "-"
}
