package patch

import (
	"strings"
	"time"

	"github.com/go-git/go-git/v5/utils/diff"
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
	lines := make([]Line, 0, max(strings.Count(before, "\n"), strings.Count(after, "\n"))+1)
	var line Line
	for _, run := range diff.DoWithTimeout(before, after, patience) {
		for line.Text = range strings.Lines(run.Text) {
			switch run.Type {
			case diffmatchpatch.DiffInsert:
				line.Op, line.New = Add, line.New+1
			case diffmatchpatch.DiffDelete:
				line.Op, line.Old = Remove, line.Old+1
			case diffmatchpatch.DiffEqual:
				line.Op, line.Old, line.New = Keep, line.Old+1, line.New+1
			}
			lines = append(lines, line)
		}
	}
	return lines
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
