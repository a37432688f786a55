package policy

import (
	"slices"
	"strings"
	"time"
)

// Mode says what happens to a commit whose findings nobody can answer.
type Mode string

// The modes.
const (
	Open   Mode = "open"   // it lands, and says so
	Strict Mode = "strict" // it is refused
	// Observe is a trial: nobody is asked and verify does not fail, but each says what it would have done.
	Observe Mode = "observe"
)

// Review says whose changes are put on the card.
type Review string

// The scopes of review.
const (
	ReviewAgent Review = "agent"
	ReviewAll   Review = "all"
)

// Decisions says how findings are answered, and by whom.
type Decisions struct {
	Mode        Mode        `json:"mode"`
	Review      Review      `json:"review"`
	Authorities Authorities `json:"authorities,omitempty"`
	// Independent means that an author's own answer does not pass verification.
	Independent        bool     `json:"independent"`
	ProductionBranches []string `json:"production_branches"`
	// SessionScope means that an approved confirm may stay approved for the session.
	SessionScope bool `json:"session_scope"`
}

// DefaultDecisions are those of a file that says nothing. It has no Mode, since a stated one overrules a trial.
func DefaultDecisions() Decisions {
	return Decisions{Review: ReviewAgent, SessionScope: true}
}

// tighten takes from other whatever is stricter.
func (d *Decisions) tighten(other Decisions) {
	if other.Review == ReviewAll {
		d.Review = ReviewAll
	}
	d.Authorities = append(d.Authorities, other.Authorities...)
	d.Independent = d.Independent || other.Independent
	d.SessionScope = d.SessionScope && other.SessionScope
	for _, branch := range other.ProductionBranches {
		if !slices.Contains(d.ProductionBranches, branch) {
			d.ProductionBranches = append(d.ProductionBranches, branch)
		}
	}
}

// Authorities are the people whose answers count: one list from each layer that
// names any. A person must be on every list, so with no lists everyone counts.
type Authorities [][]string

// Admit reports whether a person known by these names (email, trailer name,
// login, full name) is an authority. Case is ignored, and a listed email also
// stands for its local part, which is all that a trailer holds.
func (a Authorities) Admit(names ...string) bool {
	listed := func(entry string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return samePerson(entry, name) })
	}
	return !slices.ContainsFunc(a, func(list []string) bool { return !slices.ContainsFunc(list, listed) })
}

func samePerson(entry, name string) bool {
	oneWord := func(s string) string { return strings.Join(strings.Fields(strings.TrimPrefix(s, "@")), "-") }
	entry, name = oneWord(entry), oneWord(name)
	if !strings.Contains(entry, "@") || !strings.Contains(name, "@") {
		entry, _, _ = strings.Cut(entry, "@")
		name, _, _ = strings.Cut(name, "@")
	}
	return name != "" && strings.EqualFold(entry, name)
}

func (a Authorities) String() string {
	if len(a) == 0 {
		return "everyone"
	}
	lists := make([]string, len(a))
	for i, list := range a {
		lists[i] = strings.Join(list, ", ")
	}
	return strings.Join(lists, " and also one of ")
}

// Approvals says when a request goes to a person who is away, and how long it waits.
type Approvals struct {
	AwayAfter time.Duration
	Hold      time.Duration
}

// The approvals of a user whose policy says nothing.
const (
	DefaultAwayAfter = 5 * time.Minute
	DefaultHold      = 9 * time.Minute
)

// MaxHold is the longest that a request is held, whatever Hold says. A client gives up on the hook after ten minutes.
const MaxHold = 9*time.Minute + 30*time.Second
