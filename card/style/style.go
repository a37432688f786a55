// Package style is the one palette of everything that gitvow draws.
//
// It uses only the terminal's own sixteen colours, which its theme has already
// tuned to a light or dark background, so the terminal is never queried. Pipes
// and NO_COLOR get plain text.
package style

import (
	"io"

	"github.com/charmbracelet/lipgloss"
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
