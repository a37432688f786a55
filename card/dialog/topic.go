package dialog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gitvow/card"
	"gitvow/findings/plain"
)

// The most characters that one part may take of a question, so that it cannot crowd out the others.
const (
	maxTitle   = 250
	maxLine    = 200
	maxSubject = 44
	maxHeader  = 12
)

// topic is the change that one question is about.
type topic struct {
	card.Reading
	card       card.Card
	number, of int
}

func (t topic) first() card.Item { return t.Items[0] }

func (t topic) addsSecret() bool { return card.AddsSecret(t.first().Finding) }

// header names the question's tab.
func (t topic) header() string {
	if len(t.Whole) > 1 {
		return plain.Count(len(t.Whole), "file")
	}
	name := plain.Line(path.Base(cmp.Or(t.first().Finding.Subject, "Finding")))
	return strings.TrimSuffix(ansi.Truncate(name, maxHeader, ""), ".") // Claude Code quotes a header with an ellipsis
}

func (t topic) title() string {
	title := fmt.Sprintf("gitvow %d/%d: %s", t.number, t.of, plain.Clip(t.Title(), maxTitle))
	return card.Join("  ", title, plain.Clip(t.Total().Summary(), maxLine))
}

// ending asks the question, naming the commit and its branch.
func (t topic) ending() string {
	ending := "Commit this"
	if t.card.Committed {
		ending = "Agree to this, which is already committed"
	}
	if subject := plain.Line(t.card.Subject); subject != "" {
		ending += ` in "` + ansi.Truncate(subject, maxSubject, "…") + `"`
	}
	if t.card.Branch != "" {
		ending += " on " + plain.Line(t.card.Branch)
	}
	return plain.Clip(ending, maxLine) + "?"
}

// lead returns the change's lead, with as many lines for each signal as fit in so many rows, and at least one.
func (t topic) lead(rows int) (lead []card.Passage, lines []string) {
	for count := 3; count > 0; count-- {
		lead, lines = t.Lead(count), nil
		for _, passage := range lead {
			lines = append(lines, passage.Heading)
			for _, line := range slices.Concat(passage.Hunks...) {
				lines = append(lines, string(line.Op)+line.Text)
			}
		}
		if rowsOf(lines...) <= rows {
			break
		}
	}
	return lead, lines
}

func (t topic) allFacts() (lines []string) {
	for _, fact := range t.Facts() {
		lines = append(lines, fact.String())
	}
	return lines
}

// facts returns the facts with at most so many lines of evidence, and those that this leaves out or cuts short.
func (t topic) facts(evidence int) (lines, unsaid []string) {
	for _, fact := range t.Facts() {
		line := plain.Clip(fact.String(), maxLine)
		if fact.Label == card.LabelEvidence {
			evidence--
		}
		leftOut := fact.Label == card.LabelEvidence && evidence < 0
		if leftOut || line != fact.String() {
			unsaid = append(unsaid, fact.String())
		}
		if !leftOut {
			lines = append(lines, line)
		} else if evidence == -1 {
			lines[len(lines)-1] += " (and more)"
		}
	}
	return lines, unsaid
}

// names lists the files of a change that has several. Those of one edit come after it, in the diff.
func (t topic) names() string {
	if len(t.Whole) == 1 || t.IsOneEdit() {
		return ""
	}
	var names []string
	for _, file := range t.Whole {
		names = append(names, strings.TrimPrefix(file.Heading, "edit "))
	}
	return "Files: " + strings.Join(names, ", ")
}

// diff returns the whole change. One edit in many files is given for the first, and the others are named.
func (t topic) diff() []string {
	if len(t.Whole) == 1 {
		return t.Whole[0].Lines()
	}
	var lines []string
	for n, file := range t.Whole {
		if n > 0 && t.IsOneEdit() {
			file.Hunks = nil
		}
		lines = append(lines, file.Text()...)
	}
	return lines
}
