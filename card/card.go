// Package card is what a person is asked, about findings or a waiting call, as data and plain text.
// Its sub-packages put the same card to them in a terminal, in the agent's own
// dialog and on a phone. A card informs and never answers by itself.
package card

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// Card is everything that one commit, branch or call puts to a person.
type Card struct {
	Repo    string `json:"repo"` // the worktree's folder name
	Branch  string `json:"branch,omitempty"`
	Subject string `json:"subject,omitempty"` // the commit's first line, when there is one yet
	Session string `json:"session,omitempty"` // the agent session that is committing
	By      string `json:"by"`                // the name under which answers are recorded
	Strict  bool   `json:"strict,omitempty"`  // a decline stops the commit
	Items   []Item `json:"items"`
	// Committed means that the changes are in history already, so none can be sent back.
	Committed bool `json:"committed,omitempty"`
	// Elsewhere is the path of the card's worktree, if the person is in another.
	Elsewhere string `json:"-"`
}

// Item is one finding or one waiting call on a card.
type Item struct {
	Finding findings.Finding `json:"finding"`
	Change  findings.Change  `json:"change,omitzero"`
	Call    *Call            `json:"-"`
	// Reply is the answer so far; its Choice is empty until there is one.
	Reply findings.Reply `json:"reply,omitzero"`
	// Kept is the answer in the store that Reply came from, if it did.
	Kept      findings.Answer `json:"-"`
	Precedent Precedent       `json:"precedent,omitzero"`
	Owner     string          `json:"owner,omitempty"` // from CODEOWNERS, suggested for a referral
	// Note says why the question is back, such as a hook that rewrote the file.
	Note string `json:"note,omitempty"`
	// Since is the version of the file that was answered before, if there is one.
	Since gitx.Entry `json:"since,omitzero"`
	Move  Move       `json:"move,omitzero"`
	// Seen is what the commit will record of the finding beside an answer's seal.
	Seen findings.Seen `json:"seen,omitzero"`
	Part Part          `json:"part,omitzero"`
	// Liftable means that "gitvow allow" can lift a rule that raised the finding.
	Liftable bool `json:"liftable,omitempty"`
}

func (i Item) deleted() bool { return i.Change.Old.Exists() && !i.Change.New.Exists() && !i.Moved() }

// latest returns the item with only what has changed since it was answered, if it was.
func (i Item) latest() Item {
	if i.Since.Exists() {
		i.Change.Old, i.Move = i.Since, Move{}
	}
	return i
}

// Precedent is what history says about the same finding.
type Precedent struct {
	Accepted int               `json:"accepted,omitempty"`
	Declined int               `json:"declined,omitempty"`
	Referred int               `json:"referred,omitempty"`
	Last     findings.Decision `json:"last,omitzero"`
	LastAt   time.Time         `json:"last_at,omitzero"`
}

// Answer binds a reply about the item to its change. One that is kept already has its own name and way.
func (i Item) Answer(by string, via findings.Via, at time.Time) findings.Answer {
	if i.Answered() && i.Reply == i.Kept.Reply {
		return i.Kept
	}
	return findings.Answer{
		Decision: findings.Decision{Finding: i.Finding.Text, Reply: i.Reply, By: by},
		Via:      via,
		Change:   i.Change,
		At:       at,
	}
}

// Key is equal for the items that one answer settles: the same change, run of a command or waiting call.
func (i Item) Key() string {
	switch {
	case i.Call != nil:
		return fmt.Sprintf("%s %d %s", i.Call.ID, i.Finding.Raised.UnixNano(), i.Call.Covers)
	case i.Finding.Kind == findings.KindCommand:
		return fmt.Sprintf("%q %d", i.Finding.Text, i.Finding.Raised.UnixNano())
	}
	return fmt.Sprintf("%q %v", i.Finding.Text, i.Change)
}

// Holding returns the item with an answer from the store as its reply.
func (i Item) Holding(kept findings.Answer) Item {
	i.Reply, i.Kept = kept.Reply, kept
	return i
}

// Answered reports whether the item has a reply.
func (i Item) Answered() bool { return i.Reply.Choice != "" }

// SameRule reports whether two items were raised by one rule or provider, and so can be answered together.
func (i Item) SameRule(other Item) bool {
	a, b := i.Finding, other.Finding
	byRule := a.Kind == findings.KindEdit || a.Kind == findings.KindCommand // a provider words each reason anew
	sameReason := !byRule || a.Reason == b.Reason
	return a.Kind == b.Kind && a.Rule == b.Rule && sameReason
}

// Unanswered returns the indexes of the items that have no reply.
func (c Card) Unanswered() []int {
	var open []int
	for n, item := range c.Items {
		if !item.Answered() {
			open = append(open, n)
		}
	}
	return open
}

// Stops reports whether a choice about an item keeps the commit from being made.
// A command has already run, so declining it stops nothing.
func (c Card) Stops(item Item, choice findings.Choice) bool {
	if choice == findings.Decline {
		return c.Strict && item.Finding.Kind != findings.KindCommand
	}
	return choice == findings.SendBack
}

// Stopped reports whether any reply so far keeps the commit from being made.
func (c Card) Stopped() bool {
	return slices.ContainsFunc(c.Items, func(item Item) bool { return c.Stops(item, item.Reply.Choice) })
}

// Finished reports whether the card needs no further answer.
func (c Card) Finished() bool { return len(c.Unanswered()) == 0 || c.Stopped() }

// Label is how every form of the card offers a choice about an item.
func (c Card) Label(item Item, choice findings.Choice) string {
	switch {
	case item.Call != nil && choice == findings.Accept:
		return "Allow once"
	case item.Call != nil:
		return "Refuse"
	case choice == findings.SendBack:
		return "Send back"
	case choice == findings.Accept:
		return "Accept"
	case choice == findings.Refer:
		return "Refer"
	case c.Stops(item, choice):
		return "Decline, stop the commit"
	case c.Committed:
		return "Decline"
	}
	return "Decline, commit anyway"
}

// Choices returns what a person can answer. Send back is first, so that a stray Enter is harmless.
func (c Card) Choices() []findings.Choice {
	switch {
	case c.OfCalls():
		return []findings.Choice{findings.SendBack, findings.Accept}
	case c.Committed:
		return []findings.Choice{findings.Accept, findings.Decline, findings.Refer}
	}
	return []findings.Choice{findings.SendBack, findings.Accept, findings.Decline, findings.Refer}
}

// With returns the card with a reply given to some of its items, leaving c as it
// was. A referral that names nobody goes to each item's owner.
func (c Card) With(reply findings.Reply, items ...int) Card {
	reply.Scope, reply.To = findings.Word(reply.Scope), findings.Word(reply.To)
	reply.Reason = plain.Line(strings.Join(strings.Fields(reply.Reason), " "))
	c.Items = slices.Clone(c.Items)
	for _, n := range items {
		item := &c.Items[n]
		item.Reply, item.Kept = reply, findings.Answer{}
		if reply.Choice == findings.Refer && reply.To == "" {
			item.Reply.To = findings.Word(item.Owner)
		}
	}
	return c
}

// Owner words whom a referral of some items goes to if it names nobody. It may be empty.
func (c Card) Owner(items ...int) string {
	owner := c.Items[items[0]].Owner
	if slices.ContainsFunc(items, func(n int) bool { return c.Items[n].Owner != owner }) {
		return "each file's owner"
	}
	return owner
}
