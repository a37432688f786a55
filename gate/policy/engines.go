package policy

import (
	"time"

	"gitvow/gate/call"
	"gitvow/gate/policy/pattern"
)

// Engines are the parts of the policy language that need a large library.
// Whatever needs one that is nil fails with call.ErrNeedsEngine.
type Engines struct {
	// Parse checks the bytes of the policy file at path. Its errors are *Error.
	Parse func(path string, data []byte) (*File, error)
	// Digest is a cryptographic hash, in hexadecimal.
	Digest func(content string) string
	// Evaluate says whether a Condition's source holds.
	Evaluate  func(condition string, facts Facts) (bool, error)
	Backtrack pattern.Backtracker
}

// Facts are the values of a condition's variables.
type Facts struct {
	Kind          call.Kind
	Tool, Command string
	Argv          []string
	Path          string
	Input         call.JSON
	Dir, Repo     string
	Agent         call.Agent
	Time          time.Time
	// Branch and Risk cost something to find out, and few conditions ask.
	Branch, Risk func() string
}
