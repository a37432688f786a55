package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/signals/logic"
	"gitvow/gitx/patch"
)

// quoteDecisions returns the notes that show a person what has changed: the most telling line that went, the most
// telling one that came, and the functions in which more has. They are no signals, because the lines that stand for a
// squash need not be those that stood for any of its commits.
func (f *file) quoteDecisions(d logic.Difference) (notes []string) {
	if d.IsEmpty() || patch.IsPointer(cmp.Or(f.new.text(), f.old.text())) {
		return nil
	}
	told := map[string]bool{}
	tell := func(verb, preposition string, facts []logic.Fact, lines []line) {
		text, in := mostTelling(facts, lines)
		if text == "" {
			return
		}
		if in != "" {
			verb, told[in] = verb+" "+preposition+" "+in, true
		}
		notes = append(notes, plain.Line(verb+": "+text))
	}
	tell("removes", "from", d.Removed, f.removed())
	tell("adds", "to", d.Added, f.added())
	if !f.old.exists || !f.new.exists {
		return notes
	}

	const mostNamed = 4
	var others []string
	for _, one := range slices.Concat(d.Added, d.Removed) {
		if one.In != "" && !told[one.In] {
			others, told[one.In] = append(others, one.In), true
		}
	}
	if len(others) > mostNamed {
		others = append(others[:mostNamed:mostNamed], "and "+plain.Count(len(others)-mostNamed, "other"))
	}
	if len(others) > 0 {
		notes = append(notes, "changes "+plain.Line(strings.Join(others, ", ")))
	}
	return notes
}

// mostTelling quotes one of some changed lines that a fact stands on, and returns the function that it is in.
func mostTelling(facts []logic.Fact, lines []line) (text, in string) {
	for _, one := range facts {
		for _, step := range one.Steps {
			at, _ := slices.BinarySearchFunc(lines, step.Line, func(l line, n int) int { return l.number - n })
			if at == len(lines) || lines[at].number > step.Last {
				continue
			}
			if step.Tells {
				return quote(lines[at].text), one.In
			}
			if text == "" {
				text, in = quote(lines[at].text), one.In
			}
		}
	}
	return text, in
}

func onOneLine(facts []fact) (placed []logic.Fact) {
	for _, one := range facts {
		placed = append(placed, logic.Fact{Steps: []logic.Span{{Line: one.line, Last: one.line}}})
	}
	return placed
}
