// Package dialog puts a card to a person through the question tool of their
// agent's client, and reads the answers back.
//
// A question counts only for the exact changes that it was asked about. Words
// that do not plainly give an answer send the change back, and a skipped
// question stays unanswered.
package dialog

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/card/question"
)

const (
	maxQuestions = 4 // in one dialog
	// Up to this many findings get a question each. More are grouped by rule.
	maxSingles = 2 * maxQuestions
	// A group is as large as can be listed in this many bytes, which leaves its question room for the rest.
	maxListing = 1400
)

// Page returns the next questions about the card's unanswered findings, at most
// four, for a client that shows a preview beside each option and takes a note
// with it. Ask them, Read the responses, and repeat while Page returns any and
// the card has not Stopped.
func Page(c card.Card, diffs card.Diffs) []question.Question {
	return page(c, diffs, topic.withPreviews)
}

// PlainPage is Page for a client that shows only a question's text and options.
func PlainPage(c card.Card, diffs card.Diffs) []question.Question {
	return page(c, diffs, topic.plain)
}

func page(c card.Card, diffs card.Diffs, layout func(topic) question.Question) []question.Question {
	if c.OfCalls() {
		layout = topic.call
	}
	var questions []question.Question
	for _, items := range nextGroups(c) {
		questions = append(questions, layout(newTopic(c, items, diffs)))
	}
	return questions
}

// Fits reports whether a dialog can show all of a card's one call. Nobody may allow what they have not seen.
func Fits(c card.Card) bool {
	const mostLines = 20
	text := newTopic(c, []int{0}, nil).call().Text
	return len(text) <= maxBytes && strings.Count(text, "\n") < mostLines
}

// nextGroups picks the unanswered items for each question of the next dialog.
func nextGroups(c card.Card) [][]int {
	open := c.Unanswered()
	var groups [][]int
	var full [maxQuestions]bool
next:
	for _, n := range open {
		for i, group := range groups {
			if len(open) <= maxSingles || full[i] || !c.Items[group[0]].SameRule(c.Items[n]) {
				continue
			}
			larger := append(slices.Clone(group), n)
			full[i] = listingSize(c, larger) > maxListing
			if !full[i] {
				groups[i] = larger
				continue next
			}
		}
		if len(groups) < maxQuestions {
			groups = append(groups, []int{n})
		}
	}
	return groups
}

// reference ends a question, tying it to the exact changes, or the call, that it is about.
func reference(c card.Card, items []int) string {
	hash := sha256.New()
	for _, n := range items {
		fmt.Fprintln(hash, c.Items[n].Key())
	}
	return fmt.Sprintf("[%x]", hash.Sum(nil)[:6])
}
