package agents

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"gitvow/card/question"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

var geminiSpec = Spec{
	Agent:   call.Gemini,
	Title:   "Gemini CLI",
	Markers: []string{"GEMINI_CLI"},
	shell: func(getenv func(string) string) (Shell, bool) {
		return Shell{Session: geminiSession(getenv), QuestionTool: geminiQuestionTool}, true
	},
	Accounts: []string{"gemini-cli", "gemini-cli[bot]", "gemini-code-assist[bot]"},
	Names:    []string{"gemini cli*", "gemini-cli*"},
	Brand:    "Gemini",

	Protocol: gemini{},
	Events: []EventName{
		{"BeforeTool", BeforeTool}, {"AfterTool", AfterTool}, {"SessionStart", SessionStart},
		{"BeforeAgent", TurnStart}, {"AfterAgent", TurnEnd},
	},
	OtherEvents: []EventName{
		{"SessionEnd", SessionEnd}, {"Notification", Irrelevant}, {"PreCompress", Irrelevant},
		{"BeforeModel", Irrelevant}, {"AfterModel", Irrelevant}, {"BeforeToolSelection", Irrelevant},
	},
	QuestionTool:   geminiQuestionTool,
	DeafBeforeTool: true,
	agreed:         geminiAgreed,
	Setup: Setup{
		Folder:       ".gemini",
		HomeVariable: "GEMINI_CLI_HOME",
		UserFile:     "settings.json",
		RepoFiles:    []string{".gemini/settings.json"},
		Managed: SystemPaths{
			Linux:   "/etc/gemini-cli/settings.json",
			Darwin:  "/Library/Application Support/GeminiCli/settings.json",
			Windows: `C:\ProgramData\gemini-cli\settings.json`,
		},
		Comments: true,
		Handler: func(c HookCommand) Handler {
			// Without a name, Gemini shows the whole command each time that the hook runs.
			return Handler{
				Name: "gitvow", Type: "command", Command: c.Guarded,
				Timeout: c.Timeout.Milliseconds(), Env: quietBash(),
			}
		},
		Shell: "bash",
		Trust: TrustFolders,
		OffSettings: []OffSetting{{
			RepoFiles: []string{".gemini/settings.json"},
			Key:       "hooksConfig.enabled", Off: "false",
		}, {
			RepoFiles: []string{".gemini/settings.json"},
			Key:       `hooksConfig.disabled.#(=="gitvow")`, Off: `"gitvow"`, Name: "hooksConfig.disabled",
		}},
		Probe: `{"session_id":"gitvow-status","cwd":%s,"hook_event_name":"BeforeTool",` +
			`"tool_name":"run_shell_command","tool_input":{"command":%s}}`,
		ProbeDecision:    "decision",
		Transcripts:      []string{"tmp/*/chats/*.jsonl", "tmp/*/chats/*/*.jsonl"},
		Guarded:          []string{"settings.json"},
		GuardedVariables: []string{"GEMINI_CLI_SYSTEM_SETTINGS_PATH", "GEMINI_CLI_SYSTEM_DEFAULTS_PATH"},
		OffCommands:      [][]string{{"extensions extension", "disable uninstall"}},
	},
}

type gemini struct{}

const geminiQuestionTool = "ask_user"

func (gemini) decode(name string, fields object, getenv func(string) string) (Event, error) {
	event, err := envelope(&geminiSpec, name, fields)
	event.GitHooksOff = true
	event.Abilities = func() Abilities { return geminiAbilities(getenv) }
	if err != nil || !event.Moment.HasCall() {
		return event, err
	}
	event.Transcript = fields.text("transcript_path")
	err = readCall(&event.Call, fields, geminiTool)
	if mcp := objectOf(fields.get("mcp_context")); mcp.text("tool_name") != "" {
		asMCP(&event.Call, mcp.text("server_name"), mcp.text("tool_name"))
	}
	if c := &event.Call; event.Moment == BeforeTool {
		addGeminiPaths(c)
	} else {
		c.Command = withoutGitHooks(c.Command, c.Session)
		if c.Kind == call.Question {
			event.Responses = func(d Dialog) ([]question.Response, bool) { return geminiResponses(fields, d) }
		}
	}
	return event, err
}

// geminiAgreed goes by the first call with the same command, since a payload names no call.
func geminiAgreed(p Prompt, transcript entries) bool {
	for entry := range transcript {
		for _, ended := range entry.Get("toolCalls").Array() {
			if p.runs(withoutGitHooks(ended.Get("args.command").Str, p.Session)) {
				return ended.Get("status").Str == "success"
			}
		}
	}
	return false
}

// geminiAbilities applies Gemini's own test for an interactive run. In any other, an ask waits for ever.
func geminiAbilities(getenv func(string) string) Abilities {
	a := Abilities{QuestionTool: geminiQuestionTool, PageSize: 4}
	client, found := clientProcess(call.Gemini)
	bundlesP := slices.ContainsFunc(client.Args, func(arg string) bool { // as in -yp
		return strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "p")
	})
	headless := bundlesP || client.HasOption("--prompt") || getenv("CI") == "true" || getenv("GITHUB_ACTIONS") == "true"
	if found != "" && !headless && client.OnTerminal() {
		a.Person, a.Asks = Present, true
	}
	if headless {
		a.QuestionTool = ""
	}
	return a
}

func geminiTool(c *call.Call, input object) error {
	switch c.Tool {
	case "run_shell_command":
		moveTo(c, input.text("dir_path"))
		c.Dialect = systemDialect()
		return asShell(c, input)
	case "write_file":
		return asEdit(c, "Write", input, "file_path", "", input.text("content"))
	case "replace":
		return asEdit(c, "Edit", input, "file_path", input.text("old_string"), input.text("new_string"))
	case "read_file":
		asRead(c, "Read", input.text("file_path"))
	case "read_many_files":
		asRead(c, "Grep", textsOf(input.get("include"))...) // like Grep, it reads whole folders
	case "grep_search", "search_file_content":
		asRead(c, "Grep", input.text("dir_path"))
	case "glob", "list_directory":
		asRead(c, "Glob", input.text("dir_path"))
	case "web_fetch":
		c.Kind, c.Tool, c.URL = call.Fetch, "WebFetch", cmp.Or(input.text("url"), firstURL(input.text("prompt")))
	case geminiQuestionTool:
		c.Kind = call.Question
	default:
		asPrefixedMCP(c) // mcp_context, where there is one, knows better
	}
	return nil
}

func firstURL(text string) string {
	for word := range strings.FieldsSeq(text) {
		if strings.Contains(word, "://") {
			return word
		}
	}
	return ""
}

type geminiOutput struct {
	Decision      string         `json:"decision,omitempty"`
	Reason        string         `json:"reason,omitempty"`
	SystemMessage string         `json:"systemMessage,omitempty"`
	Specific      geminiSpecific `json:"hookSpecificOutput,omitzero"`
}

type geminiSpecific struct {
	Input   *json.RawMessage `json:"tool_input,omitempty"`
	Context string           `json:"additionalContext,omitempty"`
}

func (gemini) Encode(event Event, reply Reply) Output {
	out := geminiOutput{SystemMessage: reply.Notice, Specific: geminiSpecific{Context: reply.Context}}
	switch {
	case event.Moment != BeforeTool:
	case reply.Dialog != nil:
		input, _ := json.Marshal(geminiAsk(*reply.Dialog)) // strings always encode
		out.Specific.Input = (*json.RawMessage)(&input)
	case reply.Action == verdict.Deny && event.Name == "":
		return Refusal(reply.Reason)
	case reply.Action >= verdict.Confirm: // only systemMessage reaches the person. An "allow" would skip no prompt
		out.Decision, out.Reason, out.SystemMessage = decisionOf(reply.Action), reply.Reason, reply.Reason
	}
	if reply.GitHooks != nil && reply.Action != verdict.Deny {
		input := withCommand(event.Call.Input, withGitHooks(event.Call, *reply.GitHooks))
		out.Specific.Input = &input
	}
	return printed(out)
}
