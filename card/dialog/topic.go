package dialog

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"gitvow/card"
	"gitvow/findings/plain"
	"gitvow/gitx/patch"
)

// The most characters that one part may take of a question, so that it cannot crowd out the others.
const (
	maxTitle   = 250
	maxLine    = 200
	maxSummary = 24
	maxHeader  = 12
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
		t.previews = append(t.previews, c.Items[n].SignalFirst(c.Items[n].Preview(diffs)))
	}
	return t
}

func (t topic) first() card.Item { return t.card.Items[t.items[0]] }

func (t topic) addsSecret() bool {
	return slices.ContainsFunc(t.items, func(n int) bool { return card.AddsSecret(t.card.Items[n].Finding) })
}

// header names the question's tab.
func (t topic) header() string {
	if len(t.items) > 1 {
		return plain.Count(len(t.items), "finding")
	}
	name := plain.Line(path.Base(cmp.Or(t.first().Finding.Subject, "Finding")))
	return strings.TrimSuffix(ansi.Truncate(name, maxHeader, ""), ".") // Claude Code quotes a header with an ellipsis
}

// opening names every finding that the answer is for.
func (t topic) opening() []string {
	if len(t.items) == 1 {
		title := fmt.Sprintf("gitvow %d/%d: %s", t.items[0]+1, len(t.card.Items), plain.Clip(t.first().Title(), maxTitle))
		return []string{card.Join("  ", title, plain.Clip(t.previews[0].Summary(), maxLine))}
	}
	lines := []string{fmt.Sprintf("gitvow: %d of the %d findings still open", len(t.items), len(t.card.Unanswered()))}
	shared := sharedFacts(t.card, t.items)
	for i, n := range t.items {
		lines = append(lines, listing(t.card.Items[n], plain.Clip(t.previews[i].Summary(), maxSummary), shared))
	}
	return lines
}

// listing is an item's line in a group, with the facts that are its own.
func listing(item card.Item, summary string, shared []card.Fact) string {
	parts := []string{card.Join("  ", "  "+item.Title(), summary)}
	for _, fact := range item.Facts() {
		if !slices.Contains(shared, fact) {
			parts = append(parts, plain.Clip(fact.String(), maxLine))
		}
	}
	return strings.Join(parts, " · ")
}

// listingSize is the most bytes that a group's listing can take. It reads no diff.
func listingSize(c card.Card, items []int) (size int) {
	shared := sharedFacts(c, items)
	for _, n := range items {
		size += len(listing(c.Items[n], "", shared)) + maxSummary + len("  …\n")
	}
	return size
}

// sharedFacts returns the facts that hold for all of the items.
func sharedFacts(c card.Card, items []int) []card.Fact {
	shared := c.Items[items[0]].Facts()
	for _, n := range items[1:] {
		facts := c.Items[n].Facts()
		shared = slices.DeleteFunc(shared, func(fact card.Fact) bool { return !slices.Contains(facts, fact) })
	}
	return shared
}

// facts returns the shared facts with at most so many lines of evidence, and whether that is all of them in full.
func (t topic) facts(evidence int) (lines []string, whole bool) {
	whole = true
	for _, fact := range sharedFacts(t.card, t.items) {
		line := plain.Clip(fact.String(), maxLine)
		if fact.Label == card.LabelEvidence {
			if evidence--; evidence < 0 {
				if evidence == -1 {
					lines[len(lines)-1] += " (and more)"
				}
				whole = false
				continue
			}
		}
		lines, whole = append(lines, line), whole && line == fact.String()
	}
	return lines, whole
}

// diff returns one finding's diff with its context, or a group's changed lines.
func (t topic) diff() []string {
	if len(t.items) == 1 {
		return t.previews[0].Lines()
	}
	return t.changes()
}

// changes returns only the added and removed lines. A change that several files share is given once.
func (t topic) changes() []string {
	if len(t.items) == 1 {
		return changedLines(t.previews[0])
	}
	var distinct [][]string
	var first, others []int
	for i, preview := range t.previews {
		lines := changedLines(preview)
		if at := slices.IndexFunc(distinct, func(seen []string) bool { return slices.Equal(seen, lines) }); at >= 0 {
			others[at]++
		} else if lines != nil {
			distinct, first, others = append(distinct, lines), append(first, t.items[i]), append(others, 0)
		}
	}
	var all []string
	for i, lines := range distinct {
		where := plain.Line(t.card.Items[first[i]].Change.Path)
		if others[i] == len(t.items)-1 {
			where = "each of them"
		} else if others[i] > 0 {
			where += fmt.Sprintf(" and %d more", others[i])
		}
		all = append(append(all, "In "+where+":"), lines...)
	}
	return all
}

func changedLines(preview card.Preview) (lines []string) {
	for _, hunk := range preview.Hunks {
		for _, line := range hunk {
			if line.Op != patch.Keep {
				lines = append(lines, string(line.Op)+" "+line.Text)
			}
		}
	}
	return lines
}
