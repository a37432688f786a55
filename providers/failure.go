package providers

import (
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
)

// How much of a program's own words reaches a person.
const (
	maxItemLength  = 200 // characters
	maxStderrLines = 8
	maxOutputShown = 2000 // characters, in an Exchange
)

// Failure is a program that gave no usable answer.
type Failure struct {
	Provider string   // its name; empty for the classifier, and for questions that ran out of time together
	Reason   string   // one line that names the program and the cause
	Stderr   []string // the start and end of what it wrote there
}

// Error returns the reason and the standard error on one line.
func (f Failure) Error() string {
	if len(f.Stderr) == 0 {
		return f.Reason
	}
	return f.Reason + "; its stderr: " + strings.Join(f.Stderr, " | ")
}

// finding is the failure as the card shows it.
func (f Failure) finding() findings.Finding {
	finding := findings.Unchecked("provider " + f.Provider)
	finding.Rule, finding.Reason, finding.Evidence = f.Provider, f.Reason, f.Stderr
	return finding
}

// excerpt makes a program's words one short line that is safe to show and to keep.
func excerpt(text string) string { return shown(text, maxItemLength) }

// shown is excerpt for any length. Secrets go before the cut, which could leave one unrecognisable.
func shown(text string, length int) string {
	const examined = 16 << 10
	text = redact.Text(plain.Clip(strings.TrimSpace(text), examined))
	return plain.Clip(plain.Line(text), length)
}

// stderrLines keeps both ends of a long complaint: Node puts the cause first, and Python last.
func stderrLines(stderr string) []string {
	lines := slices.DeleteFunc(strings.Split(redact.Text(stderr), "\n"), func(line string) bool {
		return strings.TrimSpace(line) == ""
	})
	if len(lines) > maxStderrLines {
		const first, last = maxStderrLines / 2, maxStderrLines/2 - 1
		lines = slices.Replace(lines, first, len(lines)-last, "…")
	}
	for i, line := range lines {
		lines[i] = excerpt(line)
	}
	return lines
}
