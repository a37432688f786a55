package undo

import (
	"fmt"
	"os"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"gitvow/card/style"
	"gitvow/cmd/internal/lists"
	"gitvow/gate/keep"
)

// row is a turn's heading, or one of its copies.
type row struct {
	turn   int // its index in the listing
	item   *keep.Item
	state  keep.State
	picked bool
}

type picker struct {
	Listing
	ink           style.Palette
	rows          []row
	cursor, top   int
	lines         []string // the preview of the row under the cursor
	scroll        int
	width, height int
	confirmed     bool
	revealed      bool // the preview shows its secrets, until the cursor moves
	hides         bool // it has some that it does not show
}

func newPicker(l Listing, ink style.Palette) *picker {
	p := &picker{Listing: l, ink: ink, width: 80, height: 24}
	for i, turn := range l.Turns {
		rows := []row{{turn: i}}
		for _, item := range turn.shown() {
			if state := l.Store.State(item.Copy); state != keep.InPlace {
				rows = append(rows, row{turn: i, item: &item, state: state})
			}
		}
		slices.SortStableFunc(rows[1:], func(a, b row) int { return urgency(*a.item) - urgency(*b.item) })
		if len(rows) > 1 {
			p.rows = append(p.rows, rows...)
		}
	}
	if len(p.rows) > 0 {
		p.moveTo(1)
	}
	return p
}

// urgency puts what was destroyed before what was edited, and the person's before the agent's.
func urgency(item keep.Item) int {
	switch {
	case item.Edited:
		return 2
	case !item.Persons:
		return 1
	}
	return 0
}

// Pick lets the person at the terminal choose among the copies that are not in place, if there are any.
func (l Listing) Pick(in, out *os.File) (picked []keep.Copy, offered bool, err error) {
	p := newPicker(l, style.For(out))
	if len(p.rows) == 0 {
		return nil, false, nil
	}
	if _, err := tea.NewProgram(p, tea.WithInput(in), tea.WithOutput(out), tea.WithAltScreen()).Run(); err != nil {
		return nil, true, err
	}
	return p.chosen(), true, nil
}

// chosen returns what was picked, with the folders that it lay in.
func (p *picker) chosen() []keep.Copy {
	if !p.confirmed {
		return nil
	}
	picked := make([]keep.Turn, len(p.Turns))
	for _, r := range p.rows {
		if r.picked {
			picked[r.turn] = append(picked[r.turn], *r.item)
		}
	}
	return p.withFolders(keep.Best(picked))
}

func (p *picker) Init() tea.Cmd { return nil }

func (p *picker) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		p.width, p.height = msg.Width, msg.Height
		p.moveTo(p.cursor)
	case tea.KeyMsg:
		if msg.Type != tea.KeyRunes || msg.Paste {
			return p, p.press(msg.String())
		}
		for _, key := range msg.Runes { // quick typing comes as one message
			if cmd := p.press(string(key)); cmd != nil {
				return p, cmd
			}
		}
	}
	return p, nil
}

func (p *picker) press(key string) tea.Cmd {
	switch key {
	case "up", "k":
		p.moveTo(p.cursor - 1)
	case "down", "j":
		p.moveTo(p.cursor + 1)
	case "home", "g":
		p.moveTo(0)
	case "end", "G":
		p.moveTo(len(p.rows))
	case "pgdown", "f":
		p.scroll = max(0, min(p.scroll+p.previewHeight(), len(p.lines)-p.previewHeight()))
	case "pgup", "b":
		p.scroll = max(0, p.scroll-p.previewHeight())
	case "v":
		p.revealed = !p.revealed
		p.moveTo(p.cursor)
	case " ", "x":
		p.toggle()
	case "enter":
		if p.count() == 0 {
			p.toggle()
		}
		p.confirmed = true
		return tea.Quit
	case "q", "esc", "ctrl+c":
		return tea.Quit
	}
	return nil
}

// meant returns the rows that the cursor stands for: its own, or for a heading what the turn destroyed.
func (p *picker) meant() []*row {
	at := &p.rows[p.cursor]
	if at.item != nil {
		return []*row{at}
	}
	var destroyed, edited []*row
	for i := p.cursor + 1; i < len(p.rows) && p.rows[i].item != nil; i++ {
		if r := &p.rows[i]; r.item.Edited {
			edited = append(edited, r)
		} else {
			destroyed = append(destroyed, r)
		}
	}
	if len(destroyed) == 0 {
		return edited
	}
	return destroyed
}

func (p *picker) toggle() {
	meant := p.meant()
	pick := slices.ContainsFunc(meant, func(r *row) bool { return !r.picked })
	things := lists.SetBy(meant, func(r *row) string { return r.item.Key() })
	for i := range p.rows { // only one version of a thing can come back
		if r := &p.rows[i]; r.item != nil && things[r.item.Key()] {
			r.picked = false
		}
	}
	for _, r := range meant {
		r.picked = pick
	}
}

func (p *picker) count() (picked int) {
	for _, r := range p.rows {
		if r.picked {
			picked++
		}
	}
	return picked
}

// frameHeight is the lines that are neither list nor preview: the title, the rule, the cause and the keys.
const frameHeight = 4

func (p *picker) listHeight() int    { return max(1, min(len(p.rows), (p.height-frameHeight)/2)) }
func (p *picker) previewHeight() int { return max(1, p.height-frameHeight-p.listHeight()) }

func (p *picker) moveTo(index int) {
	index = max(0, min(index, len(p.rows)-1))
	p.revealed = p.revealed && index == p.cursor
	p.cursor, p.scroll, p.hides = index, 0, false
	p.top = max(0, min(p.top, p.cursor-1), p.cursor-p.listHeight()+1)
	if r := p.rows[p.cursor]; r.item != nil {
		mask := mask{private: isPrivate(r.item.Copy), off: p.revealed}
		p.lines = p.preview(*r.item, r.state, p.ink, &mask)
		p.hides = mask.hid
		return
	}
	p.lines = nil
	for _, r := range p.meant() {
		p.lines = append(p.lines, p.name(r.item.Copy))
	}
}

func (p *picker) View() string {
	lines := []string{p.ink.Strong.Render("Bring back what an agent destroyed")}
	for i := p.top; i < min(len(p.rows), p.top+p.listHeight()); i++ {
		lines = append(lines, p.rowView(i))
	}
	title, why := "the whole turn", "Space picks these:"
	if r := p.rows[p.cursor]; r.item != nil {
		title, why = p.name(r.item.Copy), cause(*r.item)
	}
	position := fmt.Sprintf(" %d/%d ──", p.cursor+1, len(p.rows))
	title = "── " + tail(title, p.width-ansi.StringWidth(position)-5) + " "
	rule := strings.Repeat("─", max(0, p.width-ansi.StringWidth(title+position)))
	lines = append(lines, p.ink.Faint.Render(title+rule+position), p.ink.Faint.Render(why))
	shown := make([]string, p.previewHeight())
	copy(shown, p.lines[p.scroll:])
	lines = append(append(lines, shown...), p.keysView())
	for i, line := range lines {
		lines[i] = ansi.Truncate(line, p.width, "…")
	}
	return strings.Join(lines, "\n")
}

// tail cuts the start off a name, whose end says the most.
func tail(name string, width int) string {
	if excess := ansi.StringWidth(name) - width; excess > 0 {
		return ansi.TruncateLeft(name, excess+1, "…")
	}
	return name
}

func (p *picker) rowView(index int) string {
	r, pointer, ink := p.rows[index], "  ", p.ink.Plain
	if index == p.cursor {
		pointer, ink = p.ink.Accent.Render("❯ "), p.ink.Accent
	}
	if r.item == nil {
		return pointer + ink.Bold(true).Render(p.heading(p.Turns[r.turn]))
	}
	box := "[ ] "
	if r.picked {
		box = p.ink.Good.Render("[x] ")
	}
	facts := fmt.Sprintf(" %-5s  %-8s %9s", whose(*r.item), fate(*r.item, r.state), size(*r.item))
	room := max(8, min(p.width, 100)-len(facts)-len("  [ ] "))
	name := tail(p.name(r.item.Copy), room)
	gap := strings.Repeat(" ", max(0, room-ansi.StringWidth(name)))
	return pointer + box + ink.Render(name) + gap + p.ink.Faint.Render(facts)
}

func (p *picker) keysView() string {
	restore := "restore this"
	if count := p.count(); count > 0 {
		restore = fmt.Sprintf("restore %d", count)
	}
	keys := [][2]string{{"↑↓", "move"}, {"space", "pick"}, {"enter", restore}, {"q", "quit"}}
	if len(p.lines) > p.previewHeight() {
		keys = slices.Insert(keys, 2, [2]string{"pgup pgdn", "scroll"})
	}
	if p.hides {
		keys = slices.Insert(keys, 2, [2]string{"v", "reveal"})
	}
	var parts []string
	for _, key := range keys {
		parts = append(parts, p.ink.Accent.Render(key[0])+" "+p.ink.Faint.Render(key[1]))
	}
	return strings.Join(parts, "   ")
}
