package terminal

import (
	"slices"

	"gitvow/card"
	"gitvow/findings"
)

// A signal can be accepted only once it has been on screen with its line.
// Until then, a key that would accept it turns to it instead.
// A file that stands out among those with one edit must have been opened.

const signalsFirst = "What stands out can be accepted once you have seen it."

// signalRows are the rows of a pane that show one signal.
type signalRows struct {
	signal   card.Sighting
	from, to int
}

// noteSeen records the signals that are on screen. One that is taller than the pane counts at its end.
func (m *model) noteSeen(p pane, rows int) {
	if m.page == pageFindings {
		m.opened[m.group().Key()] = true
	}
	for _, s := range p.signals {
		startShown := s.from >= m.scroll || s.to-s.from > rows
		if startShown && s.to > m.scroll && s.to <= m.scroll+rows {
			m.seen[s.signal] = true
		}
	}
}

// unseen counts the signals of a change that have not been on screen.
func (m *model) unseen(g card.Group) int {
	return len(slices.DeleteFunc(g.Sightings(), func(s card.Sighting) bool { return m.seen[s] }))
}

// turnToUnseen brings up the selected change's next signals, and reports whether there were any.
func (m *model) turnToUnseen() bool {
	l := m.layout()
	signals := m.placePane(l).signals
	at := slices.IndexFunc(signals, func(s signalRows) bool { return !m.seen[s.signal] })
	if at < 0 {
		return false
	}
	if next := signals[at]; next.to-next.from > l.paneRows && next.from <= m.scroll && m.scroll < next.to {
		m.scroll = min(m.scroll+l.paneRows, next.to-l.paneRows)
	} else {
		m.scroll = next.from
	}
	return true
}

// answerable returns those of some items that can take a choice, and says why if that leaves any out.
func (m *model) answerable(choice findings.Choice, items []int) []int {
	if choice != findings.Accept {
		return items
	}
	held := map[int]bool{}
	for _, g := range m.card.Groups() {
		unopened := g.Items[0].StandsOut() && !m.opened[g.Key()]
		if unopened || m.unseen(g) > 0 {
			for _, n := range g.Indexes() {
				held[n] = true
			}
		}
	}
	ready := slices.DeleteFunc(slices.Clone(items), func(n int) bool { return held[n] })
	if len(ready) < len(items) {
		m.notice = signalsFirst
	}
	return ready
}
