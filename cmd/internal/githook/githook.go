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

// Pending is a folder below a worktree's git directory. It exists only while
// the hooks that are Skippable have work, so a shell can test for it and save
// starting gitvow.
const Pending = "gitvow/drafts"

// Skippable reports whether the hook does nothing unless Pending exists.
func (e Event) Skippable() bool { return e != PrepareCommitMsg }
