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

// InShell reports whether a process with this environment runs under an agent.
func InShell(getenv func(string) string) (Shell, bool) {
	if getenv("CLAUDECODE") == "" && getenv("CLAUDE_CODE_SESSION_ID") == "" {
		return Shell{}, false
	}
	shell := Shell{Agent: call.Claude, Session: getenv("CLAUDE_CODE_SESSION_ID"), QuestionTool: "AskUserQuestion"}
	switch {
	case getenv("CLAUDE_CODE_SESSION_ATTENDED") == "1":
		shell.Person = Present
	case getenv("CLAUDE_CODE_SESSION_ATTENDED") == "0":
		shell.Person = Absent
	}
	return shell, true
}
