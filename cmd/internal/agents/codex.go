package agents

import (
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

// codex is the Codex CLI. It speaks a subset of Claude Code's format, and takes
// anything outside that subset for a failed hook, after which the call runs.
type codex struct{}

func (codex) Moment(name string) (Moment, bool) {
	if name == "ConfigChange" || name == "PostToolUseFailure" {
		return BeforeTool, false
	}
	return claude{}.Moment(name)
}

func (c codex) Decode(name string, payload call.JSON, _ func(string) string) (Event, error) {
	fields, err := parseObject(payload)
	if err != nil {
		return Event{}, err
	}
	event, err := envelope(c, call.Codex, name, fields)
	event.Types = true
	event.Abilities = func() Abilities {
		// Under "codex exec", and wherever else it never prompts, the mode is bypassPermissions.
		if fields.text("permission_mode") == "default" {
			return Abilities{Person: Present}
		}
		return Abilities{}
	}
	if err != nil || !event.Moment.hasCall() {
		return event, err
	}
	err = readCall(&event.Call, fields, codexTool)
	if event.Moment == BeforeTool && event.Call.Kind == call.Shell {
		moveTo(&event.Call, codexWorkdir(fields.text("transcript_path"), event.ID, len(event.Call.Input)))
	}
	return event, err
}

func codexTool(c *call.Call, input object) error {
	switch c.Tool {
	case "Bash":
		return asShell(c, input)
	case "apply_patch":
		return asPatch(c, input.text("command"))
	case "view_image":
		asRead(c, "Read", input.text("path"))
	case "request_user_input", "request_user_input_async":
		c.Kind = call.Question
	default:
		asOther(c)
	}
	return nil
}

// codexWorkdir returns the directory that the model gave a command, or "". The payload leaves it out, but the
// transcript has just had the whole call appended. A call made from a code-mode script is not there.
func codexWorkdir(transcript, id string, inputSize int) string {
	if transcript == "" || id == "" || strings.HasPrefix(id, "exec-") {
		return ""
	}
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return ""
	}
	const neighbours = 64 << 10 // room for the calls made with it; its own text is escaped twice
	tail := make([]byte, min(size, int64(neighbours+4*inputSize)))
	n, _ := file.ReadAt(tail, size-int64(len(tail))) // a short read only finds less
	var dir string
	for line := range strings.Lines(string(tail[:n])) {
		if !strings.Contains(line, id) {
			continue
		}
		if item := gjson.Get(line, "payload"); item.Get("type").Str == "function_call" && item.Get("call_id").Str == id {
			dir = gjson.Get(item.Get("arguments").Str, "workdir").Str
		}
	}
	return dir
}

func (codex) Encode(event Event, reply Reply) Output {
	said := Reply{Notice: reply.Notice}
	switch event.Moment {
	case BeforeTool:
		if reply.Action >= verdict.Confirm { // it would run the call on "ask", and reports "allow" as an error
			said.Action, said.Reason = verdict.Deny, reply.Reason
		}
	case Permission:
		said.Action, said.Reason = reply.Action, reply.Reason
	case AfterTool, SessionStart, TurnStart:
		said.Context = reply.Context
	}
	return claude{}.Encode(event, said)
}
