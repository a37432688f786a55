package render

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
)

// screen writes text for a person. A write's error is kept until Flush.
type screen struct {
	*bufio.Writer
	inks
}

func screenOf(out io.Writer) screen { return screen{bufio.NewWriterSize(out, 32<<10), inksFor(out)} }

func (s screen) line(parts ...string) {
	for _, part := range parts {
		_, _ = s.WriteString(part)
	}
	_ = s.WriteByte('\n')
}

// Heading says what is about to be read, before the wait for it.
func Heading(out io.Writer, verb string, subject Subject) error {
	s := screenOf(out)
	s.line(verb, " ", s.strong.on(subject.Range()), " under ", plain.Line(subject.Policy), ".")
	return s.Flush()
}

// Verification prints each exception with the way to settle it, and then the verdict.
func Verification(out io.Writer, r Report) error {
	s := screenOf(out)
	exceptions := r.Exceptions()
	s.items(r, exceptions, true)
	s.line()
	s.verdict(r, len(exceptions))
	answerable := slices.ContainsFunc(exceptions, func(item *audit.Item) bool {
		return item.Status != audit.NotIndependent && !card.AddsSecret(*item.Finding)
	})
	if len(exceptions) > 1 && answerable && !r.ForAgent {
		s.line("To answer them on one card: ", s.accent.on("gitvow review --base "+quote(r.BaseName)))
	}
	return s.Flush()
}

// Terminal prints every finding, the exceptions first.
func Terminal(out io.Writer, r Report) error {
	s := screenOf(out)
	exceptions := r.Exceptions()
	for _, section := range []struct {
		title string
		items []*audit.Item
	}{{"Not settled", exceptions}, {"Settled", settled(r)}} {
		if len(section.items) > 0 {
			s.line()
			s.line(s.strong.on(fmt.Sprintf("%s (%d)", section.title, len(section.items))))
			s.items(r, section.items, false)
		}
	}
	s.line()
	s.verdict(r, len(exceptions))
	return s.Flush()
}

func settled(r Report) []*audit.Item {
	return slices.DeleteFunc(slices.Clone(r.Items), func(item *audit.Item) bool { return !item.Status.Settled() })
}

func (s screen) verdict(r Report, failed int) {
	for _, note := range r.Notes() {
		s.line(note)
	}
	mark, tally := s.good.on("✓"), ""
	if failed > 0 {
		mark = s.bad.on("✗")
	}
	if len(r.Items) > 0 {
		tally = " " + s.faint.on("("+r.tally()+")")
	}
	s.line(mark, " ", s.strong.on(r.Verdict()), tally)
}

func (s screen) items(r Report, items []*audit.Item, withRemedy bool) {
	for _, run := range audit.ByCommit(items) {
		c := run[0].Commit
		s.line()
		s.line(s.accent.on(c.ID.Short()), " ", plain.Line(plain.Clip(c.Subject, 72)), s.faint.on(" · "+maker(c)+", "+day(c.At)))
		for _, item := range run {
			s.item(r, "  ", item, withRemedy)
		}
	}
}

func (s screen) item(r Report, lead string, item *audit.Item, withRemedy bool) {
	mark, below := "✓ ", strings.Repeat(" ", len(lead)+2)
	if !item.Status.Settled() {
		mark = "✗ "
	}
	reason := reasonOf(item)
	if reason != "" {
		reason = "  (" + reason + ")"
	}
	s.line(lead, s.of(item.Status).on(mark+string(item.Status)), "  ", plain.Line(item.Finding.Text), s.faint.on(reason))
	most := card.FewSignals
	if withRemedy {
		most = card.ManySignals
	}
	for _, line := range signalLines(item, most) {
		s.line(below, line)
	}
	if answer := r.answerOf(item); answer != "" {
		s.line(below, answer)
	}
	if !withRemedy || item.Status.Settled() {
		return
	}
	advice, command := r.remedy(item)
	s.line(below, r.why(item), " ", advice)
	if command != "" {
		s.line(below, s.accent.on(command))
	}
}

// reasonOf returns why a finding was raised, unless its text says so already.
func reasonOf(item *audit.Item) string {
	if strings.Contains(item.Finding.Text, item.Finding.Reason) {
		return ""
	}
	return plain.Line(item.Finding.Reason)
}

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
	return Report{&audit.Result{}, Subject{Authorities: shown.Policy.Decisions.Authorities, ForAgent: shown.ForAgent}}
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

// Scan prints a survey.
func Scan(out io.Writer, survey audit.Survey, subject Subject) error {
	const barWidth, mostFiles = 20, 5
	s := screenOf(out)
	digits := len(fmt.Sprint(survey.Commits))
	row := func(n, of int, colour ink, label string) {
		filled, percent := 0, ""
		if of > 0 {
			filled, percent = (n*barWidth+of-1)/of, fmt.Sprintf(" (%d%%)", (200*n+of)/(2*of))
		}
		s.line("  ", colour.on(strings.Repeat("█", filled)), s.faint.on(strings.Repeat("░", barWidth-filled)),
			"  ", s.strong.on(fmt.Sprintf("%*d", digits, n)), " ", label, s.faint.on(percent))
	}
	s.line()
	row(survey.AgentCommits, survey.Commits, s.accent, "of "+plain.Count(survey.Commits, "commit")+" made by agents")
	row(survey.Flagged, survey.AgentCommits, s.warn, "of those touched flagged files")
	row(survey.Recorded, survey.Flagged, s.good, "of those record who agreed")
	list := func(title string, tallies []audit.Tally) {
		if len(tallies) > 0 {
			s.line("\n", s.strong.on(title))
		}
		for _, tally := range tallies {
			s.line(fmt.Sprintf("  %*d  ", len(fmt.Sprint(tallies[0].Count)), tally.Count), plain.Line(tally.Name))
		}
	}
	list("Commits by agent", survey.Agents)
	s.findingsByRule(survey)
	list("Changed most often with nobody's agreement on record", survey.Files[:min(len(survey.Files), mostFiles)])
	if s.line(); survey.CutOff {
		s.line(shallowNote)
	}
	if survey.Unfetched {
		s.line(unfetchedNote)
	}
	switch {
	case survey.AgentCommits == 0:
		s.line("An agent's commit is known by its author, a co-author or a Gitvow-Session trailer,\nso one that leaves none of them looks like a person's.")
	case survey.Recorded < survey.Flagged:
		command := "gitvow report --agents-only"
		if subject.Draft != "" {
			command += " --policy " + quote(subject.Draft)
		}
		s.line("To see them: ", s.accent.on(command))
		s.line("To be asked about the next one: ", s.accent.on("gitvow install"))
	default:
		s.line("Every flagged change by an agent says who agreed to it.")
	}
	return s.Flush()
}

// findingsByRule prints how many findings each rule has a part in, with its latest signals.
func (s screen) findingsByRule(survey audit.Survey) {
	const examples = 3
	if len(survey.Rules) == 0 {
		return
	}
	s.line("\n", s.strong.on("Findings by rule, with the latest signals"))
	digits := len(fmt.Sprint(survey.Rules[0].Count))
	below := strings.Repeat(" ", digits+4)
	for _, rule := range survey.Rules {
		s.line(fmt.Sprintf("  %*d  ", digits, rule.Count), plain.Line(rule.Name))
		shown := 0
		for _, found := range survey.Findings {
			for _, signal := range found.Signals {
				if signal.Rule == rule.Name && shown < examples {
					shown++
					place := fmt.Sprintf("%s %s:%d", found.Commit.Short(), plain.Line(found.Path), signal.Line)
					s.line(below, s.faint.on(place), "  ", plain.Line(signal.Title))
				}
			}
		}
	}
}
