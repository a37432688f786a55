package session

import (
	"bytes"
	"os"
	"path/filepath"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// GitHook names a git hook through which gitvow sees a commit. Each runs "gitvow git-hook NAME ARG...".
type GitHook string

// The hooks that gitvow installs.
const (
	PrepareCommitMsg GitHook = "prepare-commit-msg"
	CommitMsg        GitHook = "commit-msg"
	PostCommit       GitHook = "post-commit"
)

// GitHooks lists them in the order in which git runs them.
var GitHooks = []GitHook{PrepareCommitMsg, CommitMsg, PostCommit}

// DraftsDir is a folder below a worktree's git directory. It exists only while
// the hooks that are Skippable have work, so a shell can test for it and save
// starting gitvow.
const DraftsDir = "gitvow/drafts"

// Skippable reports whether the hook does nothing unless DraftsDir exists.
func (e GitHook) Skippable() bool { return e != PrepareCommitMsg }

// Name is the hook's name in git's configuration.
func (e GitHook) Name() string { return "gitvow-" + string(e) }

// HasGitHooks reports whether a repository has been given the hooks, without asking git whether they still run.
func HasGitHooks(repo *gitx.Repo) bool {
	config, _ := os.ReadFile(filepath.Join(repo.CommonDir, "config")) // one that cannot be read names no hook
	return bytes.Contains(config, []byte(PrepareCommitMsg.Name()))
}

// InstallDir is the folder in which "gitvow install" keeps what it has done for a user.
func InstallDir(home string) string { return filepath.Join(disk.UserDir(home), "install") }
