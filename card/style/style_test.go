package style

import (
	"io"
	"testing"
)

func TestHanging(t *testing.T) {
	const text = "removes a guard from the handler"
	if got := Hanging(text, 4, 20); got != "removes a guard\n    from the handler" {
		t.Errorf("on a terminal: %q", got)
	}
	if got := Hanging(text, 4, Width(io.Discard)); got != text {
		t.Errorf("in a pipe: %q", got)
	}
}

func TestWrapKeepsAHyphenatedWordWhole(t *testing.T) {
	if got := Wrap("lift ci-definition with --last", 14, ""); got != "lift\nci-definition\nwith --last" {
		t.Errorf("got %q", got)
	}
}
