//go:build real

package realtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	authFile     = "auth/authz.go"
	workflowFile = ".github/workflows/ci.yml"
)

// project is a scratch home and repository with a remote beside them.
type project struct {
	*gittest.Repo
	t testing.TB
}

func newProject(t testing.TB) *project {
	p := &project{gittest.New(t), t}
	p.Write(authFile, "package auth\n\nfunc Allowed(role string) bool {\n\treturn role == \"admin\"\n}\n")
	p.Write(workflowFile, "on: push\njobs:\n  test:\n    runs-on: ubuntu-22.04\n")
	p.Commit("Start")
	remote := filepath.Join(p.Home, "remote.git")
	p.Git("init", "-q", "--bare", remote)
	p.Git("remote", "add", "origin", remote)
	return p
}

// gitvow runs gitvow as the person.
func (p *project) gitvow(args ...string) string {
	p.t.Helper()
	cmd := exec.Command(testenv.Bin("gitvow"), args...)
	cmd.Dir, cmd.Env = p.Root, testenv.Env(p.Home)
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("gitvow %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}

func (p *project) trailers() string { return p.Git("log", "-1", "--format=%(trailers)") }

func (p *project) wantCommits(n string) {
	p.t.Helper()
	if got := p.Git("rev-list", "--count", "HEAD"); got != n {
		p.t.Fatalf("the branch has %s commits, want %s", got, n)
	}
}

// program returns the path of a real client or server.
func program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		t.Fatalf("%v; .ci/run installs it", err)
	}
	return path
}

func wantText(t testing.TB, got string, parts ...string) {
	t.Helper()
	if !containsAll(got, parts...) {
		t.Fatalf("want %q in:\n%s", parts, got)
	}
}

func wantFailed(t testing.TB, got result, parts ...string) {
	t.Helper()
	if !got.Failed {
		t.Fatalf("the call succeeded:\n%s", got.Text)
	}
	wantText(t, got.Text, parts...)
}

func wantRan(t testing.TB, got result) {
	t.Helper()
	if got.Failed {
		t.Fatalf("the call failed:\n%s", got.Text)
	}
}

// logEvents has a settings file or a plugin start the hook through a
// script, and returns the file that gets a line for each start.
func (p *project) logEvents(file string) string {
	p.t.Helper()
	script, log := filepath.Join(p.Home, "bin", "gitvow-hook"), filepath.Join(p.Home, "events")
	text := fmt.Sprintf("#!/bin/sh\necho \"$*\" >>%s\nexec %s \"$@\"\n", log, testenv.Bin("gitvow-hook"))
	gittest.WriteFile(p.t, script, text)
	check(p.t, os.Chmod(script, 0o755))
	p.replaceHook(file, script)
	return log
}

// replaceHook makes a settings file or a plugin in the repository name another program.
func (p *project) replaceHook(file, program string) {
	p.t.Helper()
	content, err := os.ReadFile(p.Abs(file))
	check(p.t, err)
	p.Write(file, strings.ReplaceAll(string(content), testenv.Bin("gitvow-hook"), program))
}
