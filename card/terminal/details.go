package terminal

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gitvow/card"
	"gitvow/card/style"
	"gitvow/gitx/patch"
)

const labelWidth = 10

// details is one finding laid out for one width. Long lines wrap, so that nothing hides past the edge.
type details struct {
	item    int // from 1, so that the zero value is of none
	preview card.Preview
	width   int
	facts   []string
	signals []string // all of them, if facts leaves some out
	diff    []diffRow
	opening int // the row of diff that the facts stand before
	digits  int // of the highest line number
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

// selectedDetails reads the selected finding's diff when it is first shown.
func (m *model) selectedDetails(width int) *details {
	d := &m.details
	if d.item != m.selected+1 {
		*d = details{item: m.selected + 1, preview: m.item().Preview(m.diffs)}
	}
	if d.width != width {
		item := m.item()
		d.width, d.facts, d.signals = width, factRows(item.Facts(), width, m.palette), nil
		if count := len(item.Finding.Signals); count > card.FewSignals {
			d.signals = append([]string{"", m.palette.Faint.Render(fmt.Sprintf("All %d signals", count))},
				factRows(card.SignalFacts(item.Finding, count), width, m.palette)...)
		}
		d.layOutDiff(item.Opening(d.preview))
	}
	return d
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
		switch {
		case fact.Label == card.LabelAdvice:
			ink = p.Warn
		case fact.Label == card.LabelNote:
			ink = p.Strong
		case fact.IsSignal():
			ink, previous = p.Strong, "" // two on one line each get their label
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

func (d *details) layOutDiff(openingHunk, openingLine int) {
	d.diff, d.opening = nil, 0
	hunks := d.preview.Hunks
	if len(hunks) == 0 {
		return
	}
	lastHunk := hunks[len(hunks)-1]
	last := lastHunk[len(lastHunk)-1]
	d.digits = max(len(strconv.Itoa(max(last.Old, last.New))), 3)
	for h, hunk := range hunks {
		if h > 0 {
			d.diff = append(d.diff, diffRow{})
		}
		changed := changedSpans(hunk)
		for i, line := range hunk {
			if h == openingHunk && i == openingLine {
				d.opening = len(d.diff)
			}
			row := diffRow{op: line.Op, number: line.New, changed: changed[i]}
			if line.Op == patch.Remove {
				row.number = line.Old
			}
			for _, row.text = range chop(line.Text, d.width-d.digits-len(" + ")) {
				d.diff = append(d.diff, row)
				row.number, row.changed = 0, span{row.changed.from - len(row.text), row.changed.to - len(row.text)}
			}
		}
	}
}

// changedSpans finds the words that differ, wherever lines are replaced one for one.
func changedSpans(hunk patch.Hunk) []span {
	spans := make([]span, len(hunk))
	runEnd := func(from int, op patch.Op) int {
		for from < len(hunk) && hunk[from].Op == op {
			from++
		}
		return from
	}
	for start := 0; start < len(hunk); {
		middle := runEnd(start, patch.Remove)
		end := runEnd(middle, patch.Add)
		if count := middle - start; count == end-middle {
			for i := start; i < middle; i++ {
				spans[i], spans[i+count] = differing(hunk[i].Text, hunk[i+count].Text)
			}
		}
		start = max(end, start+1)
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
	ink := p.Plain
	switch r.op {
	case patch.Add:
		ink = p.Good
	case patch.Remove:
		ink = p.Bad
	}
	from, to := min(max(r.changed.from, 0), len(r.text)), min(max(r.changed.to, 0), len(r.text))
	return p.Faint.Render(fmt.Sprintf("%*s ", digits, number)) + ink.Render(string(r.op)+" "+r.text[:from]) +
		ink.Reverse(true).Render(r.text[from:to]) + ink.Render(r.text[to:])
}
