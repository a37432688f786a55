package card

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"unicode"

	"gitvow/gitx/patch"
)

// swap is one text that a change puts in place of another, wherever it does so. Either may be empty.
type swap struct {
	old, new string
	inLine   bool // it is a part of one line
}

// id stands for the swap in a stored card, which holds no content.
func (s swap) id() string {
	sum := sha256.Sum256([]byte(s.old + "\x00" + s.new))
	return hex.EncodeToString(sum[:16])
}

// edit is some lines of one hunk that changed together, and all that happened to them.
type edit struct {
	hunk  int
	lines []int
	swaps []swap
}

// editsOf accounts for every changed line. Lines that are replaced one for one are compared word by word.
func editsOf(hunks []patch.Hunk) []edit {
	var edits []edit
	for h, hunk := range hunks {
		for removed, added := range Runs(hunk) {
			if len(removed) != len(added) {
				whole := swap{old: textOf(hunk, removed), new: textOf(hunk, added)}
				edits = append(edits, edit{h, slices.Concat(removed, added), []swap{whole}})
				continue
			}
			for i, from := range removed {
				edits = append(edits, edit{h, []int{from, added[i]}, swapsIn(hunk[from].Text, hunk[added[i]].Text)})
			}
		}
	}
	return edits
}

// Runs yields the indexes of each run of changed lines in a hunk: those removed, and those added in their place.
func Runs(hunk patch.Hunk) func(yield func(removed, added []int) bool) {
	return func(yield func(removed, added []int) bool) {
		for at := 0; at < len(hunk); at++ {
			var removed, added []int
			for ; at < len(hunk) && hunk[at].Op != patch.Keep; at++ {
				if hunk[at].Op == patch.Remove {
					removed = append(removed, at)
				} else {
					added = append(added, at)
				}
			}
			if len(removed)+len(added) > 0 && !yield(removed, added) {
				return
			}
		}
	}
}

func textOf(hunk patch.Hunk, lines []int) string {
	var text strings.Builder
	for _, at := range lines {
		text.WriteString(hunk[at].Text)
	}
	return text.String()
}

// swapsIn returns what turns one line into another.
func swapsIn(before, after string) []swap {
	old, fresh := wordsOf(before), wordsOf(after)
	if len(old) != len(fresh) {
		return reshaped(old, fresh)
	}
	var swaps []swap
	for from := 0; from < len(old); from++ {
		to := from
		for to < len(old) && old[to] != fresh[to] {
			to++
		}
		if to > from {
			swaps = append(swaps, swapOf(old[from:to], fresh[from:to]))
		}
		from = to
	}
	return swaps
}

// reshaped is swapsIn for lines with different numbers of words: one swap, between the ends that they share.
func reshaped(old, fresh []string) []swap {
	for min(len(old), len(fresh)) > 0 && old[0] == fresh[0] {
		old, fresh = old[1:], fresh[1:]
	}
	for min(len(old), len(fresh)) > 0 && old[len(old)-1] == fresh[len(fresh)-1] {
		old, fresh = old[:len(old)-1], fresh[:len(fresh)-1]
	}
	return []swap{swapOf(old, fresh)}
}

// swapOf joins words into a swap. Shop to Store and SHOP to STORE are then the same as shop to store.
func swapOf(old, fresh []string) swap {
	s := swap{old: strings.Join(old, ""), new: strings.Join(fresh, ""), inLine: true}
	lower := swap{old: strings.ToLower(s.old), new: strings.ToLower(s.new), inLine: true}
	if s.old == "" || s.new == "" || lower.old == lower.new {
		return s
	}
	for _, spell := range []func(string) string{strings.ToUpper, capitalized} {
		if spell(lower.old) == s.old && spell(lower.new) == s.new {
			return lower
		}
	}
	return s
}

func capitalized(word string) string {
	letters := []rune(word)
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}

// wordsOf splits a line into the words of its names, as in get_user and getUser, and single other characters.
func wordsOf(line string) []string {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var words []string
	start, previous := 0, rune(0)
	for at, r := range line {
		hump := unicode.IsLower(previous) && unicode.IsUpper(r)
		continues := inWord(previous) && inWord(r) && !hump
		if at > 0 && !continues {
			words, start = append(words, line[start:at]), at
		}
		previous = r
	}
	return append(words, line[start:])
}

// beyond returns the lines of shown at which hunks do more than some swaps, each after a line of context.
// Both must be the same diff.
func beyond(known []string, hunks, shown []patch.Hunk) []patch.Hunk {
	unknown := func(s swap) bool { return !slices.Contains(known, s.id()) }
	var rest []patch.Hunk
	for _, e := range editsOf(hunks) {
		if !slices.ContainsFunc(e.swaps, unknown) {
			continue
		}
		var part patch.Hunk
		if before := e.lines[0] - 1; before >= 0 && shown[e.hunk][before].Op == patch.Keep {
			part = append(part, shown[e.hunk][before])
		}
		for _, at := range e.lines {
			part = append(part, shown[e.hunk][at])
		}
		rest = append(rest, part)
	}
	return rest
}
