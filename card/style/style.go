// Package style is the one palette of everything that gitvow draws.
//
// It uses only the terminal's own sixteen colours, which its theme has already
// tuned to a light or dark background, so the terminal is never queried. Pipes
// and NO_COLOR get plain text.
package style

import (
	"io"
	"math"
	"os"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"
)

// Palette is the styles for one output.
type Palette struct {
	Renderer *lipgloss.Renderer

	Plain, Strong, Faint lipgloss.Style
	Accent               lipgloss.Style // commands to type, and whatever is selected
	Good, Warn, Bad      lipgloss.Style
}

// For returns the palette that suits out.
func For(out io.Writer) Palette {
	renderer := lipgloss.NewRenderer(out)
	plain := renderer.NewStyle()
	return Palette{
		Renderer: renderer,
		Plain:    plain,
		Strong:   plain.Bold(true),
		Faint:    plain.Faint(true),
		Accent:   plain.Foreground(lipgloss.Color("5")),
		Good:     plain.Foreground(lipgloss.Color("2")),
		Warn:     plain.Foreground(lipgloss.Color("3")),
		Bad:      plain.Foreground(lipgloss.Color("1")),
	}
}

// Width returns the columns of a terminal. A pipe has no limit.
func Width(out io.Writer) int {
	const narrowest = 60
	if file, isFile := out.(*os.File); isFile {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return max(width, narrowest)
		}
	}
	return math.MaxInt32
}

// Wrap breaks text into rows at spaces and after some other signs. A hyphen is none, since it is part of options and
// of rules' names.
func Wrap(text string, width int, after string) string {
	const unbreakable = "\u2011"
	if strings.Contains(text, unbreakable) {
		return ansi.Wrap(text, width, after)
	}
	return strings.ReplaceAll(ansi.Wrap(strings.ReplaceAll(text, "-", unbreakable), width, after), unbreakable, "-")
}

// Hanging wraps text that starts in a column so that it stays there.
func Hanging(text string, column, width int) string {
	if len(text) <= width-column && !strings.Contains(text, "\n") {
		return text
	}
	return strings.ReplaceAll(Wrap(text, width-column, ""), "\n", "\n"+strings.Repeat(" ", column))
}
