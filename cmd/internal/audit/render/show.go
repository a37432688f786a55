package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
)

// Show prints one commit's findings, numbered as revisit takes them, each with its answer and seal,
// and then the decisions that no longer count or are about nothing flagged.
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
		s.note("\nWhat this commit changed is unknown. " + shallowNote)
	} else if len(shown.Items)+len(shown.Trailers) == 0 {
		s.line("\nNothing in this commit is flagged, and it records no decisions.")
	}
	if shown.Unfetched {
		s.note("\n" + unfetchedNote)
	}
	if len(shown.Items) > 0 {
		s.line("\n", s.strong.on("Findings"))
	}
	where := func(t audit.Checked) string {
		if t.Commit.ID == c.ID {
			return ""
		}
		return s.faint.on(" · revisited in " + t.Commit.ID.Short())
	}
	others := slices.Clone(shown.Trailers)
	for i, item := range shown.Items {
		lead := fmt.Sprintf("%3d ", i+1)
		s.item(reportOf(shown), lead, item, true)
		told := slices.IndexFunc(others, func(t audit.Checked) bool { return t.Decision == item.Answer() })
		if told >= 0 && others[told].State != "" {
			s.line(strings.Repeat(" ", len(lead)+2), s.seal(others[told]), where(others[told]))
			others = slices.Delete(others, told, told+1)
		}
	}
	if len(others) > 0 {
		s.line("\n", s.strong.on("Other decisions"))
	}
	for _, t := range others {
		s.line("  ", s.decision(t.Decision), where(t))
		if t.State != "" {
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
		facts = s.faint.on(" · " + plain.Join(" ", "via", plain.Line(string(t.Seal.Via)), blobsOf(t.Decision)))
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
