package render

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"gitvow/card"
	"gitvow/card/style"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
)

// screen writes text for a person. A write's error is kept until Flush.
type screen struct {
	*bufio.Writer
	inks
	width int
}

func screenOf(out io.Writer) screen {
	return screen{bufio.NewWriterSize(out, 32<<10), inksFor(out), style.Width(out)}
}

func (s screen) line(parts ...string) {
	for _, part := range parts {
		_, _ = s.WriteString(part)
	}
	_ = s.WriteByte('\n')
}

// wrapped prints text that breaks between words, with its later rows indented further.
func (s screen) wrapped(indent, text string) {
	s.line(indent, style.Hanging(text, len(indent)+2, s.width))
}

// note prints a remark that breaks between words.
func (s screen) note(text string) { s.line(style.Hanging(text, 0, s.width)) }

// Heading says what is about to be read, before the wait for it.
func Heading(out io.Writer, verb string, subject Subject) error {
	s := screenOf(out)
	s.line(verb, " ", s.strong.on(subject.Range()), " under ", plain.Line(subject.Policy), ".")
	return s.Flush()
}

// Terminal prints every finding, the exceptions first.
func Terminal(out io.Writer, r Report) error {
	s := screenOf(out)
	for _, g := range groups {
		if items := r.itemsIn(g); len(items) > 0 {
			s.line()
			s.line(s.strong.on(fmt.Sprintf("%s (%d)", g, len(items))))
			s.items(r, items, false)
		}
	}
	s.line()
	s.verdict(r, len(r.Exceptions()))
	return s.Flush()
}

func (s screen) verdict(r Report, failed int) {
	for _, note := range r.Notes() {
		s.note(note)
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
	s.wrapped(lead, s.of(item.Status).on(mark+string(item.Status))+"  "+plain.Line(item.Finding.Text)+s.faint.on(reason))
	most := card.FewSignals
	if withRemedy {
		most = card.ManySignals
	}
	for _, line := range signalLines(item, most) {
		s.wrapped(below, line)
	}
	if answer := r.answerOf(item); answer != "" {
		s.wrapped(below, answer)
	}
	if landing := r.landingLine(item); landing != "" {
		s.line(below, s.faint.on(landing))
	}
	if !withRemedy || item.Status.Settled() {
		return
	}
	advice, command := r.remedy(item)
	s.wrapped(below, r.why(item)+" "+advice)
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
