//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"gitvow/gate/verdict"
	"gitvow/gitx/gittest"
)

// wantRestored deletes a folder, and wants undo to bring back files with these contents.
func (w workshop) wantRestored(folder string, contents map[string]string) {
	w.t.Helper()
	if err := os.RemoveAll(w.root + "/" + folder); err != nil {
		w.t.Fatal(err)
	}
	w.must("gitvow undo " + folder)
	for path, want := range contents {
		if got, err := os.ReadFile(w.root + "/" + path); err != nil || string(got) != want {
			w.t.Errorf("%s came back as %.20q, %v", path, got, err)
		}
	}
}

func TestManyHooksAtOnceKeepEverything(t *testing.T) {
	w := newWorkshop(t)
	contents := map[string]string{}
	for i := range 64 {
		path := fmt.Sprintf("drafts/%d.md", i)
		contents[path] = strings.Repeat(fmt.Sprintln(i%8), 20_000)
		gittest.WriteFile(t, w.root+"/"+path, contents[path])
	}
	var running sync.WaitGroup
	for path := range contents {
		running.Go(func() { w.wantReply(w.hook(w.agent().Bash("rm "+path)), verdict.NoOpinion) })
	}
	running.Wait()
	w.wantCount("ls ../.gitvow/kept/objects", "\n", 8)
	w.wantRestored("drafts", contents)
}

func TestKilledHooksLeaveTheStoreWhole(t *testing.T) {
	w := newWorkshop(t)
	random, usual := rand.New(rand.NewPCG(5, 6)), 5*time.Millisecond
	contents := map[string]string{}
	for round := range 16 {
		for i := range 10 {
			path := fmt.Sprintf("drafts/%d/%d.md", round, i)
			contents[path] = strings.Repeat(path, 10_000)
			gittest.WriteFile(t, w.root+"/"+path, contents[path])
		}
		payload := w.agent().Bash(fmt.Sprint("rm -r drafts/", round))
		killed := []string{payload, w.agent().Payload("UserPromptSubmit", "", nil)}[round%2]
		w.killAfter(w.hook(killed), time.Duration(random.Int64N(int64(usual)<<(round%2*2))))
		began := time.Now()
		w.wantReply(w.hook(payload), verdict.NoOpinion)
		usual = time.Since(began)
	}
	w.wantRestored("drafts", contents)
}

func TestACallThatCannotBeKeptAsks(t *testing.T) {
	for name, fault := range map[string]fault{"full disk": fileSizeLimit, "read-only home": readOnly("..")} {
		t.Run(name, func(t *testing.T) {
			w := newWorkshop(t)
			gittest.WriteFile(t, w.root+"/notes.md", "mine\n")
			hinder, _ := fault(w)
			w.wantReply(hinder(w.hook(w.agent().Bash("rm notes.md"))), verdict.Confirm, "cannot-keep", "1 file, 5 B")
			w.wantReply(hinder(w.hook(w.agent().Bash("rm -f missing.md"))), verdict.NoOpinion)
		})
	}
}
