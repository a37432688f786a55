package guards

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// stillGuardsSomething reports whether the work that a check stood before, or around, is still done.
func (j judge) stillGuardsSomething(c check) bool {
	s := c.statement
	if c.form == mark {
		// One that is named beside a path in a function's body goes with that route.
		isPath := func(t code.Token) bool { return t.Kind == code.String && strings.HasPrefix(t.Value(), "/") }
		if slices.Contains(j.old.Body, s) && slices.ContainsFunc(s.Tokens, isPath) {
			return j.keepsPart(s)
		}
		return !j.isRetired()
	}
	if j.isRetired() {
		return false
	}
	if c.form == call && !c.standsAlone && !s.Tokens.Has(branchWords) {
		return j.keepsPart(s) || j.keepsAnyAfter(s)
	}
	if b, isBranch := branchOf(j.change.Old, s); isBranch && !b.exits() && !b.refuses() {
		// What was done only under the condition is still done.
		return slices.ContainsFunc(b.then, func(t code.Tokens) bool {
			line := t.String()
			return len(t) > 2 && j.newLines[line] >= max(j.oldLines[line], 1)
		})
	}
	return j.keepsAnyAfter(s) || j.keepsPart(s)
}

// isRetired reports whether all that is left of a function is to say that it is gone.
func (j judge) isRetired() bool {
	const longest = 3
	if j.new.Header == nil || len(j.new.Body) > longest || len(j.come) < len(j.new.Body) {
		return false
	}
	return anyName([]code.Tokens{j.new.Header.Flatten()}, func(n name) bool {
		return n.has("410 gone retired deprecated removed")
	})
}

// keepsAnyAfter reports whether the statements that follow one in its block are still there, or else the block
// around it.
func (j judge) keepsAnyAfter(s *code.Statement) bool {
	const enough = 20
	followers, kept := 0, 0
	for next := nextSibling(j.change.Old, s); next != nil && followers < enough; next = nextSibling(j.change.Old, next) {
		isGuard := slices.ContainsFunc(j.lost, func(c check) bool { return c.statement == next && c.strength > none })
		if isGuard || next.Plain() == "if err != nil {" {
			continue
		}
		followers++
		if j.newLines[next.Plain()] >= j.oldLines[next.Plain()] || j.keepsPart(next) {
			kept++
		}
	}
	if followers > 0 {
		guardsAll := s.Parent == j.old.Header && j.keptShare() >= 0.5
		return kept*3 >= followers || guardsAll
	}
	if s.Parent == nil || s.Parent == j.old.Header {
		return true
	}
	return j.newLines[s.Parent.Plain()] > 0 || j.keepsAnyAfter(s.Parent)
}

// keepsPart reports whether a new statement is an edited form of an old one.
func (j judge) keepsPart(s *code.Statement) bool {
	return slices.ContainsFunc(j.new.Body, func(now *code.Statement) bool {
		return j.oldLines[now.Plain()] == 0 && resemble(s.Tokens, now.Tokens)
	})
}

// resemble reports whether most of the names and values of the shorter of two statements are in the other.
func resemble(a, b code.Tokens) bool {
	words := func(t code.Tokens) code.Tokens {
		return slices.DeleteFunc(slices.Clone(t), func(k code.Token) bool {
			return k.Kind == code.Operator || argv.Names("if return const let var await err nil self this $this").Has(k.Text)
		})
	}
	a, b = words(a), words(b)
	shared := len(a) - len(code.Without(a, b, code.Token.Value))
	return shared >= 2 && shared*3 >= min(len(a), len(b))*2 && shared*3 >= max(len(a), len(b))
}

// keptShare returns how much of the new version was there before.
func (j judge) keptShare() float64 {
	added := code.Without(j.new.Body, j.old.Body, (*code.Statement).Plain)
	fresh := 0
	for _, s := range added {
		if !slices.ContainsFunc(j.old.Body, func(old *code.Statement) bool { return resemble(old.Tokens, s.Tokens) }) {
			fresh++
		}
	}
	return 1 - float64(fresh)/float64(max(len(j.new.Body), 1))
}
