package undo

import (
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"gitvow/card/style"
	"gitvow/gate/keep"
	"gitvow/gate/paths"
	"gitvow/gitx/gittest"
)

// pickerOf returns a picker over one deleted file.
func pickerOf(t *testing.T, name, content string) *picker {
	repo := gittest.New(t)
	repo.Write(name, content)
	if err := os.Chmod(repo.Abs(name), 0o644); err != nil {
		t.Fatal(err)
	}
	store := keep.Of(repo.Home)
	stakes := keep.Stakes{Layout: paths.Of(repo.Home, repo.Root), Targets: []keep.Target{{Path: repo.Abs(name)}}}
	origin := func() keep.Origin { return keep.Origin{Agent: "claude", Project: repo.Root, At: time.Now()} }
	if err := store.Keep(stakes, origin); err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(repo.Abs(name)); err != nil {
		t.Fatal(err)
	}
	listing, _, err := Open(store, repo.Root, Choice{Project: repo.Root})
	if err != nil {
		t.Fatal(err)
	}
	return newPicker(listing, style.For(io.Discard))
}

func TestThePreviewShowsASecretOnlyWhenAsked(t *testing.T) {
	const secret = "HUNTER2XYZ"
	for _, c := range []struct{ name, content, shown string }{
		{".env", "export COLOUR=" + secret + "\n", "COLOUR=•"},
		{"server.key", secret + "==\n", "•"},
		{"deploy", "-----BEGIN RSA PRIVATE KEY-----\n" + secret + "\n", "•"},
		{"notes.md", "To do\ncurl https://ana:" + secret + "@example.test\n", "To do"},
	} {
		p := pickerOf(t, c.name, c.content)
		if view := p.View(); strings.Contains(view, secret) || !strings.Contains(view, c.shown) {
			t.Errorf("%s is shown as:\n%s", c.name, view)
		}
		if p.press("v"); !strings.Contains(p.View(), secret) {
			t.Errorf("%s is not revealed:\n%s", c.name, p.View())
		}
		p.press("up")
		if p.press("down"); strings.Contains(p.View(), secret) {
			t.Errorf("%s stays revealed", c.name)
		}
	}
}

func TestNoEscapeSequenceReachesThePicker(t *testing.T) {
	p := pickerOf(t, "\x1b]0;title\a.md", "\x1b[2J\u009b2J text\n")
	if view := p.View(); strings.ContainsAny(view, "\x1b\a\u009b") || !strings.Contains(view, "text") {
		t.Errorf("got %q", view)
	}
}
