package card

import (
	"strings"
	"time"

	"gitvow/findings"
	"gitvow/findings/plain"
)

// Call is what an item shows of an agent's call that waits for a person. Its text is redacted and safe to print.
type Call struct {
	ID   string // binds an answer to this exact call
	Text string // the command, and the tool's other arguments
	// Cut means that Text is only the start.
	Cut bool
	// Concealed means that redaction has taken more out of Text than a secret's value.
	Concealed bool
	Why       []string // a line for each rule that asks
	Where     string
	// Covers says what allowing the call for the session would grant. It is empty if that is not on offer.
	Covers string
}

// KindCall is the kind of a waiting call's item. No commit records one.
const KindCall findings.Kind = "request"

// ForSession is the scope of an accept that allows what a call Covers for the rest of its session.
const ForSession = "session"

// Item returns the call as an item, titled like "codex wants to run a command".
// Accept allows it, and SendBack refuses it.
func (c Call) Item(agent, action string, raised time.Time) Item {
	title := agent + " wants to " + action
	return Item{Call: &c, Finding: findings.Finding{Text: title, Kind: KindCall, Subject: c.Text, Raised: raised}}
}

func (c Call) facts() []Fact {
	var facts []Fact
	for _, why := range c.Why {
		facts = append(facts, Fact{LabelReason, plain.Line(why)})
	}
	facts = append(facts, Fact{LabelPlace, plain.Line(c.Where)})
	if c.Cut {
		facts = append(facts, Fact{LabelNote, "The call is longer than can be shown."})
	}
	return facts
}

// Quoted returns the lines of the Text, marked so that none can pass for a fact.
func (c Call) Quoted() []string {
	return strings.Split("  | "+strings.ReplaceAll(c.Text, "\n", "\n  | "), "\n")
}

// Outcome says what follows from a reply to the call.
func (c Call) Outcome(reply findings.Reply) string {
	const width = 100
	summary := plain.Brief(c.Text, width)
	if reply.Choice == findings.Accept {
		return "Allowed once: " + summary + "\nTell the agent to make the same call again."
	}
	return "Refused: " + summary
}

// OfCalls reports whether the card holds waiting calls. They never share one with findings.
func (c Card) OfCalls() bool { return len(c.Items) > 0 && c.Items[0].Call != nil }

// CouldBeCode reports whether a supposed secret has more structure than a value, which is one word.
func CouldBeCode(secret string) bool { return strings.ContainsAny(secret, " \t\r\n;&|<>()`") }
