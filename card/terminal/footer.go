package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// hint is a key and what it does.
type hint struct{ key, does string }

func (m *model) footer() []string {
	width := m.width - frameWidth
	switch {
	case m.form != nil:
		enter := hint{"enter", "next"}
		if m.form.focus == len(m.form.inputs)-1 {
			enter.does = "done"
		}
		return append(m.form.rows(width), m.hints(width, 1, enter, hint{"esc", "cancel"})...)
	case m.page == pageHelp:
		return m.hints(width, 1, hint{"esc", "back"})
	case m.page == pageTrailers:
		return m.hints(width, 2, hint{"enter", endingOf(m.card, m.opts).verb}, hint{"esc", "back"}, hint{"u", "undo"}, hint{"ctrl+c", "abort"})
	}
	var wayOn []hint
	if len(m.card.Rest()) > 0 {
		wayOn = []hint{{"A", "accept the rest"}}
	}
	if m.card.Finished() {
		wayOn = []hint{{"enter", "finish"}}
	}
	others, g := slices.Clone(wayOn), m.group()
	if len(g.Items) > 1 {
		others = append(others, hint{"x", "file by file"})
	}
	if count := len(sameRule(m.card, g)); count > len(g.Items) {
		others = append(others, hint{"g", fmt.Sprintf("whole rule (%d)", count)})
	}
	others = append(others, hint{"u", "undo"}, hint{"↑↓", "move"}, hint{"q", "quit"}, hint{"?", "help"})
	answers := m.answerHints()
	if rows := m.hints(width, len(answers), answers...); len(rows) <= 2 && m.height >= roomyHeight {
		return append(rows, m.hints(width, 1, others...)...)
	}
	for i, h := range answers {
		answers[i].does, _, _ = strings.Cut(h.does, ":")
		if h.key == "d" && !m.card.Committed { // alone, the word reads as "no"
			answers[i] = h
		}
	}
	return m.hints(width, min(m.height/6, 3), slices.Concat(answers, wayOn, []hint{{"?", "help"}})...)
}

// roomyHeight is that of a window with room to say what each answer does.
const roomyHeight = 18

// answerHints says what each answer does to the commit, starting with the one that says no.
func (m *model) answerHints() []hint {
	back, accept := hint{"b", "send back: no commit"}, hint{"a", "accept: commit it"}
	decline, refer := hint{"d", "decline: commit anyway"}, hint{"r", "refer: commit, another decides"}
	scope := hint{"s", "accept with scope"}
	if m.card.Stops(m.item(), findings.Decline) {
		decline.does = "decline: no commit"
	}
	if m.unseen(m.group()) > 0 {
		accept.does = "see more signals"
	}
	secret := card.AddsSecret(m.item().Finding)
	switch {
	case m.card.Committed && secret:
		return []hint{{"d", "decline"}, {"r", "refer"}, {"a", "accept: it is no real key"}}
	case m.card.Committed:
		accept.does, _, _ = strings.Cut(accept.does, ":")
		return []hint{accept, scope, {"d", "decline: record an objection"}, {"r", "refer: another decides"}}
	case secret:
		return []hint{back, decline, refer, {"a", "accept: it is no real key"}}
	}
	return []hint{back, accept, scope, decline, refer}
}

// hints flows keys over at most maxRows rows. It drops those before the last to make them fit.
func (m *model) hints(width, maxRows int, hints ...hint) []string {
	const gap = "   "
	rows := []string{""}
	for _, h := range hints {
		text := m.palette.Accent.Bold(true).Render(h.key) + " " + h.does
		if last := len(rows) - 1; rows[last] == "" || ansi.StringWidth(rows[last]+gap+text) <= width {
			rows[last] = plain.Join(gap, rows[last], text)
		} else {
			rows = append(rows, text)
		}
	}
	if len(rows) > maxRows && len(hints) > 2 {
		return m.hints(width, maxRows, slices.Delete(hints, len(hints)-2, len(hints)-1)...)
	}
	return rows[:min(len(rows), maxRows)]
}
