// Package githook names the git hooks through which gitvow sees a commit.
// Each runs "gitvow git-hook EVENT ARG...".
package githook

import (
	"bytes"
	"os"
	"path/filepath"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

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

// Name is the hook's name in git's configuration.
func (e Event) Name() string { return "gitvow-" + string(e) }

// SetUp reports whether a repository has been given the hooks, without asking git whether they still run.
func SetUp(repo *gitx.Repo) bool {
	config, _ := os.ReadFile(filepath.Join(repo.CommonDir, "config")) // one that cannot be read names no hook
	return bytes.Contains(config, []byte(PrepareCommitMsg.Name()))
}

// InstallDir is the folder in which "gitvow install" keeps what it has done for a user.
func InstallDir(home string) string { return filepath.Join(disk.UserDir(home), "install") }
