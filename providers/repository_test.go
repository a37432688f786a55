//go:build unix

package providers

import (
	"path/filepath"
	"testing"
)

func TestThisRepositorysOwnProvider(t *testing.T) {
	program, err := filepath.Abs("../.gitvow/promises")
	if err != nil {
		t.Fatal(err)
	}
	b := newBench(t, "")
	b.Providers[0].Command = []string{program}
	wantTexts(t, b.commit(
		b.change("decide.go", "PreRunE: personOnly,", "PreRunE: nil,"),
		b.change("decide_test.go", "", "personOnly"),
		b.change("digest.go", "", "package seal\n"),
		b.change("style.go", "", `package style // "/a"`),
	), "edit decide.go", "edit digest.go")
}
