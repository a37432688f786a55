// Package agents is the only code that knows a client: its payloads, settings, markers and abilities, in one Spec
// each. It turns a hook payload into an Event, and a Reply into the output that the client obeys.
package agents

import (
	"gitvow/card/question"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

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
	OwnDialog // the client can show a card without its model, and may bring the answers to the last page
	Irrelevant
)

// Event is one run of the hook.
type Event struct {
	Moment Moment
	Name   string // the client's word for the moment
	// Call always has its Agent, Session and Dir, and the rest at the tool moments.
	Call     call.Call
	ID       string    // pairs a call's BeforeTool with its AfterTool, where the client says
	Subagent *Subagent // nil for the session's own agent
	// InBackground is set at a TurnEnd if the client says that some subagent works on.
	InBackground bool
	// CommandRuns is set at a TurnEnd if the client says that a command has yet to end. Its end starts the next turn.
	CommandRuns bool
	// Also are the further calls that one use of a tool makes, such as the tasks that a task depends on.
	Also []call.Call
	// KeepsDir means that the shell starts in Call.Dir, but stays wherever an earlier line has left it.
	KeepsDir bool
	// Unmarked means that nothing in the shell's environment shows it to be an agent's.
	Unmarked bool
	// Skipped is set at an AfterTool if the person did not let the call run.
	Skipped bool
	// StrangerTo is set if the sender is no client that gitvow knows, to the one whose hook file it runs.
	StrangerTo *Spec
	// Transcript is the file in which the client records the call and how it ended, if gitvow can read that.
	Transcript string

	// Abilities returns what the client can do for a person.
	// It may look at other processes, so the common call does without.
	Abilities func() Abilities
	// Format is set if the client may send the same event once more, in another format.
	Format string
	// ByStatus means that the hook was started with ByStatusFlag.
	ByStatus bool
	// GitHooksOff means that git runs no hook files in the client's shell, unless the Reply names a folder of them.
	GitHooksOff bool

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

// What a model is told of a call that its person has refused.
const (
	DoNotRetry = "Do not retry it, and do not look for another way to do it."
	Refused    = "The person refused this call. " + DoNotRetry
)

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
