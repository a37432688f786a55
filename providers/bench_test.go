//go:build unix

package providers

import (
	"fmt"
	"strings"
	"testing"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
	"gitvow/gitx/patch"
)

func BenchmarkAskCommit(b *testing.B) {
	for _, files := range []int{1, 100, 1000} {
		repo := gittest.New(b)
		for i := range files {
			repo.Write(fmt.Sprintf("%d.go", i), strings.Repeat(fmt.Sprintf("call(%d, \"some text\")\n", i), 200))
		}
		repo.Git("add", "-A")
		var changes []gitx.Change
		for line := range strings.Lines(repo.Git("ls-files", "--stage")) {
			fields := strings.Fields(line)
			changes = append(changes, gitx.Change{Path: fields[3], New: gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(fields[1])}})
		}
		for _, question := range []Question{GateBearing, RouteGate, ReviewChange} {
			panel := Panel{Repo: repo.Repo, Providers: []Provider{{Name: "p", Command: []string{"echo", "{}"}, Questions: []Question{question}}}}
			for _, cached := range []bool{false, true} {
				b.Run(fmt.Sprintf("%s/files=%d/cached=%v", question, files, cached), func(b *testing.B) { askAgain(b, panel, changes, cached) })
			}
		}
	}
}

func askAgain(b *testing.B, panel Panel, changes []gitx.Change, cached bool) {
	for b.Loop() {
		if !cached {
			_ = ClearCache(panel.Repo)
		}
		if found, err := panel.AskCommit(b.Context(), changes, patch.Unified); found != nil || err != nil {
			b.Fatal(found, err)
		}
	}
}
