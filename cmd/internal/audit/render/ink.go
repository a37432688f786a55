package render

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"gitvow/card/style"
	"gitvow/cmd/internal/audit"
)

// ink styles one line of text. It asks lipgloss once, where rendering each of a long log's lines would take longer than git does.
type ink struct{ before, after string }

func inkOf(s lipgloss.Style) ink {
	before, after, _ := strings.Cut(s.Render("x"), "x")
	return ink{before, after}
}

func (i ink) on(text string) string { return i.before + text + i.after }

type inks struct{ strong, faint, accent, good, warn, bad ink }

func inksFor(out io.Writer) inks {
	p := style.For(out)
	return inks{inkOf(p.Strong), inkOf(p.Faint), inkOf(p.Accent), inkOf(p.Good), inkOf(p.Warn), inkOf(p.Bad)}
}

// tone is how a status should strike the reader.
type tone string

const (
	toneGood  tone = "good"
	toneQuiet tone = "quiet"
	toneWarn  tone = "warn"
	toneBad   tone = "bad"
)

func toneOf(status audit.Status) tone {
	switch status {
	case audit.Accepted, audit.Approved:
		return toneGood
	case audit.Answered, audit.Undone, audit.Observed:
		return toneQuiet
	case audit.Unanswered, audit.Open, audit.Referred, audit.Unsealed, audit.NotIndependent:
		return toneWarn
	}
	return toneBad
}

func (k inks) of(status audit.Status) ink {
	switch toneOf(status) {
	case toneGood:
		return k.good
	case toneWarn:
		return k.warn
	case toneBad:
		return k.bad
	}
	return k.faint
}
