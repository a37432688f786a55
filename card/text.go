package card

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitvow/findings/plain"
)

// Text returns cards as plain text, without diffs, their items numbered through from 1.
func Text(cards ...Card) string {
	var texts []string
	before := 0
	for _, c := range cards {
		if len(c.Items) > 0 {
			texts = append(texts, c.text(before))
		}
		before += len(c.Items)
	}
	liftable := func(c Card) bool { return slices.ContainsFunc(c.Items, func(item Item) bool { return item.Liftable }) }
	if slices.ContainsFunc(cards, liftable) {
		texts = append(texts, "If one is a false alarm, 'gitvow allow' lifts it for good.\n")
	}
	return cmp.Or(strings.Join(texts, "\n"), "No open findings.\n")
}

func (c Card) text(before int) string {
	var out strings.Builder
	fmt.Fprintln(&out, c.Heading())
	digits := len(strconv.Itoa(before + len(c.Items)))
	printFacts := func(facts []Fact) {
		for _, fact := range without(facts, []Fact{wayOut}) { // it is said once, at the end
			fmt.Fprintf(&out, "%*s  %-9s %s\n", digits, "", fact.Label+":", fact.Text)
		}
	}
	for _, g := range c.Groups() {
		fmt.Fprintln(&out)
		var shared []Fact
		if len(g.Items) > 1 {
			shared = g.Facts()
			fmt.Fprintf(&out, "%d to %d: %s\n", before+g.First+1, before+g.First+len(g.Items), g.Title())
			printFacts(shared)
		}
		for n, item := range g.Items {
			fmt.Fprintf(&out, "%*d. %s\n", digits, before+g.First+n+1, item.Title())
			if item.Call != nil {
				fmt.Fprintln(&out, strings.Join(item.Call.Quoted(), "\n"))
			}
			facts := without(item.FactsWith(ManySignals), shared)
			if nature := item.nature(); nature != "" && len(g.Items) == 1 {
				facts = append(facts, Fact{LabelChange, nature})
			}
			if item.Answered() {
				facts = append(facts, Fact{"Answer", Describe(item.Reply)})
			}
			printFacts(facts)
		}
	}
	return out.String()
}

// nature says what the finding's own wording does not: that its file is deleted, moved or unlike the others.
func (i Item) nature() string {
	switch {
	case i.deleted():
		return "deleted"
	case i.Moved():
		return plain.Line("moved from " + i.Move.From + " to " + i.Move.To)
	}
	return i.Part.comparison()
}

// Heading says what the card holds, such as "2 findings in shop on main". It is safe to print.
func (c Card) Heading() string {
	if c.OfCalls() {
		return plain.Count(len(c.Items), "call") + " waiting for an answer"
	}
	heading := plain.Count(len(c.Items), "finding")
	if c.Repo != "" {
		heading += " in " + c.Place()
	}
	if c.Branch != "" {
		heading += " on " + c.Branch
	}
	return plain.Line(heading)
}

// Place names the card's worktree.
func (c Card) Place() string {
	if c.Elsewhere != "" {
		return "the worktree " + c.Elsewhere
	}
	return c.Repo
}
