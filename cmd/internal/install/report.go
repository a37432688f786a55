package install

import (
	"fmt"
	"path/filepath"
	"slices"

	"gitvow/gate/paths"
	"gitvow/gitx"
)

// State is how one step or check went.
type State string

// The states.
const (
	OK   State = "ok"
	Warn State = "warn" // gitvow works, and the person should know
	Fail State = "fail" // something is unprotected, or was left undone
)

// Check is one line of what install, uninstall or status has to say.
type Check struct {
	State State  `json:"state"`
	What  string `json:"what"`
	Fix   string `json:"fix"`
}

// Report is the checks in the order in which they were made.
type Report []Check

// Has reports whether any check is in a state.
func (r Report) Has(state State) bool {
	return slices.ContainsFunc(r, func(c Check) bool { return c.State == state })
}

// Add appends a check, unless the report says that already.
func (r *Report) Add(state State, fix, format string, args ...any) {
	if check := (Check{State: state, What: fmt.Sprintf(format, args...), Fix: fix}); !slices.Contains(*r, check) {
		*r = append(*r, check)
	}
}

// problem is an error that knows its way out.
type problem struct {
	what, fix string
}

func (p problem) Error() string { return p.what + ". " + p.fix }

// shown returns a path as a person in repo, which may be nil, would write it.
func shown(path, home string, repo *gitx.Repo) string {
	if repo != nil {
		if rel, ok := repo.Rel(path); ok && rel != "." {
			return rel
		}
	}
	if rel, ok := paths.Below(path, filepath.Clean(home)); ok {
		return filepath.Join("~", rel)
	}
	return path
}
