package logic

import (
	"slices"

	"gitvow/gate/signals/code"
)

// selection is which steps are compared.
type selection int

const (
	countingSteps selection = iota
	everyStep
)

// comparison holds two versions of a part against each other.
type comparison struct {
	moves    *moves
	which    selection
	old, new *outline
	to, from map[string]string // how the variables of one answer to those of the other
}

// isRenamed reports whether two versions of a part take the same steps under other names.
func (c *Commit) isRenamed(p pair, which selection) bool {
	if p.old == nil || p.new == nil {
		return false
	}
	both := comparison{old: p.old.outline(), new: p.new.outline(), which: which}
	both.to, both.from = map[string]string{}, map[string]string{}
	if !both.haveOneShape(&both.old.root, &both.new.root) { // which spares reading the commit's other files
		return false
	}
	both.moves = c.allMoves()
	return both.sameSteps(&both.old.root, &both.new.root)
}

// below returns the steps to compare directly below one, or below a try that stands there.
func (c comparison) below(s *step) (steps []*step) {
	for _, child := range s.children {
		if child.kind == attempt {
			steps = append(steps, c.below(child)...)
		} else if child.counts || c.which == everyStep {
			steps = append(steps, child)
		}
	}
	return steps
}

func (c comparison) haveOneShape(old, now *step) bool {
	return old.kind == now.kind && slices.EqualFunc(c.below(old), c.below(now), c.haveOneShape)
}

func (c comparison) sameSteps(old, now *step) bool {
	return slices.EqualFunc(c.below(old), c.below(now), func(a, b *step) bool {
		return c.sameWords(c.moves.unqualified(a.words), c.moves.unqualified(b.words)) && c.sameSteps(a, b)
	})
}

func (c comparison) sameWords(a, b code.Tokens) bool {
	if len(a) != len(b) {
		return false
	}
	for at := range a {
		x, y := a[at].Value(), b[at].Value()
		isBare := isName(a[at]) && !code.Members.Has(a.Text(at-1)) && a.Text(at+1) != ":"
		switch {
		case a[at].Kind != b[at].Kind:
			return false
		case x == y:
		case isBare && c.old.bound[x] && c.new.bound[y]:
			if !c.binds(x, y) {
				return false
			}
		case !isName(a[at]) || !c.moves.renamed[[2]string{x, y}]:
			return false
		}
	}
	return true
}

// binds reports whether a variable is another's new name: neither is in both versions, or answers to a third.
func (c comparison) binds(old, now string) bool {
	if c.new.bound[old] || c.old.bound[now] {
		return false
	}
	if c.to[old] == "" && c.from[now] == "" {
		c.to[old], c.from[now] = now, old
	}
	return c.to[old] == now
}
