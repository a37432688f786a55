package gate

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/shell"
)

// allowed reports whether allows cover the whole call: every command, every
// redirection and every file that a tool names, with nothing left unresolved.
func (j *judgement) allowed() bool {
	if j.scene.Script.Err != nil {
		return false
	}
	anyCovered := false
	for _, sub := range j.subjects {
		switch {
		case sub.command != nil && sub.command.Script != "": // inside a script, whose own command needs the allow
		case sub.kind == call.Shell && !resolved(sub.command), sub.file != nil && sub.file.Real == "":
			return false
		case sub.covered:
			anyCovered = true
		case sub.byShell() && !sub.file.Redirect: // an argument, which the command's own allow has seen
		case sub.kind == call.Shell && transparent(sub.command):
		default:
			return false
		}
	}
	if anyCovered && j.scene.Call.Kind == call.Shell {
		return j.scene.Script.OnlyCommands()
	}
	return anyCovered
}

func resolved(command *shell.Command) bool {
	unknownInput := command.Stdin != nil && command.Stdin.Unknown
	return spelledOut(command) && !unknownInput
}

// spelledOut reports whether a command's directory, arguments and variables are all known.
func spelledOut(command *shell.Command) bool {
	return !command.Dir.Unknown && !argv.List(command.Args).HasUnknown() &&
		!slices.ContainsFunc(command.Assigns, func(assign shell.Assign) bool { return assign.Value.Unknown })
}

// transparent reports whether a command is a wrapper that changes nothing about
// what the wrapped command may do, and so needs no allow of its own.
func transparent(command *shell.Command) bool {
	if !command.Wrapper || len(command.Args) == 0 || len(command.Assigns) > 0 {
		return false
	}
	switch command.Args[0].Text {
	case "timeout", "nice", "command":
		return true
	case "time", "env": // their options write files and change the environment
		return len(command.Args) > 1 && !strings.HasPrefix(command.Args[1].Text, "-")
	}
	return false
}

// vouched returns the spellings of a command that an allow may match. Any but the
// one as written is left out if it would hide something that changes what runs:
// a variable, a program outside PATH, another host, or git's configuration.
func vouched(sub *subject) []*pattern.Text {
	spellings, command := sub.commandSpellings(), sub.command
	if command == nil || len(command.Args) == 0 {
		return spellings
	}
	if command.Wrapper || command.Args[0].Text != command.Program() || altered(command) {
		return spellings[:1]
	}
	return spellings
}

// altered reports whether more than a command's own words decides what it does.
func altered(command *shell.Command) bool {
	configuresGit := command.Program() == "git" && argv.ConfiguresGit(command.Args[1:])
	return command.Remote || len(command.Assigns) > 0 || configuresGit
}
