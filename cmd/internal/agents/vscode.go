package agents

import (
	"strings"

	"gitvow/card/question"
	"gitvow/findings/plain"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

var vscodeSpec = Spec{
	Agent:   "vscode",
	Title:   "VS Code",
	Markers: []string{"COPILOT_AGENT"},
	shell:   vscodeShell,

	Protocol: vscode{},
	Events: []EventName{
		{Name: "PreToolUse", Moment: BeforeTool}, {Name: "PostToolUse", Moment: AfterTool},
		{Name: "SessionStart", Moment: SessionStart}, {Name: "UserPromptSubmit", Moment: TurnStart},
		{Name: "Stop", Moment: TurnEnd},
	},
	AlsoRuns:         &copilotSpec,
	AllowSkipsPrompt: true,
	LateAfterTool:    true,
	Types:            true, // the hook is told the text, but not which program will read it
	Setup: Setup{
		Shares: &copilotSpec,
		Signs: []string{
			".config/Code", "Library/Application Support/Code", "AppData/Roaming/Code",
			".vscode-server", ".local/share/code-server",
		},
		Commands: []string{"code", "code-insiders", "code-server"},
		Comments: true,
		OffSettings: []OffSetting{
			{
				UserFiles: vscodeUserSettings, RepoFiles: vscodeRepoSettings, Workspaces: vscodeWorkspaces,
				Off: "false", Key: `chat\.useHooks`,
			},
			{
				UserFiles: vscodeUserSettings, RepoFiles: vscodeRepoSettings, Workspaces: vscodeWorkspaces,
				Off: "false", Key: "chat.useHooks",
			},
			{
				UserFiles: vscodeUserSettings, RepoFiles: vscodeRepoSettings, Workspaces: vscodeWorkspaces,
				Off: "false", Key: `chat\.hookFilesLocations.\.github/hooks`, OnlyFor: ".github/hooks/gitvow.json",
			},
			{
				UserFiles: vscodeUserSettings, RepoFiles: vscodeRepoSettings, Workspaces: vscodeWorkspaces,
				Off: "false", Key: `chat\.hookFilesLocations.~/\.copilot/hooks`, OnlyFor: ".copilot/hooks/gitvow.json",
			},
		},
		Probe: `{"session_id":"gitvow-status","cwd":%s,"hook_event_name":"PreToolUse",` +
			`"tool_name":"run_in_terminal","tool_use_id":"probe__vscode-1","tool_input":{"command":%s}}`,
		ProbeDecision: "hookSpecificOutput.permissionDecision",
		GuardedInRepo: []string{".vscode/settings.json", vscodeWorkspaces},
		GuardedInHome: vscodeUserSettings,
	},
}

var vscodeRepoSettings = []string{".vscode/settings.json"}

// vscodeUserSettings has each edition's own settings, and those of its profiles.
var vscodeUserSettings = []string{
	".config/Code*/User/settings.json",
	".config/Code*/User/profiles/*/settings.json",
	"Library/Application Support/Code*/User/settings.json",
	"Library/Application Support/Code*/User/profiles/*/settings.json",
	"AppData/Roaming/Code*/User/settings.json",
	"AppData/Roaming/Code*/User/profiles/*/settings.json",
	".vscode-server*/data/Machine/settings.json",
	".local/share/code-server/User/settings.json",
	".local/share/code-server/Machine/settings.json",
	".local/share/code-server/User/profiles/*/settings.json",
}

const vscodeWorkspaces = "*.code-workspace"

// vscode is the chat in VS Code. It runs Copilot CLI's hook files and, if so set, Claude Code's
// without their args. It sends Claude's envelope to both, and ignores their matchers.
type vscode struct{}

const vscodeQuestionTool = "vscode_askQuestions"

func vscodeShell(getenv func(string) string) (Shell, bool) {
	if getenv(anyAgentMarker) != "github_copilot_vscode_agent" { // other Copilot agents may run with nobody there
		return Shell{}, true
	}
	return Shell{Person: Present, QuestionTool: vscodeQuestionTool}, true
}

func sentByVSCode(fields object) bool {
	transcript := strings.ToLower(strings.ReplaceAll(fields.text("transcript_path"), `\`, "/"))
	return strings.Contains(fields.text("tool_use_id"), "__vscode-") ||
		strings.Contains(transcript, "/github.copilot-chat/transcripts/")
}

func (vscode) decode(_ string, fields object, getenv func(string) string) (Event, error) {
	event, err := envelope(&vscodeSpec, "", fields)
	event.Abilities = func() Abilities {
		return Abilities{Person: Present, ShellKnows: true, Asks: true, QuestionTool: vscodeQuestionTool, PageSize: 4}
	}
	if err != nil || !event.Moment.HasCall() {
		return event, err
	}
	err = readCall(&event.Call, fields, func(_ *call.Call, input object) error {
		return vscodeTool(&event, input, usersDialect(getenv))
	})
	if event.Moment == AfterTool {
		said, input := fields.text("tool_response"), event.Call.Input
		event.Skipped = strings.HasPrefix(said, "The user chose to skip")
		event.Responses = func(d Dialog) ([]question.Response, bool) { return vscodeResponses(input, said, d) }
	}
	return event, err
}

func vscodeTool(event *Event, input object, dialect call.Dialect) error {
	c := &event.Call
	switch c.Tool {
	case "run_in_terminal":
		inNewTerminal := input.text("mode") == "async" || input.get("isBackground").Bool()
		c.Dialect, event.KeepsDir = dialect, !inNewTerminal
		return asShell(c, input)
	case "send_to_terminal":
		c.Dialect, event.KeepsDir = dialect, true
		return asShell(c, input)
	case "create_and_run_task":
		moveTo(c, pathOfURI(input.text("workspaceFolder")))
		asTasks(event, input.get("task"), dialect)
	case "run_task":
		moveTo(c, pathOfURI(input.text("workspaceFolder")))
		asTasks(event, taskNamed(savedTasks(c.Dir), input.text("id")), dialect)
	case "run_vscode_command":
		asUnseen(c, input.text("commandId")+" "+input.get("args").Raw)
	case "install_extension":
		asUnseen(c, "install "+input.text("id"))
	case "run_notebook_cell":
		asUnseen(c, input.text("filePath"))
		c.Tool = call.NotebookRun

	case "create_file":
		return vscodeEdit(c, "Write", input, "", "content")
	case "replace_string_in_file":
		return vscodeEdit(c, "Edit", input, "oldString", "newString")
	case "insert_edit_into_file":
		return vscodeEdit(c, "Edit", input, "", "code")
	case "edit_notebook_file":
		return vscodeEdit(c, "NotebookEdit", input, "", "newCode")
	case "multi_replace_string_in_file":
		for _, replacement := range input.get("replacements").Array() {
			if err := vscodeEdit(c, "Edit", objectOf(replacement), "oldString", "newString"); err != nil {
				return err
			}
		}
		c.Kind, c.Tool = call.Edit, "Edit"
	case "apply_patch":
		err := asPatch(c, input.text("input"))
		for i := range c.Files {
			c.Files[i].Path = pathOfURI(c.Files[i].Path)
		}
		return err
	case "create_directory":
		c.Kind, c.Tool = call.Shell, "Bash"
		c.Command = "mkdir -p " + bashWord(pathOfURI(input.text("dirPath")))

	case "read_file", "view_image", "copilot_getNotebookSummary", "read_notebook_cell_output":
		asRead(c, "Read", pathOfURI(input.text("filePath")))
	case "grep_search":
		folder, _, _ := strings.Cut(input.text("includePattern"), "*")
		asRead(c, "Grep", folder)
	case "list_dir", "file_search":
		asRead(c, "Glob", pathOfURI(input.text("path")))
	case "fetch_webpage", "open_browser_page", "navigate_page":
		asFetches(event, textsOf(input.first("urls", "url")))

	case vscodeQuestionTool:
		c.Kind = call.Question
	case "runSubagent":
		c.Kind, c.Tool = call.Other, "Agent"
	case "manage_todo_list":
		c.Kind, c.Tool = call.Other, "TodoWrite"
	default:
		asPrefixedMCP(c)
	}
	return nil
}

// vscodeEdit adds the file that an edit names. before and after name the members that hold its texts.
func vscodeEdit(c *call.Call, tool string, input object, before, after string) error {
	path, err := input.require("filePath")
	file := call.File{Path: pathOfURI(path), Old: input.text(before), New: input.text(after)}
	c.Kind, c.Tool, c.Files = call.Edit, tool, append(c.Files, file.Spellings()...)
	return err
}

// asFetches makes a call of each address, since a rule looks at one. The tools read local files too.
func asFetches(event *Event, addresses []string) {
	event.Call.Kind, event.Call.Tool = call.Fetch, "WebFetch"
	calls := make([]call.Call, len(addresses))
	for i, address := range addresses {
		calls[i] = event.Call
		if path := pathOfURI(address); path != address {
			asRead(&calls[i], "Read", path)
		} else {
			calls[i].URL = address
		}
	}
	if len(calls) > 0 {
		event.Call, event.Also = calls[0], calls[1:]
	}
}

// pathOfURI returns the path in a URI for a file, which the editors take for a path, or else its argument.
func pathOfURI(text string) string {
	scheme, rest, _ := strings.Cut(text, ":")
	if !strings.EqualFold(scheme, "file") && !strings.EqualFold(scheme, "vscode-remote") {
		return text
	}
	if authority, has := strings.CutPrefix(rest, "//"); has {
		_, rest, _ = strings.Cut(authority, "/")
		rest = "/" + rest
	}
	if end := strings.IndexAny(rest, "?#"); end >= 0 {
		rest = rest[:end]
	}
	path, _ := plain.Unpercent(rest)
	return withDrive(path)
}

// withDrive turns /c:/x, as the editors spell a path on Windows, into c:/x.
func withDrive(path string) string {
	if len(path) > 2 && path[0] == '/' && path[2] == ':' {
		return path[1:]
	}
	return path
}

type vscodeOutput struct {
	Specific      vscodeSpecific `json:"hookSpecificOutput,omitzero"`
	SystemMessage string         `json:"systemMessage,omitempty"`
}

type vscodeSpecific struct {
	Decision string          `json:"permissionDecision,omitempty"`
	Reason   string          `json:"permissionDecisionReason,omitempty"`
	Input    *vscodeAskInput `json:"updatedInput,omitempty"`
	Context  string          `json:"additionalContext,omitempty"`
}

func (vscode) Encode(event Event, reply Reply) Output {
	specific := vscodeSpecific{Context: reply.Context}
	switch {
	case event.Moment != BeforeTool:
	case reply.Dialog != nil: // with no decision, which would put a prompt before it
		specific.Input, specific.Context = new(vscodeAsk(*reply.Dialog)), vscodeAfterDialog
	case reply.Action == verdict.Confirm:
		specific.Decision, specific.Reason = decisionOf(reply.Action), vscodeText(reply.Reason)
	case reply.Action != verdict.NoOpinion:
		specific.Decision, specific.Reason = decisionOf(reply.Action), reply.Reason
	}
	return printed(vscodeOutput{specific, reply.Notice})
}

// vscodeText keeps a text from being read as Markdown, of which a prompt would set each span in a column of its own.
func vscodeText(text string) string {
	var escaped strings.Builder
	for line := range strings.Lines(text) {
		if escaped.Len() > 0 {
			escaped.WriteString(" · ")
		}
		for _, r := range strings.TrimSpace(line) {
			if strings.ContainsRune("\\`*_[]<>&~$", r) {
				escaped.WriteByte('\\')
			}
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
