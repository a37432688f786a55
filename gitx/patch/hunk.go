package patch

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Op is what a change does to a line, as a unified diff marks it.
type Op byte

// The things that can happen to a line.
const (
	Keep   Op = ' '
	Add    Op = '+'
	Remove Op = '-'
)

// Line is one line of a hunk.
type Line struct {
	Op Op
	// Old and New number the line in each version, from 1. In the version that
	// lacks the line, the number is that of the line before.
	Old, New int
	Text     string // with its line ending, which a file's last line may lack
}

// Hunk is a run of changed lines with up to three unchanged ones around each.
type Hunk []Line

const (
	contextLines = 3
	// patience bounds the search for a short diff. Past it the diff is longer, and still exact.
	patience = 250 * time.Millisecond
)

// compare returns every line of both texts, in diff order.
func compare(before, after string) []Line {
	old, now := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	differ := diffmatchpatch.New()
	differ.DiffTimeout = patience
	lines := make([]Line, 0, max(len(old), len(now))+1)
	var line Line
	add := func(op diffmatchpatch.Operation, count int) {
		for range count {
			switch op {
			case diffmatchpatch.DiffInsert:
				line.Op, line.Text, line.New = Add, now[line.New], line.New+1
			case diffmatchpatch.DiffDelete:
				line.Op, line.Text, line.Old = Remove, old[line.Old], line.Old+1
			case diffmatchpatch.DiffEqual:
				line.Op, line.Text, line.Old, line.New = Keep, old[line.Old], line.Old+1, line.New+1
			}
			lines = append(lines, line)
		}
	}
	head, tail := farEnds(old, now)
	numbers := make(map[string]rune, len(old)-head-tail)
	from, to := numbered(old[head:len(old)-tail], numbers), numbered(now[head:len(now)-tail], numbers)
	add(diffmatchpatch.DiffEqual, head)
	for _, run := range differ.DiffMainRunes(from, to, false) {
		add(run.Type, utf8.RuneCountInString(run.Text))
	}
	add(diffmatchpatch.DiffEqual, tail)
	return lines
}

// farEnds returns how many lines at each end are alike, and too far from any change to alter what the differ finds.
// It may slide a change over equal lines, but over no more than the change has itself.
func farEnds(old, now []string) (head, tail int) {
	most := min(len(old), len(now))
	for head < most && old[head] == now[head] {
		head++
	}
	for head+tail < most && old[len(old)-1-tail] == now[len(now)-1-tail] {
		tail++
	}
	margin := max(len(old), len(now)) - head - tail + 1
	return max(head-margin, 0), max(tail-margin, 0)
}

// numbered gives each distinct line a code point, since those are what the differ compares.
func numbered(lines []string, numbers map[string]rune) []rune {
	const firstUnusable, lastUnusable = 0xD800, 0xFFFF // from the surrogates to past the mark of an error
	all := make([]rune, len(lines))
	for i, line := range lines {
		number, known := numbers[line]
		if !known {
			number = rune(len(numbers))
			if number >= firstUnusable {
				number += lastUnusable + 1 - firstUnusable
			}
			numbers[line] = number
		}
		all[i] = number
	}
	return all
}

// hunks drops the unchanged lines that are far from any change.
func hunks(lines []Line) []Hunk {
	var all []Hunk
	start, end := 0, 0 // of the last hunk
	for i, line := range lines {
		if line.Op == Keep {
			continue
		}
		if from := max(i-contextLines, 0); all == nil || from > end {
			start, all = from, append(all, nil)
		}
		end = min(i+1+contextLines, len(lines))
		all[len(all)-1] = lines[start:end:end]
	}
	return all
}
