package phone

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/gitx/patch"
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

// Item words the item of a card at an index. If it cannot be shown whole, no button lets it go ahead.
func Item(c card.Card, index int, diffs card.Diffs) Message {
	item := c.Items[index]
	var facts []string
	for _, fact := range item.Facts() {
		facts = append(facts, fact.String())
	}
	if item.Call != nil {
		m := callMessage(*item.Call, facts)
		m.Title = titleOf(card.Join(": ", c.Repo, item.Title()))
		return m
	}

	readable := true
	preview := item.Preview(func(item card.Item) (patch.Diff, error) {
		d, err := diffs(item)
		readable = err == nil && d.Content != patch.Binary && d.Content != patch.TooLarge
		return d, err
	})
	head := card.Join("\n", card.Join(", ", item.Title(), preview.Summary()), strings.Join(facts, "\n"))
	e := excerptOf(card.Join("\n\n", head, strings.Join(preview.Lines(), "\n")))
	if !readable {
		e.flaw = "Its change cannot be shown as text"
	}
	var notes []string
	if c.Subject != "" {
		notes = []string{"Commit: " + c.Subject}
	}
	body, whole := e.compose(notes, "so it can be accepted only at the terminal")
	title := fmt.Sprintf("%s: finding %d of %d", card.Join(" on ", c.Repo, c.Branch), index+1, len(c.Items))
	m := Message{Title: titleOf(title), Body: body}
	for _, choice := range c.Choices() {
		if choice == findings.Refer { // ntfy has room for three buttons
			continue
		}
		if whole || c.Stops(item, choice) {
			m.Buttons = append(m.Buttons, Button{c.Label(item, choice), Answer(choice)})
		}
	}
	return m
}

// callMessage offers Allow for session only where there is room to say what it covers.
func callMessage(call card.Call, facts []string) Message {
	const so = "so it can be allowed only at the terminal"
	e := excerpt{text: call.Text[:min(len(call.Text), maxSource)]}
	if call.Concealed {
		e.flaw = concealed
	}
	once, deny := Button{"Allow once", AllowOnce}, Button{"Deny", Deny}
	if call.Covers != "" {
		covers := "Allow for session covers: " + call.Covers
		body, whole := e.compose(append(slices.Clip(facts), covers), so)
		if whole && strings.HasSuffix(body, covers) {
			return Message{Body: body, Buttons: []Button{once, {"Allow for session", AllowForSession}, deny}}
		}
	}
	body, whole := e.compose(facts, so)
	if !whole {
		return Message{Body: body, Buttons: []Button{deny}}
	}
	return Message{Body: body, Buttons: []Button{once, deny}}
}
