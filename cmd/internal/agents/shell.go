package agents

import (
	"slices"
	"strings"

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

// anyAgentMarker is set by several agents, to a name of their choosing.
const anyAgentMarker = "AI_AGENT"

// UnknownAgent is an agent that has no spec.
const UnknownAgent call.Agent = "unknown"

// ShellVariables returns the variables that mark an agent's shell whatever their value.
func ShellVariables() []string {
	names := []string{anyAgentMarker}
	for _, spec := range specs {
		names = append(names, spec.Markers...)
	}
	return slices.DeleteFunc(names, func(marker string) bool { return strings.Contains(marker, "=") })
}

// InShell reports whether a process with this environment runs under an agent.
func InShell(getenv func(string) string) (Shell, bool) {
	var shells []Shell
	var names []call.Agent
	for _, spec := range specs {
		if shell, marked := spec.inShell(getenv); marked {
			shells, names = append(shells, shell), append(names, spec.Agent)
		}
	}
	switch {
	case len(shells) == 0 && getenv(anyAgentMarker) == "":
		return Shell{}, false
	case len(shells) == 0:
		return Shell{Agent: UnknownAgent}, true
	case len(shells) > 1: // one agent has started another, and the nearest is the one at work
		if _, nearest := clientProcess(names...); nearest != "" {
			return shells[slices.Index(names, nearest)], true
		}
	}
	return shells[len(shells)-1], true
}

func (s *Spec) inShell(getenv func(string) string) (shell Shell, marked bool) {
	marked = slices.ContainsFunc(s.Markers, func(marker string) bool {
		if name, value, exact := strings.Cut(marker, "="); exact {
			return getenv(name) == value
		}
		return getenv(marker) != ""
	})
	if marked && s.shell != nil {
		shell, marked = s.shell(getenv)
	}
	shell.Agent = s.Agent
	return shell, marked
}
