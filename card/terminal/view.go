package terminal

import (
	"fmt"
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
	listRows := max(min(len(m.card.Items), (m.height-6)/3), 1)
	listed, fits := m.page == pageFindings && !m.zoomed, listRows == len(m.card.Items)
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
	about := plain.Line(card.Join(" · ", c.Repo, c.Branch, c.Subject))
	room := m.width - ansi.StringWidth(m.progress()) - len("|- gitvow   -  -|")
	return card.Join("  ", p.Accent.Bold(true).Render("gitvow"), ansi.Truncate(about, max(room, 0), "…"))
}

func (m *model) progress() string {
	total := len(m.card.Items)
	if answered := total - len(m.card.Unanswered()); answered > 0 {
		return fmt.Sprintf("%d of %d answered", answered, total)
	}
	return plain.Count(total, "finding")
}

// more says how much of the pane is out of sight.
func (m *model) more(p pane, rows int) string {
	key := "space"
	if m.form != nil {
		key = "pgdn"
	}
	keyInk := m.palette.Accent.Bold(true)
	var up, down string
	if p.opening > 0 && m.scroll > 0 {
		up = fmt.Sprintf("↑ %d above · %s", m.scroll, keyInk.Render("pgup"))
	}
	if below := p.length - rows - m.scroll; below > 0 {
		down = "↓ " + plain.Count(below, "more line") + " · " + keyInk.Render(key)
	}
	return card.Join("  ", up, down)
}

// list returns the rows of the findings around the selected one.
func (m *model) list(l layout) []string {
	p, items := m.palette, m.card.Items
	first := max(min(m.selected-l.listRows/2, len(items)-l.listRows), 0)
	last := min(first+l.listRows, len(items))
	digits := len(strconv.Itoa(len(items)))
	room := l.listWidth - digits - len("> o  ")
	titleWidth := 0
	for _, item := range items[first:last] {
		titleWidth = max(titleWidth, ansi.StringWidth(item.Title()))
	}
	if titleWidth = min(titleWidth, room); room > 50 {
		titleWidth = min(titleWidth, room-len("  sent back"))
	}
	rows := make([]string, l.listRows)
	for n := first; n < last; n++ {
		item, cursor, ink := items[n], " ", p.Plain
		switch {
		case n == m.selected && m.page == pageFindings:
			cursor, ink = "❯", p.Accent.Bold(true)
		case m.together && !item.Answered() && item.SameRule(m.item()):
			cursor, ink = "┃", p.Accent
		}
		status, legible := item.Headline(), 18
		if item.Answered() {
			status, legible = card.Describe(item.Reply), len("accepted")
		}
		row := fmt.Sprintf("%s %s %s %s", p.Accent.Render(cursor), p.Faint.Render(fmt.Sprintf("%*d", digits, n+1)),
			mark(item.Reply.Choice, p), ink.Render(pad(shorten(item.Title(), titleWidth), titleWidth)))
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
