package terminal

import (
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// pane is the part of the card that scrolls.
type pane struct {
	title, aside string // styled; set into the border above
	length       int
	signals      []signalRows
	row          func(int) string
}

func paneOf(title string, rows []string) pane {
	return pane{title: title, length: len(rows), row: func(i int) string { return rows[i] }}
}

// lastScroll is how far the pane scrolls in so many rows.
func (p pane) lastScroll(rows int) int { return max(p.length-rows, 0) }

// placePane returns the pane, once it is scrolled no further than it goes.
func (m *model) placePane(l layout) pane {
	p := m.pane(l.paneWidth, l.paneRows)
	m.scroll = max(min(m.scroll, p.lastScroll(l.paneRows)), 0)
	return p
}

func (m *model) pane(width, height int) pane {
	switch m.page {
	case pageTrailers:
		return m.trailersPane(width)
	case pageHelp:
		return m.helpPane(width)
	}
	return m.changePane(width, height)
}

func (m *model) changePane(width, height int) pane {
	const countsWidth = len("- +1234 -1234 -")
	p, item, title := m.palette, m.item(), m.group().Title()
	var head []string
	if ansi.StringWidth(title) > width-countsWidth {
		for _, row := range wrap(title, width) { // the border cannot hold it, and it is what the person answers for
			head = append(head, p.Strong.Render(row))
		}
		title = ""
	}
	d := m.selectedDetails(width, height-len(head))
	if item.Answered() {
		head = append(head, m.labelled("Answer", card.Describe(item.Reply), width, inkFor(item.Reply.Choice, p))...)
	}
	shown := pane{title: p.Strong.Render(title), aside: m.counts(d.reading.Total()), length: len(head) + len(d.rows)}
	for _, s := range d.signals {
		shown.signals = append(shown.signals, signalRows{s.signal, len(head) + s.from, len(head) + s.to})
	}
	shown.row = func(i int) string {
		if i < len(head) {
			return head[i]
		}
		r := d.rows[i-len(head)]
		if r.diff != nil {
			return r.diff.render(d.digits, p)
		}
		return r.text
	}
	return shown
}

func (m *model) labelled(label, text string, width int, ink lipgloss.Style) []string {
	rows := wrap(text, width-labelWidth)
	for i, row := range rows {
		rows[i], label = m.palette.Faint.Render(pad(label, labelWidth))+ink.Render(row), ""
	}
	return rows
}

func (m *model) counts(preview card.Preview) string {
	var added, removed string
	if preview.Added > 0 {
		added = m.palette.Good.Render("+" + strconv.Itoa(preview.Added))
	}
	if preview.Removed > 0 {
		removed = m.palette.Bad.Render("-" + strconv.Itoa(preview.Removed))
	}
	return plain.Join(" ", added, removed)
}

func (m *model) trailersPane(width int) pane {
	p := m.palette
	end := endingOf(m.card, m.opts)
	var rows []string
	for _, row := range wrap(end.lead, width) {
		rows = append(rows, p.Plain.Render(row))
	}
	rows = append(rows, "")
	for _, line := range end.lines {
		ink := inkFor(line.choice, p)
		for i, row := range chop(line.text, width) {
			key, rest, found := strings.Cut(row, ": ")
			switch {
			case line.choice == "":
				row = p.Faint.Render(row)
			case i == 0 && found && !strings.HasPrefix(key, " "):
				row = ink.Render(key+":") + " " + rest
			}
			rows = append(rows, row)
		}
	}
	return paneOf(p.Strong.Render(end.title), rows)
}

func (m *model) helpPane(width int) pane {
	help := [][2]string{
		{"b", "Send back: the way to say no. Nothing is committed, and the agent gets your note."},
		{"a", "Accept, once every signal has been on screen; until then, show the next. " +
			"Only an accepted change passes gitvow verify."},
		{"s", "Accept, with a scope and a reason."},
		{"d", m.card.Label(m.item(), findings.Decline) + ". Records that you disagree."},
		{"r", "Refer, commit anyway. Names who should decide; the owner unless you say."},
		{"x", "Take the files of this change one by one."},
		{"g", "Give the next answer to every open finding under this rule."},
		{"A", "Accept the rest, but for a secret and for what stands out and is unseen."},
		{"u", "Undo the last answer."},
		{"↑ ↓  j k", "Choose a change. ← → go by pages, Home and End to the ends."},
		{"space", "Scroll the diff. So do PgUp and PgDn, and J and K by lines."},
		{"z", "Zoom: hide the list, or bring it back."},
		{"enter", "Once all is answered, see the trailers and " + m.opts.verb() + "."},
		{"q  ctrl+c", "Leave. Your answers so far are kept."},
	}
	var rows []string
	for _, entry := range help {
		keys := entry[0]
		if keys == "b" && m.card.Committed {
			continue
		}
		for _, row := range wrap(entry[1], width-labelWidth-1) {
			rows, keys = append(rows, m.palette.Accent.Render(pad(keys, labelWidth+1))+row), ""
		}
	}
	return paneOf(m.palette.Strong.Render("Keys"), rows)
}
