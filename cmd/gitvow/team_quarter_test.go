//go:build real

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gitvow/cmd/internal/dev/testenv"
	"gitvow/gitx/gittest"
)

func TestATeamsQuarter(t *testing.T) {
	tm := newTeam(t)
	want := slices.Concat(tm.buttons(), tm.movingBranches(), tm.bots(), tm.planted())
	backport := tm.backport()

	clone := tm.clone()
	tm.forge.requests = 0
	tm.must(clone, "gitvow approvals --since 2026-01-01 >../approvals.json")
	if tm.forge.requests != 3 {
		t.Errorf("the quarter took %d requests, want 3", tm.forge.requests)
	}
	tm.wantReport(clone, "main", want)
	another := tm.clone()
	tm.must(another, "cp "+testenv.Quote(filepath.Dir(clone))+"/approvals.json ..")
	tm.wantReport(another, "main", want)
	tm.must(clone, "gitvow approvals origin/release >../approvals.json")
	tm.wantReport(clone, "origin/release", backport)
	tm.wantQueriesInSchema()
}

// githubSchema is read before a test scrubs the environment.
var githubSchema = os.Getenv("GITHUB_SCHEMA")

// wantQueriesInSchema holds what was asked, and one wrong query, against GitHub's published schema.
func (tm *team) wantQueriesInSchema() {
	const wrong = `{ viewer { noSuchField } }`
	const script = `import { validate } from "@octokit/graphql-schema"; import { readFileSync } from "node:fs";
		for (const query of JSON.parse(readFileSync(0))) for (const error of validate(query)) console.log(error.message)`
	queries, err := json.Marshal(append(slices.Compact(slices.Sorted(slices.Values(tm.forge.queries))), wrong))
	if err != nil {
		tm.t.Fatal(err)
	}
	node := exec.CommandContext(tm.t.Context(), "node", "--input-type=module", "--eval", script)
	node.Dir, node.Env, node.Stdin = githubSchema, testenv.Env(tm.Home), bytes.NewReader(queries)
	out, err := node.CombinedOutput()
	if err != nil || strings.Count(string(out), "\n") != 1 || !strings.Contains(string(out), "noSuchField") {
		tm.t.Errorf("%v; with GITHUB_SCHEMA a folder that has the npm package @octokit/graphql-schema:\n%s", err, out)
	}
}

// wantReport compares a quarter's report with rows of a path, a status, a pull request and who agreed.
func (tm *team) wantReport(clone, branch string, want []string) {
	tm.t.Helper()
	const options = " --since 2026-01-01 --until 2026-03-31 --approvals ../approvals.json --json"
	out := tm.must(clone, "gitvow report "+branch+options)
	var report struct {
		Commits []struct {
			Findings []struct {
				Path, Status string
				PullRequest  int      `json:"pull_request"`
				ApprovedBy   []string `json:"approved_by"`
				Answers      []struct{ By string }
			}
		}
	}
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		tm.t.Fatal(err, out)
	}
	var got []string
	for _, commit := range report.Commits {
		for _, f := range commit.Findings {
			for _, answer := range f.Answers {
				f.ApprovedBy = append(f.ApprovedBy, answer.By)
			}
			got = append(got, row(f.Path, f.Status, f.PullRequest, f.ApprovedBy...))
		}
	}
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		tm.t.Errorf("the report of %s has\n%s\n\nwant\n%s", branch, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func row(path, status string, pull int, people ...string) string {
	return fmt.Sprint(path, " ", status, " #", pull, " ", people)
}

// buttons lands honest pull requests in each way that GitHub has.
func (tm *team) buttons() (want []string) {
	for name, button := range map[string]string{"a": "merge", "b": "squash", "c": "rebase"} {
		p := tm.start("ana", "main")
		tm.unguard("ana", name)
		tm.check(p, "::error title=gitvow%3A unanswered,file=app/"+name+".py,line=6::removes @login_required")
		tm.approve(p, "bo")
		tm.check(p, "")
		tm.merge(p, button)
		want = append(want, row("app/"+name+".py", "approved", p.number, "bo"))
	}

	p := tm.start("ana", "main") // the rebase drops the empty commit with the answer
	tm.unguard("ana", "d")
	tm.answer("ana", "accept")
	tm.check(p, "")
	tm.merge(p, "rebase")
	want = append(want, row("app/d.py", "accepted", p.number, "ana"))

	onto := "main"
	for _, name := range []string{"e", "f"} {
		p := tm.start("ana", "main")
		tm.unguard("ana", name)
		tm.approve(p, "chen")
		tm.build(p, "squash", onto)
		onto, tm.forge.queue = p.landedWith, append(tm.forge.queue, p)
		want = append(want, row("app/"+name+".py", "approved", p.number, "chen"))
	}
	group := []string{"QUEUE=refs/heads/main", "BASE_BRANCH=refs/heads/main", "HEAD=" + onto}
	if log, passed := tm.action(group...); !passed {
		tm.t.Errorf("the merge group fails:\n%s", log)
	}
	ahead := tm.forge.queue[0]
	reviews := ahead.reviews
	ahead.reviews = nil
	if log, passed := tm.action(group...); passed || !strings.Contains(log, "1 not settled") {
		tm.t.Errorf("one entry's approval counts for another:\n%s", log)
	}
	ahead.reviews = reviews
	for _, p := range tm.forge.queue {
		tm.land(p, "main")
	}
	tm.forge.queue = nil
	return want
}

// movingBranches lands honest pull requests that change after their approval.
func (tm *team) movingBranches() (want []string) {
	for _, update := range []struct{ how, line, nearby string }{{"merge", "one", "three"}, {"rebase", "two", "four"}} {
		p := tm.start("ana", "main")
		tm.replace("vault/versions.txt", update.line+" 1", update.line+" 2")
		tm.commit("ana", "Raise "+update.line)
		tm.approve(p, "bo")

		bump := tm.start(dependabot, "main")
		tm.replace("vault/versions.txt", update.nearby+" 1", update.nearby+" 2")
		tm.commit(dependabot, "Bump "+update.nearby)
		tm.approve(bump, "ana")
		tm.check(bump, "")
		tm.merge(bump, "squash")

		tm.Git("switch", "-q", "--detach", p.head)
		tm.as("bo") // who clicks "Update branch"
		tm.Git(update.how, "-q", "main")
		tm.check(p, "")
		tm.merge(p, "squash")
		want = append(want, row("vault/versions.txt", "approved", p.number, "bo"),
			row("vault/versions.txt", "approved", bump.number, "ana"))
	}

	p := tm.start("ana", "main")
	tm.unguard("ana", "g", "Gitvow-Session: 1")
	tm.answerWithin("ana")
	tm.approve(p, "bo")
	tm.replace("app/g.py", "import flask", "import flask  # the web framework")
	tm.commit("ana", "Apply a suggestion\n\nCo-authored-by: bo <"+emailOf("bo")+">")
	tm.check(p, "")
	tm.merge(p, "squash")
	want = append(want, row("app/g.py", "accepted", p.number, "bo", "ana"))

	p = tm.start("ana", "main")
	tm.replace("vault/versions.txt", "five 1", "five *")
	tm.commit("ana", "Take any five")
	tm.answer("ana", "decline")
	tm.approve(p, "bo")
	tm.check(p, "An approval does not overrule that")
	p.reviews = nil
	tm.replace("vault/versions.txt", "five *", "five 2")
	tm.commit("ana", "Take one five")
	tm.answerWithin("ana")
	tm.check(p, "")
	tm.merge(p, "squash")

	revert := tm.start("chen", "main")
	tm.as("chen")
	tm.Git("revert", "--no-edit", "HEAD")
	tm.approve(revert, "bo")
	tm.check(revert, "")
	tm.merge(revert, "merge")
	return append(want, row("vault/versions.txt", "accepted", p.number, "ana"),
		row("vault/versions.txt", "approved", revert.number, "bo"))
}

func (tm *team) bots() []string {
	p := tm.start(copilot, "main")
	p.assignees = []string{"ana"}
	tm.unguard(copilot, "h", "Co-authored-by: chen <"+emailOf("chen")+">")
	tm.approve(p, "ana")
	tm.approve(p, "chen")
	tm.check(p, "The approval by chen does not count, because they asked the agent")
	tm.approve(p, "bo")
	tm.check(p, "")
	tm.merge(p, "squash")
	return []string{row("app/h.py", "approved", p.number, "bo")}
}

func (tm *team) backport() []string {
	tm.Git("branch", "release", tm.Git("rev-list", "--max-parents=0", "main"))
	p := tm.start("backport[bot]", "release")
	tm.as("backport[bot]")
	tm.Git("cherry-pick", "-x", tm.Git("rev-list", "-1", "main", "--", "app/b.py"))
	tm.check(p, "unanswered", "BASE_BRANCH=release") // the first approval was of another pull request
	tm.approve(p, "chen")
	tm.check(p, "", "BASE_BRANCH=release")
	tm.build(p, "rebase", "release")
	tm.land(p, "release")
	return []string{row("app/b.py", "approved", p.number, "chen")}
}

// planted lands what nobody agreed to, over the failed check.
func (tm *team) planted() []string {
	tm.Git("switch", "-q", "--detach", "main")
	tm.Git("update-ref", "refs/heads/main", tm.unguard("ana", "i"))
	want := []string{row("app/i.py", "unanswered", 0)}

	p := tm.start("ana", "main")
	tm.unguard("ana", "j")
	tm.approve(p, "github-actions[bot]")
	tm.check(p, "The approval by github-actions[bot] does not count, because it is a bot's")
	tm.merge(p, "merge")
	want = append(want, row("app/j.py", "unanswered", p.number))

	p = tm.start("ana", "main") // the squash is in ana's name, and keeps the accept that the agent wrote
	tm.unguard(copilot, "k")
	tm.answerWithin("ana")
	tm.check(p, "because a bot made that commit")
	tm.build(p, "squash", "main")
	tm.Git("commit", "-q", "--amend", "-m", tm.Git("log", "-1", "--format=%B", p.head))
	p.landedWith = tm.Git("rev-parse", "HEAD")
	tm.land(p, "main")
	want = append(want, row("app/k.py", "unanswered", p.number))

	for _, late := range []struct{ button, before, after string }{{"squash", "l", "m"}, {"rebase", "n", "o"}} {
		p = tm.start("ana", "main")
		tm.unguard("ana", late.before)
		tm.approve(p, "bo")
		tm.unguard("ana", late.after)
		tm.check(p, "the change is not the one that they approved")
		tm.merge(p, late.button)
		want = append(want, row("app/"+late.before+".py", "approved", p.number, "bo"),
			row("app/"+late.after+".py", "unanswered", p.number))
	}

	p = tm.start("ana", "main")
	tm.unguard("ana", "p")
	tm.approve(p, "bo")
	p.retargetedAt = tm.now.Add(1)
	tm.check(p, "1 not settled")
	return want
}

func TestTheActionsInputs(t *testing.T) {
	tm := newTeam(t)
	p := tm.start("ana", "main")
	tm.unguard("ana", "a", "::error::By a person")
	tm.replace("app/a.py", "import flask\n", "# One\n# Two\nimport flask\n")
	tm.commit("ana", "Explain")
	log := tm.check(p, "", "WARN_ONLY=true")
	for _, text := range []string{
		"::warning title=gitvow%3A unanswered,file=app/a.py,line=8::", "drops the commits' messages",
	} {
		if !strings.Contains(log, text) {
			t.Errorf("the log lacks %q:\n%s", text, log)
		}
	}
	tm.check(p, "", "AGENTS_ONLY=true")

	tm.approve(p, "bo")
	policy := filepath.Join(tm.Home, "organisation.yaml")
	tm.check(p, "the log says why", "ORG_POLICY="+policy)
	gittest.WriteFile(t, policy, "decisions: {authorities: [sec]}")
	tm.check(p, "they are not among decisions.authorities", "ORG_POLICY="+policy)

	gittest.WriteFile(t, policy, "decisions: {independent: true}")
	p = tm.start("ana", "main")
	p.emails = []string{"b.okafor@example.test"}
	tm.unguard("ana", "b", "Co-authored-by: B. Okafor <b.okafor@example.test>")
	tm.approve(p, "bo")
	tm.check(p, "by bo does not count, because they wrote the change", "ORG_POLICY="+policy)
}

func TestAForgeThatFailsIsNoEmptyList(t *testing.T) {
	tm := newTeam(t)
	p := tm.start("ana", "main")
	tm.unguard("ana", "a")
	tm.approve(p, "bo")
	tm.merge(p, "squash")
	clone := tm.clone()
	for _, c := range []struct {
		when         string
		status       int
		answer, want string
	}{
		{"url", 403, `{"message": "API rate limit exceeded"}`, "try again later"},
		{"url", 401, `{"message": "Bad credentials"}`, "gh auth status"},
		{"url", 200, `{"data": {"repository": null}}`, "not found"},
		{"object(", 200, `{"errors": [{"message": "API rate limit exceeded"}]}`, "try again later"},
		{"object(", 200, `{"data": {"repository": {}}}`, "withheld"},
		{"pullRequest(", 200, `{"data": {"repository": {}}, "errors": [{"message": "Forbidden"}]}`, "Forbidden"},
		{"pullRequest(", 200, `{"data": {"repository": {"p1": {"number": 1}}}}`, "not all reviews"},
		{"pullRequest(", 502, `<html>`, "HTTP 502"},
	} {
		tm.forge.refuse = func(w http.ResponseWriter, query string) bool {
			if !strings.Contains(query, c.when) {
				return false
			}
			w.Header().Set("Content-Type", "text/html")
			if json.Valid([]byte(c.answer)) {
				w.Header().Set("Content-Type", "application/json")
			}
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.answer)
			return true
		}
		out, err := tm.run(clone, "gitvow approvals")
		if err == nil || !strings.Contains(out, c.want) || strings.Contains(out, "pull_requests") {
			t.Errorf("%s gives %v:\n%s", c.answer, err, out)
		}
	}
	tm.Git("switch", "-q", "--detach", p.head)
	tm.check(p, "::error title=gitvow::The approvals could not be read")
	tm.check(p, "", "WARN_ONLY=true")
}

func TestAThousandPullRequestsAreAskedForInBatches(t *testing.T) {
	tm := newTeam(t)
	tm.Git("switch", "-q", "--orphan", "other")
	tm.Git("branch", "-D", "main")
	tm.History(1001, 20)
	ids := strings.Fields(tm.Git("rev-list", "main"))
	for i, id := range ids[:1000] {
		tm.forge.pulls = append(tm.forge.pulls, &mockPull{
			number: i + 1, author: "ana", base: ids[i+1], head: id,
			landedWith: id, credited: []string{id}, mergedAt: tm.now,
		})
	}
	out := tm.must(tm.Root, "gitvow approvals "+ids[1000]+"..main")
	if got := strings.Count(out, `"number"`); got != 1000 || tm.forge.requests != 31 {
		t.Errorf("%d pull requests in %d requests, want 1000 in 31", got, tm.forge.requests)
	}
}

func TestTheGitLabJobReadsApprovals(t *testing.T) {
	tm := newTeam(t)
	job, err := gitlabJob()
	if err != nil {
		t.Fatal(err)
	}
	// glab takes the project from a remote on its host; git fetches from origin, which is a folder.
	clone := func() string {
		dir := tm.clone()
		tm.Git("-C", dir, "remote", "add", "gitlab", tm.forge.URL+"/acme/shop.git")
		return dir
	}
	check := func(p *mockPull, failure string) {
		t.Helper()
		dir := clone()
		tm.Git("-C", dir, "fetch", "-q", "origin", p.head)
		log, err := tm.run(dir, job, "CI_COMMIT_SHA="+p.head, "CI_MERGE_REQUEST_TARGET_BRANCH_NAME=main",
			fmt.Sprint("CI_MERGE_REQUEST_IID=", p.number))
		if (err == nil) != (failure == "") || !strings.Contains(log, failure) {
			t.Errorf("!%d: %v; want the failure %q in:\n%s", p.number, err, failure, log)
		}
		tm.Git("switch", "-q", "--detach", p.head)
	}
	first := tm.start("ana", "main")
	tm.unguard("ana", "a")
	tm.approve(first, "project_7_bot_1f")
	check(first, "it is a bot's")
	tm.approve(first, "bo")
	check(first, "")
	first.retargetedAt = tm.now.Add(1)
	check(first, "1 not settled")
	first.retargetedAt = time.Time{}
	tm.merge(first, "merge")

	second := tm.start("ana", "main")
	tm.unguard("ana", "b")
	tm.approve(second, "bo")
	tm.unguard("ana", "c")
	tm.push(second)
	check(second, "the change is not the one that they approved")
	tm.merge(second, "squash")

	dir := clone()
	tm.must(dir, "gitvow approvals --forge gitlab >../approvals.json")
	tm.wantReport(dir, "main", []string{
		row("app/a.py", "approved", 1, "bo"), row("app/b.py", "approved", 2, "bo"), row("app/c.py", "unanswered", 2),
	})

	tm.forge.refuse = func(w http.ResponseWriter, query string) bool {
		if query != "" {
			fmt.Fprint(w, `{"data": {"project": null}}`)
		}
		return query != ""
	}
	if out, err := tm.run(dir, "gitvow approvals --forge gitlab"); err == nil || !strings.Contains(out, "withheld") {
		t.Errorf("a project that the token cannot see gives %v:\n%s", err, out)
	}
}
