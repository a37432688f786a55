// Package dialog puts a card to a person through the question tool of their
// agent's client, and reads the answers back.
//
// A question counts only for the exact changes that it was asked about. Words
// that do not plainly give an answer send the change back, and a skipped
// question stays unanswered. A change with more signals than one question can show
// takes several, and is accepted only once all of them are.
package dialog

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/card/question"
)

const maxQuestions = 4 // in one dialog

// Client is where the questions are shown.
type Client struct {
	// Previews means that it shows a panel beside each option, and takes a note with it.
	Previews bool
	// PageSize is how many questions one dialog holds, or zero for the most that any does.
	PageSize int
	// Columns and Rows are the size of its terminal, or zero if that is not known.
	Columns, Rows int
}

// Page returns the next questions about the card's unanswered findings, as many as one dialog holds.
// Ask them, Read the responses, and repeat while Page returns any and the card has not Stopped.
func Page(c card.Card, diffs card.Diffs, client Client, tally Tally) []question.Question {
	layout := topic.plain
	if c.OfCalls() {
		layout = topic.call
	} else if client.Previews {
		layout = topic.withPreviews
	}
	var questions []question.Question
	groups, pageSize := askable(c), min(cmp.Or(client.PageSize, maxQuestions), maxQuestions)
	open := slices.DeleteFunc(slices.Clone(groups), func(g card.Group) bool { return g.Items[0].Answered() })
	if len(groups) <= pageSize { // a longer card counts on from one dialog to the next
		groups = open
	}
	for n, g := range open {
		if len(questions) >= pageSize {
			break
		}
		number := len(groups) - len(open) + n + 1 // so that the last question's is the total
		whole := topic{card: c, client: client, Reading: g.Read(diffs), number: number, of: len(groups)}
		for _, t := range whole.shares(tally) {
			q := layout(t)
			q.Share = t.share
			for _, item := range g.Items {
				q.About = append(q.About, reference(item))
			}
			questions = append(questions, q)
		}
	}
	return questions[:min(len(questions), pageSize)]
}

// Fits reports whether a dialog can show all of a card's one call. Nobody may allow what they have not seen.
func Fits(c card.Card) bool {
	const mostLines = 20
	text := topic{card: c, Reading: c.Groups()[0].Read(nil)}.call().Text
	return len(text) <= maxBytes && strings.Count(text, "\n") < mostLines
}

// askable returns the card's changes, with any divided whose files one question could not name.
// One edit in many files stays whole, since its question says all that they hold.
func askable(c card.Card) []card.Group {
	const mostFiles, mostBytes = 12, 900
	var groups []card.Group
	for _, g := range c.Groups() {
		from, size := 0, 0
		for n, item := range g.Items {
			size += len(item.Action())
			full := n-from == mostFiles || size > mostBytes
			if full && n > from && !g.IsOneEdit() {
				groups, from, size = append(groups, g.Slice(from, n)), n, len(item.Action())
			}
		}
		groups = append(groups, g.Slice(from, len(g.Items)))
	}
	return groups
}

// reference ties a question to an exact change or call.
func reference(item card.Item) string {
	sum := sha256.Sum256([]byte(item.Key()))
	return fmt.Sprintf("%x", sum[:16])
}
