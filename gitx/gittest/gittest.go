// Package gittest gives tests a scratch home and repository, cut off from the
// environment of whoever runs them.
package gittest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitvow/gitx"
)

// Config is the global git configuration of a scratch home.
const Config = `[user]
	name = Ana Example
	email = ana@example.test
[init]
	defaultBranch = main
[gc]
	auto = 0
[maintenance]
	auto = false
`

// Env is the whole environment for a process that runs in a scratch home.
func Env(home, path string) []string {
	return []string{"HOME=" + home, "USERPROFILE=" + home, "PATH=" + path, "LANG=C.UTF-8", "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1"}
}

// Home replaces this process's environment with that of a new scratch home for
// the rest of the test, and returns the home. The test cannot be parallel.
func Home(t testing.TB) string {
	t.Helper()
	home := gitx.Resolve(t.TempDir())
	WriteFile(t, filepath.Join(home, ".gitconfig"), Config)
	scratch := Env(home, os.Getenv("PATH"))
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); name != "" && name != "TMPDIR" {
			t.Setenv(name, "") // registers the restore
			if err := os.Unsetenv(name); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, pair := range scratch {
		name, value, _ := strings.Cut(pair, "=")
		t.Setenv(name, value)
	}
	return home
}

// Repo is a scratch repository at "project" in a scratch home.
type Repo struct {
	*gitx.Repo
	Home string
	t    testing.TB
}

// New calls Home and creates an empty repository there, passing initArgs to git init.
func New(t testing.TB, initArgs ...string) *Repo {
	t.Helper()
	home := Home(t)
	root := filepath.Join(home, "project")
	r := &Repo{Repo: &gitx.Repo{Root: home}, Home: home, t: t}
	r.Git(append([]string{"init", "-q", root}, initArgs...)...)
	found, err := gitx.Find(root)
	if err != nil {
		t.Fatal(err)
	}
	r.Repo = found
	return r
}

// Git runs git in the repository and returns its trimmed output.
func (r *Repo) Git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir = r.Root
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSpace(string(out))
}

// Write creates a file in the worktree.
func (r *Repo) Write(rel, content string) {
	r.t.Helper()
	WriteFile(r.t, r.Abs(rel), content)
}

// Commit commits everything in the worktree and returns the commit.
func (r *Repo) Commit(message string) gitx.ObjectID {
	r.t.Helper()
	r.Git("add", "-A")
	r.Git("commit", "-q", "--allow-empty", "-m", message)
	return gitx.ObjectID(r.Git("rev-parse", "HEAD"))
}

// WriteFile creates a file and the folders above it.
func WriteFile(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}
