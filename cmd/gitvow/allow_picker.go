package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"gitvow/card/style"
)

var (
	errNothingPicked = errors.New("nothing was picked")
	errNoTerminal    = errors.New("nothing was allowed, since there is no terminal to ask on")
)

// option is one choice in a picker. Its texts are safe to print.
type option struct {
	label, note string
	whole       bool // the note is what the person agrees to, so it is never cut
}

// pick asks for one of up to nine options, and returns its index. What does not fit the screen is printed,
// and asked by number.
func pick(out io.Writer, question string, options []option) (int, error) {
	p := &picker{question: question, options: options, palette: style.For(out), width: outputWidth()}
	if !isTerminal(os.Stdin) {
		fmt.Fprint(out, p.list(-1))
		return 0, errNoTerminal
	}
	spoken := os.Getenv("ACCESSIBLE") != "" || os.Getenv("TERM") == "dumb"
	if spoken || !isTerminal(os.Stdout) || strings.Count(p.View(), "\n") >= outputHeight() {
		return p.askByNumber(out)
	}
	if _, err := tea.NewProgram(p, tea.WithOutput(out)).Run(); err != nil || !p.picked {
		return 0, errors.Join(errNothingPicked, err)
	}
	return p.cursor, nil
}

type picker struct {
	question      string
	options       []option
	palette       style.Palette
	width, cursor int
	picked, done  bool
}

func (p *picker) askByNumber(out io.Writer) (int, error) {
	fmt.Fprintf(out, "%sType its number, or nothing to leave: ", p.list(-1))
	reply, _ := bufio.NewReader(os.Stdin).ReadString('\n') // no reply picks nothing
	number, err := strconv.Atoi(strings.TrimSpace(reply))
	if err != nil || number < 1 || number > len(p.options) {
		return 0, errNothingPicked
	}
	return number - 1, nil
}

func (p *picker) Init() tea.Cmd { return nil }

func (p *picker) Update(message tea.Msg) (tea.Model, tea.Cmd) {
	if size, ok := message.(tea.WindowSizeMsg); ok && size.Width > 0 {
		p.width = size.Width
	}
	key, ok := message.(tea.KeyMsg)
	if !ok || p.done {
		return p, nil
	}
	switch name := key.String(); name {
	case "up", "k", "shift+tab":
		p.cursor = max(p.cursor-1, 0)
	case "down", "j", "tab":
		p.cursor = min(p.cursor+1, len(p.options)-1)
	case "enter", "esc", "q", "ctrl+c", "ctrl+d":
		p.picked, p.done = name == "enter", true
		return p, tea.Quit
	default:
		if number, err := strconv.Atoi(name); err == nil && number >= 1 && number <= len(p.options) {
			p.cursor = number - 1
		}
	}
	return p, nil
}

func (p *picker) View() string {
	if p.done {
		return ""
	}
	return p.list(p.cursor) + "\n" + p.palette.Faint.Render("↑↓ move · enter choose · esc leave") + "\n"
}

// list draws the question and its options, marking the one under the cursor.
func (p *picker) list(cursor int) string {
	const indent = "     "
	room := max(p.width-len(indent), 20)
	lines := []string{p.palette.Strong.Render(p.question)}
	for i, o := range p.options {
		mark, labelInk, noteInk := " ", p.palette.Plain, p.palette.Faint
		if i == cursor {
			mark, labelInk, noteInk = "❯", p.palette.Accent, p.palette.Plain
		}
		lines = append(lines, labelInk.Render(fmt.Sprintf("%s %d  %s", mark, i+1, ansi.Truncate(o.label, room, "…"))))
		note := ansi.Truncate(o.note, room, "…")
		if o.whole {
			note = style.Wrap(o.note, room, "")
		}
		for line := range strings.SplitSeq(note, "\n") {
			lines = append(lines, indent+noteInk.Render(line))
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
