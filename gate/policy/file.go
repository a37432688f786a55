package policy

import (
	"fmt"

	"gitvow/gate/call"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/risk"
	"gitvow/gate/verdict"
	"gitvow/providers"
)

// File is one policy file, checked, with its three notations reduced to one model.
type File struct {
	Rules      []Rule
	Tools      []Tool
	Providers  []providers.Provider
	Classifier []string // its command; nil when there is none
	Disable    []string // names of lower layers' rules
	Exceptions []Exception
	Isolated   bool // inherit: false
	Decisions  Decisions
	Signals    Signals
	Remembers  bool      // it says session_scope: true, so a grant may lift its confirms
	Approvals  Approvals // zero where the file says nothing

	// Tests and Notes play no part in a verdict, and a snapshot leaves them out.
	Tests []Test
	Notes []Note
}

// Form is how a rule finds what it applies to.
type Form int

// The forms of rule. All but the first and the last are the Python gitvow's.
const (
	Globs        Form = iota // Kind, Command, Path, Tool and When
	LinePattern              // Pattern, searched in the whole shell line
	ProgramVerbs             // Programs; Pattern, matched against the arguments; and Target
	PathPattern              // Pattern, searched in an edited path
	MCPPattern               // Pattern, matched against an MCP tool's name
	MCPUnlisted              // an MCP tool that none of Listed matches
	Indirect                 // a command whose code the line does not show
	Lines                    // Added and Removed, searched in a commit's changed lines; Path and When
)

// Rule is one rule, in any notation.
type Rule struct {
	Name   string
	Line   int
	Form   Form
	Action verdict.Action
	Reason string
	// Waits means that Action, which is Confirm, becomes AtCommit for an edit.
	Waits bool
	// Remembered means that an approval holds for the rest of the session.
	Remembered bool

	Kind          call.Kind
	Command, Tool pattern.Glob
	Path          Paths
	When          Condition

	Added, Removed pattern.Regexp

	Pattern, Target pattern.Regexp
	Programs        []string
	Listed          []pattern.Regexp
}

// Paths are the files that match any of Include and none of Exclude. The zero Paths is no limit.
// Include is all absolute or all relative.
type Paths struct {
	Include []pattern.Glob `json:"include"`
	Exclude []pattern.Glob `json:"exclude,omitempty"`
}

// IsSet reports whether a rule names any paths.
func (p Paths) IsSet() bool { return len(p.Include) > 0 }

// Absolute reports whether the paths are given from the root or the home, and not from a repository's top.
func (p Paths) Absolute() bool { return p.IsSet() && p.Include[0].Absolute() }

// Condition is a CEL expression that has passed type checking. The zero Condition always holds.
type Condition struct {
	Source string
	Uses   Variables
	// Needs is what "command" must hold for the condition to be anything but false.
	Needs pattern.Needs
}

// Variables says what a condition reads, beyond the kind of call.
type Variables int

// The groups of variables, by what it takes to know them.
const (
	UsesPath     Variables = 1 << iota
	UsesWorktree           // repo, branch
	UsesCall               // anything that a commit does not record
	UsesOperator           // command, in search of a shell operator such as |
)

// Analyzer names a way to read a tool's argument.
type Analyzer string

// The analyzers.
const (
	SQL        Analyzer = "sql"
	Filesystem Analyzer = "filesystem"
	Shell      Analyzer = "shell"
)

// Tool is one entry of "tools".
type Tool struct {
	Key  pattern.Glob
	Line int
	// Action is the answer when there is no Analyzer, and otherwise the answer for content that it cannot read.
	Action   verdict.Action
	Reason   string
	Analyzer Analyzer
	Argument string
	Risks    [risk.Dangerous + 1]verdict.Action
}

// Name is the entry's name as a rule.
func (t Tool) Name() string { return "tools:" + string(t.Key) }

// Test is a call and the verdict that a policy's author wants for it.
type Test struct {
	Name   string
	Line   int
	Call   call.Call
	Branch string
	// Added and Removed are lines of the change that the call, an edit, leaves for the commit.
	Added, Removed []string
	Want           verdict.Action
}

// Note is something in a file that is accepted and has no effect, or not the effect that it seems to.
type Note struct {
	Line int
	Key  string
	Text string
}

// Error says why a policy file cannot be used.
type Error struct {
	File  string
	Line  int // 0 when the fault is not on any one line
	Cause string
	Fix   string // an imperative clause, or a question that suggests one
	// Twin is a second file whose removal would also cure the fault.
	Twin string
}

// Where returns the file and line, as compilers write them.
func (e *Error) Where() string {
	if e.Line == 0 {
		return e.File
	}
	return fmt.Sprintf("%s:%d", e.File, e.Line)
}

func (e *Error) Error() string { return e.Where() + ": " + e.Cause + "; " + e.Fix }
