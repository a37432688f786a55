package agents

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

var codexSpec = Spec{
	Agent: call.Codex,
	Title: "Codex",
	// Older versions have no call id. The person's own "!" commands have neither of these, but have the details.
	Markers:      []string{"CODEX_TOOL_CALL_ID", "CODEX_CI"},
	ShellDetails: []string{"CODEX_SESSION_ID", "CODEX_THREAD_ID"},
	shell: func(getenv func(string) string) (Shell, bool) {
		return Shell{Session: getenv("CODEX_SESSION_ID")}, true
	},
	Accounts: []string{"noreply@openai.com", "codex@openai.com", "chatgpt-codex-connector[bot]"},
	Names:    []string{"codex*", "openai codex*"},

	Protocol: codex{},
	// Codex trusts a hook by its definition and its position, so a change to either makes every user review it again.
	Events: []EventName{
		{"PreToolUse", BeforeTool}, {"PermissionRequest", Permission},
		{"SessionStart", SessionStart}, {"UserPromptSubmit", TurnStart}, {"Stop", TurnEnd},
	},
	OtherEvents: []EventName{
		{"SessionEnd", SessionEnd}, {"Notification", Irrelevant}, {"SubagentStart", Irrelevant},
		{"SubagentStop", Irrelevant}, {"PreCompact", Irrelevant}, {"PostCompact", Irrelevant},
		{"PostToolUse", AfterTool},
	},
	activityIn:   codexActivity,
	Types:        true,
	ShellPatches: true,
	Setup: Setup{
		Folder:         ".codex",
		FolderVariable: "CODEX_HOME",
		UserFile:       "hooks.json",
		RepoFiles:      []string{".codex/hooks.json"},
		Managed: SystemPaths{
			Linux:   "/etc/codex/hooks.json",
			Darwin:  "/etc/codex/hooks.json",
			Windows: `C:\ProgramData\OpenAI\Codex\hooks.json`,
		},
		AnyTool: "*",
		Handler: func(c HookCommand) Handler {
			return Handler{Type: "command", Command: c.ByStatus, Timeout: c.seconds()}
		},
		Shell: LoginShell,
		Trust: TrustHooks,
		Probe: `{"session_id":"gitvow-status","turn_id":"probe","cwd":%s,"hook_event_name":"PreToolUse",` +
			`"permission_mode":"default","tool_name":"Bash","tool_use_id":"probe","tool_input":{"command":%s}}`,
		ProbeDecision: "hookSpecificOutput.permissionDecision",
		Transcripts:   []string{"sessions/*/*/*/*.jsonl"},
		Guarded:       []string{"hooks.json", "config.toml"},
		OffCommands:   [][]string{{"features", "disable"}, {"plugin", "remove"}},
	},
}

// codex speaks a subset of Claude Code's format, and takes anything
// outside that subset for a failed hook, after which the call runs.
type codex struct{}

func (codex) decode(name string, fields object, getenv func(string) string) (Event, error) {
	event, err := envelope(&codexSpec, name, fields)
	event.Abilities = func() Abilities {
		// Wherever it never prompts, the mode is bypassPermissions: under "codex exec", but also at a person's wish.
		if fields.text("permission_mode") == "default" || codexInTerminalUI(fields.text("transcript_path")) {
			return Abilities{Person: Present}
		}
		return Abilities{}
	}
	if err != nil || !event.Moment.HasCall() {
		return event, err
	}
	if event.Subagent != nil {
		event.Subagent.Transcript = fields.text("transcript_path")
	}
	err = readCall(&event.Call, fields, codexTool)
	if event.Call.Kind != call.Shell {
		return event, err
	}
	event.Call.Dialect = accountDialect(getenv)
	if event.Moment == BeforeTool {
		arguments := codexArguments(fields.text("transcript_path"), event.ID, len(event.Call.Input))
		moveTo(&event.Call, gjson.Get(arguments, "workdir").Str)
		if shell := gjson.Get(arguments, "shell").Str; shell != "" {
			event.Call.Dialect = call.DialectOf(shell)
		}
	}
	return event, err
}

// codexInTerminalUI reports whether the terminal UI started a session, as the start of its transcript says.
// The processes above the hook would not show it, since the UI may leave the work to a background server.
func codexInTerminalUI(transcript string) bool {
	file, err := os.Open(transcript)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 8<<10) // the line goes on with the model's instructions
	n, _ := file.Read(start)     // a short read only finds less
	return gjson.GetBytes(start[:n], "payload.originator").Str == "codex-tui"
}

func codexActivity(entry gjson.Result) Activity {
	switch entry.Get("payload.type").Str {
	case "task_started":
		return Working
	case "task_complete", "turn_aborted":
		return Resting
	}
	return Untold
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

// codexArguments returns the JSON that the model gave a command, or "". The payload leaves out its directory and
// shell, but the transcript has just had the whole call appended. A call made from a code-mode script is not there.
func codexArguments(transcript, id string, inputSize int) string {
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
	var arguments string
	for line := range strings.Lines(string(tail[:n])) {
		if !strings.Contains(line, id) {
			continue
		}
		item := gjson.Get(line, "payload")
		if item.Get("type").Str == "function_call" && item.Get("call_id").Str == id {
			arguments = item.Get("arguments").Str
		}
	}
	return arguments
}

func (codex) Encode(event Event, reply Reply) Output {
	said := Reply{Notice: reply.Notice}
	switch event.Moment {
	case BeforeTool:
		said.Context = reply.Context
		if reply.Action >= verdict.Confirm { // it would run the call on "ask", and reports "allow" as an error
			said.Action, said.Reason = verdict.Deny, reply.Reason
		}
		if said.Action == verdict.Deny && event.ByStatus {
			return Refusal(strings.TrimSpace(reply.Reason + "\n" + cmp.Or(reply.Context, reply.Notice)))
		}
	case Permission:
		said.Action, said.Reason = reply.Action, reply.Reason
	case AfterTool, SessionStart, TurnStart:
		said.Context = reply.Context
	}
	return claude{}.Encode(event, said)
}
