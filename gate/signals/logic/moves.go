package logic

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// moves is what a commit has put elsewhere or given another name. A name counts as another's new one only if the
// commit takes the old declaration away and makes the same one anew, so one guard never passes for another.
type moves struct {
	twins   map[*part]*part // in both directions
	renamed map[[2]string]bool
	moved   map[string]bool // the old and the new names of all that is now reached in another way
}

func (c *Commit) allMoves() *moves {
	if c.moves != nil {
		return c.moves
	}
	m := &moves{twins: map[*part]*part{}, renamed: map[[2]string]bool{}, moved: map[string]bool{}}
	c.moves = m
	var gone, come []*part
	uses := map[string]int{} // in the code that has gone or changed
	for _, change := range c.Changes() {
		f := c.file(change)
		gone, come = append(gone, f.gone...), append(come, f.come...)
		for _, p := range f.gone {
			p.countNames(uses)
		}
		for _, p := range f.edited {
			p.Old.countNames(uses)
		}
		if change.HasMoved {
			for _, p := range slices.Concat(f.kept, f.edited) {
				m.moved[p.Old.name] = true
			}
		}
	}
	changing := map[string]bool{}
	for _, p := range slices.Concat(gone, come) {
		changing[p.name] = true
	}
	byCode := func(p *part) string { return p.skeleton(changing) }
	m.match(gone, come, func(p *part) string { return p.id() + byCode(p) })
	m.match(gone, come, (*part).id)
	// What nothing is seen to use may be found by its name, as a policy's methods are.
	isUnused := func(p *part) bool {
		own := map[string]int{}
		p.countNames(own)
		return uses[p.name] == own[p.name]
	}
	used := slices.DeleteFunc(slices.Clone(gone), isUnused)
	m.match(used, come, func(p *part) string { return p.owner + "." + byCode(p) })
	// A method may be bound to its class, and yet its callers follow it to another.
	arrived := map[string]bool{}
	for _, p := range come {
		arrived[p.name+byCode(p)] = true
	}
	for _, p := range gone {
		if p.kind == function && arrived[p.name+byCode(p)] {
			m.moved[p.name] = true
		}
	}
	isBound := func(p *part) bool { return !p.canChangeOwner(changing) }
	gone, come = slices.DeleteFunc(gone, isBound), slices.DeleteFunc(come, isBound)
	m.match(gone, come, func(p *part) string { return p.name + byCode(p) })
	m.match(slices.DeleteFunc(gone, isUnused), come, byCode)
	return m
}

func (p *part) countNames(counts map[string]int) {
	p.walk(func(t code.Tokens) {
		for _, token := range t {
			if isName(token) {
				counts[token.Text]++
			}
		}
	})
}

// match pairs the parts that have no twin yet and the same key.
func (m *moves) match(gone, come []*part, key func(*part) string) {
	isFree := func(p *part) bool { return m.twins[p] == nil && !p.isTied() }
	if !slices.ContainsFunc(gone, isFree) {
		return
	}
	byKey := map[string][]*part{}
	for _, p := range come {
		if isFree(p) {
			k := key(p)
			byKey[k] = append(byKey[k], p)
		}
	}
	for _, old := range gone {
		if !isFree(old) || len(byKey) == 0 {
			continue
		}
		k := key(old)
		if twins := byKey[k]; len(twins) > 0 {
			now := twins[0]
			byKey[k], m.twins[old], m.twins[now] = twins[1:], now, old
			m.renamed[[2]string{old.name, now.name}], m.moved[old.name], m.moved[now.name] = true, true, true
		}
	}
}

// isTied reports whether a part means what it does by the file that it is in.
func (p *part) isTied() bool {
	const byPath argv.Names = "GET POST PUT PATCH DELETE handler loader action load middleware config"
	if strings.Contains(p.name, " ") { // the default export
		return true
	}
	isFoundByPath := p.kind == script || byPath.Has(p.name)
	return p.owner == "" && isFoundByPath
}

// canChangeOwner is false for a member that a framework may find by its name, in a class that stays.
func (p *part) canChangeOwner(changing map[string]bool) bool {
	language := p.side.source.Language
	isCalledByName := language == code.Python || language == code.Ruby || language == code.PHP
	isHelper := p.isPrivate || strings.HasPrefix(p.name, "_")
	return p.owner == "" || changing[p.owner] || !isCalledByName || isHelper
}

// skeleton returns a part's code without the names that may have changed along with its own.
func (p *part) skeleton(changing map[string]bool) string {
	if p.bones != "" {
		return p.bones
	}
	var out strings.Builder
	p.walk(func(t code.Tokens) {
		for at, token := range t {
			isPackage := p.side.aliases()[token.Text] != "" && t.Text(at+1) == "."
			switch {
			case isPackage, t.Text(at) == "." && p.side.aliases()[t.Text(at-1)] != "":
			case isName(token) && changing[token.Text]:
				out.WriteString("_ ")
			default:
				out.WriteString(token.Text + " ")
			}
		}
	})
	p.bones = out.String()
	return p.bones
}

// equates reports whether some code is other code but for what has been renamed or moved.
func (m *moves) equates(old, now code.Tokens) bool {
	return slices.EqualFunc(m.unqualified(old), m.unqualified(now), func(a, b code.Token) bool {
		isRenamed := isName(a) && m.renamed[[2]string{a.Text, b.Text}]
		return isRenamed || code.Tokens{a}.String() == code.Tokens{b}.String()
	})
}

// unqualified leaves out the modules and objects through which something that has moved is reached.
func (m *moves) unqualified(t code.Tokens) code.Tokens {
	kept := make(code.Tokens, 0, len(t))
	for at, token := range t {
		isFound := t.Text(at+1) == "(" || code.IsCapitalised(token.Text)
		hasMoved := isFound && m.moved[token.Text]
		for hasMoved && len(kept) > 1 && code.Members.Has(kept.Text(len(kept)-1)) && isName(kept[len(kept)-2]) {
			kept = kept[:len(kept)-2]
		}
		kept = append(kept, token)
	}
	return kept
}
