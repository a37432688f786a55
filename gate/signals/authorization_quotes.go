package signals

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/logic"
	"gitvow/gitx/patch"
)

// quoteDecisions returns the notes that show a person what has changed: the most telling line that went, the most
// telling one that came, and the other functions that have changed, come or gone. They are no signals, because the
// lines that stand for a squash need not be those that stood for any of its commits.
func (f *file) quoteDecisions(d logic.Difference) (notes []string) {
	if d.IsEmpty() || patch.IsPointer(cmp.Or(f.new.text(), f.old.text())) {
		return nil
	}
	if origin := f.commit.byPath[f.path].old.path; origin != f.old.path {
		return []string{plain.Line("moves the file here from " + origin)}
	}
	before, after := squeezed(f.old.text()), squeezed(f.new.text())
	moved := f.commit.linesMoved()
	lost := mostTelling(d.Removed, f.removed(), f.old, func(text string) bool {
		return !moved[text] && strings.Count(after, text) < strings.Count(before, text)
	})
	gained := mostTelling(d.Added, f.added(), f.new, func(text string) bool {
		isWhatIsLeft := strings.Contains(squeezed(lost.text), text)
		isNew := isWhatIsLeft || strings.Count(before, text) < strings.Count(after, text)
		return !moved[text] && isNew
	})
	functions := functionFates(d)
	notes = slices.Concat(lost.note("removes", "from", functions), gained.note("adds", "to", functions))
	others := slices.DeleteFunc(functions, func(fn functionFate) bool {
		return fn.name == lost.in || fn.name == gained.in
	})
	return append(notes, listFunctions(others)...)
}

// squeezed returns code without what a formatter adds, takes away or respells.
func squeezed(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case ' ', '\t', '\n', ',', ';', '{', '}', '"', '\'':
			return -1
		}
		return r
	}, text)
}

// linesMoved returns, squeezed, the lines that the commit takes out of one file of application code and puts in another.
func (c *commit) linesMoved() map[string]bool {
	const shortest = 25 // shorter ones recur by chance
	if c.moved != nil {
		return c.moved
	}
	c.moved = map[string]bool{}
	leaves := map[string]bool{}
	for _, f := range c.logicFiles() {
		for _, l := range f.removed() {
			if len(l.text) >= shortest {
				leaves[l.text] = true
			}
		}
	}
	for _, f := range c.logicFiles() {
		for _, l := range f.added() {
			if leaves[l.text] {
				c.moved[squeezed(l.text)] = true
			}
		}
	}
	return c.moved
}

// excerpt is a changed line, and the function that it is in.
type excerpt struct{ text, in string }

// mostTelling chooses among the changed lines that some facts stand on. isTrue is given each line squeezed.
func mostTelling(facts []logic.Fact, lines []line, of *version, isTrue func(text string) bool) (best excerpt) {
	const mostTried = 50 // since each is sought in the whole file
	tried := 0
	for _, one := range facts {
		for _, step := range one.Steps {
			if best.text != "" && !step.Tells {
				continue
			}
			at, _ := slices.BinarySearchFunc(lines, step.Line, func(l line, n int) int { return l.number - n })
			for ; at < len(lines) && lines[at].number <= step.Last && tried < mostTried; at++ {
				tried++
				if !saysSomething(lines[at], of) || !isTrue(squeezed(lines[at].text)) {
					continue
				}
				best = excerpt{lines[at].text, one.In}
				if step.Tells {
					return best
				}
				break
			}
		}
	}
	return best
}

// saysSomething is false for a comment, and for a line of brackets.
func saysSomething(l line, of *version) bool {
	isAllOfIt := func(comment code.Token) bool { return strings.Contains(comment.Text, l.text) }
	return strings.Trim(squeezed(l.text), "()[]") != "" && !slices.ContainsFunc(of.source().Comments, isAllOfIt)
}

func (e excerpt) note(verb, preposition string, functions []functionFate) []string {
	at := slices.IndexFunc(functions, func(fn functionFate) bool { return fn.name == e.in })
	switch {
	case e.text == "":
		return nil
	case at < 0:
	case functions[at].fate == logic.Added, functions[at].fate == logic.Removed:
		verb += " " + e.in + ", with"
	default:
		verb += " " + preposition + " " + e.in
	}
	return []string{plain.Line(verb + ": " + quote(e.text))}
}

type functionFate struct {
	name string
	fate logic.Fate
}

// functionFates returns each name once. One that stands for several functions with different fates counts as edited.
func functionFates(d logic.Difference) (functions []functionFate) {
	places := map[string]int{}
	for _, one := range slices.Concat(d.Added, d.Removed) {
		at, isKnown := places[one.In]
		switch {
		case one.In == "":
		case !isKnown:
			places[one.In] = len(functions)
			functions = append(functions, functionFate{one.In, one.Fate})
		case functions[at].fate != one.Fate:
			functions[at].fate = logic.Edited
		}
	}
	return functions
}

func listFunctions(functions []functionFate) (notes []string) {
	const mostNamed = 4
	verbs := [...]string{logic.Edited: "changes", logic.Added: "adds", logic.Removed: "removes", logic.Moved: "moves"}
	for fate, verb := range verbs {
		var names []string
		for _, fn := range functions {
			if fn.fate == logic.Fate(fate) {
				names = append(names, fn.name)
			}
		}
		if len(names) > mostNamed {
			names = append(names[:mostNamed:mostNamed], "and "+plain.Count(len(names)-mostNamed, "other"))
		}
		if len(names) > 0 {
			notes = append(notes, plain.Line(verb+" "+strings.Join(names, ", ")))
		}
	}
	return notes
}

func onOneLine(facts []fact) (placed []logic.Fact) {
	for _, one := range facts {
		placed = append(placed, logic.Fact{Steps: []logic.Span{{Line: one.line, Last: one.line}}})
	}
	return placed
}
