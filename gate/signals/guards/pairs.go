package guards

import (
	"slices"

	"gitvow/gate/signals/code"
	"gitvow/gate/signals/pairing"
	"gitvow/gate/signals/rust"
)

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

	// What follows is worked out when it is first needed.
	oldLines, newLines   map[string]int // how often each statement stands in either
	oldChecks, newChecks *[]check
	counterparts         map[*code.Statement]*code.Statement
	freshWords           *[][]string // the wordsIn each statement of the body that is new
	kept                 *float64    // keptShare
	tokens               int         // unitWork
}

// pairsOf returns the units of a file that have changed.
func (c *Commit) pairsOf(change Change) []*pair {
	if known, found := c.pairs[change]; found {
		return known
	}
	left := changedUnits(change)
	matched := left.Take(idOf, sameKind)
	if len(left.Gone)*len(left.Come) <= mostCompared {
		matched = append(matched, left.Take(func(u *code.Unit) string { return u.Name }, mayMove)...)
		matched = append(matched, left.Take(func(*code.Unit) string { return "" }, alike)...)
	}
	var pairs []*pair
	for _, both := range matched {
		pairs = append(pairs, &pair{old: both.Old, new: both.New})
	}
	for _, old := range left.Gone {
		pairs = append(pairs, &pair{old: old})
	}
	for _, now := range left.Come {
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

const (
	// mostCompared bounds the pairs that are compared in search of something that was renamed or edited.
	mostCompared = 2500
	// mostNamesakes bounds the units of one name, or with one check, among which something is sought.
	mostNamesakes = 300
)

// changedUnits leaves out the units that are the same in both versions.
func changedUnits(change Change) pairing.Unmatched[*code.Unit] {
	var u pairing.Unmatched[*code.Unit]
	before, after := change.Old.Units(), change.New.Units()
	for len(before) > 0 && len(after) > 0 && before[0].ID == after[0].ID { // as most are, which spares the look-up
		if !sameCode(before[0], after[0]) {
			u.Gone, u.Come = append(u.Gone, before[0]), append(u.Come, after[0])
		}
		before, after = before[1:], after[1:]
	}
	u.Gone, u.Come = append(u.Gone, before...), append(u.Come, after...)
	u.Take(idOf, sameCode)
	return u
}

func idOf(unit *code.Unit) string { return unit.ID }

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

// mayMove reports whether a unit can be its namesake in another place. A route's name depends on its group.
func mayMove(old, now *code.Unit) bool { return sameKind(old, now) && old.Kind != code.Route }

// alike reports whether a unit is another under a new name.
func alike(old, now *code.Unit) bool {
	const fewest = 2
	if !sameKind(old, now) || min(len(old.Body), len(now.Body))*3 < max(len(old.Body), len(now.Body))*2 {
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

// isTest reports whether the old unit is one of the tests that Rust keeps beside its code.
func (p *pair) isTest() bool {
	return p.old.Header != nil && p.change.Old.Language == code.Rust && rust.InTest(p.change.Old, p.old.Header.Line())
}

// differ finds the statements that differ.
func (p *pair) differ() {
	if p.gone == nil && p.come == nil {
		// Of several that read the same, those are twins that stand in the same block.
		p.gone, p.come = code.Differences(statementsOf(p.old), statementsOf(p.new), codeInBlock)
		p.gone, p.come = code.Differences(p.gone, p.come, (*code.Statement).Code)
	}
}

func codeInBlock(s *code.Statement) string {
	if s.Parent == nil {
		return s.Code()
	}
	const longest = 60
	around := s.Parent.Code()
	return around[:min(len(around), longest)] + s.Code()
}

// isCome reports whether a statement of the new version, which may be nil, is among those that differ.
func (p *pair) isCome(s *code.Statement) bool {
	if s == nil {
		return false
	}
	_, found := slices.BinarySearchFunc(p.come, s, byIndex)
	return found
}

func byIndex(a, b *code.Statement) int { return a.Index - b.Index }

// read finds the checks in the statements that differ.
func (p *pair) read() {
	if p.isRead {
		return
	}
	p.isRead = true
	p.differ()
	if p.new != nil { // what a deleted unit held matters only in lostOverride
		p.removed = checksIn(p.change.Old, p.old, p.gone, p.names)
	}
	p.added = checksIn(p.change.New, p.new, p.come, p.names)
	p.lost, p.gained = code.Differences(p.removed, p.added, func(c check) string { return c.identity() + c.text })
	p.lost, p.gained = code.Differences(p.lost, p.gained, check.identity)
}

// now returns all the new unit's checks.
func (p *pair) now() []check {
	if p.newChecks == nil {
		p.newChecks = new(checksOf(p.change.New, p.new, p.names))
	}
	return *p.newChecks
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

// mentions reports whether a unit's code holds a name.
func mentions(unit *code.Unit, name string) bool {
	return unit != nil && name != "" && holdsName(unit.Statements(), name)
}

func holdsName(statements []*code.Statement, name string) bool {
	return slices.ContainsFunc(statements, func(s *code.Statement) bool {
		return slices.ContainsFunc(s.Tokens, func(t code.Token) bool { return t.Value() == name })
	})
}
