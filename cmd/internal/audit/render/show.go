package render

import (
	"fmt"
	"io"
	"strings"

	"gitvow/card"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
)

// Show prints one commit's findings, numbered as revisit takes them, and its decisions with their seals.
func Show(out io.Writer, shown *audit.Showing) error {
	s, c := screenOf(out), shown.Commit
	s.line(s.accent.on(c.ID.Short()), " ", s.strong.on(plain.Line(c.Subject)))
	s.line(s.faint.on(maker(c) + ", " + c.At.Format("2006-01-02 15:04")))
	if c.Session != "" {
		s.line(s.faint.on("session " + plain.Line(c.Session)))
	}
	for _, id := range c.Revisits {
		s.line(s.faint.on("revisits " + id))
	}
	if shown.CutOff {
		s.line("\nWhat this commit changed is unknown. ", shallowNote)
	} else if len(shown.Items)+len(shown.Trailers) == 0 {
		s.line("\nNothing in this commit is flagged, and it records no decisions.")
	}
	if shown.Unfetched {
		s.line("\n", unfetchedNote)
	}
	if len(shown.Items) > 0 {
		s.line("\n", s.strong.on("Findings"))
	}
	for i, item := range shown.Items {
		s.item(reportOf(shown), fmt.Sprintf("%3d ", i+1), item, true)
	}
	if len(shown.Trailers) > 0 {
		s.line("\n", s.strong.on("Decisions"))
	}
	for _, t := range shown.Trailers {
		where := ""
		if t.Commit.ID != c.ID {
			where = s.faint.on(" · revisited in " + t.Commit.ID.Short())
		}
		if s.line("  ", s.decision(t.Decision), where); t.State != "" {
			s.line(strings.Repeat(" ", 2+choiceWidth), s.seal(t))
		}
	}
	return s.Flush()
}

// reportOf returns as much of a report as explaining one commit's items takes.
func reportOf(shown *audit.Showing) Report {
	subject := Subject{Authorities: shown.Policy.Decisions.Authorities, ForAgent: shown.ForAgent}
	return Report{Result: &audit.Result{}, Subject: subject}
}

func (s screen) seal(t audit.Checked) string {
	var facts string
	if t.Seal != nil {
		facts = s.faint.on(" · " + card.Join(" ", "via", plain.Line(string(t.Seal.Via)), blobsOf(t.Decision)))
	}
	switch t.State {
	case audit.SealValid:
		return s.good.on("seal valid") + facts
	case audit.SealStale:
		return s.bad.on("seal stale") + ": it is about other content" + facts
	case audit.SealBroken:
		return s.bad.on("seal broken") + ": it does not match its decision line"
	case audit.SealUnchecked:
		return s.warn.on("seal unchecked") + ": the revisited commit is not in this clone" + facts
	}
	return s.warn.on("unsealed") + ": it names no exact change"
}
