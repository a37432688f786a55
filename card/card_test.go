package card_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"gitvow/card"
	"gitvow/card/internal/cardtest"
	"gitvow/findings"
	"gitvow/gitx"
	"gitvow/gitx/patch"
)

func TestText(t *testing.T) {
	c := cardtest.Card(2).With(findings.Reply{Choice: findings.Refer, Reason: "not mine"}, 0)
	c.Items[1].Finding.Line = 12
	want := `2 findings in shop on main

1. edit auth/authz.go
   Why:      edits authorization code (authorization)
   Evidence: guards POST /refunds
   Earlier:  accepted 3 times, last by ana on 2026-09-02, for staging
   Owner:    @security
   Answer:   referred to @security: not mine

2. edit deploy/1/values.yaml
   Why:      changes production values (production)
   Line:     12
`
	if got := card.Text(c); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := card.Text(card.Card{}); got != "No open findings.\n" {
		t.Errorf("an empty card: %q", got)
	}
	cardtest.CheckHarmless(t, card.Text(cardtest.Hostile()))
}

func TestAProvidersFindings(t *testing.T) {
	route := func(route string) card.Item {
		f := findings.Route(route, "api.go")
		f.Rule, f.Reason, f.Evidence = "routes", "provider routes: route_gate "+route+": no filter; public", []string{"no filter", "public"}
		return card.Item{Finding: f}
	}
	want := []card.Fact{
		{Label: card.LabelReason, Text: "provider routes: route_gate /a"},
		{Label: card.LabelEvidence, Text: "no filter"},
		{Label: card.LabelEvidence, Text: "public"},
	}
	if got := route("/a").Facts(); !slices.Equal(got, want) {
		t.Errorf("each fact should be said once: %q", got)
	}
	if !route("/a").SameRule(route("/b")) || route("/a").SameRule(cardtest.Edit("api.go", "routes", "")) {
		t.Error("a provider's findings of one kind, and only those, go together")
	}
}

func TestPrecedent(t *testing.T) {
	day := time.Date(2026, 9, 2, 12, 0, 0, 0, time.UTC)
	last := func(reply findings.Reply) findings.Decision { return findings.Decision{Reply: reply, By: "ana"} }
	for want, p := range map[string]card.Precedent{
		"":                                    {},
		"declined once, by ana on 2026-09-02": {Declined: 1, Last: last(findings.Reply{Choice: findings.Decline}), LastAt: day},
		"accepted 2 times, referred once, last referred by ana on 2026-09-02, to bo": {
			Accepted: 2, Referred: 1, Last: last(findings.Reply{Choice: findings.Refer, To: "bo"}), LastAt: day,
		},
	} {
		if got := p.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWithTidiesAndLeavesTheOriginal(t *testing.T) {
	before := cardtest.Card(2)
	after := before.With(findings.Reply{Choice: findings.Accept, Scope: " eu west ", Reason: "one\ntwo"}, 1)
	if want := (findings.Reply{Choice: findings.Accept, Scope: "eu-west", Reason: "one two"}); after.Items[1].Reply != want {
		t.Errorf("got %+v", after.Items[1].Reply)
	}
	if len(before.Unanswered()) != 2 || !slices.Equal(after.Unanswered(), []int{0}) {
		t.Errorf("unanswered: %v before, %v after", before.Unanswered(), after.Unanswered())
	}
}

func TestWhatStopsACommit(t *testing.T) {
	edit, command := card.Item{Finding: findings.Edit("a")}, card.Item{Finding: findings.Command("make", "deploys", "")}
	open, strict := card.Card{}, card.Card{Strict: true}
	got := []bool{
		open.Stops(edit, findings.SendBack), strict.Stops(edit, findings.Decline),
		open.Stops(edit, findings.Decline), strict.Stops(command, findings.Decline), strict.Stops(edit, findings.Refer),
	}
	if !slices.Equal(got, []bool{true, true, false, false, false}) {
		t.Errorf("got %v", got)
	}
}

func TestPreview(t *testing.T) {
	const file, none = gitx.ModeFile, 0
	for _, test := range []struct {
		from, to gitx.Mode
		diff     patch.Diff
		summary  string
		lines    []string
	}{
		{none, file, patch.Between("", "\ta\n"), "new file, +1", []string{"@@ -0,0 +1 @@", "+    a"}},
		{none, file, patch.Diff{}, "new file, empty", nil},
		{file, none, patch.Between("a", ""), "deleted file, -1", []string{"@@ -1 +0,0 @@", "-a"}},
		{file, file, patch.Between("a\r\n", "b\r\n"), "+1 -1", []string{"@@ -1 +1 @@", "-a", "+b"}},
		{file, file, patch.Between("a\n", "a\r\n"), "+1 -1", []string{"@@ -1 +1 @@", "-a", `+a\r`}},
		{file, file, patch.Between("a\n", "a"), "no final newline, +1 -1", []string{"@@ -1 +1 @@", "-a", "+a"}},
		{file, file, patch.Between("a", "a\n"), "final newline added, +1 -1", []string{"@@ -1 +1 @@", "-a", "+a"}},
		{file, file, patch.Diff{Content: patch.Binary, OldSize: 20, NewSize: 3000}, "binary, 20 B → 3.0 kB", nil},
		{none, file, patch.Diff{Content: patch.TooLarge, NewSize: 20e6}, "new file, too large to show, 20 MB", nil},
		{file, gitx.ModeExecutable, patch.Diff{}, "file → executable, same content", nil},
		{file, gitx.ModeSymlink, patch.Between("a\n", "/etc"), "file → symlink, +1 -1", []string{"@@ -1 +1 @@", "-a", "+/etc"}},
		{gitx.ModeSubmodule, gitx.ModeSubmodule, patch.Between("1\n", "2\n"), "submodule, +1 -1", []string{"@@ -1 +1 @@", "-1", "+2"}},
	} {
		d := test.diff
		d.Old, d.New = gitx.Entry{Mode: test.from, Blob: "1"}, gitx.Entry{Mode: test.to, Blob: "2"}
		if test.to == gitx.ModeExecutable {
			d.New.Blob = d.Old.Blob
		}
		got := card.Item{Change: findings.Change{Change: d.Change}}.Preview(func(card.Item) (patch.Diff, error) { return d, nil })
		if got.Summary() != test.summary || !slices.Equal(got.Lines(), test.lines) {
			t.Errorf("got %q %q, want %q %q", got.Summary(), got.Lines(), test.summary, test.lines)
		}
	}
}

func TestPreviewTellsOfAFailure(t *testing.T) {
	failing := func(card.Item) (patch.Diff, error) { return patch.Diff{}, errors.New("no such blob") }
	if got := cardtest.Card(1).Items[0].Preview(failing).Summary(); got != "the diff cannot be shown: no such blob" {
		t.Errorf("got %q", got)
	}
	if got := (card.Item{Finding: findings.Command("make", "deploys", "")}).Preview(failing).Summary(); got != "" {
		t.Errorf("a command has no diff to read, yet got %q", got)
	}
}

func TestKeptAnswerHoldsUntilItIsAnsweredAgain(t *testing.T) {
	accept := findings.Reply{Choice: findings.Accept}
	kept := findings.Answer{Decision: findings.Decision{Finding: "edit a", Reply: accept, By: "bo"}, Via: findings.ViaPhone}
	c := card.Card{Items: []card.Item{card.Item{Finding: findings.Edit("a")}.Holding(kept)}}
	if got := c.Items[0].Answer("ana", findings.ViaTerminal, time.Time{}); got != kept {
		t.Errorf("got %+v, want the kept answer", got)
	}
	if got := c.With(accept, 0).Items[0].Answer("ana", findings.ViaTerminal, time.Time{}); got.By != "ana" || got.Via != findings.ViaTerminal {
		t.Errorf("answered again, got %+v", got)
	}
}
