package card

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gitvow/findings/plain"
	"gitvow/gitx/patch"
)

// Reading is a group with its diffs.
type Reading struct {
	Group
	// Whole has the whole change of each of its Files, under the file's name and with the facts that are its own.
	Whole []Passage
	// News has what sets its files apart: what they hold beyond a shared edit, or since an earlier answer.
	News     []Passage
	previews map[string]Preview // by path
}

// Passage is some lines of a diff under a heading. Its text is safe to print.
type Passage struct {
	Heading string
	Facts   []Fact
	Signal  Sighting // if the passage shows one
	Preview
}

// Read reads the group's diffs.
func (g Group) Read(diffs Diffs) Reading {
	r := Reading{Group: g, previews: map[string]Preview{}}
	for _, item := range g.Items {
		r.previews[item.Change.Path] = item.Preview(diffs)
	}
	shared, files := g.Facts(), g.Files()
	for _, item := range files {
		whole := r.previews[item.Change.Path]
		r.Whole = append(r.Whole, Passage{Heading: item.Action(), Facts: without(item.context(), shared), Preview: whole})
		if g.IsOneEdit() && len(r.Whole) > 1 {
			continue
		}
		news := Passage{Preview: whole}
		if item.Since.Exists() {
			if since := item.latest().Preview(diffs); !since.Opaque { // git may no longer have that version
				news = Passage{Heading: "Since it was answered", Preview: since}
			}
		}
		if item.Part.Role == MoreThanTheEdit {
			news.Heading = "Besides " + plain.Line(cmp.Or(item.Part.Edit, "the edit that other files share"))
			news.Added, news.Removed = 0, 0
			news.Hunks = beyond(item.Part.Swaps, news.raw, news.Hunks)
		}
		if news.Heading == "" {
			continue
		}
		if len(files) > 1 {
			news.Heading += ", in " + plain.Line(item.Change.Path)
		}
		r.News = append(r.News, news)
	}
	return r
}

// Signals returns each of the group's Sightings, with so many lines of the diff.
func (r Reading) Signals(lines int) []Passage {
	var signals []Passage
	for _, s := range signalsOf(r.Items) {
		passage := Passage{Heading: s.fact(len(r.Whole) > 1).String(), Signal: s.sighting()}
		if hunk := s.item.linesOf(s.Signal, r.previews[s.item.Change.Path], lines); len(hunk) > 0 && s.Line > 0 {
			passage.Hunks = []patch.Hunk{hunk}
		}
		signals = append(signals, passage)
	}
	return signals
}

// Lead returns what a person must see before the rest: the News, and each signal
// with so many lines of the diff. It is empty if there is neither.
func (r Reading) Lead(lines int) []Passage { return slices.Concat(r.News, r.Signals(lines)) }

// Tells reports whether a lead holds every changed line, so that the whole diff would only repeat it.
func (r Reading) Tells(lead []Passage) bool {
	if len(r.Whole) > 1 || len(lead) == 0 {
		return false
	}
	shown := map[patch.Line]bool{}
	for _, passage := range lead {
		for _, line := range slices.Concat(passage.Hunks...) {
			shown[line] = true
		}
	}
	unseen := func(line patch.Line) bool { return line.Op != patch.Keep && !shown[line] }
	return !slices.ContainsFunc(slices.Concat(r.Whole[0].Hunks...), unseen)
}

// Total adds up the lines of the files. It has the remark of a single one.
func (r Reading) Total() Preview {
	var total Preview
	for _, file := range r.Whole {
		total.Added, total.Removed = total.Added+file.Added, total.Removed+file.Removed
		total.Opaque = total.Opaque || file.Opaque
	}
	if len(r.Whole) == 1 {
		total.Remark = r.Whole[0].Remark
	}
	return total
}

// Text returns the passage as plain lines: its heading with a summary, its facts and its diff.
func (p Passage) Text() []string {
	lines := []string{plain.Join("  ", p.Heading, p.Summary())}
	for _, fact := range p.Facts {
		lines = append(lines, fact.String())
	}
	return append(lines, p.Lines()...)
}

// IsSignal reports whether the passage shows a signal.
func (p Passage) IsSignal() bool { return p.Signal != Sighting{} }

// Beside returns a passage's only line, without its indentation, if that fits in a row of some width after its heading.
func (p Passage) Beside(width int) (line patch.Line, fits bool) {
	if len(p.Hunks) != 1 || len(p.Hunks[0]) != 1 {
		return line, false
	}
	line = p.Hunks[0][0]
	line.Text = strings.TrimSpace(line.Text)
	return line, ansi.StringWidth(p.Heading+"  + "+line.Text) <= width
}
