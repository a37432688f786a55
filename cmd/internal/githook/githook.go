// Package githook names the git hooks through which gitvow sees a commit.
// Each runs "gitvow git-hook EVENT ARG...".
package githook

// Event is the name of a git hook.
type Event string

// The hooks that gitvow installs.
const (
	PrepareCommitMsg Event = "prepare-commit-msg"
	CommitMsg        Event = "commit-msg"
	PostCommit       Event = "post-commit"
)

// Events lists them in the order in which git runs them.
var Events = []Event{PrepareCommitMsg, CommitMsg, PostCommit}
