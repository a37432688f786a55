package agents

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
	"gitvow/gate/paths"
	"gitvow/gate/verdict"
)

var cursorSpec = Spec{
	Agent:    "cursor",
	Title:    "Cursor",
	Markers:  []string{"CURSOR_AGENT"},
	Accounts: []string{"cursoragent@cursor.com", "cursor[bot]"},
	Names:    []string{"cursor agent*"},

	Protocol: cursor{},
	Events: []EventName{
		{Name: "preToolUse", Moment: BeforeTool}, {Name: "sessionStart", Moment: SessionStart},
		{Name: "beforeSubmitPrompt", Moment: TurnStart}, {Name: "stop", Moment: TurnEnd},
		{Name: "sessionEnd", Moment: SessionEnd},
	},
	OtherEvents: []EventName{
		{Name: "beforeShellExecution", Moment: BeforeTool}, {Name: "beforeMCPExecution", Moment: BeforeTool},
		{Name: "postToolUse", Moment: AfterTool}, {Name: "postToolUseFailure", Moment: AfterTool},
	},
	AlsoRuns:       &claudeSpec,
	DeafBeforeTool: true,
	Setup: Setup{
		Commands:  []string{"cursor-agent"},
		Folder:    ".cursor",
		UserFile:  "hooks.json",
		RepoFiles: []string{".cursor/hooks.json"},
		Managed: SystemPaths{
			Linux:   "/etc/cursor/hooks.json",
			Darwin:  "/Library/Application Support/Cursor/hooks.json",
			Windows: `C:\ProgramData\Cursor\hooks.json`,
		},
		Flat:       true,
		SkipsLinks: true,
		Handler: func(c HookCommand) Handler {
			return Handler{Command: c.Plain, Timeout: c.seconds(), FailClosed: c.Moment == BeforeTool}
		},
		Probe: `{"conversation_id":"gitvow-status","cursor_version":"0","workspace_roots":[%s],` +
			`"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":%s}}`,
		ProbeDecision: "permission",
		Guarded:       []string{"hooks.json"},
	},
}

// cursor runs its own hook file and Claude Code's, and sends its own payload to both.
type cursor struct{}

func sentByCursor(fields object) bool { return fields.text("cursor_version") != "" }

func (cursor) decode(_ string, fields object, getenv func(string) string) (Event, error) {
	session := cmp.Or(fields.text("conversation_id"), fields.text("session_id"))
	event := Event{
		Name: fields.text("hook_event_name"), ID: fields.text("tool_use_id"),
		Call:      cursorSpec.own(call.Call{Session: session}),
		Abilities: noAbilities, // it does not enforce an "ask"
	}
	if event.Name == "" {
		return Event{}, errors.New(`it has no "hook_event_name"`)
	}
	var known bool
	if event.Moment, known = cursorSpec.Moment(event.Name); !known {
		event.Moment = Irrelevant
	}
	// The user's hooks run in ~/.cursor, and cwd is often empty.
	roots := append(textsOf(fields.get("workspace_roots")), getenv("CURSOR_PROJECT_DIR"))
	var err error
	if event.Call.Dir, err = filepath.Abs(withDrive(roots[0])); err != nil || !event.Moment.HasCall() {
		return event, err
	}
	input := unwrapped(fields.get("tool_input"))
	if err := cursorCall(&event, fields, input); err != nil {
		return event, fmt.Errorf("in the input of %s, %w", cmp.Or(event.Call.Tool, "a tool"), err)
	}
	if c := &event.Call; c.Tool == "Bash" {
		dir := cmp.Or(input.Get("working_directory").Str, input.Get("cwd").Str, fields.text("cwd"))
		moveTo(c, withDrive(dir))
		c.Dialect, event.KeepsDir = usersDialect(getenv), dir == ""
	}
	moveToRootOfFile(&event.Call, roots)
	return event, nil
}

// moveToRootOfFile places a call about a file in the root that holds it, where a workspace has several.
func moveToRootOfFile(c *call.Call, roots []string) {
	for _, root := range roots {
		if root != "" && len(c.Files) > 0 && paths.Within(c.Files[0].Path, withDrive(root)) {
			moveTo(c, withDrive(root))
		}
	}
}

func cursorCall(event *Event, fields object, input gjson.Result) error {
	c := &event.Call
	c.Tool, c.Input = fields.text("tool_name"), call.JSON(cmp.Or(input.Raw, "{}"))
	switch event.Name {
	case "beforeShellExecution":
		return asShell(c, fields)
	case "beforeMCPExecution":
		asMCP(c, cmp.Or(fields.text("mcp_server_name"), cursorServer), c.Tool)
		return nil
	}
	return cursorTool(c, input)
}

// cursorServer stands for the MCP server, which preToolUse does not name.
const cursorServer = "cursor"

func cursorTool(c *call.Call, arguments gjson.Result) error {
	input := objectOf(arguments)
	path := withDrive(input.first("file_path", "path", "target_notebook", "target_directory").Str)
	edit := func(tool, before, after string) error {
		c.Kind, c.Tool, c.Files = call.Edit, tool, call.File{Path: path, Old: before, New: after}.Spellings()
		if path == "" {
			return errors.New(`"file_path" is missing or is not a string`)
		}
		return nil
	}
	switch c.Tool {
	case "":
		return errors.New(`"tool_name" is missing or is not a string`)
	case "Shell":
		return asShell(c, input)
	case "Write":
		content := input.first("content", "contents", "new_content", "new_string").Str
		return edit("Write", input.text("old_string"), content)
	case "StrReplace", "Edit", "EditNotebook":
		return edit("Edit", input.text("old_string"), input.text("new_string"))
	case "Delete":
		if err := edit("Delete", "", ""); err != nil {
			return err
		}
		c.Kind, c.Files, c.Command = call.Shell, nil, "rm -r -- "+bashWord(path) // so that it is judged as a removal
	case "ApplyPatch":
		patch := cmp.Or(arguments.Str, input.text("patch"))
		c.Input = patchInput(patch)
		return asPatch(c, patch)
	case "Read", "Grep", "Glob":
		asRead(c, c.Tool, path)
	case "WebFetch", "Fetch":
		c.Kind, c.Tool, c.URL = call.Fetch, "WebFetch", input.text("url")
	case "Task":
		c.Kind, c.Tool = call.Other, "Agent"
	default:
		c.Kind = call.Other
		if name, isMCP := strings.CutPrefix(c.Tool, "MCP:"); isMCP {
			server, tool, named := strings.Cut(name, ":")
			if !named {
				server, tool = cursorServer, name
			}
			asMCP(c, server, tool)
		}
	}
	return nil
}

type cursorOutput struct {
	Permission string `json:"permission,omitempty"`
	Continue   bool   `json:"continue,omitempty"`
	ToUser     string `json:"user_message,omitempty"`
	ToAgent    string `json:"agent_message,omitempty"`
	Context    string `json:"additional_context,omitempty"`
}

// Encode answers every call, since silence is a failure under failClosed. "allow" leaves Cursor its own prompt.
func (cursor) Encode(event Event, reply Reply) Output {
	if event.Moment == BeforeTool && reply.Action >= verdict.Confirm {
		refusal := Refusal(reply.Reason)
		// The command-line agent gives the model only the user's message.
		refusal.Stdout = printed(cursorOutput{Permission: "deny", ToUser: reply.Reason, ToAgent: reply.Reason}).Stdout
		return refusal
	}
	out := cursorOutput{Continue: event.Moment == TurnStart, ToUser: reply.Notice, Context: reply.Context}
	if event.Moment == BeforeTool {
		out.Permission = "allow"
	}
	return printed(out)
}
