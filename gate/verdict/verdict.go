// Package verdict is what the gate says about a call, and which rules said it.
package verdict

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/gate/keep"
	"gitvow/gitx"
)

// Action is what a rule asks for. A greater Action is stricter.
type Action int

// The actions, from the most lenient up.
const (
	NoOpinion Action = iota // the client's own settings decide
	Allow                   // runs with no prompt
	Observe                 // runs, and the commit mentions it
	AtCommit                // runs, and a person is asked at the commit
	Confirm                 // a person decides now
	Deny                    // refused
)

var names = []string{"no-opinion", "allow", "observe", "at-commit", "confirm", "deny"}

func (a Action) String() string { return names[a] }

// Spoken is the action as screens word it. Its String is for keys and formats.
func (a Action) Spoken() string {
	switch a {
	case Confirm:
		return "ask now"
	case AtCommit:
		return "ask at commit"
	}
	return a.String()
}

// MarshalText writes the action's name.
func (a Action) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads an action's name in any case.
func (a *Action) UnmarshalText(text []byte) error {
	index := slices.Index(names, strings.ToLower(string(text)))
	if index < 0 {
		return fmt.Errorf("unknown verdict %q; use %s", text, strings.Join(names, ", "))
	}
	*a = Action(index)
	return nil
}

// Layer is where a rule comes from.
type Layer string

// The sources of rules.
const (
	Protection   Layer = "self-protection"
	BuiltIn      Layer = "built-in"
	Organisation Layer = "organisation"
	User         Layer = "user"
	Repository   Layer = "repository"
)

// Match is one rule that applies to a call.
type Match struct {
	Rule    string `json:"rule"`
	Action  Action `json:"action"`
	Reason  string `json:"reason"`            // a clause: "rewrites history that others may have"
	Instead string `json:"instead,omitempty"` // a sentence that gives the safer way
	Part    string `json:"part,omitempty"`    // the command, path or tool that matched

	Layer Layer  `json:"layer"`
	File  string `json:"file,omitempty"` // where a written rule stands
	Line  int    `json:"line,omitempty"`

	// Once, when set, makes a confirm that the person has approved stay quiet
	// for the rest of the session for calls with the same Rule and Once.
	Once string `json:"once,omitempty"`
}

// Raised is a finding and the worktree whose commit must answer for it.
type Raised struct {
	Repo    *gitx.Repo
	Finding findings.Finding
}

// Verdict is the gate's answer about one call.
type Verdict struct {
	// Action is what the client must do: NoOpinion, Allow, Confirm or Deny.
	Action Action
	// Matches are all the rules that applied, strictest first.
	Matches []Match
	// Findings are to be recorded. A denied call has none.
	Findings []Raised
	// Stakes are to be kept before the call runs. The Action counts on that.
	Stakes keep.Stakes
}

// Outcome is the Action as people are told it, where a call that runs and leaves a finding stands out.
func (v Verdict) Outcome() Action {
	outcome := v.Action
	for _, raised := range v.Findings {
		if raised.Finding.Observe {
			outcome = max(outcome, Observe)
		} else {
			outcome = max(outcome, AtCommit)
		}
	}
	return outcome
}

// Deciding returns the matches that ask for the verdict's Outcome.
func (v Verdict) Deciding() []Match {
	outcome := v.Outcome()
	return slices.DeleteFunc(slices.Clone(v.Matches), func(m Match) bool { return m.Action != outcome })
}
