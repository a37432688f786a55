// Picture turns a terminal screen, as "tmux capture-pane -e -p" prints it, into an SVG.
// make.sh, beside it, uses it to draw docs/card.svg from the real program.
package main

import (
	"flag"
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/cellbuf"
)

// Sizes, in pixels.
const (
	cellWidth, cellHeight = 9, 20
	margin, titleBar      = 18, 34
)

type theme struct {
	paper, ink string
	colours    [8]string
}

var (
	dark  = theme{"#16181f", "#dde1ea", [8]string{"#16181f", "#f47f86", "#86d495", "#e9c46f", "#7fb2f4", "#c9a0f7", "#7fd3dc", "#dde1ea"}}
	light = theme{"#fdfdfb", "#24272e", [8]string{"#24272e", "#c42b38", "#1d7a38", "#946500", "#1f5fc4", "#8540d0", "#11777f", "#fdfdfb"}}
)

// strokes draw the frame as paths from a cell's centre, since no font's box characters are sure to meet.
var strokes = map[rune]string{
	'─': "m-4.5 0h9", '│': "m0 -10v20", '├': "m0 -10v20m0 -10h4.5", '┤': "m0 -10v20m0 -10h-4.5",
	'╭': "m0 10v-5.5q0 -4.5 4.5 -4.5", '╮': "m0 10v-5.5q0 -4.5 -4.5 -4.5",
	'╰': "m0 -10v5.5q0 4.5 4.5 4.5", '╯': "m0 -10v5.5q0 4.5 -4.5 4.5",
}

func main() {
	onLight := flag.Bool("light", false, "use a light background")
	title := flag.String("title", "", "the window's title")
	flag.Parse()
	capture, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	t := dark
	if *onLight {
		t = light
	}
	fmt.Print(t.draw(strings.TrimSuffix(string(capture), "\n"), *title))
}

func (t theme) draw(capture, title string) string {
	columns := 0
	for line := range strings.Lines(capture) {
		columns = max(columns, ansi.StringWidth(line))
	}
	screen := cellbuf.NewBuffer(columns, cellbuf.Height(capture))
	cellbuf.SetContent(screen, capture)
	width, height := columns*cellWidth+2*margin, screen.Height()*cellHeight+titleBar+margin

	var out, frame strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" font-size="15" `+
		`font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace">`+"\n", width, height)
	fmt.Fprintf(&out, `<rect width="100%%" height="100%%" rx="10" fill="%s"/>`+"\n", t.paper)
	for i, colour := range []string{t.colours[1], t.colours[3], t.colours[2]} {
		fmt.Fprintf(&out, `<circle cx="%d" cy="18" r="5.5" fill="%s"/>`+"\n", margin+5+19*i, colour)
	}
	fmt.Fprintf(&out, `<text x="50%%" y="22" text-anchor="middle" font-size="13" fill="%s" opacity=".55">%s</text>`+"\n", t.ink, html.EscapeString(title))
	for row := range screen.Height() {
		for column := 0; column < columns; {
			x, y := margin+column*cellWidth, titleBar+row*cellHeight
			text, style, cells := word(screen, column, row)
			if stroke, ok := strokes[screen.Cell(column, row).Rune]; ok {
				fmt.Fprintf(&frame, "M%d.5 %d.5%s", x+cellWidth/2, y+cellHeight/2, stroke)
			} else {
				out.WriteString(t.text(x, y, cells*cellWidth, text, style))
			}
			column += cells
		}
	}
	fmt.Fprintf(&out, `<path d="%s" fill="none" stroke="%s" opacity=".35"/>`+"\n</svg>\n", frame.String(), t.ink)
	return out.String()
}

// word returns the letters of one style that start at a cell, or that cell alone if it holds anything else.
func word(screen *cellbuf.Buffer, column, row int) (text string, style cellbuf.Style, cells int) {
	isLetter := func(c *cellbuf.Cell) bool { return c != nil && c.Rune > ' ' && c.Rune <= '~' }
	first := screen.Cell(column, row)
	text, cells = first.String(), max(first.Width, 1)
	for isLetter(first) {
		next := screen.Cell(column+cells, row)
		if !isLetter(next) || !next.Style.Equal(&first.Style) {
			break
		}
		text, cells = text+next.String(), cells+1
	}
	return text, first.Style, cells
}

func (t theme) text(x, y, width int, text string, style cellbuf.Style) (svg string) {
	fill, attributes := t.ink, ""
	if colour, ok := style.Fg.(ansi.BasicColor); ok {
		fill = t.colours[colour%8]
	}
	if style.Attrs&cellbuf.ReverseAttr != 0 {
		svg = fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`+"\n", x, y+1, width, cellHeight-2, fill)
		fill = t.paper
	}
	if style.Attrs&cellbuf.BoldAttr != 0 {
		attributes += ` font-weight="bold"`
	}
	if style.Attrs&cellbuf.FaintAttr != 0 {
		attributes += ` opacity=".55"`
	}
	if strings.TrimSpace(text) == "" {
		return svg
	}
	return svg + fmt.Sprintf(`<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n", x, y+15, width, fill, attributes, html.EscapeString(text))
}
