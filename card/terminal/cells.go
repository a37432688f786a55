package terminal

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gitvow/card/style"
)

// pad makes styled text exactly width cells wide.
func pad(text string, width int) string {
	text = ansi.Truncate(text, max(width, 0), "…")
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}

// shorten cuts the middle out of plain text, since a path's two ends say the most.
func shorten(text string, width int) string {
	excess := ansi.StringWidth(text) - width
	if excess <= 0 || width < 8 {
		return ansi.Truncate(text, max(width, 0), "…")
	}
	head := width / 3
	// The tail may start with half of a wide character, hence the spare cell.
	return ansi.Truncate(text, head, "") + "…" + ansi.TruncateLeft(text, head+excess+2, "")
}

// wrap breaks plain text into rows, at spaces where it can.
func wrap(text string, width int) []string {
	var rows []string
	for row := range strings.SplitSeq(style.Wrap(text, max(width, 2), "/"), "\n") {
		rows = append(rows, chop(row, width)...)
	}
	return rows
}

// chop breaks plain text into rows that, joined, are the text.
func chop(text string, width int) []string {
	if len(text) <= width {
		return []string{text}
	}
	return strings.Split(ansi.Hardwrap(text, max(width, 2), true), "\n")
}
