package phone

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// The answers to a call. Those to a finding are its findings.Choices.
const (
	AllowOnce       Answer = "allow-once"
	AllowForSession Answer = "allow-for-session"
	Deny            Answer = "deny"
)

// Reply returns what a button of an Item says.
func (a Answer) Reply() findings.Reply {
	switch a {
	case AllowOnce:
		return findings.Reply{Choice: findings.Accept}
	case AllowForSession:
		return findings.Reply{Choice: findings.Accept, Scope: card.ForSession}
	case Deny:
		return findings.Reply{Choice: findings.SendBack}
	}
	return findings.Reply{Choice: findings.Choice(a)}
}

// Item words one change of a card, or its call. If that cannot be shown whole, no button lets it go ahead.
func (p Phone) Item(c card.Card, g card.Group, diffs card.Diffs) (m Message, whole bool) {
	item := g.Items[0]
	var facts []string
	for _, fact := range g.Facts() {
		if fact.Label != card.LabelTip {
			facts = append(facts, fact.String())
		}
	}
	if item.Call != nil {
		title := titleOf(plain.Join(": ", c.Repo, item.Title()))
		m = callMessage(*item.Call, facts, p.room(title))
		m.Title = title
		return m, len(m.Buttons) > 1
	}

	which := fmt.Sprint("finding ", g.First+1)
	if len(g.Items) > 1 {
		which = fmt.Sprintf("findings %d to %d", g.First+1, g.First+len(g.Items))
	}
	m.Title = titleOf(fmt.Sprintf("%s: %s of %d", plain.Join(" on ", c.Repo, c.Branch), which, len(c.Items)))
	var notes []string
	if g.IsOneEdit() {
		var paths []string
		for _, other := range g.Items[1:] {
			paths = append(paths, other.Change.Path)
		}
		notes = append(notes, "And in "+strings.Join(paths, ", "))
	}
	if c.Subject != "" {
		notes = append(notes, "Commit: "+c.Subject)
	}
	r := g.Read(diffs)
	head := plain.Join("\n", plain.Join(", ", g.Title(), r.Total().Summary()), strings.Join(facts, "\n"))
	change := changeText(r)
	for _, text := range []string{change, withoutContext(change)} {
		e := excerptOf(plain.Join("\n\n", head, text))
		if r.Total().Opaque {
			e.flaw = "Its change cannot be shown as text"
		}
		m.Body, whole = e.compose(p.room(m.Title), notes, "so it can be accepted only at the terminal")
		if whole || len(r.Whole) > 1 { // several files can go one by one instead
			break
		}
	}
	for _, choice := range c.Choices() {
		if choice == findings.Refer { // ntfy has room for three buttons
			continue
		}
		if whole || c.Stops(item, choice) {
			m.Buttons = append(m.Buttons, Button{c.Label(item, choice), Answer(choice)})
		}
	}
	return m, whole
}

// changeText returns a change's lead and then all of it. One file stands for all that hold one edit.
func changeText(r card.Reading) string {
	var parts []string
	lead := r.Lead(1)
	for _, passage := range lead {
		parts = append(parts, strings.Join(passage.Text(), "\n"))
	}
	files := r.Whole
	switch {
	case r.Tells(lead):
		files = nil
	case r.IsOneEdit():
		files = files[:1]
	case len(files) == 1:
		return plain.Join("\n\n", append(parts, strings.Join(files[0].Lines(), "\n"))...)
	}
	for _, file := range files {
		parts = append(parts, strings.Join(file.Text(), "\n"))
	}
	return plain.Join("\n\n", parts...)
}

// withoutContext leaves out the unchanged lines of a diff, which alone start with a space.
func withoutContext(text string) string {
	unchanged := func(line string) bool { return strings.HasPrefix(line, " ") }
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), unchanged), "\n")
}

// callMessage offers Allow for session only where there is room to say what it covers.
func callMessage(call card.Call, facts []string, room int) Message {
	const so = "so it can be allowed only at the terminal"
	e := excerpt{text: call.Text[:min(len(call.Text), maxSource)]}
	if call.Concealed {
		e.flaw = concealed
	}
	once, deny := Button{"Allow once", AllowOnce}, Button{"Deny", Deny}
	if call.Covers != "" {
		covers := "Allow for session covers: " + call.Covers
		body, whole := e.compose(room, append(slices.Clip(facts), covers), so)
		if whole && strings.HasSuffix(body, covers) {
			return Message{Body: body, Buttons: []Button{once, {"Allow for session", AllowForSession}, deny}}
		}
	}
	body, whole := e.compose(room, facts, so)
	if !whole {
		return Message{Body: body, Buttons: []Button{deny}}
	}
	return Message{Body: body, Buttons: []Button{once, deny}}
}
