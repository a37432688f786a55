package agents

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

// read decodes a payload as that of the client which sent it. Clients run one another's hook
// files, so s only says whose file has started the hook.
func (s *Spec) read(name string, fields object, getenv func(string) string) (event Event, err error) {
	switch {
	case s.Setup.Script != nil: // no other client runs it
		return s.decode(name, fields, getenv)
	case sentByCursor(fields):
		return s.readGuest(&cursorSpec, fields, getenv)
	case sentByVSCode(fields):
		return s.readGuest(&vscodeSpec, fields, getenv)
	case s == &claudeSpec && sentByCopilot(fields, getenv):
		event, err = decodeCopilotAsClaude(name, fields)
	default:
		event, err = s.decode(name, fields, getenv)
	}
	brokenInput := err != nil && event.Call.Tool != ""
	if guess, is := s.readStranger(name, fields, event, getenv); is && !brokenInput {
		return guess, nil
	}
	return event, err
}

// readGuest decodes the payload of a client that shows who it is, whichever file it runs.
func (s *Spec) readGuest(guest *Spec, fields object, getenv func(string) string) (Event, error) {
	event, err := guest.decode("", fields, getenv)
	event.Format = string(s.Agent)
	return event, err
}

// Encode returns the output that makes the event's sender carry out a reply.
func (s *Spec) Encode(event Event, reply Reply) Output {
	switch agent := event.Call.Agent; {
	case event.StrangerTo != nil:
		return encodeForStranger(event, reply)
	case agent != "" && agent != s.Agent:
		return Of(agent).Protocol.Encode(event, reply)
	}
	return s.Protocol.Encode(event, reply)
}

// readStranger reads what it can of a payload that comes from no client that gitvow knows. asOurs is what the
// file's own client would have meant by it. A payload that is merely broken is no stranger's, and is refused.
func (s *Spec) readStranger(name string, fields object, asOurs Event, getenv func(string) string) (Event, bool) {
	byClaudesFile := s == &claudeSpec
	if byClaudesFile && asOurs.Call.Agent != call.Copilot && getenv("CLAUDE_CODE_ENTRYPOINT") != "" {
		return Event{}, false
	}
	tool, inBorrowedEnvelope := asOurs.Call.Tool, byClaudesFile || asOurs.Format == "claude"
	_, knowsEvent := s.Moment(asOurs.Name)
	lacksTool := asOurs.Moment == BeforeTool && tool == ""
	otherEnvelope := !knowsEvent || lacksTool
	otherTool := inBorrowedEnvelope && asOurs.Moment == BeforeTool && asOurs.Call.Kind == call.Other &&
		getenv("COPILOT_CLI") == ""
	// It sets the variable that Claude Code's hooks rely on, and none of those by which Claude Code shows itself.
	imitates := asOurs.Call.Agent == call.Claude && getenv("CLAUDE_PROJECT_DIR") != "" && getenv("CLAUDECODE") == ""
	if imitates && asOurs.Moment == BeforeTool && asOurs.Call.Kind != call.Other && !otherEnvelope {
		asOurs.Call.Agent, asOurs.StrangerTo, asOurs.Abilities = UnknownAgent, s, noAbilities
		return asOurs, true
	}
	if !otherEnvelope && !otherTool {
		return Event{}, false
	}

	c := call.Call{Agent: UnknownAgent, Kind: call.Other, Input: "{}"}
	c.Session = fields.first("session_id", "sessionId", "conversation_id", "taskId").Str
	c.Tool = cmp.Or(fields.first("tool_name", "toolName", "tool").Str, "unknown")
	c.Dir, _ = fields.directory("cwd") // the rules ask about what they cannot place
	guessCall(&c, fields, 0)
	if c.Kind == call.Shell {
		c.Dialect = usersDialect(getenv)
	}

	spellsOtherwise := otherTool && asOurs.Call.Agent == call.Claude && tool == strings.ToLower(tool)
	sharesNothing := len(fields) > 0 && !fields.first("hook_event_name", "tool_name", "toolName", "sessionId").Exists()
	if c.Kind == call.Other && !spellsOtherwise && !sharesNothing {
		return Event{}, false
	}
	event := Event{
		Name: cmp.Or(name, fields.text("hook_event_name"), "unknown"), Call: c, StrangerTo: s,
		Abilities: noAbilities,
	}
	moment, known := s.Moment(event.Name)
	lower := strings.ToLower(event.Name)
	afterwards := strings.HasPrefix(lower, "post") || strings.HasPrefix(lower, "after")
	if moment != BeforeTool || (afterwards && !known) {
		event.Moment = Irrelevant
	}
	return event, true
}

func noAbilities() Abilities { return Abilities{} }

// guessCall looks through nested objects for a shell line or a file, by the names that clients commonly give them.
func guessCall(c *call.Call, fields object, depth int) {
	const deepest = 3
	path := fields.first("file_path", "filePath", "path").Str
	text := fields.first("content", "file_text", "new_string", "newString", "new_str", "new_text", "edits")
	switch command := fields.first("command", "cmd", "command_line", "commands"); {
	case path != "" && text.Exists():
		c.Kind, c.Tool, c.Files = call.Edit, "Edit", call.File{Path: path, New: text.Str}.Spellings()
	case path != "" && !command.Exists():
		asRead(c, "Read", path)
	case command.Type == gjson.String, command.IsArray():
		words, separator := textsOf(command), "\n"
		if command.IsArray() && !fields.get("commands").Exists() { // a program and its arguments
			for i, word := range words {
				words[i], separator = bashWord(word), " "
			}
		}
		c.Kind, c.Tool, c.Command = call.Shell, "Bash", strings.Join(words, separator)
		moveTo(c, fields.first("workdir", "working_directory", "directory", "dir_path").Str)
	case depth < deepest:
		for _, m := range slices.Backward(fields) {
			if m.value.IsObject() && c.Kind == call.Other {
				c.Input = call.JSON(m.value.Raw)
				guessCall(c, objectOf(m.value), depth+1)
			}
		}
	}
}

// encodeForStranger refuses in both of the ways that clients have borrowed from Claude Code.
func encodeForStranger(event Event, reply Reply) Output {
	if event.Moment != BeforeTool || reply.Action < verdict.Confirm {
		return Output{Stderr: reply.Notice}
	}
	refusal := Refusal(reply.Reason)
	refusal.Stdout = claude{}.Encode(event, Reply{Action: verdict.Deny, Reason: reply.Reason}).Stdout
	return refusal
}
