package commit

import (
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"gitvow/card"
	"gitvow/card/terminal"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/commit/caller"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/disk/disktest"
	"gitvow/gate"
	"gitvow/gate/engines"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

// staged returns a repository whose index holds a flagged change, and an attended agent's hook in it.
func staged(t *testing.T) (*gittest.Repo, Hook, *bytes.Buffer) {
	repo, out := gittest.New(t), new(bytes.Buffer)
	t.Setenv("GIT_EDITOR", ":")
	repo.Write(".gitvow/policy.json", `{"path_confirm": [{"pattern": "billing", "reason": "edits billing"}]}`)
	repo.Commit("Start")
	repo.Write("billing.go", "one\n")
	repo.Git("add", "-A")
	flow := Flow{Gate: &gate.Gate{Home: repo.Home, Engines: engines.All()}, Repo: repo.Repo, Session: "first", Out: out}
	return repo, Hook{Flow: flow, Agent: &agents.Shell{Person: agents.Present}}, out
}

func prepare(t *testing.T, h Hook) error {
	file := filepath.Join(h.Repo.GitDir, "COMMIT_EDITMSG")
	gittest.WriteFile(t, file, "Subject\n")
	return h.Run(t.Context(), session.PrepareCommitMsg, []string{file, "message"})
}

func TestPanicStopsOnlyAnAgent(t *testing.T) {
	_, h, out := staged(t)
	h.Gate = nil
	if err := prepare(t, h); !errors.Is(err, ErrStopped) {
		t.Errorf("an agent's commit: %v", err)
	}
	h.Agent = nil
	if err := prepare(t, h); err != nil || !strings.Contains(out.String(), "not checked for findings, and may lack its trailers: internal error") {
		t.Errorf("a person's commit: %v\n%s", err, out)
	}
}

func TestStoppedCardIsItsOwnSessions(t *testing.T) {
	_, h, _ := staged(t)
	if err := prepare(t, h); !errors.Is(err, ErrStopped) {
		t.Fatal(err)
	}
	if _, found, err := h.waiting().Stopped("second"); found || err != nil {
		t.Errorf("another session has a card: %v", err)
	}
	q, found, err := h.waiting().Stopped("first")
	if !found || q.Card.Subject != "Subject" {
		t.Fatalf("%+v, %v", q.Card, err)
	}
	if q, err = q.Decide(findings.Reply{Choice: findings.Accept}, "", 0); err != nil {
		t.Fatal(err)
	}
	_, err = q.AtTerminal(t.Context(), terminal.Options{In: strings.NewReader("1\n"), Out: io.Discard})
	if err := errors.Join(err, prepare(t, h)); err != nil {
		t.Fatal(err)
	}
	if given, err := h.store().AnswersAbout("billing.go"); len(given) != 1 || given[0].Via != findings.ViaCLI {
		t.Errorf("a reply that only came back on a card changed its answer: %v, %v", given, err)
	}
}

func TestWaitForTheWatcherEnds(t *testing.T) {
	_, h, out := staged(t)
	lock := flock.New(filepath.Join(h.store().SharedDir, "watch.lock"))
	if err := disk.InDir(h.store().SharedDir, lock.Lock); err != nil {
		t.Fatal(err)
	}
	defer lock.Close()
	h.Agent.Person, h.Git = agents.Absent, caller.Git{ID: "1", Started: time.Now().Add(-ask.LongestWait)}
	if err := prepare(t, h); !errors.Is(err, ErrStopped) || !strings.Contains(out.String(), "waiting for") {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestAmendIsToldWithoutGitsCommandLine(t *testing.T) {
	repo, h, _ := staged(t)
	repo.Git("commit", "-m", "Old", "--date=@1700000000 +0100")
	for _, c := range []struct {
		date   string
		source []string
		want   bool
	}{
		{"@1700000000 +0100", []string{"message"}, true},
		{"@1700000001 +0100", []string{"message"}, false},
		{"@1700000001 +0100", []string{"commit", "HEAD"}, true},
	} {
		t.Setenv("GIT_AUTHOR_DATE", c.date)
		attempt := try{Hook: h, progress: gitx.Progress{Head: "HEAD"}}
		if got, _, err := attempt.amends(t.Context(), c.source); got != c.want || err != nil {
			t.Errorf("%v: %v, %v", c, got, err)
		}
	}
}

func TestOpensFormat1(t *testing.T) {
	const dir, head = "../../../testdata/formats/v1/git-dir", "3b18e512dba79e4c8300dd08aeb37f8e728b8dad"
	f, at := Flow{Repo: &gitx.Repo{GitDir: dir}}, time.Date(2026, 9, 2, 10, 0, 0, 0, time.UTC)
	item := card.Item{
		Finding: findings.Edit("a.go"), Owner: "@security", Note: "changed since it was accepted by ana",
		Change:    findings.Change{Change: gitx.Change{Path: "a.go", New: gitx.Entry{Mode: gitx.ModeFile, Blob: head}}, Digest: 7},
		Reply:     findings.Reply{Choice: findings.Refer, To: "@security"},
		Precedent: card.Precedent{Accepted: 3, LastAt: at, Last: findings.Decision{Finding: "edit a.go", By: "ana"}},
	}
	answers := []findings.Answer{item.Answer("ana", findings.ViaDialog, at)}
	disktest.Holds(t, f.drafts().At("41-7"), draft{
		ID: "41-7", Head: head, At: at, Editor: editor{Opens: true, Comment: ";", Template: []string{"Say why"}},
		Stamp:     stamp{Sessions: []string{"s1"}, OnlySessions: true, Answers: answers, Quoted: answers, Void: []string{"edit a.go"}},
		Providers: true, Closes: []closing{{Finding: "edit a.go", Path: "a.go"}},
	})
	f.Repo.GitDir = "../../../testdata/formats/added/git-dir"
	disktest.Holds(t, f.drafts().At(""), draft{Head: head, At: at, MayAmend: true})
}
