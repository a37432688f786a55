package terminal

import (
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// A person who goes on typing their next shell command must not answer the card
// with its letters. A letter that is no key of the card's gives them away: it
// takes back the accepts just before it, and keys count again only after a pause.
const (
	findingKeys = "aAsdrbugxzjkJKq? "
	trailerKeys = "aAujkJKq? " // one accept too many is not typing
	typingPause = 500 * time.Millisecond
)

// isTyping reports whether a key looks meant for something other than the card.
func (m *model) isTyping(key tea.KeyMsg) bool {
	letters := findingKeys
	if m.page == pageTrailers {
		letters = trailerKeys
	}
	isNoKey := key.Paste || key.Alt || !strings.Contains(letters, string(key.Runes))
	if key.Type == tea.KeyRunes && isNoKey {
		return true
	}
	typesText := key.Type == tea.KeyRunes || key.Type == tea.KeySpace || isEnter(key)
	return m.recent(m.typedAt) && typesText
}

func (m *model) noteTyping() {
	for len(m.history) > 0 && m.recent(m.history[len(m.history)-1].keyedAt) {
		m.undo()
	}
	m.typedAt, m.together = m.now(), false
	m.notice = "That looked like typing, so it was ignored."
}

func (m *model) recent(t time.Time) bool { return m.now().Sub(t) < typingPause }
