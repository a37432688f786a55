package dialog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gitvow/card"
	"gitvow/card/question"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// What Claude Code's dialog can show.
const (
	// It cuts a question, and withholds a preview, at about 2,000 characters.
	maxBytes = 1950
	// At 80x24 it has ten rows for a question, whose top scrolls away past that,
	// and one row for a preview. So the question itself starts on the diff.
	smallRows, smallColumns = 10, 78
	minExcerptRows          = 3
)

// room is how much may still be written.
type room struct{ bytes, rows int }

// withPreviews starts the change in the question, and goes on with it in the panel beside the options.
func (t topic) withPreviews() question.Question {
	q, rest := t.question(smallRows, 2)
	for i, option := range q.Options { // a preview hides the description, so it starts with it
		q.Options[i].Preview = fenced(option.Description, rest)
	}
	return q
}

func (t topic) plain() question.Question {
	q, _ := t.question(3*smallRows, 8)
	return q
}

// call leaves nothing out; see Fits.
func (t topic) call() question.Question {
	lines := append([]string{t.first().Title() + ":"}, t.first().Call.Quoted()...)
	for _, fact := range t.first().Facts() {
		lines = append(lines, "  "+fact.String())
	}
	lines = append(lines, "Allow it?")
	return question.Question{Header: "gitvow", Text: strings.Join(lines, "\n"), Options: t.options()}
}

// question lays out the text in about so many rows, and returns the lines that it has left out.
// The lead has the first claim on the rows, then the facts, and the diff gets what is left.
func (t topic) question(rows, evidence int) (q question.Question, rest []string) {
	lines, ending := []string{t.title()}, t.ending()
	left := func(fewestRows int) room {
		return room{
			bytes: maxBytes - len(ending) - len(strings.Join(lines, "\n")) - 1,
			rows:  max(rows-rowsOf(lines...)-rowsOf(ending), fewestRows),
		}
	}
	facts, unsaid := t.facts(evidence)
	lead, leadLines := t.lead(left(0).rows - rowsOf(facts...))
	if len(lead) > 0 {
		said := fit(leadLines, left(minExcerptRows))
		lines = append(lines, said...)
		if rowsOf(facts...) > left(0).rows {
			facts, unsaid = nil, t.allFacts()
		}
		if !slices.Equal(said, leadLines) {
			unsaid = slices.Concat(leadLines[len(said)-1:], unsaid)
		}
	}
	names := t.names()
	lines = append(lines, fit(facts, room{left(0).bytes - len(names) - 2*noticeBytes, maxBytes})...)
	diff := t.diff()
	switch {
	case t.Tells(lead):
		diff = nil
	case len(lead) > 0 && rows == smallRows: // the panel has the whole change
		unsaid = append(unsaid, names)
	default:
		if names != "" {
			lines = append(lines, names)
		}
		var said []string
		said, diff = excerpt(diff, left(minExcerptRows))
		lines = append(lines, said...)
	}
	text := card.Join("\n", append(lines, ending)...)
	rest = slices.DeleteFunc(slices.Concat(unsaid, diff), func(line string) bool { return line == "" })
	return question.Question{Header: t.header(), Text: text, Options: t.options()}, rest
}

// excerpt returns the start of a diff, without its context unless all of it fits, and the lines that follow.
func excerpt(diff []string, left room) (said, rest []string) {
	isHeader := func(line string) bool { return strings.HasPrefix(line, "@@") }
	whole := diff
	if len(diff) > 0 && isHeader(diff[0]) {
		whole = diff[1:]
	}
	if slices.Equal(fit(whole, left), whole) {
		return whole, nil
	}
	var changed []string
	var places []int
	for at, line := range diff {
		if !isHeader(line) && !strings.HasPrefix(line, " ") {
			changed, places = append(changed, line), append(places, at)
		}
	}
	said = fit(changed, left)
	for n, line := range said {
		if line != changed[n] { // it is clipped, or says what is left out
			return said, diff[places[n]:]
		}
	}
	return said, nil
}

func (t topic) options() []question.Option {
	var options []question.Option
	choices := t.card.Choices()
	if t.card.Committed { // with no Send back, Decline is the one on which a stray Enter is harmless
		choices = []findings.Choice{findings.Decline, findings.Accept, findings.Refer}
	}
	for _, choice := range choices {
		options = append(options, question.Option{Label: t.card.Label(t.first(), choice), Description: t.effect(choice)})
	}
	return options
}

// effect says what a choice does, within the one row of preview that a small terminal has.
func (t topic) effect(choice findings.Choice) string {
	switch {
	case t.card.OfCalls() && choice == findings.Accept:
		return "This exact call runs one time"
	case t.card.OfCalls():
		return "It does not run"
	case t.card.Committed && choice == findings.Accept && !t.addsSecret():
		return "Settled, as accepted by " + plain.Clip(plain.Line(t.card.By), maxLine)
	case t.card.Committed && choice != findings.Accept:
		return "On record, and verify still fails"
	case t.addsSecret() && choice == findings.SendBack:
		return "No commit; then rotate the key"
	case t.addsSecret() && choice == findings.Accept:
		return "Only if it is no real key"
	case choice == findings.SendBack:
		return "No commit; the agent gets your note"
	case choice == findings.Accept:
		return "Committed, as accepted by " + plain.Clip(plain.Line(t.card.By), maxLine)
	case choice == findings.Refer:
		owner := cmp.Or(t.card.Owner(t.Indexes()...), "someone else")
		return "Committed; " + plain.Clip(plain.Line(owner), maxLine) + " decides later"
	case t.card.Stops(t.first(), choice):
		return "No commit, because the policy is strict"
	}
	return "Committed, with your objection on record"
}

// fenced returns Markdown in which lines are a coloured diff, and cannot close their own block.
func fenced(lead string, lines []string) string {
	fence := "```"
	for {
		frame := fence + "diff\n" + lead + "\n"
		body := strings.Join(fit(lines, room{maxBytes - len(frame+fence), maxBytes}), "\n")
		if !strings.Contains(lead+body, fence) {
			return strings.TrimSuffix(frame+body, "\n") + "\n" + fence
		}
		fence += "`"
	}
}

// noticeBytes is enough for fit to say what it left out.
const noticeBytes = 50

// fit keeps the lines that there is room for, and says how many it left out.
func fit(lines []string, left room) []string {
	var kept []string
	for i, line := range lines {
		line = plain.Clip(line, 2*maxLine)
		left.bytes, left.rows = left.bytes-len(line)-1, left.rows-rowsOf(line)
		noRowForNotice := left.rows == 0 && i < len(lines)-1
		if left.bytes < noticeBytes || left.rows < 0 || noRowForNotice {
			return append(kept, "… "+plain.Count(len(lines)-i, "more line")+"; gitvow review shows all")
		}
		kept = append(kept, line)
	}
	return kept
}

// rowsOf estimates the height of lines in a small terminal.
func rowsOf(lines ...string) (rows int) {
	for _, line := range lines {
		rows += 1 + max(ansi.StringWidth(line)-1, 0)/smallColumns
	}
	return rows
}
