package terminal

import (
	tea "github.com/charmbracelet/bubbletea"

	"gitvow/findings"
)

// press handles a key, and reports whether the card closes.
func (m *model) press(key tea.KeyMsg) (leave bool) {
	m.notice = ""
	switch {
	case m.finished, key.Type == tea.KeyCtrlC:
		return true
	case m.cramped():
		return false
	case m.form != nil:
		m.pressInForm(key)
		return false
	case key.Type == tea.KeyRunes && len(key.Runes) > 1 && !key.Paste: // typed faster than they were read
		return m.pressEach(key.Runes)
	case m.isTyping(key):
		m.noteTyping()
		return false
	case key.String() == "q", key.Type == tea.KeyCtrlD:
		return true
	case m.page == pageTrailers:
		return m.pressOnTrailers(key)
	case m.page == pageHelp:
		if !m.scrollBy(key, true) {
			m.show(pageFindings)
		}
		return false
	}
	m.pressOnFindings(key)
	return false
}

func (m *model) pressEach(letters []rune) (leave bool) {
	for _, letter := range letters {
		if m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{letter}}) {
			return true
		}
	}
	return false
}

func isEnter(key tea.KeyMsg) bool { return key.Type == tea.KeyEnter || key.Type == tea.KeyCtrlJ }

func (m *model) pressOnFindings(key tea.KeyMsg) {
	switch key.String() {
	case "a":
		if !m.turnToUnseen() {
			m.accept(m.targets())
		}
	case "A":
		m.acceptRest()
	case "s":
		if !m.turnToUnseen() {
			m.openForm(findings.Accept)
		}
	case "d":
		m.openForm(findings.Decline)
	case "r":
		m.openForm(findings.Refer)
	case "b":
		if !m.card.Committed {
			m.openForm(findings.SendBack)
		}
	case "u":
		m.undo()
	case "g":
		m.toggleTogether()
	case "x":
		m.split()
	case "z":
		m.zoomed = !m.zoomed
	case "esc":
		m.together, m.zoomed = false, false
	case "?":
		m.show(pageHelp)
	case "up", "k", "shift+tab":
		m.move(-1)
	case "down", "j", "tab":
		m.move(1)
	case "left":
		m.move(-m.layout().listRows)
	case "right":
		m.move(m.layout().listRows)
	case "home":
		m.selectItem(0)
	case "end":
		m.move(len(m.card.Items))
	case "enter", "ctrl+j":
		if m.card.Finished() {
			m.show(pageTrailers)
		} else {
			m.notice = "Enter answers nothing. Press one of the keys below."
		}
	default:
		m.scrollBy(key, false)
	}
}

func (m *model) toggleTogether() {
	if len(sameRule(m.card, m.group())) == len(m.group().Items) {
		m.notice = "No other unanswered finding is under this rule."
		return
	}
	m.together = !m.together
}

func (m *model) pressOnTrailers(key tea.KeyMsg) (leave bool) {
	switch {
	case isEnter(key):
		m.finished = true
	case key.String() == "u":
		m.undo()
	case key.String() == "?":
		m.show(pageHelp)
	case key.Type == tea.KeyEsc, key.Type == tea.KeyLeft, key.Type == tea.KeyBackspace:
		m.show(pageFindings)
	default:
		m.scrollBy(key, true)
	}
	return m.finished
}

func (m *model) pressInForm(key tea.KeyMsg) {
	switch key.Type {
	case tea.KeyEsc:
		m.form = nil
	case tea.KeyPgUp, tea.KeyPgDown:
		m.scrollBy(key, false)
	default:
		if reply, done := m.form.press(key); done {
			m.form = nil
			m.answer(reply, m.targets())
		}
	}
}

// scrollBy moves the pane, and reports whether the key is one that does. The arrows do where there is no list.
func (m *model) scrollBy(key tea.KeyMsg, arrows bool) bool {
	l := m.layout()
	last := m.placePane(l).lastScroll(l.paneRows)
	screenful := max(l.paneRows-1, 1)
	switch name := key.String(); {
	case name == " " && m.scroll >= last:
		m.scroll = 0
	case name == " ", name == "pgdown", name == "ctrl+f":
		m.scroll += screenful
	case name == "pgup", name == "ctrl+b":
		m.scroll -= screenful
	case name == "J", name == "shift+down", arrows && name == "down", arrows && name == "j":
		m.scroll++
	case name == "K", name == "shift+up", arrows && name == "up", arrows && name == "k":
		m.scroll--
	default:
		return false
	}
	m.scroll = max(min(m.scroll, last), 0)
	return true
}
