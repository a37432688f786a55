package terminal

import (
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"gitvow/card"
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
	answers := []hint{{"a", "accept"}, {"s", "accept with scope"}, {"d", "decline"}, {"r", "refer"}}
	secret := card.AddsSecret(m.item().Finding)
	if secret {
		answers = []hint{{"d", "decline"}, {"r", "refer"}, {"a", "accept: it is no real key"}}
	}
	switch {
	case m.card.Committed:
	case secret:
		answers = slices.Insert(answers, 0, hint{"b", "send back"})
	default:
		answers = append(answers, hint{"b", "send back"})
	}
	var others []hint
	if len(m.card.Rest()) > 0 {
		others = []hint{{"A", "accept the rest"}}
	}
	if m.card.Finished() {
		others = []hint{{"enter", "finish"}}
	}
	wayOn := slices.Clone(others)
	if count := len(sameRule(m.card, m.selected)); count > 1 {
		others = append(others, hint{"g", fmt.Sprintf("whole rule (%d)", count)})
	}
	others = append(others, hint{"u", "undo"}, hint{"↑↓", "move"}, hint{"?", "help"}, hint{"q", "quit"})
	if rows := append(m.hints(width, 2, answers...), m.hints(width, 2, others...)...); len(rows) == 2 {
		return rows
	}
	if !secret {
		answers[1].does = "scope"
	}
	return m.hints(width, min(m.height/6, 3), slices.Concat(answers, wayOn, []hint{{"?", "help"}})...)
}

// hints flows keys over at most maxRows rows. It drops those before the last to make them fit.
func (m *model) hints(width, maxRows int, hints ...hint) []string {
	const gap = "   "
	rows := []string{""}
	for _, h := range hints {
		text := m.palette.Accent.Bold(true).Render(h.key) + " " + h.does
		if last := len(rows) - 1; rows[last] == "" || ansi.StringWidth(rows[last]+gap+text) <= width {
			rows[last] = card.Join(gap, rows[last], text)
		} else {
			rows = append(rows, text)
		}
	}
	if len(rows) > maxRows && len(hints) > 2 {
		return m.hints(width, maxRows, slices.Delete(hints, len(hints)-2, len(hints)-1)...)
	}
	return rows[:min(len(rows), maxRows)]
}
