package agents

import (
	_ "embed" // for the scripts
	"strings"

	"gitvow/gate/verdict"
)

// Some clients run no commands as hooks, and load JavaScript instead. gitvow's plugin for such a client only passes
// each event to the hook, in Claude Code's envelope with the client's own names for tools, and carries out the answer.

// SharedScript is the part of every plugin that runs the hook. It needs the constants command and notRun.
//
//go:embed plugin.js
var SharedScript string

// pluginProbe is the end of a Probe. Both clients have a tool named bash.
const pluginProbe = `"session_id":"gitvow-status","cwd":%s,"tool_name":"bash","tool_input":{"command":%s}}`

// pluginOutput is the hook's answer to a plugin.
type pluginOutput struct {
	// Decision is "run", "ask" or "deny". A plugin refuses the call unless it is told otherwise.
	Decision string `json:"decision"`
	Reason   string `json:"reason,omitempty"`
	Notice   string `json:"notice,omitempty"`
	Context  string `json:"context,omitempty"`
	// After asks for the event after the call, which an ordinary call does without.
	After     bool             `json:"after,omitempty"`
	Nonce     string           `json:"nonce,omitempty"`
	Questions []pluginQuestion `json:"questions,omitempty"`
}

type pluginQuestion struct {
	Header   string         `json:"header"`
	Question string         `json:"question"`
	Options  []pluginOption `json:"options"`
}

type pluginOption struct {
	Label       string `json:"label"`
	Description string `json:"description"`
	Allows      bool   `json:"allows,omitempty"` // it lets the call run
	Note        string `json:"note,omitempty"`   // the title of a field for a note, which follows it
}

// pluginAnswer words a reply. It refuses a Confirm, which only some clients can put to the person.
func pluginAnswer(reply Reply) pluginOutput {
	out := pluginOutput{Decision: "run", Notice: reply.Notice, Context: reply.Context}
	switch {
	case reply.Dialog != nil:
		out.After, out.Nonce, out.Questions = true, reply.Dialog.Nonce, pluginQuestions(*reply.Dialog)
	case reply.Action >= verdict.Confirm:
		out.Decision, out.Reason = "deny", strings.TrimSpace(reply.Reason+"\n"+reply.Context)
	}
	return out
}

func pluginQuestions(dialog Dialog) []pluginQuestion {
	var questions []pluginQuestion
	for _, q := range dialog.Questions {
		asked := pluginQuestion{Header: q.Header, Question: q.Text}
		for _, option := range q.Options {
			asked.Options = append(asked.Options, pluginOption{Label: option.Label, Description: option.Description})
		}
		questions = append(questions, asked)
	}
	return questions
}
