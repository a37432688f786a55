package gitx_test

import (
	"strings"
	"testing"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

func TestGrowthIsKnownOnlyOfBlobsInTheClone(t *testing.T) {
	repo := gittest.New(t)
	file := func(content string) gitx.Entry {
		repo.Write("file", content)
		id := strings.TrimSpace(repo.Git("hash-object", "-w", "file"))
		return gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(id)}
	}
	short, long := file("one\n"), file("one\ntwo\n3")
	missing := gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(strings.Repeat("1", len(short.Blob)))}
	sizes := repo.Sizes()
	defer sizes.Close()

	for _, old := range []gitx.Entry{missing, {Mode: gitx.ModeSubmodule, Blob: short.Blob}} {
		if _, isKnown := sizes.Growth(gitx.Change{Old: old, New: long}); isKnown {
			t.Errorf("the growth from %v is known", old)
		}
	}
	for want, change := range map[int64]gitx.Change{5: {Old: short, New: long}, 4: {New: short}, -9: {Old: long}} {
		if got, isKnown := sizes.Growth(change); got != want || !isKnown {
			t.Errorf("%v grows by %d (known: %v), want %d", change, got, isKnown, want)
		}
	}
}
