// Package card is what a person is asked at a commit, as data and plain text.
// Its sub-packages put the same card to them in a terminal, in the agent's own
// dialog and on a phone. A card informs and never answers by itself.
package card

import (
	"time"

	"gitvow/findings"
)

// Card is everything that one commit puts to a person.
type Card struct {
	Repo    string `json:"repo"` // the worktree's folder name
	Branch  string `json:"branch,omitempty"`
	Subject string `json:"subject,omitempty"` // the commit's first line, when there is one yet
	Session string `json:"session,omitempty"` // the agent session that is committing
	By      string `json:"by"`                // the name under which answers are recorded
	Strict  bool   `json:"strict,omitempty"`  // a decline stops the commit
	Items   []Item `json:"items"`
}

// Item is one finding on a card.
type Item struct {
	Finding findings.Finding `json:"finding"`
	Change  findings.Change  `json:"change,omitzero"`
	// Reply is the answer so far; its Choice is empty until there is one.
	Reply     findings.Reply `json:"reply,omitzero"`
	Precedent Precedent      `json:"precedent,omitzero"`
	Owner     string         `json:"owner,omitempty"` // from CODEOWNERS, suggested for a referral
	// Note says why the question is back, such as a hook that rewrote the file.
	Note string `json:"note,omitempty"`
}

// Precedent is what history says about the same finding.
type Precedent struct {
	Accepted int               `json:"accepted,omitempty"`
	Declined int               `json:"declined,omitempty"`
	Referred int               `json:"referred,omitempty"`
	Last     findings.Decision `json:"last,omitzero"`
	LastAt   time.Time         `json:"last_at,omitzero"`
}

// Answer binds a reply about the item to its change.
func (i Item) Answer(by string, via findings.Via, at time.Time) findings.Answer {
	return findings.Answer{
		Decision: findings.Decision{Finding: i.Finding.Text, Reply: i.Reply, By: by},
		Via:      via,
		Change:   i.Change,
		At:       at,
	}
}
