package agents

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

// claude is Claude Code.
type claude struct{}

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
	event := Event{
		Name:     cmp.Or(name, fields.text("hook_event_name")),
		ID:       fields.text("tool_use_id"),
		Subagent: fields.text("agent_id") != "",
		Call:     call.Call{Agent: call.Claude, Session: cmp.Or(fields.text("session_id"), getenv("CLAUDE_CODE_SESSION_ID"))},
	}
	if event.Name == "" {
		return Event{}, errors.New(`it has no "hook_event_name"`)
	}
	moment, known := c.Moment(event.Name)
	if event.Moment = moment; !known {
		event.Moment = Irrelevant // newer clients keep adding events
	}
	if event.Call.Dir, err = fields.directory("cwd"); err != nil {
		return event, err
	}
	switch event.Moment {
	case BeforeTool, AfterTool, Permission:
		err = claudeCall(&event.Call, fields)
		if event.Moment == AfterTool && event.Call.Kind == call.Question {
			event.Answered = claudeAnswered(fields)
		}
	case ConfigChange:
		file := fields.text("file_path")
		if settings, err := os.ReadFile(file); err == nil && gjson.GetBytes(settings, "disableAllHooks").Bool() {
			event.DisablesHooks = file
		}
	}
	return event, err
}

func claudeCall(c *call.Call, fields object) (err error) {
	if c.Tool, err = fields.require("tool_name"); err != nil {
		return err
	}
	input := fields.get("tool_input")
	if !input.IsObject() {
		return errors.New(`"tool_input" is missing or is not an object`)
	}
	c.Input = call.JSON(input.Raw)
	if err := claudeTool(c, objectOf(input)); err != nil {
		return fmt.Errorf("in the input of %s, %w", c.Tool, err)
	}
	return nil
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
	case "AskUserQuestion":
		c.Kind = call.Question
	default:
		c.Kind = call.Other
		if bare, ok := BareTool(c.Tool); ok {
			c.Kind, c.BareTool = call.MCP, bare
		}
	}
	return err
}

// BareTool returns the tool's own name in mcp__SERVER__TOOL, and whether the name has that form.
func BareTool(name string) (string, bool) {
	rest, isMCP := strings.CutPrefix(name, "mcp__")
	if _, bare, ok := strings.Cut(rest, "__"); ok {
		return bare, isMCP
	}
	return rest, isMCP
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
}

func (claude) Encode(event Event, reply Reply) Output {
	if reply == (Reply{}) {
		return Output{}
	}
	if reply.Action == verdict.Deny && (event.Name == "" || event.Moment != BeforeTool) {
		return Refusal(reply.Reason)
	}
	specific := claudeSpecific{Decision: claudeDecision(reply.Action), Reason: reply.Reason, Context: reply.Context}
	if reply.Dialog != nil {
		// Only "ask" shows the dialog in every permission mode; "allow" would skip it.
		specific.Decision, specific.Input = "ask", claudeAsk(*reply.Dialog)
	}
	if specific != (claudeSpecific{}) {
		specific.Event = event.Name
	}
	return printed(claudeOutput{specific, reply.Notice})
}

func claudeDecision(action verdict.Action) string {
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
