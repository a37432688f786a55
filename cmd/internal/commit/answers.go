package commit

import (
	"strings"
	"time"

	"gitvow/card"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/redact"
)

// Answer keeps the replies on a card as answers by its By. One that the store holds already keeps its own name and way.
func (f Flow) Answer(c card.Card, via findings.Via) error {
	held, _, err := f.current(stop{Card: c, At: time.Now()})
	if err != nil {
		return err
	}
	return f.store().Keep(answersOn(changedOn(c, held), via)...)
}

// Decide gives one reply to some of a card's items, by their indexes, and returns
// the answers kept. In a name other than the card's own, they are relayed ones.
func (f Flow) Decide(by string, c card.Card, reply findings.Reply, items []int) ([]findings.Answer, error) {
	via := findings.ViaCLI
	if !strings.EqualFold(by, c.By) {
		via = findings.ViaRelayed
	}
	replied := c.With(reply, items...)
	c.By, c.Items = by, nil
	for _, i := range items {
		c.Items = append(c.Items, replied.Items[i])
	}
	answers := answersOn(c, via)
	return answers, f.store().Keep(answers...)
}

func answersOn(c card.Card, via findings.Via) []findings.Answer {
	now := time.Now().UTC()
	var answers []findings.Answer
	for _, it := range lists.Where(c.Items, card.Item.Answered) {
		it.Reply.Reason = redact.Text(it.Reply.Reason)
		answers = append(answers, it.Answer(c.By, via, now))
	}
	return answers
}

// changedOn returns the items of a card whose replies are not those on an earlier form of it.
func changedOn(c, earlier card.Card) card.Card {
	replies := make(map[string]findings.Reply, len(earlier.Items))
	for _, it := range earlier.Items {
		replies[it.Finding.Text] = it.Reply
	}
	c.Items = lists.Where(c.Items, func(it card.Item) bool { return it.Reply != replies[it.Finding.Text] })
	return c
}
