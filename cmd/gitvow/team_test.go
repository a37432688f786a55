//go:build real

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

// team works in the forge's own repository, where git stands in for the buttons. Each check gets a fresh clone.
type team struct {
	*gittest.Repo
	t     *testing.T
	forge *mockForge
	now   time.Time
}

const (
	copilot    = "copilot-swe-agent[bot]"
	dependabot = "dependabot[bot]"
)

func newTeam(t *testing.T) *team {
	tm := &team{Repo: gittest.New(t), t: t, forge: newMockForge(t), now: time.Date(2025, 12, 1, 9, 0, 0, 0, time.UTC)}
	tm.Git("config", "uploadpack.allowAnySHA1InWant", "true")
	tm.Write(".gitvow/policy.json", `{"path_confirm": [{"pattern": "^vault/"}]}`)
	for name := range strings.FieldsSeq("a b c d e f g h i j k l m n o p q r s") {
		tm.Write("app/"+name+".py", "import flask\nLIMIT = 1\n\n\n"+
			"@app.route('/"+name+"')\n@login_required\ndef view():\n    return 1\n")
	}
	tm.Write("vault/versions.txt", "one 1\ntwo 1\nthree 1\nfour 1\nfive 1\n")
	tm.commit("ana", "Start")
	tm.now = time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	return tm
}

// as makes someone the author of what git does next, an hour later.
func (tm *team) as(login string) {
	tm.now = tm.now.Add(time.Hour)
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		tm.t.Setenv("GIT_"+role+"_DATE", tm.now.Format(time.RFC3339))
	}
	tm.Git("config", "user.name", login)
	tm.Git("config", "user.email", emailOf(login))
}

func emailOf(login string) string { return "1+" + login + "@users.noreply.github.com" }

func (tm *team) commit(login, message string) string {
	tm.as(login)
	return string(tm.Commit(message))
}

func (tm *team) replace(path, old, with string) {
	content, err := os.ReadFile(tm.Abs(path))
	if err != nil || !strings.Contains(string(content), old) {
		tm.t.Fatalf("%s lacks %q: %v", path, old, err)
	}
	tm.Write(path, strings.Replace(string(content), old, with, 1))
}

// unguard is a flagged commit.
func (tm *team) unguard(login, name string, trailers ...string) string {
	tm.replace("app/"+name+".py", "@login_required\n", "")
	return tm.commit(login, "Open "+name+"\n\n"+strings.Join(trailers, "\n"))
}

// run runs a command line with nothing of this machine's environment.
func (tm *team) run(dir, line string, env ...string) (string, error) {
	cmd := exec.CommandContext(tm.t.Context(), "bash", "-ec", line)
	cmd.Dir, cmd.Env = dir, append(append(testenv.Env(tm.Home), tm.forge.env()...), env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (tm *team) must(dir, line string, env ...string) string {
	tm.t.Helper()
	out, err := tm.run(dir, line, env...)
	if err != nil {
		tm.t.Fatalf("%s: %v\n%s", line, err, out)
	}
	return out
}

// answer answers for the last commit in an empty one.
func (tm *team) answer(login, choice string) {
	tm.as(login)
	tm.Git("config", "user.email", login+"@example.test")
	date := tm.now.Format(time.RFC3339)
	tm.must(tm.Root, "gitvow revisit HEAD "+choice, "GIT_AUTHOR_DATE="+date, "GIT_COMMITTER_DATE="+date)
}

// answerWithin puts an accept into the last commit itself, as the card does.
func (tm *team) answerWithin(login string) {
	message := tm.Git("log", "-1", "--format=%B")
	tm.answer(login, "accept")
	trailers := regexp.MustCompile(`(?s)Gitvow-Accepted.*`).FindString(tm.Git("log", "-1", "--format=%B"))
	trailers = regexp.MustCompile(`(?m)^Gitvow-Revisits.*\n?`).ReplaceAllString(trailers, "")
	tm.Git("reset", "-q", "--hard", "HEAD~")
	tm.Git("commit", "-q", "--amend", "-m", message, "-m", trailers)
}

// start begins a pull request's branch.
func (tm *team) start(author, from string) *mockPull {
	p := &mockPull{number: len(tm.forge.pulls) + 1, author: author, base: tm.Git("rev-parse", from)}
	tm.forge.pulls = append(tm.forge.pulls, p)
	tm.Git("switch", "-q", "--detach", from)
	return p
}

// push moves the pull request's head, which like a fork's is on no branch.
func (tm *team) push(p *mockPull) {
	tm.now = tm.now.Add(time.Minute)
	p.head = tm.Git("rev-parse", "HEAD")
	p.pushes = append(p.pushes, mockReview{commit: p.head, at: tm.now})
	tm.Git("update-ref", fmt.Sprint("refs/pull/", p.number, "/head"), p.head)
}

func (tm *team) approve(p *mockPull, login string) {
	if p.head != tm.Git("rev-parse", "HEAD") {
		tm.push(p)
	}
	tm.now = tm.now.Add(time.Hour)
	p.reviews = append(p.reviews, mockReview{login, p.head, tm.now})
}

// build makes on top of a commit what a merge button would. Its squash keeps only the title.
func (tm *team) build(p *mockPull, button, onto string) {
	p.onto = tm.Git("rev-parse", onto)
	tm.Git("switch", "-q", "--detach", p.onto)
	tm.as(p.author)
	switch button {
	case "merge":
		tm.Git("merge", "-q", "--no-ff", "-m", fmt.Sprint("Merge #", p.number), p.head)
	case "squash":
		tm.Git("merge", "-q", "--squash", p.head)
		tm.Git("commit", "-qm", fmt.Sprintf("Work (#%d)", p.number))
	case "rebase":
		tm.Git("rebase", "-q", "--force-rebase", "--no-keep-empty", p.onto, p.head)
	}
	p.landedWith = tm.Git("rev-parse", "HEAD")
}

func (tm *team) land(p *mockPull, branch string) {
	p.mergedAt, p.credited = tm.now, strings.Fields(tm.Git("rev-list", p.onto+".."+p.landedWith))
	tm.Git("update-ref", "refs/heads/"+branch, p.landedWith)
	tm.now = tm.now.AddDate(0, 0, 2)
}

func (tm *team) merge(p *mockPull, button string) {
	tm.build(p, button, "main")
	tm.land(p, "main")
}

func (tm *team) clone() string {
	dir := filepath.Join(tm.t.TempDir(), "shop")
	tm.Git("switch", "-q", "--detach", "main") // so that the clone gets no pull request through HEAD
	tm.Git("clone", "-q", "--no-local", "--branch", "main", tm.Root, dir)
	return dir
}

// action runs the Action's step, and returns its log and whether it passed.
func (tm *team) action(env ...string) (string, bool) {
	script, err := filepath.Abs("../../.github/verify.sh")
	if err != nil {
		tm.t.Fatal(err)
	}
	at, temp := tm.Git("rev-parse", "HEAD"), tm.t.TempDir()
	log, err := tm.run(tm.clone(), "bash "+testenv.Quote(script), append([]string{
		"RUNNER_TEMP=" + temp, "GITHUB_STEP_SUMMARY=" + filepath.Join(temp, "summary"), "BASE_BRANCH=main",
		"GITHUB_SERVER_URL=" + tm.forge.URL, "GITHUB_REPOSITORY=acme/shop",
	}, env...)...)
	tm.Git("switch", "-q", "--detach", at)
	return log, err == nil
}

// check runs the Action on a pull request. It must pass, or fail with some text.
func (tm *team) check(p *mockPull, failure string, env ...string) string {
	tm.t.Helper()
	if p.head != tm.Git("rev-parse", "HEAD") {
		tm.push(p)
	}
	log, passed := tm.action(append([]string{fmt.Sprint("PULL_REQUEST=", p.number), "HEAD=" + p.head}, env...)...)
	if passed != (failure == "") || !strings.Contains(log, failure) {
		tm.t.Errorf("#%d: passed is %v; want the failure %q in:\n%s", p.number, passed, failure, log)
	}
	return log
}
