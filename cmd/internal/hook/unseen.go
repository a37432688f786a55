package hook

import (
	"strings"

	"gitvow/gate/applypatch"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/shell"
	"gitvow/gate/verdict"
)

// prompt is a family of programs that take their commands from whoever types at them.
type prompt struct {
	tools  argv.Names
	valued argv.Names // options that take a value
	batch  argv.Names // options with which it does its work and ends
	stays  argv.Names // options with which it reads on although it has operands
	// operands is how many it takes, such as a host or a database, before one is the work itself.
	operands int
}

const anyNumber = 1 << 30

var prompts = []prompt{
	{tools: "sh bash zsh dash ksh fish csh tcsh ash nu pwsh", valued: "-o -O --rcfile --init-file", batch: "-c --command -n", stays: "-s"},
	{tools: "python ipython node lua", valued: "-W -X -r", batch: "-c -m -e -p -v -V -h --eval --print --test --run", stays: "-i"},
	{tools: "ruby irb perl", valued: "-r -I", batch: "-c -e -E -v -V -h"},
	{tools: "su", valued: "-s -g", batch: "-c --command", operands: 1},
	{tools: "psql", batch: "-c --command -f --file -l --list -V", operands: anyNumber},
	{tools: "mysql mariadb mongosh", batch: "-e --execute --eval -f --file -V", operands: anyNumber},
	{tools: "sqlite3 sqlite duckdb", valued: argv.LongOnly + "-cmd -init -separator", batch: "-version -c", operands: 1},
	{tools: "redis-cli", valued: "-h -p -a -n -u", batch: "--scan --eval -v"},
	{tools: "ssh", valued: "-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w", batch: "-N -V -G -Q -O -T -W", operands: 1},
}

// guardTyping confirms a line that opens a prompt, where the client lets the model type into it past every hook.
func (r responder) guardTyping(s *scene.Scene, v verdict.Verdict) verdict.Verdict {
	if !r.event.Types {
		return v
	}
	for i := range s.Script.Commands {
		if command := &s.Script.Commands[i]; opensPrompt(command) && !fed(s.Call.Command, command) {
			return overruled(v, verdict.Match{
				Rule: "unseen-input", Action: verdict.Confirm, Part: command.Source,
				Reason:  "opens a prompt, and nothing typed there can be checked",
				Instead: "Give each command on the command line, in a call of its own.",
			})
		}
	}
	return v
}

// guardPatches confirms a line that applies a patch whose paths could not be judged. Only Codex's shell has the program.
func guardPatches(s *scene.Scene, v verdict.Verdict) verdict.Verdict {
	if s.Call.Agent != call.Codex {
		return v
	}
	command := applypatch.Unseen(s.Call.Command, s.Script)
	if command == nil {
		return v
	}
	return overruled(v, verdict.Match{
		Rule: "unseen-patch", Action: verdict.Confirm, Part: command.Source,
		Reason:  "applies a patch that cannot be read beforehand, so its paths cannot be checked",
		Instead: "Give the patch itself to the apply_patch tool, or in a here-document.",
	})
}

func opensPrompt(command *shell.Command) bool {
	tool := command.Tool()
	if tool == "sudo" && !command.Wrapper {
		return argv.Leading(command.Args[1:], "-u -g").Has("-i -s --login --shell")
	}
	for _, p := range prompts {
		if tool != "" && p.tools.Has(tool) {
			o := argv.Split(command.Args[1:], p.valued)
			reads := len(o.Operands) <= p.operands || o.Operand(0) == "-" || argv.Leading(command.Args[1:], p.valued).Has(p.stays)
			return reads && !o.Has(p.batch) && !o.Has("--help --version")
		}
	}
	return false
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
