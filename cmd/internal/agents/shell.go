package agents

import (
	"slices"

	"gitvow/gate/call"
)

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

// markers has Claude Code last, since it is the one that usually starts another agent.
var markers = []marker{
	{"CODEX_TOOL_CALL_ID", call.Codex, "CODEX_SESSION_ID", ""},
	{"CODEX_CI", call.Codex, "CODEX_SESSION_ID", ""}, // older versions have no call id
	{"GEMINI_CLI", call.Gemini, "", geminiQuestionTool},
	{"COPILOT_CLI", call.Copilot, "COPILOT_AGENT_SESSION_ID", copilotQuestionTool},
	{"COPILOT_AGENT_SESSION_ID", call.Copilot, "COPILOT_AGENT_SESSION_ID", copilotQuestionTool},
	{"CLAUDECODE", call.Claude, "CLAUDE_CODE_SESSION_ID", claudeQuestionTool},
	{"CLAUDE_CODE_SESSION_ID", call.Claude, "CLAUDE_CODE_SESSION_ID", claudeQuestionTool},
}

// InShell reports whether a process with this environment runs under an agent.
func InShell(getenv func(string) string) (Shell, bool) {
	set := slices.DeleteFunc(slices.Clone(markers), func(m marker) bool { return getenv(m.variable) == "" })
	if len(set) == 0 {
		return Shell{}, false
	}
	m := set[0]
	if m.agent != set[len(set)-1].agent { // one agent has started another, and the nearest is the one at work
		_, nearest := clientProcess(call.Claude, call.Codex, call.Gemini, call.Copilot)
		m = set[max(0, slices.IndexFunc(set, func(m marker) bool { return m.agent == nearest }))]
	}
	shell := Shell{Agent: m.agent, Session: getenv(m.session), QuestionTool: m.questionTool}
	switch m.agent {
	case call.Claude:
		shell.Person = claudePresence(getenv)
	case call.Gemini:
		shell.Session = geminiSession(getenv)
	}
	return shell, true
}
