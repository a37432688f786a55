package card

import (
	"cmp"
	"slices"

	"gitvow/findings/plain"
	"gitvow/gitx/patch"
)

// Reading is a group with its diffs.
type Reading struct {
	Group
	// Whole has the whole change of each of its Files, under the file's name and with the facts that are its own.
	Whole []Passage
	// news has what sets its files apart: what they hold beyond a shared edit, or since an earlier answer.
	news     []Passage
	previews map[string]Preview // by path
}

// Passage is some lines of a diff under a heading. Its text is safe to print.
type Passage struct {
	Heading  string
	Facts    []Fact
	IsSignal bool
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
		r.news = append(r.news, news)
	}
	return r
}

// Lead returns what a person must see before the rest: each signal with so many lines
// of the diff, and then what sets the files apart. It is empty if nothing does.
func (r Reading) Lead(lines int) []Passage {
	var lead []Passage
	for _, s := range signalsOf(r.Items) {
		passage := Passage{Heading: s.fact(len(r.Whole) > 1).String(), IsSignal: true}
		if hunk := s.item.linesOf(s.Signal, r.previews[s.item.Change.Path], lines); len(hunk) > 0 && s.Line > 0 {
			passage.Hunks = []patch.Hunk{hunk}
		}
		lead = append(lead, passage)
	}
	if slices.ContainsFunc(r.Items, func(item Item) bool { return item.Since.Exists() }) {
		return slices.Concat(r.news, lead) // the signals may have been answered too
	}
	return append(lead, r.news...)
}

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
	lines := []string{Join("  ", p.Heading, p.Summary())}
	for _, fact := range p.Facts {
		lines = append(lines, fact.String())
	}
	return append(lines, p.Lines()...)
}
