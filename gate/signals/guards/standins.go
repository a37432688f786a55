package guards

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// isPlain reports whether a check refuses, and says by its own words that it is a guard.
func (c check) isPlain() bool {
	switch {
	case c.strength < certain:
		return false
	case c.form != condition:
		return c.form == mark || c.standsAlone || nameOf(c.key).begins(checkWords)
	case c.term.isPresenceTest():
		isCaller := func(n name) bool { return n.aboutAccess() || n.has("user session member") }
		return slices.ContainsFunc(c.term.subjects(), isCaller) || c.term.asksGuard() || c.term.lacksCaller()
	}
	return c.term.saysAccess()
}

// variables returns the names of the values that a check looks at.
func (c check) variables() (names []string) {
	const others argv.Names = "self this $this conn db tx await not mut err nil null None"
	t := c.arguments
	if c.form == condition {
		t = slices.Concat(c.term.tokens, c.term.meaning)
	}
	for at, token := range t {
		isMember := code.Members.Has(t.Text(at-1)) && !others.Has(t.Text(at-2))
		if token.Kind == code.Name && !isMember && t.Text(at+1) != "(" && !others.Has(token.Text) {
			names = append(names, token.Text)
		}
	}
	return names
}

// standIns returns the new tests that stand where a check stood, and look at a value that it looked at.
func (j judge) standIns(c check) []check {
	looked := slices.DeleteFunc(c.variables(), contexts.Has)
	return slices.DeleteFunc(slices.Clone(j.gained), func(g check) bool {
		shares := slices.ContainsFunc(g.variables(), func(v string) bool { return slices.Contains(looked, v) })
		return !shares || !mayTestFor(c, g) || !j.isNear(c.statement, g.statement)
	})
}

// mayTestFor reports whether something new may test what a lost check did. Of calls that give the value which a lost
// call gave, one with a long name is the project's own, and may. One such as fetch does the bare work.
func mayTestFor(lost, g check) bool {
	if g.form == condition {
		return g.branch.exits() && !g.term.isPresenceTest()
	}
	words := nameOf(g.key)
	givesValue := lost.form == call && !lost.standsAlone && !g.standsAlone && len(words) > 2
	mayTest := g.strength > none || givesValue || words.looksUpByMore()
	return mayTest && len(code.Without(words, nameOf(lost.key), itself)) > 0
}

// isNear reports whether a new statement stands about where an old one stood.
func (j judge) isNear(old, now *code.Statement) bool {
	const furthest = 3
	apart := keptBefore(old, j.old, j.gone) - keptBefore(now, j.new, j.come)
	return max(apart, -apart) <= furthest
}

// keptBefore counts the statements of a unit that come before one in its body, less those that have changed.
func keptBefore(s *code.Statement, unit *code.Unit, changed []*code.Statement) int {
	inBody, _ := slices.BinarySearchFunc(unit.Body, s, byIndex)
	ofChanged, _ := slices.BinarySearchFunc(changed, s, byIndex)
	return len(unit.Decorators) + inBody - ofChanged
}

// isRewritten reports whether much of the unit is new, and takes the place of more than a check.
func (j judge) isRewritten(c check) bool {
	const few = 3
	fresh := (1 - j.keptShare()) * float64(len(j.new.Body))
	others := slices.DeleteFunc(slices.Clone(j.gone), c.holds)
	return j.keptShare() < 0.8 && fresh > few && len(others) >= few
}

// isReworked reports whether the code around a check is written anew, in a unit that still has a guard.
func (j judge) isReworked(c check) bool {
	const fewestGone, fewestCome = 3, 4
	far := func(s *code.Statement) bool { return !j.isNear(c.statement, s) }
	come := slices.DeleteFunc(slices.Clone(j.come), far)
	others := slices.DeleteFunc(slices.Clone(j.gone), c.holds)
	testsAnew := slices.ContainsFunc(j.gained, func(g check) bool { return g.strength > none && !far(g.statement) })
	return len(come) >= fewestCome && len(others) >= fewestGone && testsAnew && surest(j.now()) == certain
}

// holds reports whether a statement is the check's, or stands in that.
func (c check) holds(s *code.Statement) bool { return s.StandsIn(c.statement) }

// losesMuch reports whether the unit loses a long stretch of code, of which a check is only a small part.
func (j judge) losesMuch() bool {
	const most = 12
	return len(j.gone)-len(j.come) > most
}
