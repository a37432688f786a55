package ask

import (
	"testing"
	"time"

	"gitvow/card"
	"gitvow/card/phone"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/disk/disktest"
	"gitvow/gitx"
)

const format1 = "../../../testdata/formats/v1"

var format1Time = time.Date(2026, 9, 2, 10, 0, 0, 0, time.UTC)

func TestOpensFormat1Batch(t *testing.T) {
	disktest.Holds(t, batches(format1+"/home").At("s"), sent{Key: "s", Tickets: []phone.Ticket{
		{ID: "T1", About: "edit auth/authz.go", Answers: []phone.Answer{"accept"}, Until: format1Time},
	}})
}

func TestOpensFormat1Stop(t *testing.T) {
	const head = "3b18e512dba79e4c8300dd08aeb37f8e728b8dad"
	item := card.Item{
		Finding: findings.Edit("a.go"), Owner: "@security", Note: "changed since it was accepted by ana",
		Change:    findings.Change{Change: gitx.Change{Path: "a.go", New: gitx.Entry{Mode: gitx.ModeFile, Blob: head}}, Digest: 7},
		Reply:     findings.Reply{Choice: findings.Refer, To: "@security"},
		Precedent: card.Precedent{Accepted: 3, LastAt: format1Time, Last: findings.Decision{Finding: "edit a.go", By: "ana"}},
	}
	c := card.Card{Repo: "shop", Branch: "main", Subject: "Fix", Session: "s1", By: "ana", Strict: true, Items: []card.Item{item}}
	stops := stopsIn(&gitx.Repo{GitDir: format1 + "/git-dir"})
	disktest.Holds(t, stops.At("s1"), Stop{Card: c, Root: "/src/shop", Head: head, At: format1Time, ByAgent: true})
}

func TestOpensFormat1Request(t *testing.T) {
	waiting, err := requestsOf(format1 + "/home").waiting(format1Time)
	if err != nil || len(waiting) != 1 {
		t.Fatalf("got %+v, %v", waiting, err)
	}
	want := `1 call waiting for an answer

1. codex wants to run a command
  | kubectl apply -f a.yml
   Why:      changes a cluster or runs a command in one (cluster-change)
   In:       /home/dev/project
`
	if got := card.Text(waiting[0].question(nil).Card); got != want {
		t.Errorf("got %s", got)
	}
}

func TestOpensAddedFormats(t *testing.T) {
	const added = format1 + "/../added"
	disktest.LosesNothing(t, stopsIn(&gitx.Repo{GitDir: added + "/git-dir"}))
	disktest.LosesNothing(t, disk.Table[request]{Dir: added + "/home/.gitvow/requests"})
	disktest.LosesNothing(t, disk.Table[listing]{Dir: added + "/home/.gitvow/listed"})
}
