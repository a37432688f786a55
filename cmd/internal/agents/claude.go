package agents

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/card/question"
	"gitvow/cmd/internal/process"
	"gitvow/gate/argv"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

var claudeSpec = Spec{
	Agent:        call.Claude,
	Title:        "Claude Code",
	Markers:      []string{"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_CHILD_SESSION"},
	ShellDetails: []string{"CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_ENTRYPOINT"},
	shell:        claudeShell,
	Accounts:     []string{"noreply@anthropic.com", "claude@anthropic.com", "claude[bot]"},
	Names:        []string{"claude code*", "claude opus*", "claude sonnet*", "claude haiku*"},

	Protocol: claude{},
	Events: []EventName{
		{"PreToolUse", BeforeTool}, {"PostToolUse", AfterTool}, {"PermissionRequest", Permission},
		{"SessionStart", SessionStart}, {"UserPromptSubmit", TurnStart},
		{"Stop", TurnEnd}, {"SessionEnd", SessionEnd}, {"ConfigChange", ConfigChange},
	},
	OtherEvents: []EventName{
		{"Notification", Irrelevant}, {"SubagentStart", Irrelevant}, {"SubagentStop", Irrelevant},
		{"PreCompact", Irrelevant}, {"PostCompact", Irrelevant}, {"PostToolUseFailure", AfterTool},
	},
	QuestionTool:     claudeQuestionTool,
	agreed:           claudeAgreed,
	AllowSkipsPrompt: true,
	ClipsRefusals:    true,
	Setup: Setup{
		Folder:         ".claude",
		FolderVariable: "CLAUDE_CONFIG_DIR",
		UserFile:       "settings.json",
		RepoFiles:      []string{".claude/settings.local.json", ".claude/settings.json"},
		Managed: SystemPaths{
			Linux:   "/etc/claude-code/managed-settings.json",
			Darwin:  "/Library/Application Support/ClaudeCode/managed-settings.json",
			Windows: `C:\Program Files\ClaudeCode\managed-settings.json`,
		},
		MoreManaged: "managed-settings.d/*.json",
		Plugin:      `enabledPlugins.gitvow\@*`,
		Inherits:    true,
		Merges:      true,
		AnyTool:     "*",
		Handler:     claudeHandler,
		OffSettings: []OffSetting{{
			RepoFiles: []string{".claude/settings.json", ".claude/settings.local.json"},
			Key:       "disableAllHooks", Off: "true",
		}},
		ObeysLocks: true,
		Typed: []TypedSettings{
			{JSONObject, "env permissions statusLine enabledPlugins sandbox fileSuggestion worktree"},
			{JSONList, "permissions.allow permissions.deny permissions.ask permissions.additionalDirectories " +
				"companyAnnouncements availableModels"},
			{JSONString, "model agent language outputStyle apiKeyHelper plansDirectory permissions.defaultMode"},
			{JSONBoolean, "disableAllHooks includeCoAuthoredBy enableAllProjectMcpServers alwaysThinkingEnabled " +
				"spinnerTipsEnabled respectGitignore autoMemoryEnabled skipDangerousModePermissionPrompt " +
				"sandbox.enabled"},
			{JSONNumber, "cleanupPeriodDays"},
		},
		Probe: `{"session_id":"gitvow-status","cwd":%s,"hook_event_name":"PreToolUse",` +
			`"tool_name":"Bash","tool_use_id":"probe","tool_input":{"command":%s}}`,
		ProbeDecision: "hookSpecificOutput.permissionDecision",
		Transcripts:   []string{"projects/*/*.jsonl", "projects/*/*/subagents/*.jsonl"},
		Guarded:       []string{"settings.json", "settings.local.json"},
		OffCommands: [][]string{
			{"plugin plugins", "disable uninstall remove"},
			{"plugin plugins", "marketplace", "remove rm"},
		},
	},
}

type claude struct{}

const claudeQuestionTool = "AskUserQuestion"

// claudeHandler uses the exec form, which starts no shell, wherever an older
// client that ignores args and gives command to sh would run the same program.
func claudeHandler(c HookCommand) Handler {
	h := Handler{Type: "command", Timeout: c.seconds()}
	if c.Moment == BeforeTool { // no other event blocks, so that the person can always type a prompt or end a turn
		h.OnFailure = "block"
	}
	switch {
	case c.Moment == SessionStart || c.Moment == TurnStart:
		h.Command = c.Guarded // only a shell can tell the person what to do about a missing program
	case c.Program != "":
		h.Command, h.Args = c.Program, c.Args
	case c.Moment == BeforeTool:
		h.Command = c.Guarded
	default:
		h.Command = c.Line
	}
	return h
}

// DropsArgs reports whether a process that has no arguments may be a hook all the same. A handler's args are
// ignored by older versions of Claude Code, and by other clients that set its variable.
func DropsArgs(getenv func(string) string) bool { return getenv("CLAUDE_PROJECT_DIR") != "" }

// claudeShell tells Claude Code's children from the person's terminal in an IDE, where its extension sets CLAUDECODE
// too. The children have more variables than that one, and no controlling terminal; a person must differ in both.
func claudeShell(getenv func(string) string) (Shell, bool) {
	session := getenv("CLAUDE_CODE_SESSION_ID")
	childSigns := cmp.Or(session, getenv("CLAUDE_CODE_CHILD_SESSION"), getenv("CLAUDE_CODE_ENTRYPOINT"))
	if childSigns == "" && process.HasTerminal() {
		return Shell{}, false
	}
	return Shell{Session: session, Person: claudePresence(getenv), QuestionTool: claudeQuestionTool}, true
}

func (claude) decode(name string, fields object, getenv func(string) string) (Event, error) {
	event, err := envelope(&claudeSpec, name, fields)
	if err != nil {
		return event, err
	}
	event.Call.Session = cmp.Or(event.Call.Session, getenv("CLAUDE_CODE_SESSION_ID"))
	event.Abilities = func() Abilities { return claudeAbilities(getenv) }
	switch event.Moment {
	case BeforeTool, AfterTool, Permission:
		event.Transcript = claudeTranscript(fields)
		err = readCall(&event.Call, fields, claudeTool)
		if event.Call.Tool == "PowerShell" {
			event.Call.Dialect = call.PowerShell
		} else if event.Call.Kind == call.Shell {
			event.Call.Dialect = bourneDialect(cmp.Or(getenv("CLAUDE_CODE_SHELL"), getenv("SHELL")))
		}
		if event.Moment == AfterTool && event.Call.Kind == call.Question {
			event.Responses = func(d Dialog) ([]question.Response, bool) { return claudeResponses(fields, d) }
		}
	case TurnEnd:
		for _, task := range fields.get("background_tasks").ForEach {
			kind := task.Get("type").Str
			event.InBackground = event.InBackground || kind == "subagent" || kind == "workflow"
			isPassing := kind == "shell" && !runsAllDay(task.Get("command").Str)
			event.CommandRuns = event.CommandRuns || isPassing
		}
	case ConfigChange:
		file := fields.text("file_path")
		settings, _ := os.ReadFile(file) // one that was deleted switches nothing off
		if gjson.GetBytes(settings, "disableAllHooks").Bool() {
			event.DisablesHooks = file
		}
	}
	return event, err
}

// claudeTranscript returns the session's transcript or, for a subagent's call, the subagent's.
func claudeTranscript(fields object) string {
	path, subagent := fields.text("transcript_path"), fields.text("agent_id")
	if subagent == "" {
		return path
	}
	return filepath.Join(strings.TrimSuffix(path, ".jsonl"), "subagents", "agent-"+subagent+".jsonl")
}

// claudeAgreed goes by the call's result. Older versions record no decision, and there only success shows a yes.
func claudeAgreed(p Prompt, transcript entries) bool {
	for entry := range transcript {
		for _, block := range entry.Get("message.content").Array() {
			if block.Get("type").Str == "tool_result" && block.Get("tool_use_id").Str == p.ID {
				return entry.Get("permissionDecision.decision").Str == "accept" || !block.Get("is_error").Bool()
			}
		}
	}
	return false
}

// claudeAbilities tells the terminal and plain -p from a host: an IDE or an SDK program,
// which gets each ask to do with as it likes, and may allow it without showing anyone.
func claudeAbilities(getenv func(string) string) Abilities {
	a := Abilities{
		Person: claudePresence(getenv), ShellKnows: true, Asks: claudeStartedPlainly(getenv),
		QuestionTool: claudeQuestionTool, PageSize: 4, Previews: true,
	}
	pid, err := strconv.Atoi(getenv("CLAUDE_PID"))
	if err == nil && getenv("CLAUDE_CODE_SESSION_ATTENDED") != "1" {
		client, _ := process.Inspect(pid)
		if client.HasOption("--permission-prompt-tool") {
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
	case attended == "0" && getenv("CLAUDE_CODE_ENTRYPOINT") == "cli":
		return Present // claude --bg, whose dialog waits until the person attaches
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
	case "ExitWorktree":
		switch {
		case input.text("action") == "keep":
			c.Kind = call.Other
		case input.get("discard_changes").Bool():
			c.Kind, c.Command = call.Shell, "git worktree remove --force ."
		default:
			c.Kind, c.Command = call.Shell, "git worktree remove ."
		}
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
		asRead(c, c.Tool, cmp.Or(input.text("file_path"), input.text("path")))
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
	decides := event.Moment == BeforeTool || event.Moment == Permission
	deniesInJSON := decides && event.Name != ""
	if reply.Action == verdict.Deny && !deniesInJSON {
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

// runsAllDay reports whether a command seems to start a server or a watcher, beside which a person goes on working.
func runsAllDay(command string) bool {
	const lasting argv.Names = "dev dev:* *bin/dev serve server runserver http.server start watch --watch* preview " +
		"up tail logs worker uvicorn gunicorn nodemon vite storybook flask"
	return slices.ContainsFunc(strings.Fields(command), lasting.Has)
}
