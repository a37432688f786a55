package card

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitvow/findings/plain"
)

// Text returns the card as plain text, without diffs, its findings numbered from 1.
func Text(c Card) string {
	if len(c.Items) == 0 {
		return "No open findings.\n"
	}
	var out strings.Builder
	fmt.Fprintln(&out, c.Heading())
	digits := len(strconv.Itoa(len(c.Items)))
	for n, item := range c.Items {
		fmt.Fprintf(&out, "\n%*d. %s\n", digits, n+1, item.Title())
		facts := item.Facts()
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
