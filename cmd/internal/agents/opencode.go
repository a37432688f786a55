package agents

import (
	_ "embed" // for the script
	"regexp"
	"strings"

	"gitvow/card/question"
	"gitvow/gate/call"
)

//go:embed opencode.js
var opencodeScript string

const (
	opencodeQuestionTool = "question"
	// opencodeSession is set by the plugin, in the agent's shell alone.
	opencodeSession = "GITVOW_OPENCODE_SESSION"
)

var opencodeSpec = Spec{
	Agent:   "opencode",
	Title:   "OpenCode",
	Markers: []string{"OPENCODE", opencodeSession},
	shell: func(getenv func(string) string) (Shell, bool) {
		if session := getenv(opencodeSession); session != "" {
			return Shell{Session: session, QuestionTool: opencodeQuestionTool}, true
		}
		return Shell{}, true // without the plugin, nothing would fill the question
	},
	Accounts: []string{"noreply@opencode.ai", "opencode-agent[bot]"},

	Protocol: opencode{},
	Events: []EventName{
		{"tool.execute.before", BeforeTool}, {"tool.execute.after", AfterTool},
		{"session.start", SessionStart}, {"chat.message", TurnStart}, {"session.idle", TurnEnd},
	},
	Setup: Setup{
		Commands:      []string{"opencode-ai"},
		Folder:        ".config/opencode",
		UserFile:      "plugins/gitvow.js",
		RepoFiles:     []string{".opencode/plugins/gitvow.js"},
		Script:        &opencodeScript,
		Probe:         `{"hook_event_name":"tool.execute.before",` + pluginProbe,
		ProbeDecision: "decision",
		// Any plugin can change a call after gitvow has judged it, and the settings can name more of them.
		Guarded: []string{"plugins", "plugin", "opencode.json", "opencode.jsonc", "config.json"},
		GuardedInRepo: []string{
			".opencode/plugins", ".opencode/plugin", "opencode.json", "opencode.jsonc",
		},
		GuardedVariables: []string{"OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"},
		OffFlags:         []string{"--pure"},
		OffVariables:     []string{"OPENCODE_PURE"},
		RepoOffVariable:  "OPENCODE_DISABLE_PROJECT_CONFIG",
	},
}

// opencode has no prompt that a plugin can raise, so a confirm is a pending request, asked through the question tool.
type opencode struct{}

func (opencode) decode(name string, fields object, getenv func(string) string) (Event, error) {
	event, err := envelope(&opencodeSpec, name, fields)
	event.Abilities = func() Abilities { return opencodeAbilities(fields.text("mode")) }
	if err != nil || !event.Moment.HasCall() {
		return event, err
	}
	err = readCall(&event.Call, fields, opencodeTool)
	switch c := &event.Call; c.Kind {
	case call.Shell:
		c.Dialect = usersDialect(getenv)
		if configured := fields.text("shell"); configured != "" {
			c.Dialect = call.DialectOf(configured)
		}
	case call.Other:
		opencodeMCP(c, textsOf(fields.get("mcp_servers")))
	case call.Question:
		if event.Moment == AfterTool {
			event.Responses = func(d Dialog) ([]question.Response, bool) { return opencodeResponses(fields, d) }
		}
	}
	return event, err
}

// opencodeAbilities goes by how it was started. "opencode run" withholds the question
// tool, and whether a person is behind a server is for its client to know.
func opencodeAbilities(mode string) Abilities {
	switch mode {
	case "tui":
		return Abilities{Person: Present, QuestionTool: opencodeQuestionTool, PageSize: 4}
	case "server":
		return Abilities{QuestionTool: opencodeQuestionTool, PageSize: 4}
	}
	return Abilities{}
}

func opencodeTool(c *call.Call, input object) error {
	switch c.Tool {
	case "bash":
		moveTo(c, input.text("workdir"))
		return asShell(c, input)
	case "write":
		return asEdit(c, "Write", input, "filePath", "", input.text("content"))
	case "edit":
		return asEdit(c, "Edit", input, "filePath", input.text("oldString"), input.text("newString"))
	case "apply_patch":
		return asPatch(c, input.text("patchText"))
	case "read":
		asRead(c, "Read", input.text("filePath"))
	case "grep":
		asRead(c, "Grep", input.text("path"))
	case "glob", "list":
		asRead(c, "Glob", input.text("path"))
	case "webfetch":
		c.Kind, c.Tool, c.URL = call.Fetch, "WebFetch", input.text("url")
	case opencodeQuestionTool:
		c.Kind = call.Question
	default:
		c.Kind = call.Other
	}
	return nil
}

// opencodeMCP reads a name of the form SERVER_TOOL. Either may hold a "_", so the configured servers decide where
// it divides. Any other such name, but for opencode's own, is of a server that was added since the start.
func opencodeMCP(c *call.Call, servers []string) {
	isOwn := strings.HasPrefix(c.Tool, "plan_") || strings.Contains(c.Tool, "_mcp_resource")
	server, _, divides := strings.Cut(c.Tool, "_")
	if isOwn || !divides {
		return
	}
	unsafe := regexp.MustCompile(`[^\w-]`)
	for _, configured := range servers {
		configured = unsafe.ReplaceAllString(configured, "_")
		if len(configured) > len(server) && strings.HasPrefix(c.Tool, configured+"_") {
			server = configured
		}
	}
	asMCP(c, server, c.Tool[len(server)+1:])
}

// opencodeResponses reads the person's answers from the tool's result. Any in its input are the model's own.
func opencodeResponses(fields object, dialog Dialog) ([]question.Response, bool) {
	shown, answers := fields.get("tool_input").Get("questions"), fields.get("tool_response").Get("answers")
	if !answers.IsArray() || !echoes(call.JSON(shown.Raw), pluginQuestions(dialog)) {
		return nil, false
	}
	responses := make([]question.Response, len(dialog.Questions))
	for i, picked := range answers.Array() {
		if i < len(responses) {
			responses[i].Answer = strings.Join(textsOf(picked), ", ")
		}
	}
	return responses, true
}

func (opencode) Encode(_ Event, reply Reply) Output { return printed(new(pluginAnswer(reply))) }
