// Package logic finds whether a change to authorization code is more than one of form.
//
// Each version of a file is divided into parts, such as functions and constants, and each part is written in a form
// that leaves out layout, types, messages, logging, telemetry, the wrapping of errors and the names of its variables.
// A part counts if its form has changed, come or gone, unless the commit has only moved it, renamed what it uses, or
// changed a helper throughout. Its Place says which of its steps are in that form.
//
// A form depends on its own version alone, so the facts of several commits add up to their squash's, except where one
// has moved or renamed a part and another has changed it. Such a squash is asked about again.
package logic

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gitvow/gate/signals/code"
	"gitvow/gate/signals/pairing"
)

// Change is one file's two versions. One that does not exist is an empty source.
type Change struct {
	Old, New *code.Source
	Place    Place
	HasMoved bool
}

// Fact is one version of a part that counts.
type Fact struct {
	Text string
	In   string // the name of its function, if it has one whose own code differs
	Fate Fate
	// Steps are those that the other version lacks. There are none if the part is in another file.
	Steps []Span
}

// Fate is what a change does with a part, as the part's file sees it.
type Fate int

// The fates.
const (
	Edited Fate = iota
	Added
	Removed
	Moved // to another file, or from one
)

// Line returns the first on which the part differs, or 0.
func (f Fact) Line() int {
	if len(f.Steps) == 0 {
		return 0
	}
	return f.Steps[0].Line
}

// Span is the lines that a step stands on.
type Span struct {
	Line, Last int
	Tells      bool // it says more than most: it names a right or a secret
}

// Difference is the facts that a file has lost and gained.
type Difference struct{ Removed, Added []Fact }

// IsEmpty reports whether nothing differs.
func (d Difference) IsEmpty() bool { return len(d.Removed)+len(d.Added) == 0 }

// side is one version of a file.
type side struct {
	source   *code.Source
	file     *file
	imported map[string]string
}

// file is a change as the parts that differ.
type file struct {
	Change
	edited     []pair
	gone, come []*part
	kept       []pair // those that are the same in both versions
}

// pair is a part before and after the change. One side is nil for a part that came or went.
type pair = pairing.Pair[*part]

func newFile(change Change) *file {
	f := &file{Change: change}
	left := pairing.Unmatched[*part]{
		Gone: partsOf(&side{source: change.Old, file: f}),
		Come: partsOf(&side{source: change.New, file: f}),
	}
	f.kept = left.Take((*part).id, (*part).isSameCode)
	f.edited = left.Take((*part).id, func(_, _ *part) bool { return true })
	f.gone, f.come = left.Gone, left.Come
	for _, p := range slices.Concat(f.gone, f.come) {
		p.isUnpaired = true
	}
	return f
}

// Commit is what surrounds a change.
type Commit struct {
	// Changes returns those of all the commit's files that hold application code.
	Changes func() []Change

	files  map[Change]*file
	moves  *moves
	sweeps map[string]int // countSweeps, once known
}

func (c *Commit) file(change Change) *file {
	if c.files == nil {
		c.files = map[Change]*file{}
	}
	if c.files[change] == nil {
		c.files[change] = newFile(change)
	}
	return c.files[change]
}

// Difference returns what one of the commit's files does differently.
func (c *Commit) Difference(change Change) (d Difference) {
	f := c.file(change)
	pairs := slices.Concat(f.edited, f.rebound())
	for _, p := range f.come {
		if p.acts() {
			pairs = append(pairs, pair{Old: c.allMoves().twins[p], New: p})
		}
	}
	for _, p := range f.gone {
		if !p.acts() {
			continue
		}
		twin := c.allMoves().twins[p]
		isToldThere := twin.acts() && twin.side.file.Place >= f.Place
		if !isToldThere {
			pairs = append(pairs, pair{Old: p})
		}
	}
	for _, p := range pairs {
		if !c.isSame(p) && !c.isSwept(p) {
			about := Fact{In: functionName(p), Fate: c.fateOf(p, f)}
			d.Removed = append(d.Removed, p.Old.facts(p.New, f, about)...)
			d.Added = append(d.Added, p.New.facts(p.Old, f, about)...)
		}
	}
	// A part that has only lost steps has no line in its new version.
	byLine := func(a, b Fact) int { return cmp.Or(a.Line(), math.MaxInt32) - cmp.Or(b.Line(), math.MaxInt32) }
	slices.SortStableFunc(d.Removed, byLine)
	slices.SortStableFunc(d.Added, byLine)
	return d
}

// functionName returns "" for a part that is no function, or whose own code is as it was.
func functionName(p pair) string {
	switch latest := cmp.Or(p.New, p.Old); {
	case latest.kind != function:
		return ""
	case p.Old == nil || p.New == nil:
		return latest.name
	case p.Old.isSameCode(p.New):
		return ""
	case p.Old.name != p.New.name:
		return p.Old.name + " (now " + p.New.name + ")"
	}
	return p.New.name
}

func (c *Commit) fateOf(p pair, in *file) Fate {
	switch {
	case p.Old == nil:
		return Added
	case p.New == nil:
		twin := c.allMoves().twins[p.Old]
		if twin != nil && twin.side.file != in && p.Old.resembles(twin) {
			return Moved
		}
		return Removed
	case p.Old.side.file == in:
		return Edited
	case p.Old.resembles(p.New):
		return Moved
	}
	return Added
}

// resembles reports whether two parts share over half of their steps, and so more than a name.
func (p *part) resembles(other *part) bool {
	own, theirs := p.stepsApart(other)
	return 2*(len(own)+len(theirs)) < len(p.outline().steps)+len(other.outline().steps)
}

func (p *part) stepsApart(other *part) (own, theirs []*step) {
	return code.Differences(p.outline().steps, other.outline().steps, func(s *step) string { return s.words.String() })
}

// rebound returns the parts that are written as before, if a name that the file imports now stands for something else.
func (f *file) rebound() []pair {
	if len(f.kept) == 0 || maps.Equal(f.kept[0].Old.side.aliases(), f.kept[0].New.side.aliases()) {
		return nil
	}
	return f.kept
}

// isSame reports whether two versions of a part differ at most in the names of what the commit has renamed or moved.
func (c *Commit) isSame(p pair) bool {
	old, now := p.Old.form(), p.New.form()
	if old.String() == now.String() {
		return true
	}
	if len(old) == 0 || len(now) == 0 {
		return false
	}
	// The counts spare reading the commit's other files.
	hasSameSteps := len(p.Old.outline().steps) == len(p.New.outline().steps)
	if hasSameSteps && c.allMoves().equates(old, now) {
		return true
	}
	if p.Old.countWords() != p.New.countWords() || !maps.Equal(p.Old.side.aliases(), p.New.side.aliases()) {
		return false
	}
	written := p.Old.tokens() // whose statements a formatter may have broken in other places
	return len(written) > 0 && c.allMoves().equates(written, p.New.tokens())
}

// facts completes a part's one fact, or returns none if it has no form. other is its other version, or nil.
func (p *part) facts(other *part, in *file, fact Fact) []Fact {
	if len(p.form()) == 0 {
		return nil
	}
	fact.Text = p.scope() + "\n0 " + p.form().String()
	if p.side.file != in {
		return []Fact{fact}
	}
	steps := p.outline().steps
	if other != nil {
		own, theirs := p.stepsApart(other)
		if len(own)+len(theirs) > 0 { // or else they have only changed places
			steps = own
		}
	}
	for _, s := range steps {
		if other == nil && p.kind == function && s.kind == parameter {
			continue // its body says more
		}
		span := Span{Line: s.line, Last: s.line, Tells: s.kind != header && mentions(s.words, accessWords)}
		for _, token := range s.words {
			span.Last = max(span.Last, token.Line())
		}
		fact.Steps = append(fact.Steps, span)
	}
	return []Fact{fact}
}

// scope returns what a part belongs to: its class or, in Go, its package. Stored digests rest on how it is written.
func (p *part) scope() string {
	if top := p.side.source.Top; p.owner == "" && top[0].Tokens.Text(0) == "package" {
		return "0 " + top[0].Plain()
	}
	return p.owner
}
