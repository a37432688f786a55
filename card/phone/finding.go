package phone

import (
	"fmt"
	"strings"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/gitx/patch"
)

// Finding words the item of a card at an index. Its answers are findings.Choices.
// If the change cannot be shown whole, only those that stop the commit are offered.
func Finding(c card.Card, index int, diffs card.Diffs) Message {
	item := c.Items[index]
	readable := true
	preview := item.Preview(func(item card.Item) (patch.Diff, error) {
		d, err := diffs(item)
		readable = err == nil && d.Content != patch.Binary && d.Content != patch.TooLarge
		return d, err
	})
	lines := []string{card.Join(", ", item.Title(), preview.Summary())}
	for _, fact := range item.Facts() {
		lines = append(lines, fact.String())
	}
	e := excerptOf(card.Join("\n\n", strings.Join(lines, "\n"), strings.Join(preview.Lines(), "\n")))
	if !readable {
		e.flaw = "Its change cannot be shown as text"
	}
	var notes []string
	if c.Subject != "" {
		notes = []string{"Commit: " + c.Subject}
	}
	body, whole := e.compose(notes, "so it can be accepted only at the terminal")
	m := Message{Title: titleOf(fmt.Sprintf("%s: finding %d of %d", card.Join(" on ", c.Repo, c.Branch), index+1, len(c.Items))), Body: body}
	for _, choice := range []findings.Choice{findings.SendBack, findings.Accept, findings.Decline} {
		if whole || c.Stops(item, choice) {
			m.Buttons = append(m.Buttons, Button{c.Label(item, choice), Answer(choice)})
		}
	}
	return m
}
