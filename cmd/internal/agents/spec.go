package agents

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gitvow/gate/call"
)

// Spec is all that gitvow knows about one agent. Specs are plain literals, so they cost the hook nothing at start-up.
type Spec struct {
	Agent call.Agent // what --agent takes, and the name of its executable
	Title string

	// Markers are the variables of which any one shows the agent's shell. NAME=VALUE counts only with that value.
	Markers []string
	// ShellDetails are the other variables that tell of its session or its person.
	ShellDetails []string
	// shell, if set, says what else such an environment shows, or false if it is a person's after all.
	shell func(getenv func(string) string) (Shell, bool)

	// Accounts and Names are the git identities under which it commits, in lower case. An account
	// is a whole email or a GitHub login. A name starts or ends with a *, and is none that people bear.
	Accounts, Names []string
	// Brand is what reports call the maker of such commits, where that is wider than Title.
	Brand string

	// Protocol is nil, and all that follows is empty, for an agent that runs no hook of gitvow's.
	Protocol
	// Events are those that install registers, starting with the one before a tool.
	Events []EventName
	// OtherEvents are those that the hook understands if someone else registers them.
	OtherEvents []EventName
	// AlsoRuns is the client whose hook files this one runs too, with their names for the events.
	AlsoRuns *Spec
	// AllowSkipsPrompt means that an Allow before the tool spares the person the client's own prompt.
	AllowSkipsPrompt bool
	// QuestionTool, if set, is the only tool after which it need run the hook.
	QuestionTool string
	// ClipsRefusals means that it shows the person only the first line of a refusal.
	ClipsRefusals bool
	// DeafBeforeTool means that a Reply's Context does not reach its model before a tool.
	DeafBeforeTool bool
	// LateAfterTool means that it goes on without waiting for the hook after a tool.
	LateAfterTool bool
	// agreed reads the person's answer to a prompt from its transcript.
	agreed func(Prompt, entries) bool
	// activityIn says what an entry in a subagent's transcript tells of its work.
	activityIn func(entry gjson.Result) Activity
	// Types and ShellPatches hold for each of its calls; see call.Call.
	Types, ShellPatches bool
	Setup               Setup
}

// Protocol is the JSON that a client and its hook exchange.
type Protocol interface {
	decode(name string, fields object, getenv func(string) string) (Event, error)
	// Encode returns the output that makes the client carry out a reply. The
	// event may be incomplete, when the reply refuses a payload that could not be read.
	Encode(Event, Reply) Output
}

// Decode reads a payload. name is the event, or "" to take the payload's.
// It recurses as deep as the payload nests, which the hook has bounded.
func (s *Spec) Decode(name string, payload call.JSON, getenv func(string) string) (Event, error) {
	payload = call.JSON(strings.TrimPrefix(string(payload), "\uFEFF")) // Cursor writes one on Windows
	value := gjson.Parse(string(payload))
	switch {
	case payload == "":
		return Event{}, errors.New("it is empty")
	case !value.IsObject():
		return Event{}, errors.New("it is not a JSON object")
	case !gjson.Valid(string(payload)):
		return Event{}, errors.New("it is not valid JSON")
	}
	return s.read(name, objectOf(value), getenv)
}

// EventName is a client's word for a moment.
type EventName struct {
	Name   string
	Moment Moment
}

// Default is the client that is meant where none is named.
var Default = &claudeSpec

// specs has Claude Code first: where agents are nested and nothing shows which is the inner one, the last is taken.
var specs = []*Spec{
	&claudeSpec, &codexSpec, &geminiSpec, &copilotSpec,
	&vscodeSpec, &cursorSpec, &opencodeSpec, &piSpec, &qwenSpec, &ampSpec,
	&julesSpec, &devinSpec, &aiderSpec, &openHandsSpec, &factorySpec,
}

// Clients returns the agents that can run gitvow's hook.
func Clients() []*Spec {
	return slices.DeleteFunc(slices.Clone(specs), func(s *Spec) bool { return s.Protocol == nil })
}

// ClientNames returns what --agent takes.
func ClientNames() []string {
	var names []string
	for _, client := range Clients() {
		names = append(names, string(client.Agent))
	}
	return names
}

// Named returns a client by the name that --agent takes.
func Named(name call.Agent) (*Spec, error) {
	if spec := Of(name); spec.Protocol != nil {
		return spec, nil
	}
	return nil, fmt.Errorf("unknown agent %q; choose from %s", name, strings.Join(ClientNames(), ", "))
}

// Of returns an agent's spec, which is empty for one that gitvow does not know.
func Of(name call.Agent) *Spec {
	for _, spec := range specs {
		if spec.Agent == name {
			return spec
		}
	}
	return &Spec{Agent: name}
}

// Moment returns what one of the client's event names means, or false for a name that it does not have.
func (s *Spec) Moment(name string) (Moment, bool) {
	for _, events := range [...][]EventName{s.Events, s.OtherEvents} {
		for _, event := range events {
			if event.Name == name {
				return event.Moment, true
			}
		}
	}
	if s.AlsoRuns != nil {
		return s.AlsoRuns.Moment(name)
	}
	return BeforeTool, false
}

// HoldsPrompts reports whether the hook can hold the client's own prompt, and answer it.
func (s *Spec) HoldsPrompts() bool {
	return slices.ContainsFunc(s.Events, func(event EventName) bool { return event.Moment == Permission })
}

// AsMadeBy returns a call as the named client would make it.
func AsMadeBy(name call.Agent, c call.Call) (call.Call, error) {
	client, err := Named(name)
	if err != nil {
		return c, err
	}
	return client.own(c), nil
}

func (s *Spec) own(c call.Call) call.Call {
	c.Agent, c.Types, c.ShellPatches = s.Agent, s.Types, s.ShellPatches
	return c
}
