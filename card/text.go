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
	return cmp.Or(strings.Join(texts, "\n"), "No open findings.\n")
}

func (c Card) text(before int) string {
	var out strings.Builder
	fmt.Fprintln(&out, c.Heading())
	digits := len(strconv.Itoa(before + len(c.Items)))
	for n, item := range c.Items {
		fmt.Fprintf(&out, "\n%*d. %s\n", digits, before+n+1, item.Title())
		if item.Call != nil {
			fmt.Fprintln(&out, strings.Join(item.Call.Quoted(), "\n"))
		}
		facts := item.FactsWith(ManySignals)
		if item.Answered() {
			facts = append(facts, Fact{"Answer", Describe(item.Reply)})
		}
		for _, fact := range facts {
			fmt.Fprintf(&out, "%*s  %-9s %s\n", digits, "", fact.Label+":", fact.Text)
		}
	}
	return out.String()
}

// Heading says what the card holds, such as "2 findings in shop on main". It is safe to print.
func (c Card) Heading() string {
	if c.OfCalls() {
		return plain.Count(len(c.Items), "call") + " waiting for an answer"
	}
	heading := plain.Count(len(c.Items), "finding")
	if c.Repo != "" {
		heading += " in " + c.Repo
	}
	if c.Branch != "" {
		heading += " on " + c.Branch
	}
	return plain.Line(heading)
}

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}
