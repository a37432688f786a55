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

	"gitvow/card"
	"gitvow/card/question"
)

// The limits of the clients' dialogs, and of what a person takes in at once.
const (
	maxQuestions = 4
	// Up to this many findings get a question each. More are grouped by rule.
	maxSingles = 2 * maxQuestions
	maxGroup   = 25
	// Claude Code cuts a question at about 2,000 characters.
	maxText = 1900
	// A group's titles may take this many, leaving room for its facts.
	maxGroupTitles = 1000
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
	var questions []question.Question
	all := groups(c)
	for _, items := range all[:min(len(all), maxQuestions)] {
		questions = append(questions, layout(newTopic(c, items, diffs)))
	}
	return questions
}

// groups divides the unanswered items among questions.
func groups(c card.Card) [][]int {
	open := c.Unanswered()
	var all [][]int
	for _, n := range open {
		i := -1
		if len(open) > maxSingles {
			i = slices.IndexFunc(all, func(group []int) bool { return joins(c, group, n) })
		}
		if i < 0 {
			i, all = len(all), append(all, nil)
		}
		all[i] = append(all[i], n)
	}
	return all
}

// joins reports whether item n can share a group's question without any of its facts going unsaid.
func joins(c card.Card, group []int, n int) bool {
	first, item := c.Items[group[0]], c.Items[n]
	if len(group) == maxGroup || !first.SameRule(item) || first.Note != item.Note || first.Owner != item.Owner ||
		!slices.Equal(first.Finding.Evidence, item.Finding.Evidence) {
		return false
	}
	length := len(item.Title())
	for _, member := range group {
		length += len(c.Items[member].Title())
	}
	return length <= maxGroupTitles
}

// reference ends a question, tying it to the exact changes that it is about.
func reference(c card.Card, items []int) string {
	hash := sha256.New()
	for _, n := range items {
		item := c.Items[n]
		change := item.Change
		fmt.Fprintf(hash, "%q %q %o %s %o %s\n", item.Finding.Text, change.Path, change.Old.Mode, change.Old.Blob, change.New.Mode, change.New.Blob)
	}
	return fmt.Sprintf("[%x]", hash.Sum(nil)[:6])
}
