// Package providers runs the programs that a team plugs into gitvow: providers,
// which answer questions about changes, and the classifier, which judges calls.
//
// A program is never taken at its silence. One that is missing, crashes, hangs,
// floods or prints nonsense is a Failure that names it, and its process group
// is killed. Whatever it prints leaves this package bounded, free of secrets
// and unable to act as anything but text. Whether a program may run at all is
// for the caller to decide.
package providers

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// Question is what a provider is asked.
type Question string

// The questions of protocol 1.
const (
	GateBearing  Question = "gate_bearing"  // does this file bear on authorization?
	RouteGate    Question = "route_gate"    // does this new route need a person's look?
	RouteCallers Question = "route_callers" // does this removed route still have callers?
	ReviewChange Question = "review_change" // what should a person know about this commit?
)

// Questions returns every question.
func Questions() []Question { return []Question{GateBearing, RouteGate, RouteCallers, ReviewChange} }

// ParseQuestion returns the question with a name.
func ParseQuestion(name string) (Question, error) {
	if !slices.Contains(Questions(), Question(name)) {
		return "", fmt.Errorf("unknown question %q; use %s, %s, %s or %s", name, GateBearing, RouteGate,
			RouteCallers, ReviewChange)
	}
	return Question(name), nil
}

// DefaultTimeout is how long a provider may take over one question unless its entry says otherwise.
const DefaultTimeout = 10 * time.Second

// Provider is one entry of a policy's "providers".
type Provider struct {
	Name      string
	Command   []string      // run with no shell, at the top of the worktree
	Questions []Question    // none means all but ReviewChange
	Timeout   time.Duration // zero means DefaultTimeout
}

// Takes reports whether the provider is to be asked a question.
func (p Provider) Takes(question Question) bool {
	if len(p.Questions) == 0 {
		return question != ReviewChange
	}
	return slices.Contains(p.Questions, question)
}

func (p Provider) timeout() time.Duration { return cmp.Or(p.Timeout, DefaultTimeout) }
