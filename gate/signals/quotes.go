package signals

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
)

// quoted gives a reading that has neither names nor notes the notes of quoteChange.
func (f *file) quoted(r reading) reading {
	if !r.harmless() && len(r.signals)+len(r.notes) == 0 {
		r.notes = f.quoteChange(r)
	}
	return r
}

// quoteChange shows a reading by a line that goes and one that comes. They are lines of the diff and not facts, since
// a fact may differ for what stands around it.
func (f *file) quoteChange(r reading) (notes []string) {
	switch {
	case !f.old.exists:
		return []string{"adds the file, with " + plain.Count(lineCount(f.new.text()), "line")}
	case !f.new.exists:
		return []string{"deletes the file, with " + plain.Count(lineCount(f.old.text()), "line")}
	}
	lost, gained := f.linesBehind(r)
	isLonger := func(l line) bool { return lost != "" && ciInserted(lost, l.text) != "" }
	if at := slices.IndexFunc(f.added(), isLonger); at >= 0 {
		return []string{"adds " + quote(ciInserted(lost, f.added()[at].text)) + " to: " + quote(lost)}
	}
	if lost != "" {
		notes = append(notes, "removes: "+quote(lost))
	}
	if gained != "" {
		notes = append(notes, "adds: "+quote(gained))
	}
	return notes
}

// linesBehind returns a removed and an added line on which a reading's facts stand, or else the nearest to them.
// Either may be empty.
func (f *file) linesBehind(r reading) (lost, gained string) {
	removed, lostBy := nearestLine(r.removed, f.removed())
	added, gainedBy := nearestLine(r.added, f.added())
	if lostBy > 0 && lostBy > gainedBy {
		removed = ""
	}
	if gainedBy > 0 && gainedBy > lostBy {
		added = ""
	}
	return removed, added
}

// nearestLine returns the first of some changed lines that is nearest to any of some facts, and how far away it is.
func nearestLine(facts []fact, lines []line) (text string, distance int) {
	distance = largestFile
	lines = slices.DeleteFunc(slices.Clone(lines), saysNothing)
	for _, one := range facts {
		at, _ := slices.BinarySearchFunc(lines, one.line, func(l line, number int) int { return l.number - number })
		for _, l := range lines[max(at-1, 0):min(at+1, len(lines))] {
			if away := max(l.number-one.line, one.line-l.number); away < distance {
				text, distance = l.text, away
			}
		}
	}
	return text, distance
}

// changedLineFrom returns the first line, from one on, that is new or stands where another went. A long statement
// begins well before its change.
func (f *file) changedLineFrom(start int) int {
	var lines []int
	for _, l := range slices.DeleteFunc(slices.Clone(f.added()), saysNothing) {
		lines = append(lines, l.number)
	}
	if at := slices.IndexFunc(f.removed(), func(l line) bool { return l.number >= start && !saysNothing(l) }); at >= 0 {
		lines = append(lines, f.whereItStood(f.removed()[at].number))
	}
	if lines = slices.DeleteFunc(lines, func(number int) bool { return number < start }); len(lines) == 0 {
		return start
	}
	return slices.Min(lines)
}

// saysNothing reports whether a line is a comment or only closes a block.
func saysNothing(l line) bool {
	word := strings.Trim(l.text, "{}[](),;-|> ")
	return slices.Contains([]string{"", "fi", "else", "done", "end", "esac"}, word) || strings.HasPrefix(l.text, "# ") ||
		strings.HasPrefix(l.text, "//")
}

// wordChange says how one list of words becomes another, by the part in which they differ. It returns "" if that is
// all of the old one.
func wordChange(before, after []string) string {
	whole, start := len(before), sameStart(before, after)
	before, after = before[start:], after[start:]
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	lost, gained := quote(strings.Join(before, " ")), quote(strings.Join(after, " "))
	switch {
	case lost == gained, len(before) == whole:
		return ""
	case lost == "":
		return "adds " + gained
	case gained == "":
		return "removes " + lost
	}
	return lost + " becomes " + gained
}

// sameStart counts the words with which two lists begin alike.
func sameStart(a, b []string) (same int) {
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return same
}
