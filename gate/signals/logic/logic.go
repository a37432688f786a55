// Package logic finds what a change does to the decisions of authorization code.
//
// Each version of a file is divided into parts, such as functions and constants, and each part is reduced to the
// steps that bear on access, in words that no layout, type or message changes. A part whose names do not show
// it to be about something else counts whole. The facts of a version depend on that version alone, so those of
// several commits add up to their squash's, except where one commit has merely moved or renamed a part and another has
// changed the file. Such a squash is asked about again.
package logic

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"gitvow/gate/signals/code"
)

// Change is one file's two versions. One that does not exist is an empty source.
type Change struct {
	Old, New *code.Source
	Place    Place
	HasMoved bool
}

// Place is what a file's path says that its code is for.
type Place int

// The places, from the one where least counts.
const (
	Elsewhere Place = iota // it is read only for what moves into it or out of it
	Browser                // it enforces nothing, but keeps credentials and sends people on
	SignIn                 // it finds out who someone is, among other things
	Rules                  // all that it works out is who may do what
)

// Fact is a step that counts, together with what comes before it.
type Fact struct {
	Text string
	// Line and Last are those that it stands on, or 0 if it is in another file.
	Line, Last int
	In         string // the name of its function, if it has one
	Tells      bool   // it says more than most: it bears on access by its own words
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
	isWordy  *bool // speaks, once known
}

// file is a change as the parts that differ.
type file struct {
	Change
	edited     []pair
	gone, come []*part
	kept       []*part // those that are the same in both versions
}

// pair is a part before and after the change. One side is nil for a part that came or went.
type pair struct{ old, new *part }

func newFile(change Change) *file {
	f := &file{Change: change}
	after := partsOf(&side{source: change.New, file: f})
	byID := map[string][]*part{}
	for _, p := range after {
		byID[p.id()] = append(byID[p.id()], p)
	}
	taken := map[*part]bool{}
	take := func(old *part, fits func(*part) bool) *part {
		const mostNamesakes = 50
		namesakes := byID[old.id()]
		at := slices.IndexFunc(namesakes[:min(len(namesakes), mostNamesakes)], fits)
		if at < 0 {
			return nil
		}
		twin := namesakes[at]
		copy(namesakes[1:], namesakes[:at])
		byID[old.id()], taken[twin] = namesakes[1:], true
		return twin
	}
	var changed []*part
	for _, old := range partsOf(&side{source: change.Old, file: f}) {
		if take(old, old.isSameCode) != nil {
			f.kept = append(f.kept, old)
		} else {
			changed = append(changed, old)
		}
	}
	for _, old := range changed {
		if twin := take(old, func(*part) bool { return true }); twin != nil {
			f.edited = append(f.edited, pair{old, twin})
		} else {
			f.gone = append(f.gone, old)
		}
	}
	f.come = slices.DeleteFunc(after, func(p *part) bool { return taken[p] })
	return f
}

// Commit is what surrounds a change.
type Commit struct {
	// Changes returns those of all the commit's files that hold application code.
	Changes func() []Change

	files map[Change]*file
	moves *moves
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

// Difference returns what one of the commit's files decides differently.
func (c *Commit) Difference(change Change) Difference {
	f := c.file(change)
	var all Difference
	add := func(p pair) {
		d, which := p.difference(f), countingSteps
		if d.IsEmpty() {
			d, which = p.alterations(f), everyStep
		}
		if d.IsEmpty() || c.isRenamed(p, which) {
			return
		}
		all.Removed, all.Added = append(all.Removed, d.Removed...), append(all.Added, d.Added...)
	}
	for _, p := range f.edited {
		add(p)
	}
	for _, p := range f.come {
		if p.outline().root.counts {
			add(pair{c.allMoves().twins[p], p})
		}
	}
	for _, p := range f.gone {
		if !p.outline().root.counts {
			continue
		}
		twin := c.allMoves().twins[p]
		isToldThere := twin != nil && twin.side.file.Place != Elsewhere && twin.outline().root.counts
		if !isToldThere {
			add(pair{p, twin})
		}
	}
	byLine := func(a, b Fact) int { return a.Line - b.Line }
	slices.SortStableFunc(all.Removed, byLine)
	slices.SortStableFunc(all.Added, byLine)
	return all
}

func (p pair) difference(in *file) (d Difference) {
	d.Removed, d.Added = code.Differences(p.old.facts(in), p.new.facts(in), func(f Fact) string { return f.Text })
	return d
}

// facts returns those of a part, which may be nil. Each holds the one before it too, so that their order counts.
func (p *part) facts(in *file) (facts []Fact) {
	if p == nil {
		return nil
	}
	o := p.outline()
	var walk func(parent *step, previous string, depth int) string
	walk = func(parent *step, previous string, depth int) string {
		previous = short(previous)
		above := previous
		for _, s := range parent.children {
			if !s.counts {
				continue
			}
			if s.kind == attempt {
				previous = walk(s, previous, depth)
				continue
			}
			text, context := strconv.Itoa(depth)+" "+s.words.String(), previous
			if s.isKeyed {
				context = above
			}
			facts = append(facts, p.fact(context+"\n"+text, s, in))
			if s.isKeyed {
				walk(s, above+" "+text, depth+1)
			} else {
				walk(s, text, depth+1)
				previous = short(text)
			}
		}
		return previous
	}
	walk(&o.root, p.scope(), 0)
	return facts
}

// short stands in for a long text, which many facts may have to hold.
func short(text string) string {
	const longest = 200
	if len(text) <= longest {
		return text
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
}

func (p *part) fact(text string, s *step, in *file) Fact {
	f := Fact{Text: text, Tells: s.isTelling}
	if p.side.file == in {
		f.Line, f.Last = s.line, s.line
		for _, token := range s.words {
			f.Last = max(f.Last, token.Line())
		}
	}
	if p.kind == function {
		f.In = p.name
	}
	return f
}

// scope returns what comes before a part's first step: its class or, in Go, its package.
func (p *part) scope() string {
	if top := p.side.source.Top; p.owner == "" && top[0].Tokens.Text(0) == "package" {
		return "0 " + top[0].Plain()
	}
	return p.owner
}
