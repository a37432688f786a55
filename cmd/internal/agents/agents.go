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
	if name == call.Claude {
		return claude{}, nil
	}
	return nil, fmt.Errorf("unknown agent %q; use claude", name)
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

	// Answered is set after the question tool, if the person submitted it.
	Answered *Answered
	// DisablesHooks is set at a ConfigChange to the settings file that switches hooks off.
	DisablesHooks string
}

// Dialog is a set of questions that replaces the agent's own.
type Dialog struct {
	Nonce     string              `json:"nonce"` // comes back with the answers
	Questions []question.Question `json:"questions"`
}

// Answered is what the client says that it showed, and what came back.
type Answered struct {
	Dialog
	Responses []question.Response // one for each question
}

// Reply is gitvow's answer to an event. The zero Reply says nothing.
type Reply struct {
	Action verdict.Action // NoOpinion, Allow, Confirm or Deny
	Reason string         // why; its first line stands alone
	Dialog *Dialog        // before the question tool: ask this instead

	Notice  string // for the person
	Context string // for the model
}

// Output is what the hook process prints and how it exits.
type Output struct {
	Stdout, Stderr string
	Status         int
}

// Refusal is the output that every client takes as a refusal, whatever it sent.
func Refusal(reason string) Output { return Output{Stderr: reason + "\n", Status: 2} }
