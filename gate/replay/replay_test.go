package replay

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/engines"
	"gitvow/gate/journal"
	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

func run(t testing.TB, repo *gittest.Repo, entries []journal.Entry) Report {
	t.Helper()
	report, err := Run(t.Context(), &gate.Gate{Home: repo.Home, Engines: engines.All(), DryRun: true}, entries, new(atomic.Int64))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func TestOnlyThePolicyChangesAnOutcome(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("../.gitvow/policy.yaml", `
rules:
  - {name: late, match: {command: "make deploy"}, when: "hour >= 18", action: deny}
  - {name: own, match: {command: "shop frob"}, action: deny}
  - {name: listing, match: {command: "ls*"}, action: allow}
  - {name: licence, match: {tool: Write}, when: '!input.content.contains("MIT")', action: deny}
  - {name: billing, match: {path: "billing/**"}, action: ask}
tools:
  query: {analyzer: sql, risks: {read: allow}}
providers: [{name: routes, command: ./routes}]
`)
	day := time.Date(2026, 3, 4, 9, 0, 0, 0, time.Local)
	shell := func(line string, at time.Time) journal.Entry {
		return journal.Entry{Time: at, Kind: call.Shell, Tool: "Bash", Command: line}
	}
	redacted := func(line string) journal.Entry {
		return journal.Entry{Kind: call.Shell, Tool: "Bash", Command: line, Redacted: true}
	}
	lostWords := []journal.Entry{redacted("shop [redacted]"), redacted("shop list [redacted]")}
	write := journal.Entry{Kind: call.Edit, Tool: "Write", Paths: []string{"a.go"}, Input: `{"content":"[omitted]"}`, Omitted: true}
	edit := func(path string) journal.Entry {
		return journal.Entry{Kind: call.Edit, Tool: "Edit", Paths: []string{path}}
	}
	query := journal.Entry{Kind: call.MCP, Tool: "mcp__db__query", BareTool: "query", Input: `{"sql":"[omitted]"}`, Omitted: true}
	logged := func(e journal.Entry, name string, action verdict.Action) journal.Entry {
		e.Verdict, e.Rules = action, []journal.Rule{{Name: name, Action: action, Layer: verdict.User}}
		return e
	}
	for name, c := range map[string]struct {
		entries []journal.Entry
		want    string
	}{
		"each call has its own hour":   {[]journal.Entry{shell("make deploy", day), shell("make deploy", day.Add(10*time.Hour))}, "late no-opinion deny 1"},
		"an allow covers a whole line": {[]journal.Entry{shell("ls", day), shell("ls; make", day)}, "listing no-opinion allow 1"},
		"a new path rule":              {[]journal.Entry{edit("billing/a.go")}, "billing no-opinion at-commit 1"},
		"a rule that is gone":          {[]journal.Entry{logged(shell("make", day), "old", verdict.Deny)}, "old deny no-opinion 1"},
		"a provider that stays":        {[]journal.Entry{logged(edit("a.go"), "routes", verdict.AtCommit)}, "0 uncertain"},
		"a condition on lost contents": {[]journal.Entry{write}, "1 uncertain"},
		"a rule about a lost word":     {lostWords, "1 uncertain"},
		"an analyzer of lost SQL":      {[]journal.Entry{logged(query, "tools:query", verdict.Allow)}, "1 uncertain"},
	} {
		for i := range c.entries {
			c.entries[i].Dir, c.entries[i].Repo = repo.Root, repo.Root
		}
		report := run(t, repo, c.entries)
		got := fmt.Sprint(report.Uncertain, " uncertain")
		for _, group := range report.Groups {
			got = fmt.Sprint(group.Rule, " ", group.From, group.To, report.Changed)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	if report := run(t, repo, []journal.Entry{{Repo: repo.Abs("gone")}, {Repo: repo.Root, Clipped: true}}); report.Skipped != 2 {
		t.Errorf("got %+v", report)
	}
}

func BenchmarkRun(b *testing.B) {
	repo := gittest.New(b)
	entries := make([]journal.Entry, 100_000)
	for i := range entries {
		line := fmt.Sprintf("go test ./pkg%d/... 2>&1 | tail -20", i)
		entries[i] = journal.Entry{Dir: repo.Root, Repo: repo.Root, Kind: call.Shell, Tool: "Bash", Command: line}
	}
	for b.Loop() {
		run(b, repo, entries)
	}
}
