package signals

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/logic"
)

// quoteDecisions returns the notes that show a person what has changed: the most telling line that went, the most
// telling one that came, and the other functions that have changed, come or gone. They are no signals, because the
// lines that stand for a squash need not be those that stood for any of its commits.
func (f *file) quoteDecisions(d logic.Difference) (notes []string) {
	if d.IsEmpty() {
		return nil
	}
	if origin := f.commit.byPath[f.path].old.path; origin != f.old.path {
		return []string{plain.Line("moves the file here from " + origin)}
	}
	functions := functionFates(d)
	q := newQuoter(f, functions)
	lost := q.mostTelling(d.Removed, q.gone, q.lost)
	gained := q.mostTelling(d.Added, q.come, q.gained)
	for _, e := range slices.Compact([]excerpt{lost, gained}) {
		if e.note != "" {
			notes = append(notes, plain.Line(e.note))
		}
	}
	others := slices.DeleteFunc(functions, func(fn functionFate) bool {
		return fn.name == lost.in || fn.name == gained.in
	})
	notes = append(notes, listFunctions(others)...)
	switch {
	case len(notes) > 0:
	case f.old.exists != f.new.exists:
		return f.quoteChange(reading{})
	case len(q.gone)+len(q.come) == 0:
		return []string{"changes the order or the indentation of lines"}
	}
	return notes
}

// quoter words what happens to single lines, and passes over those that stay in another shape or place.
type quoter struct {
	*file
	before, after string // the code of each version, squeezed
	gone, come    []line // without those that only look different
	fates         map[string]logic.Fate
	// oldLines and newLines are all that each version has.
	oldLines, newLines []string
}

func newQuoter(f *file, functions []functionFate) quoter {
	q := quoter{file: f, before: squeezedCode(f.old), after: squeezedCode(f.new), fates: map[string]logic.Fate{}}
	q.gone, q.come = code.Differences(f.removed(), f.added(), func(l line) string { return squeezed(l.text) })
	q.oldLines, q.newLines = strings.Split(f.old.text(), "\n"), strings.Split(f.new.text(), "\n")
	for _, fn := range functions {
		q.fates[fn.name] = fn.fate
	}
	return q
}

// excerpt is the note about a line, and the function that the line is in.
type excerpt struct{ note, in string }

// mostTelling chooses among the changed lines that some facts stand on. describe returns "" for one that will not do.
func (q quoter) mostTelling(facts []logic.Fact, lines []line, describe func(l line, in string) string) (best excerpt) {
	const mostTried = 30 // since each is sought in the whole file
	const bare argv.Names = "try try: else else: begin )=>"
	isBare := func(l line) bool { return saysNothing(l) || bare.Has(squeezed(l.text)) }
	lines = slices.DeleteFunc(slices.Clone(lines), isBare)
	tried := 0
	for _, one := range facts {
		for _, step := range one.Steps {
			if best.note != "" && !step.Tells {
				continue
			}
			note := ""
			at, _ := slices.BinarySearchFunc(lines, step.Line, func(l line, n int) int { return l.number - n })
			for ; note == "" && at < len(lines) && lines[at].number <= step.Last && tried < mostTried; at++ {
				note, tried = describe(lines[at], one.In), tried+1
			}
			if note == "" {
				continue
			}
			best = excerpt{note, one.In}
			if step.Tells {
				return best
			}
		}
	}
	return best
}

func (q quoter) lost(old line, in string) string {
	switch now, isEdited := q.successor(old); {
	case q.fates[in] == logic.Moved:
		return ""
	case isEdited && q.fates[in] == logic.Edited:
		return q.edited(old, now, in)
	}
	return q.oneSided("removes", "from", old, in, q.before, q.after)
}

func (q quoter) gained(now line, in string) string {
	old, isEdited := likest(now, q.gone, func(old line) bool { return q.replaces(old, now) })
	if isEdited && q.fates[in] == logic.Edited {
		if successor, _ := q.successor(old); successor == now {
			return q.edited(old, now, in)
		}
	}
	return q.oneSided("adds", "to", now, in, q.after, q.before)
}

// successor returns the line that an old one has become, if there is one.
func (q quoter) successor(old line) (line, bool) {
	return likest(old, q.come, func(now line) bool { return q.replaces(old, now) })
}

// replaces reports whether a new line stands about where an old one stood. A piece of a statement replaces no whole one.
func (q quoter) replaces(old, now line) bool {
	const furthest = 6
	stood := q.whereItStood(old.number)
	isNear := max(stood-now.number, now.number-stood) <= furthest
	return isNear && isPiece(q.oldLines, old) == isPiece(q.newLines, now)
}

// isPiece reports whether a line, or the one before it, breaks off at an operator.
func isPiece(lines []string, l line) bool {
	const breaking argv.Names = "*|| *&& *= *?? *+"
	return breaking.Has(l.text) || l.number > 1 && breaking.Has(strings.TrimSpace(lines[l.number-2]))
}

// oneSided words a line of which one version's code must have more than the other's.
func (q quoter) oneSided(verb, preposition string, l line, in, own, other string) string {
	statement, _, _ := strings.Cut(strings.Replace(l.text, " # ", " // ", 1), " // ")
	text := squeezed(statement)
	if strings.Count(own, text) <= strings.Count(other, text) || q.commit.linesMoved()[l.text] {
		return ""
	}
	switch isWhole := q.fates[in] == logic.Added || q.fates[in] == logic.Removed; {
	case isWhole && strings.Contains(l.text, in): // its header, which says no more than its name
		return ""
	case isWhole:
		verb += " " + in + ", with"
	case in != "":
		verb += " " + preposition + " " + in
	}
	return verb + ": " + q.quote(l.text)
}

// likest returns the line that begins and ends most like one, among those that fit and share over half of both.
func likest(l line, others []line, fits func(line) bool) (found line, isFound bool) {
	most := 0
	for _, other := range others {
		a, b := l.text, other.text
		start := code.CommonPrefix(a, b)
		end := code.CommonSuffix(a[start:], b[start:])
		if shared := start + end; shared > most && 4*shared > len(a)+len(b) && fits(other) {
			found, most = other, shared
		}
	}
	return found, most > 0
}

// edited words a line's two versions from shortly before they differ, or returns "" if they only look different.
func (q quoter) edited(old, now line, in string) string {
	const longestLead = 40
	before, after := []rune(q.redact(old.text)), []rune(q.redact(now.text))
	same, lead := 0, ""
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	if same > longestLead {
		before, after, lead = before[same-longestLead:], after[same-longestLead:], "…"
	}
	lost, gained := q.quote(lead+string(before)), q.quote(lead+string(after))
	if squeezed(lost) == squeezed(gained) {
		return ""
	}
	return strings.TrimSpace("changes "+in) + ": " + lost + " becomes " + gained
}

// squeezedCode leaves out a version's comments too.
func squeezedCode(v *version) string {
	var all strings.Builder
	rest := v.text()
	for _, comment := range v.source().Comments {
		before, after, _ := strings.Cut(rest, comment.Text)
		all.WriteString(before)
		rest = after
	}
	return squeezed(all.String() + rest)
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

// linesMoved returns the lines that the commit takes out of one file of application code and puts in another.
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
				c.moved[l.text] = true
			}
		}
	}
	return c.moved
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
