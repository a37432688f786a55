package agents

import (
	"cmp"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/card/question"
	"gitvow/cmd/internal/process"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

// claude is Claude Code.
type claude struct{}

const claudeQuestionTool = "AskUserQuestion"

func (claude) Moment(name string) (Moment, bool) {
	switch name {
	case "PreToolUse":
		return BeforeTool, true
	case "PostToolUse", "PostToolUseFailure":
		return AfterTool, true
	case "PermissionRequest":
		return Permission, true
	case "SessionStart":
		return SessionStart, true
	case "SessionEnd":
		return SessionEnd, true
	case "UserPromptSubmit":
		return TurnStart, true
	case "Stop":
		return TurnEnd, true
	case "ConfigChange":
		return ConfigChange, true
	case "Notification", "SubagentStart", "SubagentStop", "PreCompact", "PostCompact":
		return Irrelevant, true
	}
	return BeforeTool, false
}

func (c claude) Decode(name string, payload call.JSON, getenv func(string) string) (Event, error) {
	fields, err := parseObject(payload)
	if err != nil {
		return Event{}, err
	}
	if sentByCopilot(fields, getenv) {
		return decodeCopilotAsClaude(name, fields)
	}
	event, err := envelope(c, call.Claude, name, fields)
	if err != nil {
		return event, err
	}
	event.Call.Session = cmp.Or(event.Call.Session, getenv("CLAUDE_CODE_SESSION_ID"))
	event.Abilities = func() Abilities { return claudeAbilities(getenv) }
	switch event.Moment {
	case BeforeTool, AfterTool, Permission:
		err = readCall(&event.Call, fields, claudeTool)
		if event.Moment == AfterTool && event.Call.Kind == call.Question {
			event.Responses = func(d Dialog) ([]question.Response, bool) { return claudeResponses(fields, d) }
		}
	case ConfigChange:
		file := fields.text("file_path")
		if settings, err := os.ReadFile(file); err == nil && gjson.GetBytes(settings, "disableAllHooks").Bool() {
			event.DisablesHooks = file
		}
	}
	return event, err
}

// claudeAbilities tells the terminal and plain -p from a host: an IDE or an SDK program,
// which gets each ask to do with as it likes, and may allow it without showing anyone.
func claudeAbilities(getenv func(string) string) Abilities {
	a := Abilities{Person: claudePresence(getenv), ShellKnows: true, QuestionTool: claudeQuestionTool, PageSize: 4, Previews: true}
	a.Asks = claudeStartedPlainly(getenv)
	if pid, err := strconv.Atoi(getenv("CLAUDE_PID")); err == nil && getenv("CLAUDE_CODE_SESSION_ATTENDED") != "1" {
		if client, ok := process.Inspect(pid); ok && client.HasOption("--permission-prompt-tool") {
			a.Person, a.ShellKnows, a.Asks = Present, false, false
		}
	}
	if a.Person == Absent {
		a.QuestionTool = ""
	}
	return a
}

// claudeStartedPlainly reports whether no host has named itself. "sdk-cli" is claude -p.
func claudeStartedPlainly(getenv func(string) string) bool {
	entrypoint := getenv("CLAUDE_CODE_ENTRYPOINT")
	return entrypoint == "" || entrypoint == "cli" || entrypoint == "sdk-cli"
}

func claudePresence(getenv func(string) string) Presence {
	switch attended := getenv("CLAUDE_CODE_SESSION_ATTENDED"); {
	case attended == "1":
		return Present
	case attended == "0" && claudeStartedPlainly(getenv):
		return Absent
	}
	return Unknown // a host is "unattended" whether or not it has a person
}

func claudeTool(c *call.Call, input object) (err error) {
	var file call.File
	switch c.Tool {
	case "Bash", "PowerShell":
		c.Kind = call.Shell
		c.Command, err = input.require("command")
	case "Monitor": // it can also watch a socket, with no command
		c.Kind, c.Command = call.Shell, input.text("command")
	case "Edit", "MultiEdit", "Write":
		file.Path, err = input.require("file_path")
		file.Old, file.New = input.text("old_string"), cmp.Or(input.text("new_string"), input.text("content"))
		if edits := input.get("edits"); edits.IsArray() {
			file.Old, file.New = joined(edits, "old_string"), joined(edits, "new_string")
		}
		c.Kind, c.Files = call.Edit, []call.File{file}
	case "NotebookEdit":
		file.Path, err = input.require("notebook_path")
		c.Kind, c.Files = call.Edit, []call.File{file}
	case "Read", "Grep", "Glob":
		file.Path = cmp.Or(input.text("file_path"), input.text("path"), ".")
		c.Kind, c.Files = call.Read, []call.File{file}
	case "WebFetch":
		c.Kind, c.URL = call.Fetch, input.text("url")
	case claudeQuestionTool:
		c.Kind = call.Question
	default:
		asOther(c)
	}
	return err
}

func joined(edits gjson.Result, name string) string {
	var texts []string
	for _, edit := range edits.Array() {
		texts = append(texts, edit.Get(name).Str)
	}
	return strings.Join(texts, "\n")
}

type claudeOutput struct {
	Specific      claudeSpecific `json:"hookSpecificOutput,omitzero"`
	SystemMessage string         `json:"systemMessage,omitempty"`
}

type claudeSpecific struct {
	Event    string          `json:"hookEventName"`
	Decision string          `json:"permissionDecision,omitempty"`
	Reason   string          `json:"permissionDecisionReason,omitempty"`
	Input    *claudeAskInput `json:"updatedInput,omitempty"`
	Context  string          `json:"additionalContext,omitempty"`
	Prompt   promptAnswer    `json:"decision,omitzero"`
}

// promptAnswer answers a permission prompt in the person's place.
type promptAnswer struct {
	Behavior string `json:"behavior,omitempty"`
	Message  string `json:"message,omitempty"`
}

func promptAnswerOf(reply Reply) promptAnswer {
	switch reply.Action {
	case verdict.Allow:
		return promptAnswer{Behavior: "allow"}
	case verdict.Deny:
		return promptAnswer{Behavior: "deny", Message: reply.Reason}
	}
	return promptAnswer{}
}

func (claude) Encode(event Event, reply Reply) Output {
	if reply == (Reply{}) {
		return Output{}
	}
	if event.Call.Agent == call.Copilot {
		return copilot{}.Encode(event, reply)
	}
	if reply.Action == verdict.Deny && (event.Name == "" || event.Moment != BeforeTool && event.Moment != Permission) {
		return Refusal(reply.Reason)
	}
	specific := claudeSpecific{Decision: decisionOf(reply.Action), Reason: reply.Reason, Context: reply.Context}
	if event.Moment == Permission {
		specific = claudeSpecific{Prompt: promptAnswerOf(reply)}
	} else if reply.Dialog != nil {
		// Only "ask" shows the dialog in every permission mode; "allow" would skip it.
		specific.Decision, specific.Input = "ask", claudeAsk(*reply.Dialog)
	}
	if specific != (claudeSpecific{}) {
		specific.Event = event.Name
	}
	return printed(claudeOutput{specific, reply.Notice})
}

// decisionOf returns the word that every client has for an action.
func decisionOf(action verdict.Action) string {
	switch action {
	case verdict.Allow:
		return "allow"
	case verdict.Confirm:
		return "ask"
	case verdict.Deny:
		return "deny"
	}
	return ""
}
