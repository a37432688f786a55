package agents

import "gitvow/gate/call"

// Shell is what the environment says about the agent that started a process.
type Shell struct {
	Agent   call.Agent
	Session string // empty where the client does not say
	// Person says whether someone is at the client.
	Person Presence
	// QuestionTool is the tool through which the client can show the card; empty for none.
	QuestionTool string
}

// Presence is whether a person can be reached through a client.
type Presence int

// What a client can say about its person.
const (
	Unknown Presence = iota // the client cannot tell
	Present
	Absent
)

// ShellVariables returns the variables of which any one marks an agent's shell.
func ShellVariables() []string {
	names := make([]string, len(markers))
	for i, m := range markers {
		names[i] = m.variable
	}
	return names
}

// marker is a variable that a client sets for its agent's commands, and not for the person's.
type marker struct {
	variable     string
	agent        call.Agent
	session      string // the variable that names the session
	questionTool string
}

// markers are in the order in which to believe them where one agent has started another: Claude Code is the one that usually does.
var markers = []marker{
	{"CODEX_TOOL_CALL_ID", call.Codex, "CODEX_SESSION_ID", ""},
	{"CODEX_CI", call.Codex, "CODEX_SESSION_ID", ""}, // older versions have no call id
	{"GEMINI_CLI", call.Gemini, geminiSessionVariable, geminiQuestionTool},
	{"COPILOT_CLI", call.Copilot, "COPILOT_AGENT_SESSION_ID", copilotQuestionTool},
	{"COPILOT_AGENT_SESSION_ID", call.Copilot, "COPILOT_AGENT_SESSION_ID", copilotQuestionTool},
	{"CLAUDECODE", call.Claude, "CLAUDE_CODE_SESSION_ID", claudeQuestionTool},
	{"CLAUDE_CODE_SESSION_ID", call.Claude, "CLAUDE_CODE_SESSION_ID", claudeQuestionTool},
}

// InShell reports whether a process with this environment runs under an agent.
func InShell(getenv func(string) string) (Shell, bool) {
	for _, m := range markers {
		if getenv(m.variable) == "" {
			continue
		}
		shell := Shell{Agent: m.agent, Session: getenv(m.session), QuestionTool: m.questionTool}
		if m.agent == call.Claude {
			shell.Person = claudePresence(getenv)
		}
		return shell, true
	}
	return Shell{}, false
}
