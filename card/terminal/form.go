package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"unicode"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/huh"

	"gitvow/card/style"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// blank is one part of a reply that a person can type.
type blank struct {
	label, hint string
	value       *string
}

// blanks returns the parts of a reply that go with its choice. None is required.
func blanks(reply *findings.Reply, owner string) []blank {
	reason := blank{"Reason", "optional; goes into the commit message", &reply.Reason}
	switch reply.Choice {
	case findings.Accept:
		return []blank{{"Scope", "optional; where this holds, such as staging", &reply.Scope}, reason}
	case findings.Refer:
		return []blank{{"To", cmp.Or(plain.Line(owner), "who should decide"), &reply.To}, reason}
	case findings.SendBack:
		return []blank{{"Note", "what the agent should change", &reply.Reason}}
	}
	return []blank{reason}
}

// form takes the blanks of one reply. It drives huh's fields itself, because a
// huh.Form moves the focus by message, and keys typed quickly overtake that.
type form struct {
	reply  findings.Reply
	inputs []*huh.Input
	focus  int
}

func (m *model) openForm(choice findings.Choice) {
	f := &form{reply: findings.Reply{Choice: choice}}
	if given := m.item().Reply; given.Choice == choice {
		f.reply.Scope, f.reply.To, f.reply.Reason = plain.Line(given.Scope), plain.Line(given.To), plain.Line(given.Reason)
	}
	theme := formTheme(m.palette)
	for _, b := range blanks(&f.reply, m.card.Owner(m.targets()...)) {
		input := huh.NewInput().Title(fmt.Sprintf("%-*s", labelWidth, b.label)).Prompt("❯ ").Placeholder(b.hint).Inline(true).Value(b.value)
		input.WithTheme(theme)
		f.inputs = append(f.inputs, input)
	}
	f.inputs[0].Focus()
	m.form = f
}

// press handles a key, and returns the reply once Enter has left the last blank.
func (f *form) press(key tea.KeyMsg) (reply findings.Reply, done bool) {
	switch {
	case isEnter(key) && f.focus == len(f.inputs)-1:
		return f.reply, true
	case isEnter(key), key.Type == tea.KeyTab, key.Type == tea.KeyDown:
		f.move(1)
	case key.Type == tea.KeyShiftTab, key.Type == tea.KeyUp:
		f.move(len(f.inputs) - 1)
	default:
		if key.Type == tea.KeyRunes {
			key.Runes = slices.DeleteFunc(key.Runes, func(r rune) bool { return plain.Hidden(r) && !unicode.IsSpace(r) })
			key.Paste = true // or a burst that spells "end" or "up" is taken for that key
		}
		f.inputs[f.focus].Update(key)
	}
	return findings.Reply{}, false
}

func (f *form) move(by int) {
	f.inputs[f.focus].Blur()
	f.focus = (f.focus + by) % len(f.inputs)
	f.inputs[f.focus].Focus()
}

func (f *form) rows(width int) []string {
	rows := make([]string, len(f.inputs))
	for i, input := range f.inputs {
		rows[i] = input.WithWidth(max(width, 2*labelWidth)).View()
	}
	return rows
}

// formTheme dresses huh's fields in the palette. Its own themes would query the terminal.
func formTheme(p style.Palette) *huh.Theme {
	text := huh.TextInputStyles{Cursor: p.Accent, CursorText: p.Plain, Placeholder: p.Faint, Prompt: p.Accent, Text: p.Plain}
	theme := &huh.Theme{
		Focused: huh.FieldStyles{Base: p.Plain, Title: p.Strong, TextInput: text},
		Blurred: huh.FieldStyles{Base: p.Plain, Title: p.Faint, TextInput: text},
	}
	theme.Blurred.TextInput.Prompt = p.Plain.Transform(func(string) string { return "  " })
	return theme
}
