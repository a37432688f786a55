package terminal

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"gitvow/card"
	"gitvow/card/style"
	"gitvow/findings"
)

// page is what fills the screen.
type page int

const (
	pageFindings page = iota
	pageTrailers
	pageHelp
)

// model is the state of the card on screen.
type model struct {
	card    card.Card
	diffs   card.Diffs
	opts    Options
	palette style.Palette
	now     func() time.Time

	width, height int
	page          page
	selected      int   // an item of the selected change
	together      bool  // the next answer is for every unanswered finding under the selected one's rule
	zoomed        bool  // the list gives its room to the diff
	form          *form // the details of an answer being typed, if any
	scroll        int   // rows of the pane that are above its top
	details       details
	seen          map[card.Sighting]bool // the signals that have been on screen
	opened        map[string]bool        // the keys of the changes that have
	notice        string                 // shown until the next key
	history       []step
	typedAt       time.Time // when the person last typed something that was not meant for the card
	finished      bool
}

// step is what undo returns to.
type step struct {
	card     card.Card
	selected int
	keyedAt  time.Time // zero unless a single key gave the answer
}

func newModel(c card.Card, diffs card.Diffs, opts Options, palette style.Palette) *model {
	// The size stands in for that of a terminal that reports none.
	m := &model{card: c, diffs: diffs, opts: opts, palette: palette, now: time.Now, width: 80, height: 24}
	m.seen, m.opened = map[card.Sighting]bool{}, map[string]bool{}
	if open := c.Unanswered(); len(open) > 0 {
		m.selected = open[0]
	}
	return m
}

func (m *model) Init() tea.Cmd { return nil }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			m.width, m.height = msg.Width, msg.Height
		}
	case tea.KeyMsg:
		if leave := m.press(msg); leave {
			return m, tea.Quit
		}
	}
	return m, nil
}

func (m *model) item() card.Item { return m.card.Items[m.selected] }

func (m *model) show(p page) { m.page, m.scroll, m.together = p, 0, false }

func (m *model) selectItem(n int) {
	m.selected = n
	m.show(pageFindings)
}

// place returns the card's changes, and the index of the selected one.
func (m *model) place() (groups []card.Group, at int) {
	groups = m.card.Groups()
	return groups, slices.IndexFunc(groups, func(g card.Group) bool { return m.selected < g.First+len(g.Items) })
}

func (m *model) group() card.Group {
	groups, at := m.place()
	return groups[at]
}

// move selects the change that is so many further on, or the one at that end.
func (m *model) move(by int) {
	groups, at := m.place()
	m.selectItem(groups[max(min(at+by, len(groups)-1), 0)].First)
}

// split takes the selected change's files one by one.
func (m *model) split() {
	if g := m.group(); len(g.Items) > 1 {
		m.history = append(m.history, step{card: m.card, selected: m.selected})
		m.card = m.card.Split(g)
		m.selectItem(g.First)
	}
}

// targets returns the items that the next answer is for.
func (m *model) targets() []int {
	if m.together {
		return sameRule(m.card, m.group())
	}
	return m.group().Indexes()
}

// sameRule returns the items of a change, and of the unanswered changes that are wholly under its rule.
func sameRule(c card.Card, selected card.Group) []int {
	unlike := func(item card.Item) bool { return item.Answered() || !item.SameRule(selected.Items[0]) }
	var items []int
	for _, g := range c.Groups() {
		if g.First == selected.First || !slices.ContainsFunc(g.Items, unlike) {
			items = append(items, g.Indexes()...)
		}
	}
	return items
}

// answer gives items a reply, and moves on to the next unanswered one or to the trailers.
func (m *model) answer(reply findings.Reply, items []int) {
	m.history = append(m.history, step{card: m.card, selected: m.selected})
	m.card = m.card.With(reply, m.answerable(reply.Choice, items)...)
	open := m.card.Unanswered()
	if len(open) == 0 {
		m.show(pageTrailers)
		return
	}
	next, _ := slices.BinarySearch(open, m.selected)
	m.selectItem(open[next%len(open)])
}

// accept is the answer that takes a single key.
func (m *model) accept(items []int) {
	m.answer(findings.Reply{Choice: findings.Accept}, items)
	m.history[len(m.history)-1].keyedAt = m.now()
}

// acceptRest passes over secrets and unseen signals, and turns to the first of those.
func (m *model) acceptRest() {
	shown, scroll := m.group().First, m.scroll
	if ready := m.answerable(findings.Accept, m.card.Rest()); len(ready) > 0 {
		m.accept(ready)
	}
	rest, open := m.card.Rest(), m.card.Unanswered()
	switch {
	case slices.Contains(rest, shown):
		m.selectItem(shown)
		m.scroll = scroll
		m.turnToUnseen()
	case len(rest) > 0:
		m.selectItem(rest[0])
	case len(open) > 0:
		m.selectItem(open[0])
		m.notice = "A secret takes an answer of its own."
	default:
		m.show(pageTrailers)
	}
}

// undo takes back the last answer or, with none left, one that the card came with.
func (m *model) undo() {
	switch {
	case len(m.history) > 0:
		last := m.history[len(m.history)-1]
		m.card, m.history = last.card, m.history[:len(m.history)-1]
		m.selectItem(last.selected)
	case m.item().Answered():
		m.card = m.card.With(findings.Reply{}, m.group().Indexes()...)
		m.show(pageFindings)
	default:
		m.notice = "Nothing to undo."
	}
}
