package agents

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/card/question"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

var copilotSpec = Spec{
	Agent:   call.Copilot,
	Title:   "Copilot CLI",
	Markers: []string{"COPILOT_CLI", "COPILOT_AGENT_SESSION_ID"},
	shell: func(getenv func(string) string) (Shell, bool) {
		return Shell{Session: getenv("COPILOT_AGENT_SESSION_ID"), QuestionTool: copilotQuestionTool}, true
	},
	Accounts: []string{"copilot", "copilot@github.com", "copilot-swe-agent[bot]"},
	Names:    []string{"copilot*", "github copilot*"},
	Brand:    "Copilot",

	Protocol: copilot{},
	Events: []EventName{
		{"preToolUse", BeforeTool}, {"postToolUse", AfterTool}, {"sessionStart", SessionStart},
		{"userPromptSubmitted", TurnStart}, {"agentStop", TurnEnd},
	},
	OtherEvents: []EventName{
		{"postToolUseFailure", AfterTool}, {"sessionEnd", SessionEnd},
		// This comes before Copilot's own rules, so mostly nobody is about to be asked.
		{"permissionRequest", Irrelevant}, {"PermissionRequest", Irrelevant},
	},
	AlsoRuns:         &claudeSpec,
	AllowSkipsPrompt: true,
	QuestionTool:     copilotQuestionTool,
	agreed:           copilotAgreed,
	Setup: Setup{
		Folder:         ".copilot",
		FolderVariable: "COPILOT_HOME",
		UserFile:       "hooks/gitvow.json",
		RepoFiles:      []string{".github/hooks/gitvow.json"},
		Managed: SystemPaths{
			Linux:   "/etc/github-copilot/policy.d/gitvow.json",
			Darwin:  "/etc/github-copilot/policy.d/gitvow.json",
			Windows: `C:\ProgramData\GitHub\Copilot\policy.d\gitvow.json`,
		},
		Flat: true,
		Handler: func(c HookCommand) Handler {
			return Handler{
				Type: "command", Bash: c.Guarded, PowerShell: c.PowerShell, TimeoutSec: c.seconds(), Matcher: c.Matcher,
				Env: quietBash(),
			}
		},
		Shell:       "bash",
		RefuseUnrun: `echo "{\"permissionDecision\":\"deny\",\"permissionDecisionReason\":\"` + NotRun + `\"}"`,
		OffSettings: []OffSetting{{
			RepoFiles: []string{
				".claude/settings.json", ".claude/settings.local.json",
				".github/copilot/settings.json", ".github/copilot/settings.local.json",
			},
			Key: "disableAllHooks", Off: "true",
		}},
		ObeysLocks:    true,
		Locks:         SystemPaths{Linux: "/etc/github-copilot/managed-settings.json"},
		Probe:         `{"sessionId":"gitvow-status","cwd":%s,"toolName":"bash","toolArgs":{"command":%s}}`,
		ProbeDecision: "permissionDecision",
		Transcripts:   []string{"session-state/*/events.jsonl"},
		Guarded:       []string{"hooks", "config.json", "settings.json"},
		GuardedInRepo: []string{
			".github/hooks", ".github/copilot/settings.json", ".github/copilot/settings.local.json",
		},
		OffCommands: [][]string{{"plugin", "disable uninstall"}},
	},
}

// copilot has a format of its own, and also runs a project's Claude
// Code hooks, with Claude's envelope around its own arguments.
type copilot struct{}

const copilotQuestionTool = "ask_user"

func (copilot) decode(name string, fields object, _ func(string) string) (Event, error) {
	if fields.text("session_id") != "" {
		return decodeCopilotAsClaude(name, fields)
	}
	event := Event{
		Name: cmp.Or(name, copilotEventName(fields)), Format: "copilot",
		Call: call.Call{Agent: call.Copilot, Session: fields.text("sessionId")},
	}
	if event.Name == "" {
		return Event{}, errors.New("it is none of Copilot's events")
	}
	event.Moment, _ = copilotSpec.Moment(event.Name)
	var err error
	if event.Call.Dir, err = fields.directory("cwd"); err != nil {
		return event, err
	}
	return copilotEvent(event, fields)
}

// copilotEventName tells an event by its members, since most payloads do not name it.
func copilotEventName(fields object) string {
	for _, sign := range [...][2]string{
		{"toolInput", "permissionRequest"}, {"toolResult", "postToolUse"}, {"error", "postToolUseFailure"},
		{"toolName", "preToolUse"}, {"source", "sessionStart"}, {"prompt", "userPromptSubmitted"},
		{"stopReason", "agentStop"}, {"reason", "sessionEnd"},
	} {
		if fields.get(sign[0]).Exists() {
			return sign[1]
		}
	}
	return ""
}

// sentByCopilot reports whether a payload given to Claude Code's hook is Copilot's. Its
// variable alone would not do: Claude Code inherits that when Copilot starts it.
func sentByCopilot(fields object, getenv func(string) string) bool {
	if fields.text("hookName") == "permissionRequest" {
		return true
	}
	hasClaudesFields := fields.text("tool_use_id") != "" || fields.text("permission_mode") != ""
	if hasClaudesFields || !fields.get("timestamp").Exists() {
		return false
	}
	return fields.text("transcript_path") == "" || getenv("COPILOT_CLI") != ""
}

func decodeCopilotAsClaude(name string, fields object) (Event, error) {
	event, err := envelope(&copilotSpec, cmp.Or(name, fields.text("hookName")), fields)
	if err != nil {
		return event, err
	}
	event.Format, event.Call.Session = "claude", cmp.Or(event.Call.Session, fields.text("sessionId"))
	return copilotEvent(event, fields)
}

// copilotEvent reads the rest of an event in either format.
func copilotEvent(event Event, fields object) (Event, error) {
	event.Abilities = copilotAbilities
	if !event.Moment.HasCall() {
		return event, nil
	}
	c := &event.Call
	home, _ := os.UserHomeDir() // the hook fails without one
	event.Transcript = filepath.Join(copilotSpec.Setup.UserFolder(home), "session-state", c.Session, "events.jsonl")
	c.Tool = fields.first("toolName", "tool_name").Str
	if c.Tool == "" {
		return event, errors.New(`"toolName" is missing or is not a string`)
	}
	input := unwrapped(fields.first("toolArgs", "tool_input")) // older versions send JSON text
	if !input.IsObject() && input.Type != gjson.String {
		return event, errors.New(`"toolArgs" is missing or is not an object`)
	}
	c.Input = call.JSON(input.Raw)
	if err := copilotTool(c, input); err != nil {
		return event, fmt.Errorf("in the input of %s, %w", c.Tool, err)
	}
	if event.Moment == AfterTool && c.Kind == call.Question {
		said := objectOf(fields.first("toolResult", "tool_result")).first("textResultForLlm", "text_result_for_llm").Str
		event.Responses = func(d Dialog) ([]question.Response, bool) {
			return copilotResponses(call.JSON(input.Raw), said, d)
		}
	}
	return event, nil
}

// copilotAgreed goes by the first prompt about the same command, since a payload names no call.
func copilotAgreed(p Prompt, transcript entries) bool {
	var request string
	for entry := range transcript {
		data := entry.Get("data")
		switch entry.Get("type").Str {
		case "permission.requested":
			if request == "" && p.runs(data.Get("permissionRequest.toolArgs.command").Str) {
				request = data.Get("requestId").Str
			}
		case "permission.completed":
			if request != "" && data.Get("requestId").Str == request {
				return data.Get("result.kind").Str == "approved"
			}
		}
	}
	return false
}

// copilotAbilities always Asks: with nobody to ask, Copilot refuses.
func copilotAbilities() Abilities {
	// It reports the answers as prose, which is unambiguous for one question only.
	a := Abilities{Asks: true, QuestionTool: copilotQuestionTool, PageSize: 1}
	client, found := clientProcess(call.Copilot)
	if client.HasOption("-p", "--prompt", "--autopilot", "--no-ask-user") {
		a.QuestionTool = ""
	} else if found != "" && client.OnTerminal() {
		a.Person = Present
	}
	return a
}

// copilotTool knows each tool by both of its names.
func copilotTool(c *call.Call, arguments gjson.Result) error {
	input := objectOf(arguments)
	pathName := "path"
	if input.text(pathName) == "" && input.text("file_path") != "" {
		pathName = "file_path"
	}
	switch c.Tool {
	case "bash", "powershell":
		c.Dialect = call.DialectOf(c.Tool)
		return asShell(c, input)
	case "Bash": // either of those
		c.Dialect = systemDialect()
		return asShell(c, input)
	case "create", "Write":
		return asEdit(c, "Write", input, pathName, "", input.text("file_text"))
	case "edit", "str_replace_editor", "apply_patch", "Edit":
		switch patch := cmp.Or(arguments.Str, input.text("input"), input.text("patch")); {
		case input.text(pathName) == "" && patch != "":
			c.Input = patchInput(patch)
			return asPatch(c, patch)
		case input.text("command") == "view":
			asRead(c, "Read", input.text(pathName))
			return nil
		}
		return asEdit(c, "Edit", input, pathName, input.text("old_str"),
			cmp.Or(input.text("new_str"), input.text("file_text")))
	case "view", "Read":
		asRead(c, "Read", input.text(pathName))
	case "grep", "rg", "Grep":
		asRead(c, "Grep", searched(input)...)
	case "glob", "Glob":
		asRead(c, "Glob", searched(input)...)
	case "web_fetch", "WebFetch":
		c.Kind, c.Tool, c.URL = call.Fetch, "WebFetch", input.text("url")
	case copilotQuestionTool, claudeQuestionTool:
		c.Kind, c.Tool = call.Question, copilotQuestionTool
	case "web_search":
		c.Kind, c.Tool = call.Other, "WebSearch"
	case "update_todo":
		c.Kind, c.Tool = call.Other, "TodoWrite"
	case "task":
		c.Kind, c.Tool = call.Other, "Agent"
	default:
		asOther(c)
		if server, tool, ok := copilotMCP(c.Tool, c.Dir); ok && c.Kind == call.Other {
			asMCP(c, server, tool)
		}
	}
	return nil
}

func searched(input object) []string {
	if paths := textsOf(input.first("paths", "path")); len(paths) > 0 {
		return paths
	}
	return []string{"."}
}

// copilotMCP splits SERVER-TOOL. Either may hold hyphens of its own, and then the configured servers decide.
func copilotMCP(name, dir string) (server, tool string, ok bool) {
	server, tool, ok = strings.Cut(name, "-")
	if !strings.Contains(tool, "-") {
		return server, tool, ok
	}
	home, _ := os.UserHomeDir() // without one there are only fewer names
	userServers := filepath.Join(copilotSpec.Setup.UserFolder(home), "mcp-config.json")
	for _, file := range []string{userServers, filepath.Join(dir, ".mcp.json")} {
		settings, _ := os.ReadFile(file)
		for known := range gjson.GetBytes(settings, "mcpServers").ForEach {
			if rest, found := strings.CutPrefix(name, known.Str+"-"); found {
				return known.Str, rest, true
			}
		}
	}
	// A tool in snake case has no hyphen.
	if last := strings.LastIndexByte(name, '-'); strings.Contains(name[last:], "_") {
		return name[:last], name[last+1:], true
	}
	return server, tool, true
}

type copilotOutput struct {
	Decision string           `json:"permissionDecision,omitempty"`
	Reason   string           `json:"permissionDecisionReason,omitempty"`
	Input    *copilotAskInput `json:"modifiedArgs,omitempty"`
	Context  string           `json:"additionalContext,omitempty"`
	Specific claudeSpecific   `json:"hookSpecificOutput,omitzero"`
}

type copilotProgress struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

func (copilot) Encode(event Event, reply Reply) Output {
	out := copilotOutput{Context: reply.Context}
	switch {
	case event.Moment != BeforeTool:
	case reply.Dialog != nil:
		out.Input = new(copilotAsk(*reply.Dialog))
	case reply.Action != verdict.NoOpinion && event.Format == "claude":
		out.Specific = claudeSpecific{Event: event.Name, Decision: decisionOf(reply.Action), Reason: reply.Reason}
	case reply.Action != verdict.NoOpinion: // as JSON even for an unreadable payload, since it drops standard error
		out.Decision, out.Reason = decisionOf(reply.Action), reply.Reason
	}
	output := printed(out)
	if reply.Notice != "" { // a line of its own, which Copilot shows and takes out before it reads the rest
		output.Stdout = printed(copilotProgress{"progress", reply.Notice}).Stdout + output.Stdout
	}
	return output
}
