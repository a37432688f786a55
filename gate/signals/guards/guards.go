// Package guards finds the guards that a surviving function or route has lost.
//
// It lists what may be a guard in each version of a function, and how sure that is. The
// surer a guard, the fewer excuses its loss has: a certain one must have moved to where
// the function still passes through it, while a likely one counts only if little else
// has changed.
package guards

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/signals/code"
)

// Change is one file's two versions.
type Change struct {
	Old, New *code.Source
	// InBrowser means that no guard protects anything here, and only what is cleaned counts.
	InBrowser bool
	// IsView means that the file makes a page, and may also guard it on the server.
	IsView bool
}

// Commit is what surrounds a change.
type Commit struct {
	// Changes returns those of all the commit's files that hold application code.
	Changes func() []Change
	// Names are guards whatever they are called.
	Names []string

	pairs map[Change][]*pair
	all   *gains
}

// Loss is a guard that is gone, or weaker.
type Loss struct {
	Title string
	// Key is the same for the same loss in a function of another name.
	Key string
	// Line is in the old version, unless InNew.
	Line  int
	InNew bool
}

// Definitions returns those of the parent commit's files, other than the changed one, that may define a name.
type Definitions func(name string) []*code.Source

// pair is a unit before and after the change. One side is nil for a unit that came or went.
type pair struct {
	change   Change
	old, new *code.Unit
	names    []string

	// Only the statements that differ are read at first, since most changes lose nothing.
	isRead         bool
	gone, come     []*code.Statement
	removed, added []check // those in the statements that differ
	lost, gained   []check // those of them that have no twin on the other side

	isReadWhole        bool
	now                []check
	oldLines, newLines map[string]int                      // how often each statement stands in either
	oldChecks          *[]check                            // before, once known
	counterparts       map[*code.Statement]*code.Statement // those that are known
	kept               *float64                            // keptShare, once known
}

// Losses returns what one of the commit's files has lost.
func (c *Commit) Losses(change Change, definitions Definitions) []Loss {
	var losses []Loss
	for _, p := range c.pairsOf(change) {
		j := judge{Commit: c, pair: p, definitions: definitions}
		switch {
		case p.old == nil && !change.InBrowser:
			losses = append(losses, j.unguardedHandler()...)
		case p.old == nil, strings.Contains(p.old.ID, "/tests/"): // Rust keeps its tests in the file
		case p.old.Kind == code.Class && p.old.Header.Tokens.Has("interface") && len(p.old.Decorators) == 0:
		case change.InBrowser:
			losses = append(losses, j.lostCleaning()...)
		case p.new == nil:
			losses = append(losses, j.lostOverride()...)
		case j.mayHaveLost():
			p.readWhole()
			losses = append(losses, j.losses()...)
		}
	}
	if !change.InBrowser {
		losses = append(losses, c.leftGroups(change)...)
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(a.Line, b.Line) })
	return losses
}

// pairsOf returns the units of a file that have changed.
func (c *Commit) pairsOf(change Change) []*pair {
	if known, found := c.pairs[change]; found {
		return known
	}
	var pairs []*pair
	gone, come := changedUnits(change)
	for _, matches := range []func(old, now *code.Unit) bool{sameID, sameName, alike} {
		gone = slices.DeleteFunc(gone, func(old *code.Unit) bool {
			at := slices.IndexFunc(come, func(now *code.Unit) bool { return sameKind(old, now) && matches(old, now) })
			if at >= 0 {
				pairs = append(pairs, &pair{old: old, new: come[at]})
				come = slices.Delete(come, at, at+1)
			}
			return at >= 0
		})
		if len(gone)*len(come) > mostCompared {
			break
		}
	}
	for _, old := range gone {
		pairs = append(pairs, &pair{old: old})
	}
	for _, now := range come {
		pairs = append(pairs, &pair{new: now})
	}
	for _, p := range pairs {
		p.change, p.names = change, c.Names
	}
	if c.pairs == nil {
		c.pairs = map[Change][]*pair{}
	}
	c.pairs[change] = pairs
	return pairs
}

// mostCompared bounds the pairs of units that are compared in search of one that was renamed.
const mostCompared = 2500

// changedUnits leaves out the units that are the same in both versions.
func changedUnits(change Change) (gone, come []*code.Unit) {
	byID := map[string][]*code.Unit{}
	for _, unit := range change.New.Units() {
		byID[unit.ID] = append(byID[unit.ID], unit)
	}
	kept := map[*code.Unit]bool{}
	for _, old := range change.Old.Units() {
		at := slices.IndexFunc(byID[old.ID], func(now *code.Unit) bool { return !kept[now] && sameCode(old, now) })
		if at >= 0 {
			kept[byID[old.ID][at]] = true
		} else {
			gone = append(gone, old)
		}
	}
	for _, now := range change.New.Units() {
		if !kept[now] {
			come = append(come, now)
		}
	}
	return gone, come
}

func sameCode(old, now *code.Unit) bool {
	same := func(a, b *code.Statement) bool { return a.Code() == b.Code() }
	sameHeader := old.Header == nil || same(old.Header, now.Header)
	return sameHeader && slices.EqualFunc(old.Body, now.Body, same) &&
		slices.EqualFunc(old.Decorators, now.Decorators, same)
}

// sameKind lets a wrapped handler become a bare function, and the reverse.
func sameKind(old, now *code.Unit) bool {
	areCallable := isCallable(old) && isCallable(now)
	return old.Kind == now.Kind || areCallable
}

func isCallable(unit *code.Unit) bool { return unit.Kind == code.Function || unit.Kind == code.Value }

func sameID(old, now *code.Unit) bool { return old.ID == now.ID }

func sameName(old, now *code.Unit) bool { return old.Name == now.Name && old.Kind != code.Route }

// alike reports whether a unit is another under a new name.
func alike(old, now *code.Unit) bool {
	const fewest = 2
	if min(len(old.Body), len(now.Body))*3 < max(len(old.Body), len(now.Body))*2 {
		return false
	}
	before, after := linesOf(old.Body), linesOf(now.Body)
	shared := 0
	for line, count := range before {
		shared += min(count, after[line])
	}
	return shared >= fewest && shared*3 >= max(len(old.Body), len(now.Body))*2
}

func linesOf(statements []*code.Statement) map[string]int {
	lines := make(map[string]int, len(statements))
	for _, s := range statements {
		lines[s.Plain()]++
	}
	return lines
}

func (p *pair) read() {
	if p.isRead {
		return
	}
	p.isRead = true
	before, after := statementsOf(p.old), statementsOf(p.new)
	p.gone, p.come = code.Differences(before, after, (*code.Statement).Code)
	if p.new != nil { // what a deleted unit held matters only in lostOverride
		p.removed = checksIn(p.change.Old, p.old, p.gone, p.names)
	}
	p.added = checksIn(p.change.New, p.new, p.come, p.names)
	p.lost, p.gained = without(p.removed, p.added), without(p.added, p.removed)
}

func (p *pair) readWhole() {
	if p.isReadWhole {
		return
	}
	p.isReadWhole = true
	p.oldLines = linesOf(statementsOf(p.old))
	p.now, p.newLines = checksOf(p.change.New, p.new, p.names), linesOf(statementsOf(p.new))
}

// before returns all the old unit's checks, which few changes need.
func (p *pair) before() []check {
	if p.oldChecks == nil {
		p.oldChecks = new(checksOf(p.change.Old, p.old, p.names))
	}
	return *p.oldChecks
}

func statementsOf(unit *code.Unit) []*code.Statement {
	if unit == nil {
		return nil
	}
	return unit.Statements()
}

// without returns the checks that have no twin among others.
func without(checks, others []check) []check {
	return code.Without(checks, others, check.identity)
}

// mentions reports whether a unit's code holds a name.
func mentions(unit *code.Unit, name string) bool {
	return unit != nil && name != "" && slices.ContainsFunc(unit.Statements(), func(s *code.Statement) bool {
		return slices.ContainsFunc(s.Tokens, func(t code.Token) bool { return t.Value() == name })
	})
}

// gains is what the whole commit adds.
type gains struct {
	byKey   map[string][]*pair // the units that gain a check
	defined map[string][]*pair // the units that are new or changed, by name
}

func (c *Commit) gains() *gains {
	if c.all != nil {
		return c.all
	}
	c.all = &gains{byKey: map[string][]*pair{}, defined: map[string][]*pair{}}
	for _, change := range c.Changes() {
		for _, p := range c.pairsOf(change) {
			p.read()
			for _, gained := range p.gained {
				c.all.byKey[gained.key] = append(c.all.byKey[gained.key], p)
			}
			if p.new != nil {
				c.all.defined[p.new.Name] = append(c.all.defined[p.new.Name], p)
			}
		}
	}
	return c.all
}
