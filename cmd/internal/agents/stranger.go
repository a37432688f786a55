package agents

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

// readStranger reads what it can of a payload that comes from no client that gitvow knows. asOurs is what the
// file's own client would have meant by it. A payload that is merely broken is no stranger's, and is refused.
func (s *Spec) readStranger(name string, fields object, asOurs Event, getenv func(string) string) (Event, bool) {
	asClaudes := s == &claudeSpec && asOurs.Call.Agent != call.Copilot
	if asClaudes && getenv("CLAUDE_CODE_ENTRYPOINT") != "" {
		return Event{}, false
	}
	_, knowsEvent := Of(cmp.Or(asOurs.Call.Agent, s.Agent)).Moment(asOurs.Name)
	lacksTool := asOurs.Moment == BeforeTool && asOurs.Call.Tool == ""
	switch {
	case !knowsEvent, lacksTool: // an envelope of its own
		guess := s.guessEvent(name, fields, getenv)
		sharesNothing := !fields.first("hook_event_name", "tool_name", "toolName", "sessionId").Exists()
		if sharesNothing {
			return guess, len(fields) > 0
		}
		return guess, guess.Call.Kind != call.Other
	case asOurs.Moment != BeforeTool:
	case asOurs.Call.Kind != call.Other:
		// Claude Code's tools and the variable that its hooks rely on, without those by which it shows itself.
		imitates := asClaudes && getenv("CLAUDE_PROJECT_DIR") != "" && getenv("CLAUDECODE") == ""
		asOurs.Call.Agent, asOurs.StrangerTo, asOurs.Abilities = UnknownAgent, s, noAbilities
		return asOurs, imitates
	case asClaudes: // its envelope, around a tool that it does not have
		guess := s.guessEvent(name, fields, getenv)
		spelledOtherwise := asOurs.Call.Tool == strings.ToLower(asOurs.Call.Tool)
		return guess, guess.Call.Kind != call.Other || spelledOtherwise
	case asOurs.Format == "claude" && getenv("COPILOT_CLI") == "":
		guess := s.guessEvent(name, fields, getenv)
		return guess, guess.Call.Kind != call.Other
	}
	return Event{}, false
}

// guessEvent takes a payload for one before a tool, unless its name says otherwise.
func (s *Spec) guessEvent(name string, fields object, getenv func(string) string) Event {
	event := Event{Name: cmp.Or(name, fields.text("hook_event_name"), "unknown"), StrangerTo: s, Abilities: noAbilities}
	moment, _ := s.Moment(event.Name)
	lower := strings.ToLower(event.Name)
	if moment != BeforeTool || strings.HasPrefix(lower, "post") || strings.HasPrefix(lower, "after") {
		event.Moment = Irrelevant
	}
	c := &event.Call
	c.Agent, c.Kind, c.Input = UnknownAgent, call.Other, "{}"
	c.Session = fields.first("session_id", "sessionId", "conversation_id", "taskId").Str
	c.Tool = cmp.Or(fields.first("tool_name", "toolName", "tool").Str, "unknown")
	c.Dir, _ = fields.directory("cwd") // the rules ask about what they cannot place
	guessCall(c, fields, 0)
	if c.Kind == call.Shell {
		c.Dialect = usersDialect(getenv)
	}
	return event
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
