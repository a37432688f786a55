package terminal

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"gitvow/card"
	"gitvow/card/style"
	"gitvow/findings/plain"
	"gitvow/gitx/patch"
)

const labelWidth = 10

// details is one change laid out for one size of pane. Long lines wrap, so that nothing hides past the edge.
type details struct {
	key           string // of the group
	reading       card.Reading
	width, height int
	rows          []row
	signals       []signalRows
	digits        int // of the highest line number
}

// row is one screen row: styled text, or a part of a diff.
type row struct {
	text string
	diff *diffRow
}

// diffRow is one screen row of a diff, styled only when it is shown. The zero diffRow parts two hunks.
type diffRow struct {
	op      patch.Op
	number  int // zero where a long line continues
	text    string
	changed span // within text
}

// span is a range of bytes.
type span struct{ from, to int }

// selectedDetails reads the selected change's diffs when it is first shown.
func (m *model) selectedDetails(width, height int) *details {
	d, g := &m.details, m.group()
	if key := g.Key(); d.key != key {
		*d = details{key: key, reading: g.Read(m.diffs), digits: 3}
		for _, file := range d.reading.Whole {
			if count := len(file.Hunks); count > 0 {
				last := file.Hunks[count-1][len(file.Hunks[count-1])-1]
				d.digits = max(d.digits, len(strconv.Itoa(max(last.Old, last.New))))
			}
		}
	}
	if d.width != width || d.height != height {
		d.width, d.height = width, height
		d.layOut(m.palette)
	}
	return d
}

// layOut puts the lead first, with as many lines for each signal as leave all of it and the facts in view.
func (d *details) layOut(p style.Palette) {
	r, facts := d.reading, d.reading.Facts()
	if remark := r.Total().Remark; remark != "" {
		facts = append(facts, card.Fact{Label: card.LabelChange, Text: remark})
	}
	factLines := factRows(facts, d.width, p)
	var lead []card.Passage
	brief := false
	for _, lines := range []int{7, 5, 3, 2, 1} {
		lead = r.Lead(lines)
		d.layOutLead(lead, p, false)
		if len(d.rows)+len(factLines) < d.height {
			break
		}
	}
	if len(d.rows) > d.height {
		d.layOutLead(lead, p, true)
		brief = true
	}
	if len(lead) > 0 && len(factLines) > 0 {
		d.add("")
	}
	d.add(factLines...)
	if r.Tells(lead) && !brief {
		return
	}
	for _, file := range r.Whole {
		switch {
		case len(r.Whole) > 1:
			d.add("")
			d.addWrapped(plain.Join("  ", file.Heading, file.Summary()), p.Strong)
			d.add(factRows(file.Facts, d.width, p)...)
		case len(file.Hunks) == 0:
		case len(lead) > 0:
			d.add("", p.Faint.Render("The whole change"))
		case len(d.rows) > 0:
			d.add("")
		}
		d.addDiff(file.Hunks, false)
	}
}

// layOutLead starts the rows afresh. A brief signal takes a single row if it can,
// and a long line of its code is cut short: the whole change has that in full.
func (d *details) layOutLead(lead []card.Passage, p style.Palette, brief bool) {
	d.rows, d.signals = nil, nil
	heading := p.Warn.Bold(true)
	for _, passage := range lead {
		from, isBrief := len(d.rows), brief && passage.IsSignal()
		if line, fits := passage.Beside(d.width); isBrief && fits {
			d.add(heading.Render(passage.Heading) + "  " + inkOfLine(line.Op, p).Render(string(line.Op)+" "+line.Text))
		} else {
			d.addWrapped(plain.Join("  ", passage.Heading, passage.Summary()), heading)
			d.addDiff(passage.Hunks, isBrief)
		}
		if passage.IsSignal() {
			d.signals = append(d.signals, signalRows{passage.Signal, from, len(d.rows)})
		}
	}
}

func (d *details) add(texts ...string) {
	for _, text := range texts {
		d.rows = append(d.rows, row{text: text})
	}
}

func (d *details) addWrapped(text string, ink lipgloss.Style) {
	for _, part := range wrap(text, d.width) {
		d.add(ink.Render(part))
	}
}

func (d *details) addDiff(hunks []patch.Hunk, clip bool) {
	width := d.width - d.digits - len(" + ")
	for h, hunk := range hunks {
		if h > 0 {
			d.rows = append(d.rows, row{diff: new(diffRow)})
		}
		changed := changedSpans(hunk)
		for i, line := range hunk {
			part := diffRow{op: line.Op, number: line.New, changed: changed[i]}
			if line.Op == patch.Remove {
				part.number = line.Old
			}
			if clip {
				line.Text, part.changed = ansi.Truncate(strings.TrimSpace(line.Text), 2*width, "…"), span{}
			}
			for _, part.text = range chop(line.Text, width) {
				d.rows = append(d.rows, row{diff: new(part)})
				part.number, part.changed = 0, span{part.changed.from - len(part.text), part.changed.to - len(part.text)}
			}
		}
	}
}

func factRows(facts []card.Fact, width int, p style.Palette) []string {
	var rows []string
	var previous card.Label
	column := labelWidth
	for _, fact := range facts {
		column = max(column, len(fact.Label)+1)
	}
	for _, fact := range facts {
		ink := p.Plain
		switch fact.Label {
		case card.LabelAdvice:
			ink = p.Warn
		case card.LabelTip:
			ink = p.Faint
		case card.LabelNote:
			ink = p.Strong
		}
		for _, text := range wrap(fact.Text, width-column) {
			label := ""
			if fact.Label != previous {
				label, previous = string(fact.Label), fact.Label
			}
			rows = append(rows, p.Faint.Render(pad(label, column))+ink.Render(text))
		}
	}
	return rows
}

// changedSpans finds the words that differ, wherever lines are replaced one for one.
func changedSpans(hunk patch.Hunk) []span {
	spans := make([]span, len(hunk))
	for removed, added := range card.Runs(hunk) {
		if len(removed) == len(added) {
			for i, at := range removed {
				spans[at], spans[added[i]] = differing(hunk[at].Text, hunk[added[i]].Text)
			}
		}
	}
	return spans
}

// differing returns the whole words by which two lines differ, or nothing if they have little in common.
func differing(a, b string) (inA, inB span) {
	shortest := min(len(a), len(b))
	head, tail := 0, 0
	for head < shortest && a[head] == b[head] {
		head++
	}
	for head > 0 && inWord(a[head-1]) {
		head--
	}
	for head+tail < shortest && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	for tail > 0 && inWord(a[len(a)-tail]) {
		tail--
	}
	if 3*len(strings.TrimSpace(a[:head]+a[len(a)-tail:])) < max(len(strings.TrimSpace(a)), len(strings.TrimSpace(b))) {
		return span{}, span{}
	}
	return span{head, len(a) - tail}, span{head, len(b) - tail}
}

func inWord(b byte) bool {
	return b >= utf8.RuneSelf || b == '_' || unicode.IsLetter(rune(b)) || unicode.IsDigit(rune(b))
}

func (r diffRow) render(digits int, p style.Palette) string {
	if r.op == 0 {
		return p.Faint.Render(fmt.Sprintf("%*s", digits, "⋮"))
	}
	number := ""
	if r.number > 0 {
		number = strconv.Itoa(r.number)
	}
	ink := inkOfLine(r.op, p)
	from, to := min(max(r.changed.from, 0), len(r.text)), min(max(r.changed.to, 0), len(r.text))
	return p.Faint.Render(fmt.Sprintf("%*s ", digits, number)) + ink.Render(string(r.op)+" "+r.text[:from]) +
		ink.Reverse(true).Render(r.text[from:to]) + ink.Render(r.text[to:])
}

func inkOfLine(op patch.Op, p style.Palette) lipgloss.Style {
	switch op {
	case patch.Add:
		return p.Good
	case patch.Remove:
		return p.Bad
	}
	return p.Plain
}
