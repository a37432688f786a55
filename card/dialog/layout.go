package dialog

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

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

func (t topic) withPreviews() question.Question {
	facts, whole := t.facts(2)
	var panel []string
	if !whole {
		for _, fact := range sharedFacts(t.card, t.items) {
			panel = append(panel, fact.String())
		}
	}
	panel = append(panel, t.diff()...)
	q := t.question(facts, t.changes(), smallRows, "A note may start with scope=staging or to=@name")
	for i, option := range q.Options { // a preview hides the description, so it starts with it
		q.Options[i].Preview = fenced(option.Description, panel)
	}
	return q
}

func (t topic) plain() question.Question {
	facts, _ := t.facts(8)
	return t.question(facts, t.diff(), 3*smallRows, `Or type "accept scope=staging: why", or a note to the agent`)
}

// call leaves nothing out; see Fits.
func (t topic) call() question.Question {
	lines := append([]string{t.first().Title() + ":"}, t.first().Call.Quoted()...)
	for _, fact := range t.first().Facts() {
		lines = append(lines, "  "+fact.String())
	}
	lines = append(lines, "Allow it? "+reference(t.card, t.items))
	return question.Question{Header: "gitvow", Text: strings.Join(lines, "\n"), Options: t.options()}
}

// question lays out the text, giving the diff what is left of so many rows.
func (t topic) question(facts, diff []string, rows int, hint string) question.Question {
	if t.addsSecret() {
		hint = "A note goes to the agent"
	}
	if len(t.items) > 1 {
		hint = fmt.Sprintf("One answer for all %d; gitvow review takes them one by one", len(t.items))
	}
	ending := hint + " " + reference(t.card, t.items)
	lines := t.opening()
	left := func(reserve int) int { return maxBytes - reserve - len(ending) - len(strings.Join(lines, "\n")) - 1 }
	lines = append(lines, fit(facts, room{left(noticeBytes), maxBytes})...)
	fewestRows := minExcerptRows
	if len(t.first().Finding.Signals) > 0 { // they quote the change already
		fewestRows = 1
	}
	rows = max(rows-rowsOf(lines...)-rowsOf(ending), fewestRows)
	lines = append(lines, fit(diff, room{left(0), rows})...)

	return question.Question{Header: t.header(), Text: strings.Join(append(lines, ending), "\n"), Options: t.options()}
}

func (t topic) options() []question.Option {
	var options []question.Option
	for _, choice := range t.card.Choices() {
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
	case t.addsSecret() && choice == findings.SendBack:
		return "No commit; then rotate the key"
	case t.addsSecret() && choice == findings.Accept:
		return "Only if it is no real key"
	case choice == findings.SendBack:
		return "No commit; the agent gets your note"
	case choice == findings.Accept:
		return "Recorded as accepted by " + plain.Clip(plain.Line(t.card.By), maxLine)
	case choice == findings.Refer:
		return "Left for " + plain.Clip(plain.Line(cmp.Or(t.card.Owner(t.items...), "someone else")), maxLine) + " to decide"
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
