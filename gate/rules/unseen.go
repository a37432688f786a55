package rules

import (
	"strings"

	"gitvow/gate/applypatch"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
)

// These rules are about what would get past every other rule unread.
var (
	unseenInput = Rule{Name: "unseen-input", Action: verdict.Confirm, Lock: ByName,
		Reason:  "opens a prompt, and nothing typed there can be checked",
		Instead: "Give each command on the command line, in a call of its own.",
		Example: "bash"}
	unseenPatch = Rule{Name: "unseen-patch", Action: verdict.Confirm, Lock: ByName,
		Reason:  "applies a patch that cannot be read beforehand, so its paths cannot be checked",
		Instead: "Give the patch itself to the apply_patch tool, or in a here-document.",
		Example: "make patch | apply_patch"}
	unseenRun = Rule{Name: "unseen-run", Action: verdict.Confirm, Lock: ByName,
		Reason:  "has the editor run something that cannot be read beforehand",
		Instead: "Give the command itself to the terminal tool.",
		Example: "workbench.action.reloadWindow"}
)

func (p *protector) unseen() {
	if p.Call.Kind == call.Unseen {
		m := unseenRun.match(p.Call.Command)
		if p.Call.Tool == call.NotebookRun { // its cells are run by the dozen
			m.Once = p.Call.Command
		}
		p.add(m)
	}
	if p.Call.ShellPatches {
		if command := applypatch.Unseen(p.Call.Command, p.Script); command != nil {
			p.broke(&unseenPatch, command.Source)
		}
	}
	if !p.Call.Types {
		return
	}
	for i := range p.Script.Commands {
		if command := &p.Script.Commands[i]; opensPrompt(command) && !fed(p.Call.Command, command) {
			p.broke(&unseenInput, command.Source)
			return
		}
	}
}

func opensPrompt(command *shell.Command) bool {
	tool := command.Tool()
	if tool == "sudo" && !command.Wrapper {
		return argv.Leading(command.Args[1:], "-u -g").Has("-i -s --login --shell")
	}
	return tool != "" && argv.OpensPrompt(tool, command.Args[1:])
}

// fed reports whether a command's input comes from the line, or from a script in which a pipe cannot be told.
func fed(line string, command *shell.Command) bool {
	if command.Stdin != nil || command.StdinFile != "" || command.Script != "" {
		return true
	}
	at := strings.LastIndex(line, command.Source)
	if at < 0 {
		return false
	}
	before, after := line[:at], line[at+len(command.Source):]
	if strings.Contains(command.Source, "< <(") || strings.HasPrefix(strings.TrimSpace(after), "< <(") {
		return true
	}
	// A bare cat only passes on what is typed.
	feeder, piped := strings.CutSuffix(strings.TrimSpace(before), "|")
	return piped && !strings.HasSuffix(feeder, "|") && !strings.HasSuffix(" "+strings.TrimSpace(feeder), " cat")
}
