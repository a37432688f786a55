package guards

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// contexts are the variables that say who is calling.
const contexts argv.Names = "ctx context request req $request principal actor caller"

// handsOver reports whether the work that a check stood before has gone to another layer, which is told who calls.
// That is no excuse if the layer can be read, and has no guard.
func (j judge) handsOver(c check) bool {
	const fewestSteps = 2
	const sideWork argv.Names = "log track record render format send add json is has"
	isWork := func(k check) bool {
		return k.form == call && len(nameOf(k.key)) > 1 && !nameOf(k.key).begins(sideWork)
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
	found := j.callee(function)
	return len(found) > 0 && !j.anyCheck(found, func(_ definition, k check) bool {
		return k.strength >= likely || k.arguments.Has("principal actor caller")
	})
}

// callee returns a function's definitions: as the commit leaves them, or else as the files nearby have them.
func (j judge) callee(function string) []definition {
	found, isKnown := j.callees[function]
	if isKnown || !j.affords(lookupWork) {
		return found
	}
	found = definitionsIn(j.gains().sources, function)
	if len(found) == 0 {
		found = definitionsIn(j.definitions(function), function)
	}
	j.callees[function] = found
	return found
}

// anyCheck reports whether a check in some definitions, other than the unit's own, passes a test.
func (j judge) anyCheck(definitions []definition, test func(definition, check) bool) bool {
	return slices.ContainsFunc(definitions, func(d definition) bool {
		if d.unit == j.new || !j.affords(readWork*len(d.unit.Body)) {
			return false
		}
		return slices.ContainsFunc(checksOf(d.source, d.unit, j.names), func(k check) bool { return test(d, k) })
	})
}

// newCalleeChecks reports whether a call that is new where a check stood leads to the same check, or to one as sure
// that looks at the same things.
func (j judge) newCalleeChecks(c check) bool {
	words := slices.DeleteFunc(nameOf(c.text), argv.Names("self this await not id is get").Has)
	isLike := func(_ definition, k check) bool {
		shared := len(words) - len(code.Without(words, nameOf(k.text), itself))
		isRelated := k.strength == certain && shared > 0 && rank(k.text) >= rank(c.text)
		return k.identity() == c.identity() || isRelated
	}
	return slices.ContainsFunc(j.newCallees(c), func(name string) bool { return j.anyCheck(j.callee(name), isLike) })
}

// newCallees returns the first few of the project's functions that the unit newly calls where a check stood.
func (j judge) newCallees(c check) (names []string) {
	const most = 6
	for _, g := range j.gained {
		isOwn := g.form == call && len(nameOf(g.key)) > 1 && mayBeLearnt(g.key)
		if isOwn && len(names) < most && j.isNear(c.statement, g.statement) && !mentions(j.old, g.key) {
			names = append(names, g.key)
		}
	}
	return names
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
	makesIt := func(d definition, k check) bool {
		return k.identity() == asked && k.strength >= likely && k.statement.Parent == d.unit.Header
	}
	at, _ := slices.BinarySearchFunc(j.old.Body, c.statement, byIndex)
	next := j.old.Body[at:min(at+1+furthest, len(j.old.Body))]
	return slices.ContainsFunc(checksIn(j.change.Old, j.old, next, j.names), func(callee check) bool {
		isKept := callee.form == call && callee.key != j.new.Name && mentions(j.new, callee.key)
		isOnItsPath := callee.statement.Parent == c.statement.Parent
		return isKept && isOnItsPath && j.anyCheck(definitionsIn(j.gains().sources, callee.key), makesIt)
	})
}
