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
		return c.form == mark || c.standsAlone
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

// keptBefore counts the statements of a unit that come before one, other than those that have changed.
func keptBefore(s *code.Statement, unit *code.Unit, changed []*code.Statement) int {
	all, _ := slices.BinarySearchFunc(unit.Statements(), s, byIndex)
	ofChanged, _ := slices.BinarySearchFunc(changed, s, byIndex)
	return all - ofChanged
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
func (c check) holds(s *code.Statement) bool {
	for s != nil && s != c.statement {
		s = s.Parent
	}
	return s != nil
}

// losesMuch reports whether the unit loses a long stretch of code, of which a check is only a small part.
func (j judge) losesMuch() bool {
	const most = 12
	return len(j.gone)-len(j.come) > most
}

// contexts are the variables that say who is calling.
const contexts argv.Names = "ctx context request req $request principal actor caller"

// handsOver reports whether the work that a check stood before has gone to another layer, which is told who calls.
// That is no excuse if the layer can be read, and has no guard.
func (j judge) handsOver(c check) bool {
	const fewestSteps = 2
	isWork := func(k check) bool {
		return k.form == call && len(nameOf(k.key)) > 1 && !nameOf(k.key).begins("log track record render format")
	}
	steps := 0
	for _, k := range j.lost {
		if isWork(k) && k.strength == none && k.statement.Index > c.statement.Index && !c.holds(k.statement) {
			steps++
		}
	}
	return steps >= fewestSteps && slices.ContainsFunc(j.gained, func(g check) bool {
		isTold := g.statement.Flatten().Has(contexts)
		return isWork(g) && isTold && !mentions(j.old, g.key) && !j.isKnownToBeBare(g.key)
	})
}

// isKnownToBeBare reports whether a function's definition can be found, and neither guards nor hands its caller on.
func (j judge) isKnownToBeBare(function string) bool {
	checks, isFound := j.checksOfCallee(function)
	return isFound && !slices.ContainsFunc(checks, func(k check) bool {
		return k.strength >= likely || k.arguments.Has("principal actor caller")
	})
}

// checksOfCallee returns those in a function, as the commit leaves it or else as a file nearby has it.
func (j judge) checksOfCallee(function string) (checks []check, isFound bool) {
	if !j.affords(lookupWork) {
		return nil, false
	}
	found := definitionsIn(j.gains().sources, function)
	if len(found) == 0 {
		found = definitionsIn(j.definitions(function), function)
	}
	for _, d := range found {
		if d.unit != j.new && j.affords(readWork*len(d.unit.Body)) {
			checks = append(checks, checksOf(d.source, d.unit, j.names)...)
		}
	}
	return checks, len(found) > 0
}

// newCalleeChecks reports whether a call that is new where a check stood leads to the same check, or to one as sure
// that looks at the same things.
func (j judge) newCalleeChecks(c check) bool {
	const mostSought = 6
	words := slices.DeleteFunc(nameOf(c.text), argv.Names("self this await not id is get").Has)
	isLike := func(k check) bool {
		shared := len(words) - len(code.Without(words, nameOf(k.text), itself))
		isRelated := k.strength == certain && shared > 0
		return k.identity() == c.identity() || isRelated
	}
	sought := 0
	for _, g := range j.gained {
		if g.form != call || !mayBeLearnt(g.key) || !j.isNear(c.statement, g.statement) || mentions(j.old, g.key) {
			continue
		}
		if sought == mostSought {
			break
		}
		sought++
		if checks, _ := j.checksOfCallee(g.key); slices.ContainsFunc(checks, isLike) {
			return true
		}
	}
	return false
}

// calleeChecks reports whether what the unit calls soon after a lost call makes that call itself, on every path.
func (j judge) calleeChecks(c check) bool {
	const furthest = 8
	asked := c.identity()
	if open := c.term.tokens.Index("("); open > 0 {
		asked = check{key: c.term.tokens.Text(open - 1), setting: constantsIn(c.term.tokens[open:])}.identity()
	} else if c.form != call {
		return false
	}
	makesIt := func(d definition) bool {
		return slices.ContainsFunc(checksOf(d.source, d.unit, j.names), func(k check) bool {
			return k.identity() == asked && k.strength >= likely && k.statement.Parent == d.unit.Header
		})
	}
	at, _ := slices.BinarySearchFunc(j.old.Body, c.statement, byIndex)
	next := j.old.Body[at:min(at+1+furthest, len(j.old.Body))]
	return slices.ContainsFunc(checksIn(j.change.Old, j.old, next, j.names), func(callee check) bool {
		isKept := callee.form == call && callee.key != j.new.Name && mentions(j.new, callee.key)
		isOnItsPath := callee.statement.Parent == c.statement.Parent
		return isKept && isOnItsPath && j.affords(lookupWork) &&
			slices.ContainsFunc(definitionsIn(j.gains().sources, callee.key), makesIt)
	})
}
