package dialog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gitvow/card"
	"gitvow/card/question"
	"gitvow/findings/plain"
	"gitvow/gitx/patch"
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
	client     Client
	number, of int
	share      question.Share // zero if the question has all the signals
}

func (t topic) first() card.Item { return t.Items[0] }

func (t topic) addsSecret() bool { return card.AddsSecret(t.first().Finding) }

// header names the question's tab.
func (t topic) header() string {
	if t.share.Of != "" {
		return fmt.Sprintf("%d: %d-%d", t.number, t.share.From+1, t.share.To)
	}
	if len(t.Whole) > 1 {
		return plain.Count(len(t.Whole), "file")
	}
	name := plain.Line(t.shortName())
	if stem := strings.TrimSuffix(name, path.Ext(name)); ansi.StringWidth(name) > maxHeader && stem != "" {
		name = stem
	}
	return strings.TrimSuffix(ansi.Truncate(name, maxHeader, ""), ".") // Claude Code quotes a header with an ellipsis
}

// shortName is the file's name, or its folder's where the card has another file of that name.
func (t topic) shortName() string {
	subject := cmp.Or(t.first().Finding.Subject, "Finding")
	dir, name := path.Dir(t.first().Finding.Path), path.Base(subject)
	isNamesake := func(other card.Item) bool {
		return other.Finding.Path != t.first().Finding.Path && path.Base(other.Finding.Path) == name
	}
	if dir != "." && slices.ContainsFunc(t.card.Items, isNamesake) {
		return path.Base(dir) + "/"
	}
	return name
}

func (t topic) title() string {
	title := fmt.Sprintf("gitvow %d/%d: %s", t.number, t.of, plain.Clip(t.Title(), maxTitle))
	if t.share.Of != "" {
		return fmt.Sprintf("%s  signals %d to %d of %d", title, t.share.From+1, t.share.To, t.share.Count)
	}
	return plain.Join("  ", title, plain.Clip(t.Total().Summary(), maxLine))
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

// roomForSignals is what a question has left once all that it cannot do without is in.
func (t topic) roomForSignals() room {
	left := t.client.room().after(t.title(), t.ending())
	left.bytes -= 2 * noticeBytes
	if len(t.news(false)) > 0 {
		left.rows, left.bytes = left.rows-minExcerptRows, left.bytes-maxLine
	}
	if !t.client.Previews { // there is no panel to take the facts
		left.rows, left.bytes = left.rows-minFactRows, left.bytes-maxLine
	}
	return left
}

// signals returns the question's own, with as many lines each as fit in some room.
func (t topic) signals(left room) (signals []card.Passage, lines []string) {
	for _, count := range []int{5, 3, 2, 1, 0} { // last, each line goes beside its title
		signals, lines = t.Signals(max(count, 1)), nil
		if t.share.Of != "" {
			signals = signals[t.share.From:t.share.To]
		}
		for _, signal := range signals {
			lines = append(lines, t.signalLines(signal, count == 0)...)
		}
		if count > 1 && left.after(lines...).after(t.footer()...).overrun() {
			continue
		}
		if !left.after(lines...).overrun() {
			break
		}
	}
	return signals, lines
}

// signalsAndRest words one file's signals without context, and then its other changed lines, if all that fits.
func (t topic) signalsAndRest(left room) (lines []string, fit bool) {
	signals := t.Signals(1)
	if len(t.Whole) != 1 || len(signals) == 0 || len(t.News) > 0 || t.share.Of != "" {
		return nil, false
	}
	shown := map[patch.Line]bool{}
	for _, signal := range signals {
		lines = append(lines, t.signalLines(signal, false)...)
		for _, line := range slices.Concat(signal.Hunks...) {
			shown[line] = true
		}
	}
	lines = append(lines, "Also:")
	left = left.after(lines...)
	for _, line := range slices.Concat(t.Whole[0].Hunks...) {
		if line.Op == patch.Keep || shown[line] {
			continue
		}
		text := string(line.Op) + line.Text
		lines, left = append(lines, text), left.after(text)
		if left.overrun() {
			return nil, false
		}
	}
	return lines, !left.overrun()
}

// signalLines words a signal. A brief one takes a single row if it can, and its line at most two.
func (t topic) signalLines(signal card.Passage, brief bool) []string {
	columns := t.client.room().columns
	if line, fits := signal.Beside(columns); brief && fits {
		return []string{signal.Heading + "  " + string(line.Op) + " " + line.Text}
	}
	lines := []string{plain.Clip(signal.Heading, 2*maxLine)}
	for _, line := range slices.Concat(signal.Hunks...) {
		if brief {
			line.Text = ansi.Truncate(strings.TrimSpace(line.Text), 2*columns-len("+…"), "…")
		}
		lines = append(lines, plain.Clip(string(line.Op)+line.Text, 2*maxLine))
	}
	return lines
}

// news returns what sets the files apart, which only a change's first question shows.
func (t topic) news(withContext bool) (lines []string) {
	if t.share.From > 0 {
		return nil
	}
	for _, passage := range t.News {
		lines = append(lines, passage.Heading)
		for _, line := range slices.Concat(passage.Hunks...) {
			if withContext || line.Op != patch.Keep {
				lines = append(lines, string(line.Op)+line.Text)
			}
		}
	}
	return inPairs(lines)
}

// facts returns the facts with at most so many lines of evidence, and those that this leaves out or cuts short.
func (t topic) facts(evidence int) (lines, unsaid []string) {
	for _, fact := range t.Facts() {
		if fact.Label == card.LabelTip {
			continue
		}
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

// tip returns the line that tells how to stop the question for good, if there is a way.
func (t topic) tip() (lines []string) {
	for _, fact := range t.Facts() {
		if fact.Label == card.LabelTip {
			lines = append(lines, fact.String())
		}
	}
	return lines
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
			file.Hunks, file.Facts = nil, nil
		}
		lines = append(lines, file.Text()...)
	}
	return lines
}
