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

// Losses returns what one of the commit's files has lost, and whether all of its change could be judged.
func (c *Commit) Losses(change Change, definitions Definitions) (losses []Loss, isWhole bool) {
	if len(change.New.Statements) == 0 { // nothing is left to guard
		return nil, true
	}
	return c.lossesWithin(budget{}, change, definitions)
}

func (c *Commit) lossesWithin(work budget, change Change, definitions Definitions) (losses []Loss, isWhole bool) {
	file := &judgedFile{
		budget: work, definitions: definitions, learnt: map[string]bool{}, callees: map[string][]definition{},
	}
	for _, p := range c.pairsOf(change) {
		j := judge{Commit: c, pair: p, judgedFile: file}
		switch {
		case p.old == nil && !change.InBrowser:
			losses = append(losses, j.unguardedHandler()...)
		case p.old == nil, p.isTest():
		case p.old.Kind == code.Class && p.old.Header.Tokens.Has("interface") && len(p.old.Decorators) == 0:
		case change.InBrowser:
			losses = append(losses, j.lostCleaning()...)
		case p.new == nil:
			losses = append(losses, j.lostOverride()...)
		case j.mayHaveLost():
			losses = append(losses, j.losses()...)
		}
	}
	if !change.InBrowser {
		losses = append(losses, c.leftGroups(change, &file.budget)...)
	}
	slices.SortStableFunc(losses, func(a, b Loss) int { return cmp.Compare(a.Line, b.Line) })
	return losses, !file.isExceeded
}

// gains is what the whole commit adds.
type gains struct {
	byKey   map[string][]*pair // the units that gain a check
	defined map[string][]*pair // the units that are new or changed, by name
	deleted map[string]bool    // the names of the units that go
	sources []*code.Source     // of all the files, as the commit leaves them
}

func (c *Commit) gains() *gains {
	if c.all != nil {
		return c.all
	}
	c.all = &gains{byKey: map[string][]*pair{}, defined: map[string][]*pair{}, deleted: map[string]bool{}}
	for _, change := range c.Changes() {
		c.all.sources = append(c.all.sources, change.New)
		for _, p := range c.pairsOf(change) {
			p.read()
			for _, gained := range p.gained {
				addPair(c.all.byKey, gained.key, p)
			}
			if p.new != nil {
				addPair(c.all.defined, p.new.Name, p)
			} else {
				c.all.deleted[p.old.Name] = true
			}
		}
	}
	return c.all
}

func addPair(byName map[string][]*pair, name string, p *pair) {
	known := byName[name]
	isLast := len(known) > 0 && known[len(known)-1] == p
	if !isLast && len(known) < mostNamesakes {
		byName[name] = append(known, p)
	}
}
