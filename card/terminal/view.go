package terminal

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/findings/plain"
)

const (
	frameWidth      = 4   // of the border and padding on both sides
	sideBySideWidth = 140 // from here the list stands beside the pane
	minWidth        = 24
	minHeight       = 8
)

// layout divides the screen. Widths are those inside the frame.
type layout struct {
	listWidth, listRows int // no rows: no list
	paneWidth, paneRows int
	beside              bool
	footer              []string
}

func (m *model) layout() layout {
	inner := m.width - frameWidth
	l := layout{listWidth: inner, paneWidth: inner, footer: m.footer()}
	l.paneRows = m.height - len(l.footer) - 2 // the top and bottom borders
	changes := len(m.card.Groups())
	listRows := max(min(changes, (m.height-6)/4), 1)
	listed, fits := m.page == pageFindings && !m.zoomed, listRows == changes
	switch {
	case listed && !fits && m.width >= sideBySideWidth:
		l.beside, l.listWidth, l.listRows = true, min(inner*2/5, 72), l.paneRows-1
		l.paneWidth = inner - l.listWidth - len(" | ")
	case listed, m.page == pageTrailers && fits:
		l.listRows, l.paneRows = listRows, l.paneRows-listRows
	}
	l.paneRows = max(l.paneRows-1, 1) // the rule that holds its title
	return l
}

func (m *model) cramped() bool { return m.width < minWidth || m.height < minHeight }

func (m *model) View() string {
	if m.cramped() {
		rows := wrap("gitvow needs a larger window. Ctrl-C leaves.", m.width)
		return strings.Join(rows[:min(len(rows), m.height)], "\n")
	}
	l := m.layout()
	pane := m.placePane(l)
	m.noteSeen(pane, l.paneRows)
	if footer := m.footer(); len(footer) == len(l.footer) { // it tells of the signals that are still unseen
		l.footer = footer
	}
	list, side := m.list(l), m.palette.Faint.Render("│")
	boxed := func(row string) string { return side + " " + pad(row, m.width-frameWidth) + " " + side }

	rows := []string{m.rule("╭", "╮", m.width, m.heading(), m.progress())}
	if l.beside {
		rows = append(rows, side+pad("", l.listWidth+2)+m.rule("╭", "┤", l.paneWidth+frameWidth, pane.title, pane.aside))
	} else {
		for _, row := range list {
			rows = append(rows, boxed(row))
		}
		rows = append(rows, m.rule("├", "┤", m.width, pane.title, pane.aside))
	}
	for i := range l.paneRows {
		row := ""
		if m.scroll+i < pane.length {
			row = pane.row(m.scroll + i)
		}
		if l.beside {
			row = pad(list[i], l.listWidth) + " " + side + " " + row
		}
		rows = append(rows, boxed(row))
	}
	prompt, more := m.palette.Strong.Render(m.prompt()), m.more(pane, l.paneRows)
	if l.beside {
		rows = append(rows, m.rule("╰", "─", l.listWidth+len("| ")+1, "", "")+m.rule("┴", "╯", l.paneWidth+frameWidth, prompt, more))
	} else {
		rows = append(rows, m.rule("╰", "╯", m.width, prompt, more))
	}
	for _, row := range l.footer {
		rows = append(rows, ansi.Truncate("  "+row, m.width, "…"))
	}
	return strings.Join(rows, "\n")
}

// rule draws a border with text set into each end. The right one gives way first.
func (m *model) rule(start, end string, width int, left, right string) string {
	room := width - len("|-") - len("-|")
	inset := func(text string) string {
		if ansi.StringWidth(text) == 0 {
			return ""
		}
		return " " + ansi.Truncate(text, room-2, "…") + " "
	}
	left, right = inset(left), inset(right)
	if ansi.StringWidth(left+right) > room {
		right = ""
	}
	faint := m.palette.Faint
	return faint.Render(start+"─") + left + faint.Render(strings.Repeat("─", max(room-ansi.StringWidth(left+right), 0))) + right + faint.Render("─"+end)
}

func (m *model) heading() string {
	p, c := m.palette, m.card
	about := plain.Line(plain.Join(" · ", c.Place(), c.Branch, c.Subject))
	room := m.width - ansi.StringWidth(m.progress()) - len("|- gitvow   -  -|")
	return plain.Join("  ", p.Accent.Bold(true).Render("gitvow"), ansi.Truncate(about, max(room, 0), "…"))
}

func (m *model) progress() string {
	total := len(m.card.Groups())
	if answered := total - len(m.card.OpenGroups()); answered > 0 {
		return fmt.Sprintf("%d of %d answered", answered, total)
	}
	if total < len(m.card.Items) {
		return plain.Count(len(m.card.Items), "finding") + " in " + plain.Count(total, "item")
	}
	return plain.Count(total, "finding")
}

// more says how much of the pane is out of sight.
func (m *model) more(p pane, rows int) string {
	key := "space"
	if m.form != nil {
		key = "pgdn"
	}
	key = " · " + m.palette.Accent.Bold(true).Render(key)
	next := slices.IndexFunc(p.signals, func(s signalRows) bool { return s.to > m.scroll+rows })
	switch below := p.length - rows - m.scroll; {
	case next >= 0:
		return m.palette.Warn.Bold(true).Render("↓ "+plain.Count(len(p.signals)-next, "more signal")) + key
	case below > 0:
		return "↓ " + plain.Count(below, "more line") + key
	}
	return ""
}

// list returns the rows of the changes around the selected one.
func (m *model) list(l layout) []string {
	p := m.palette
	groups, selected := m.place()
	first := max(min(selected-l.listRows/2, len(groups)-l.listRows), 0)
	last := min(first+l.listRows, len(groups))
	digits := len(strconv.Itoa(len(groups)))
	room := l.listWidth - digits - len("> o  ")
	titleWidth := 0
	for _, g := range groups[first:last] {
		titleWidth = max(titleWidth, ansi.StringWidth(g.Title()))
	}
	titleWidth = min(titleWidth, room)
	if room > 50 {
		titleWidth = min(titleWidth, room-len("  sent back"))
	}
	rows, targets := make([]string, l.listRows), m.targets()
	for n := first; n < last; n++ {
		g, item, cursor, ink := groups[n], groups[n].Items[0], " ", p.Plain
		switch {
		case n == selected && m.page == pageFindings:
			cursor, ink = "❯", p.Accent.Bold(true)
		case m.together && slices.Contains(targets, g.First):
			cursor, ink = "┃", p.Accent
		}
		status, legible := g.Headline(), 18
		if item.Answered() {
			status, legible = card.Describe(item.Reply), len("accepted")
		}
		row := fmt.Sprintf("%s %s %s %s", p.Accent.Render(cursor), p.Faint.Render(fmt.Sprintf("%*d", digits, n+1)),
			mark(item.Reply.Choice, p), ink.Render(pad(shorten(g.Title(), titleWidth), titleWidth)))
		if left := room - titleWidth - 2; left >= legible {
			row += "  " + inkFor(item.Reply.Choice, p).Render(ansi.Truncate(status, left, "…"))
		}
		rows[n-first] = row
	}
	return rows
}

// prompt is the one line, in the bottom border, that says what the next key will do.
func (m *model) prompt() string {
	switch {
	case m.notice != "":
		return m.notice
	case m.form != nil && m.together:
		return fmt.Sprintf("%s: all %d under this rule", m.card.Label(m.item(), m.form.reply.Choice), len(m.targets()))
	case m.form != nil:
		return m.card.Label(m.item(), m.form.reply.Choice)
	case m.together:
		return fmt.Sprintf("The next answer is for all %d under this rule", len(m.targets()))
	case m.page == pageFindings && m.card.Stops(m.item(), findings.Decline):
		return "Strict: a decline stops the commit"
	}
	return ""
}
