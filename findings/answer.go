package findings

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"gitvow/findings/plain"
	"gitvow/gitx"
)

// Choice is what became of a finding. The zero Choice is no answer yet.
type Choice string

// The choices that a person has, and the two records of a finding that nobody answered.
const (
	SendBack Choice = "send-back" // stops the commit; never reaches a trailer
	Accept   Choice = "accepted"
	Decline  Choice = "declined"
	Refer    Choice = "referred"

	Open     Choice = "open"     // committed with no person to ask
	Observed Choice = "observed" // only recorded, by policy
)

// Via is the way by which an answer arrived.
type Via string

// The ways to answer.
const (
	ViaTerminal Via = "terminal"
	ViaDialog   Via = "dialog"
	ViaCLI      Via = "cli"
	ViaPhone    Via = "phone"
	// ViaRelayed is an answer that one person gave in the name of another. It makes neither an authority.
	ViaRelayed Via = "relayed"
)

// Reply is what a person says about one finding.
type Reply struct {
	Choice Choice `json:"answer"`
	Scope  string `json:"scope,omitempty"`  // where an accept or decline holds, such as "staging"
	To     string `json:"to,omitempty"`     // who should decide a referral
	Reason string `json:"reason,omitempty"` // for SendBack, the note to the agent
}

// Decision is one decision trailer: who replied what to which finding.
type Decision struct {
	Finding string `json:"finding"` // a Finding's Text
	Reply
	By string `json:"by,omitempty"`
}

// Digest identifies a change to one file independently of its surroundings; see package seal.
type Digest uint64

// Hex returns a digest as trailers spell it.
func (d Digest) Hex() string { return fmt.Sprintf("%016x", uint64(d)) }

// Change is the exact change that an answer is about. It is zero for a finding without a path.
type Change struct {
	gitx.Change
	Digest Digest `json:"digest,string"`
}

// Seen is what made a change worth asking about, without whatever else it does; see package seal.
// The zero Seen says nothing, and leaves an answer with its seal alone.
type Seen struct {
	Unnamed Digest `json:"unnamed,string"`
	// Marks has a hash for each signal, repeats too, with spaces between them.
	Marks string `json:"marks,omitempty"`
}

// Answer is a Decision bound to the change that the person saw.
type Answer struct {
	Decision
	Via    Via    `json:"via"`
	Change Change `json:"change,omitzero"`
	Seen   Seen   `json:"seen,omitzero"` // only in a commit's trailers, and on the way there
	// Reworks says that an accepted change completes the fix of declined ones. It has the Hex of their
	// digests and of the fix's earlier parts, with spaces between them. Like Seen, it is not stored.
	Reworks string    `json:"reworks,omitempty"`
	At      time.Time `json:"at"`
	Spent   Spending  `json:"spent,omitzero"`
}

// Spending says when a commit recorded an answer, and on which parent. It is zero until one has.
type Spending struct {
	At time.Time     `json:"at"`
	On gitx.ObjectID `json:"on,omitempty"`
}

// Who returns the name under which an identity answers: the local part of its
// email, else its name, as one word.
func Who(user gitx.Identity) string {
	local, _, _ := strings.Cut(user.Email, "@")
	return cmp.Or(Word(local), Word(user.Name), "unknown")
}

// Word makes text fit a trailer's by, scope or to field, which end at white space.
func Word(text string) string {
	return strings.TrimRight(plain.Line(strings.Join(strings.Fields(text), "-")), ":")
}
