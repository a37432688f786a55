package gitx_test

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

func TestAnOrderKeepsItsPlaceAfterAFailure(t *testing.T) {
	repo := gittest.New(t)
	blob := func(content string) gitx.ObjectID {
		repo.Write("file", content)
		return gitx.ObjectID(strings.TrimSpace(repo.Git("hash-object", "-w", "file")))
	}
	first, large, last := blob("one\n"), blob(strings.Repeat("x", 200_000)), blob("two")
	missing := gitx.ObjectID(strings.Repeat("1", len(first)))
	objects := repo.Objects()
	defer objects.Close()

	var texts []string
	failures := map[gitx.ObjectID]error{}
	objects.Order([]gitx.ObjectID{first, large, missing, last}, 10, func(id gitx.ObjectID, text string, err error) {
		texts, failures[id] = append(texts, text), err
	})
	if again, err := objects.Read(string(first), 10); string(again) != "one\n" {
		t.Errorf("the next read gives %q, %v", again, err)
	}
	if want := []string{"one\n", "", "", "two"}; !slices.Equal(texts, want) {
		t.Errorf("got %q, want %q", texts, want)
	}
	if !errors.Is(failures[large], gitx.ErrTooLarge) || !errors.Is(failures[missing], fs.ErrNotExist) {
		t.Errorf("the failures are %v", failures)
	}
}
