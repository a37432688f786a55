package undo

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"

	"gitvow/card/style"
	"gitvow/findings/plain"
	"gitvow/gate/keep"
	"gitvow/gitx"
)

// largestPreview bounds what is read of a copy, and of what has replaced it.
const largestPreview = 256 << 10

// preview returns the lines that show what restoring an item would do.
func (s Shelf) preview(item keep.Item, state keep.State, ink style.Palette) []string {
	switch {
	case item.Tip != nil:
		return []string{fmt.Sprintf("%.10s %s", plain.Line(string(item.Tip.Commit)), plain.Line(item.Tip.Subject))}
	case item.Mode.IsDir():
		return []string{"An empty folder."}
	case item.Database:
		return []string{"A SQLite database. Stop what has it open before you restore it."}
	}
	start, err := s.Store.Head(item.Copy, largestPreview)
	switch {
	case err != nil:
		return []string{ink.Bad.Render(plain.Line(err.Error()))}
	case item.Mode&fs.ModeSymlink != 0:
		return []string{"A symlink to " + plain.Line(string(start))}
	case slices.Contains(start, 0):
		return []string{"A binary file of " + keep.Size(item.Size) + "."}
	}
	now, err := gitx.ReadRegular(item.Path, largestPreview)
	if state == keep.Changed && err == nil && item.Size <= largestPreview && now != string(start) {
		return difference(now, string(start), ink)
	}
	var lines []string
	for line := range strings.Lines(string(start)) {
		lines = append(lines, visible(line))
	}
	return lines
}

func visible(line string) string {
	return plain.Line(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
}

// difference shows the lines that would go and those that would come back, with a few of those around them.
func difference(now, kept string, ink style.Palette) []string {
	const context = 2
	var lines []string
	parts := diff.Do(now, kept)
	for i, part := range parts {
		own := slices.Collect(strings.Lines(part.Text))
		for at, line := range own {
			followsChange, leadsToChange := i > 0 && at < context, i < len(parts)-1 && at >= len(own)-context
			switch {
			case part.Type == diffmatchpatch.DiffInsert:
				lines = append(lines, ink.Good.Render("+ "+visible(line)))
			case part.Type == diffmatchpatch.DiffDelete:
				lines = append(lines, ink.Bad.Render("- "+visible(line)))
			case followsChange || leadsToChange:
				lines = append(lines, "  "+visible(line))
			case at == context:
				lines = append(lines, ink.Faint.Render("  ⋯"))
			}
		}
	}
	return lines
}
