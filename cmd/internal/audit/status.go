package audit

// Status is where a finding stands.
type Status string

// The statuses that pass verification.
const (
	Accepted Status = "accepted"
	Approved Status = "approved"
	Answered Status = "answered"
	Undone   Status = "undone"
	Observed Status = "observed"
)

// The statuses that do not.
const (
	Unanswered     Status = "unanswered"
	Open           Status = "open"
	Declined       Status = "declined"
	Referred       Status = "referred"
	Stale          Status = "stale"
	Unsealed       Status = "unsealed"
	OutOfScope     Status = "out-of-scope"
	NoAuthority    Status = "no-authority"
	NotIndependent Status = "not-independent"
)

// Statuses lists them all, the gravest first.
var Statuses = []Status{
	Declined, Stale, NoAuthority, OutOfScope, Unanswered, Open, Referred, Unsealed, NotIndependent,
	Accepted, Approved, Answered, Undone, Observed,
}

// Settled reports whether a status passes verification.
func (s Status) Settled() bool {
	return s == Accepted || s == Approved || s == Answered || s == Undone || s == Observed
}

// Meaning explains a status in a sentence.
func (s Status) Meaning() string {
	return meanings[s]
}

var meanings = map[Status]string{
	Accepted:       "A person accepted this change.",
	Approved:       "A reviewer approved this change on the forge.",
	Answered:       "The command had already run, and a person has answered for it.",
	Undone:         "The change did not last to the end of the range.",
	Observed:       "The policy only records this, and asks nobody.",
	Unanswered:     "No answer to this finding is on record.",
	Open:           "It was committed with nobody there to ask.",
	Declined:       "A person declined the change, and it was committed anyway.",
	Referred:       "A person passed the decision on, and nobody has made it.",
	Stale:          "The seal does not match the change that was committed.",
	Unsealed:       "The answer has no seal, so it names no exact change.",
	OutOfScope:     "The accept's scope does not cover the production target.",
	NoAuthority:    "Whoever accepted is not among decisions.authorities.",
	NotIndependent: "decisions.independent wants an approval by someone who had no part in the change.",
}

// SealState is how a decision's seal compares with history.
type SealState string

// The states of a seal. A finding that nobody answered has none.
const (
	SealValid   SealState = "valid"
	SealStale   SealState = "stale"    // it is about other content
	SealBroken  SealState = "broken"   // it, or its decision line, was edited
	SealMissing SealState = "unsealed" // as the Python gitvow's answers are
	// SealUnchecked is a seal whose change this clone lacks: a revisited commit, or a shallow clone's oldest diff.
	SealUnchecked SealState = "unchecked"
)

// Seal returns the state of the seal on the item's answer, or "" without an answer.
func (i *Item) Seal() SealState {
	switch answer := i.Answer(); {
	case answer == nil:
		return ""
	case answer.Broken:
		return SealBroken
	case answer.Seal == nil:
		return SealMissing
	case i.stale:
		return SealStale
	}
	return SealValid
}
