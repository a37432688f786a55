package agents

import (
	_ "embed" // for the script
	"errors"
	"os"
	"path/filepath"
	"strings"

	"gitvow/card/question"
	"gitvow/findings/plain"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

//go:embed pi.js
var piScript string

var piSpec = Spec{
	Agent:   "pi",
	Title:   "pi",
	Markers: []string{"PI_SESSION_ID"},
	shell: func(getenv func(string) string) (Shell, bool) {
		return Shell{Session: getenv("PI_SESSION_ID")}, true
	},

	Protocol: pi{},
	Events: []EventName{
		{"tool_call", BeforeTool}, {"tool_result", AfterTool}, {"card", OwnDialog},
		{"session_start", SessionStart}, {"before_agent_start", TurnStart}, {"agent_settled", TurnEnd},
		{"session_shutdown", SessionEnd},
	},
	Setup: Setup{
		Commands:       []string{"pi-coding-agent"},
		Folder:         ".pi/agent",
		FolderVariable: "PI_CODING_AGENT_DIR",
		UserFile:       "extensions/gitvow.js",
		RepoFiles:      []string{".pi/extensions/gitvow.js"},
		Script:         &piScript,
		Trust:          TrustProject,
		Probe:          `{"hook_event_name":"tool_call",` + pluginProbe,
		ProbeDecision:  "decision",
		Guarded:        []string{"extensions", "settings.json", "trust.json"},
		GuardedInRepo:  []string{".pi/extensions", ".pi/settings.json"},
		OffCommands:    [][]string{{"config"}},
		OffFlags:       []string{"--no-extensions", "-ne", "--no-approve", "-na"},
	},
}

// pi lets its plugin open a dialog, so a confirm and the card reach the person with no help from the model.
type pi struct{}

func (pi) decode(name string, fields object, _ func(string) string) (Event, error) {
	event, err := envelope(&piSpec, name, fields)
	event.Abilities = func() Abilities {
		if fields.text("mode") != "tui" { // in RPC mode, a program would answer the dialog
			return Abilities{}
		}
		return Abilities{Person: Present, Asks: true, PageSize: 1}
	}
	if err == nil && event.Moment.HasCall() {
		err = readCall(&event.Call, fields, piTool)
	}
	if nonce := fields.text("nonce"); event.Moment == OwnDialog && nonce != "" {
		response := question.Response{Answer: fields.text("answer"), Note: fields.text("note")}
		event.Responses = func(shown Dialog) ([]question.Response, bool) {
			return []question.Response{response}, shown.Nonce == nonce && response.Answer != ""
		}
	}
	return event, err
}

func piTool(c *call.Call, input object) (err error) {
	switch c.Tool {
	case "bash":
		err = asShell(c, input)
	case "powershell":
		err = asShell(c, input)
		c.Tool, c.Dialect = "PowerShell", call.PowerShell
	case "write":
		err = asEdit(c, "Write", input, "path", "", input.text("content"))
	case "edit":
		edits := input.get("edits")
		err = asEdit(c, "Edit", input, "path", joined(edits, "oldText"), joined(edits, "newText"))
	case "read":
		asRead(c, "Read", input.text("path"))
	case "grep":
		asRead(c, "Grep", input.text("path"))
	case "find", "ls":
		asRead(c, "Glob", input.text("path"))
	default:
		asOther(c)
	}
	if len(c.Files) == 0 {
		return err
	}
	// Its tools expand "~", and open file URLs.
	file := c.Files[0]
	if strings.HasPrefix(file.Path, "file://") {
		return errors.New("the path is a URL; give it as a plain path")
	}
	if strings.HasPrefix(filepath.ToSlash(file.Path)+"/", "~/") {
		home, _ := os.UserHomeDir() // without one, the hook refuses the call
		file.Path = home + file.Path[1:]
		c.Files = file.Spellings()
	}
	return err
}

func (pi) Encode(event Event, reply Reply) Output {
	out := pluginAnswer(reply)
	for _, q := range out.Questions {
		for i, option := range q.Options {
			if !strings.HasPrefix(option.Label, "Accept") {
				q.Options[i].Note = option.Label + ": add a note, or press Enter"
			}
		}
	}
	if reply.Action == verdict.Confirm && reply.Dialog == nil {
		out.Decision, out.After = "ask", true
		out.Questions = []pluginQuestion{piPrompt(event.Call, reply.Reason)}
		out.Reason += "\n" + Refused
	}
	return printed(&out)
}

// piPrompt names the call, since pi's own screen does not show one that a script makes. A stray Enter refuses.
func piPrompt(c call.Call, reason string) pluginQuestion {
	subject := c.Tool + " " + string(c.Input)
	if c.Kind == call.Shell {
		subject = c.Command
	} else if len(c.Files) > 0 {
		subject = c.Tool + " " + c.Files[0].Path
	}
	if !strings.Contains(reason, subject) {
		reason += "\nThe whole call:\n  " + strings.ReplaceAll(plain.Block(subject), "\n", "\n  ")
	}
	return pluginQuestion{Question: reason, Options: []pluginOption{
		{Label: "Refuse", Description: "It does not run"},
		{Label: "Allow", Description: "The call runs", Allows: true},
	}}
}
