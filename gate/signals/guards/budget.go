package guards

import "slices"

// budget bounds the work on one file. Each changed statement and each lost check is held against its whole unit or
// file, which would otherwise take minutes in the largest.
type budget struct {
	spent      int
	isExceeded bool // something has been left unjudged
}

// Work is counted in looks at one token or statement.
const (
	mostWork   = 20_000_000
	readWork   = 100    // of reading a statement's checks
	lookupWork = 50_000 // of seeking a definition in other files
)

// affords reports whether there is room for some work, and if so counts it as done.
func (b *budget) affords(work int) bool {
	if b.spent+work > mostWork {
		b.isExceeded = true
		return false
	}
	b.spent += work
	return true
}

// fileWork is that of one look through both versions.
func (c Change) fileWork() int {
	const perStatement = 4
	return perStatement * (len(c.Old.Statements) + len(c.New.Statements))
}

// unitWork is that of one look through both versions of the unit.
func (p *pair) unitWork() int {
	if p.tokens == 0 {
		for _, s := range slices.Concat(statementsOf(p.old), statementsOf(p.new)) {
			p.tokens += len(s.Tokens)
		}
	}
	return p.tokens
}

// changeWork is that of holding all that has changed in the unit against the rest of it.
func (p *pair) changeWork() int {
	const perStatement = 8 // tokens, of which the first few mostly settle it
	return (len(p.gone) + len(p.come) + len(p.removed) + len(p.added)) * p.unitWork() / perStatement
}
