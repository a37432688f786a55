// Package agents is the only code that knows a client's JSON. It turns a hook
// payload into an Event, and a Reply into the output that the client obeys.
package agents

import (
	"fmt"

	"gitvow/card/question"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

// Client is one coding agent's hook protocol.
type Client interface {
	// Moment returns what one of the client's event names means, or false for a name that it does not have.
	Moment(name string) (Moment, bool)
	// Decode reads a payload. name is the event, or "" to take the payload's.
	Decode(name string, payload call.JSON, getenv func(string) string) (Event, error)
	// Encode returns the output that makes the client carry out a reply. The
	// event may be incomplete, when the reply refuses a payload that could not be read.
	Encode(Event, Reply) Output
}

// Named returns a client by the name that --agent takes.
func Named(name call.Agent) (Client, error) {
	switch name {
	case call.Claude:
		return claude{}, nil
	case call.Codex:
		return codex{}, nil
	case call.Gemini:
		return gemini{}, nil
	case call.Copilot:
		return copilot{}, nil
	}
	return nil, fmt.Errorf("unknown agent %q; use claude, codex, gemini or copilot", name)
}

// Moment is a point in a session at which a client runs hooks.
type Moment int

// The moments. The zero Moment is the one at which failing open does harm.
const (
	BeforeTool Moment = iota
	AfterTool
	Permission // the client is about to ask the person
	SessionStart
	SessionEnd
	TurnStart
	TurnEnd
	ConfigChange
	Irrelevant
)

// Event is one run of the hook.
type Event struct {
	Moment Moment
	Name   string // the client's word for the moment
	// Call always has its Agent, Session and Dir, and the rest at the tool moments.
	Call     call.Call
	ID       string // pairs a call's BeforeTool with its AfterTool, where the client says
	Subagent bool

	// Abilities returns what the client can do for a person. It may look at other processes, so the common call does without.
	Abilities func() Abilities
	// Format is set if the client may send the same event once more, in another format.
	Format string
	// GitHooksOff means that git runs no hook files in the client's shell, unless the Reply names a folder of them.
	GitHooksOff bool
	// Types means that the model can type into a command once it runs, and no hook is told.
	Types bool

	// Responses is set after the question tool. It returns one for each of a dialog's
	// questions, or false unless the client showed that very dialog and the person submitted it.
	Responses func(Dialog) ([]question.Response, bool)
	// DisablesHooks is set at a ConfigChange to the settings file that switches hooks off.
	DisablesHooks string
}

// Dialog is a set of questions that replaces the agent's own.
type Dialog struct {
	Nonce     string              `json:"nonce"` // comes back with the answers
	Questions []question.Question `json:"questions"`
}

// Abilities is how a client, as it is running now, reaches its person.
type Abilities struct {
	Person Presence
	// ShellKnows means that InShell tells the same of the Person.
	ShellKnows bool
	// Asks means that the client puts a Confirm to the person or else refuses the call. Others would run it, or hang.
	Asks bool
	// QuestionTool is the tool through which it can show a Dialog; empty for none.
	QuestionTool string
	PageSize     int  // the most questions in one Dialog
	Previews     bool // it shows a preview beside each option, and takes a note with it
}

// Reply is gitvow's answer to an event. The zero Reply says nothing.
type Reply struct {
	// Action is NoOpinion, Allow, Confirm or Deny. At a Permission moment,
	// Allow and Deny answer the prompt this once, and the others leave it to the person.
	Action   verdict.Action
	Reason   string    // why; its first line stands alone
	Dialog   *Dialog   // before the question tool: ask this instead
	GitHooks *GitHooks // before a shell call: have git run these; see Event.GitHooksOff

	Notice  string // for the person
	Context string // for the model
}

// GitHooks is a folder of hooks for the commits that a shell line makes.
type GitHooks struct {
	Dir string
	// Commands are those that may commit, as the line spells them; none if it does not spell them all.
	Commands []string
}

// Output is what the hook process prints and how it exits.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Refusal is the output that every client takes as a refusal, whatever it sent.
func Refusal(reason string) Output { return Output{Stderr: reason + "\n", Status: 2} }
