package dialog

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"gitvow/card"
	"gitvow/card/question"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// topic is what one question is about: a finding, or several under one rule.
type topic struct {
	card     card.Card
	items    []int
	previews []card.Preview // one for each of items
}

func newTopic(c card.Card, items []int, diffs card.Diffs) topic {
	t := topic{card: c, items: items}
	for _, n := range items {
		t.previews = append(t.previews, c.Items[n].Preview(diffs))
	}
	return t
}

func (t topic) first() card.Item { return t.card.Items[t.items[0]] }

func (t topic) withPreviews() question.Question {
	q := question.Question{Header: t.header(), Text: t.text(nil, "")}
	for _, choice := range card.Choices() {
		preview := "```diff\n" + strings.Join(fit(t.diff(), 3000), "\n") + "\n```"
		q.Options = append(q.Options, question.Option{Label: t.card.Label(choice), Description: t.effect(choice), Preview: preview})
	}
	return q
}

func (t topic) plain() question.Question {
	q := question.Question{Header: t.header(), Text: t.text(t.diff(), "")}
	for _, choice := range card.Choices() {
		q.Options = append(q.Options, question.Option{Label: t.card.Label(choice), Description: t.effect(choice)})
	}
	return q
}

func (t topic) header() string {
	return fmt.Sprintf("Finding %d", t.items[0]+1)
}

func (t topic) effect(choice findings.Choice) string {
	return string(choice)
}

func (t topic) text(diff []string, hint string) string {
	var lines []string
	for i, n := range t.items {
		lines = append(lines, card.Join("  ", t.card.Items[n].Title(), t.previews[i].Summary()))
	}
	for _, fact := range t.first().Facts() {
		lines = append(lines, fmt.Sprintf("%s: %s", fact.Label, fact.Text))
	}
	lines = append(lines, diff...)
	ending := card.Join(" ", hint, reference(t.card, t.items))
	return strings.Join(append(fit(lines, maxText-len(ending)), ending), "\n")
}

func (t topic) diff() []string {
	var lines []string
	for _, preview := range t.previews {
		lines = append(lines, preview.Lines()...)
	}
	return lines
}

// fit keeps as many lines as take up to limit characters, and says how many it left out.
func fit(lines []string, limit int) []string {
	for i, line := range lines {
		if limit -= utf8.RuneCountInString(line) + 1; limit < 60 {
			return append(lines[:i:i], "… "+plain.Count(len(lines)-i, "more line")+": see gitvow review")
		}
	}
	return lines
}
