package guards

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// judge decides which of one unit's lost checks are worth telling.
type judge struct {
	*Commit
	*pair
	*judgedFile
}

// judgedFile is what the judges of one file's units share.
type judgedFile struct {
	budget
	definitions Definitions
	learnt      map[string]bool         // isLearnt, once known
	callees     map[string][]definition // callee, once known
}

// mayHaveLost is the quick test that most changed units fail.
func (j judge) mayHaveLost() bool {
	j.differ()
	if j.decidesToAllow() {
		j.read()
		return true
	}
	if len(j.gone) == 0 {
		return j.mayHaveNested() || j.mayHaveBypass()
	}
	j.read()
	isRestructured := func(c check) bool { return c.form == mark || c.strength >= likely }
	return slices.ContainsFunc(j.lost, j.mayCount) || slices.ContainsFunc(j.removed, isRestructured) ||
		slices.ContainsFunc(j.gone, namesOwner) || slices.ContainsFunc(j.gone, endsBranch) ||
		slices.ContainsFunc(j.lost, check.cleans) || slices.ContainsFunc(j.gone, bindsValues) ||
		slices.ContainsFunc(j.gone, namesRight) || slices.ContainsFunc(j.gone, isGuardsArgument) ||
		slices.ContainsFunc(j.lost, check.fetchesForCaller) || j.mayDecide() || j.mayHaveNested() || j.mayHaveBypass()
}

// mayCount reports whether a check is a guard by its looks, or stands where one that can be learnt would.
func (j judge) mayCount(c check) bool {
	// A lookup that gives way to another may have refused too. Among many lost calls, though, the function has
	// been rewritten.
	const fewCalls = 8
	looksUp := func(c check) bool { return c.form == call && nameOf(c.key).begins("get find load fetch") }
	if c.strength < likely && looksUp(c) {
		return len(j.lost) <= fewCalls && slices.ContainsFunc(j.gained, looksUp)
	}
	return c.strength >= likely || c.standsAlone
}

func (j judge) losses() []Loss {
	j.oldLines, j.newLines = linesOf(j.old.Statements()), linesOf(j.new.Statements())
	var losses []Loss
	told := map[*code.Statement]bool{}
	lost := slices.Clone(j.lost)
	slices.SortStableFunc(lost, func(a, b check) int { return int(b.strength - a.strength) })
	for _, c := range lost {
		if told[c.statement] || !j.mayCount(c) {
			continue
		}
		if !j.affords(j.unitWork() + j.change.fileWork()) {
			break
		}
		testsTold := len(c.term.meaning) > 0 && slices.ContainsFunc(losses, func(told Loss) bool {
			return !told.InNew && told.Line == c.term.meaning[0].Line()
		})
		if testsTold {
			continue
		}
		if loss, counts := j.loss(c); counts {
			losses, told[c.statement] = append(losses, loss), true
		}
	}
	if !j.affords(j.changeWork()) {
		return losses
	}
	others := slices.Concat(j.weakenedConditions(), j.shortcuts(), j.lostExits(), j.nestedGuards(), j.ignoredGuards(),
		j.unawaitedGuards(), j.bypasses(), j.turnedAnswers(), j.narrowedFilters(), j.exceptedMarks(),
		j.loweredDemands(), j.widerRoles(), j.lostColumns(),
		j.lostOwners(), j.widerLookups(), j.unscopedLookups(told), j.lostCleaning(), j.lostBindings())
	for _, loss := range others {
		isTold := slices.ContainsFunc(losses, func(other Loss) bool {
			return other.InNew == loss.InNew && other.Line == loss.Line
		})
		if !isTold {
			losses = append(losses, loss)
		}
	}
	return losses
}

// loss words a lost check that may count, and reports whether it does.
func (j judge) loss(c check) (Loss, bool) {
	isLearnable := c.form != condition && c.key != j.old.Name && mayBeLearnt(c.key) && !j.stillNames(c.key)
	if c.strength < likely && !isLearnable {
		return Loss{}, false
	}
	if j.guardedNothing(c) {
		return Loss{}, false
	}
	if namesake, found := j.namesakeOf(c); found {
		return j.replaced(c, namesake), c.strength == certain && asksLess(c, namesake)
	}
	if c.strength < certain && isLearnable && j.isLearnt(c.key) && !j.mayBeReplaced(c) {
		c.strength = certain
	}
	if c.strength < likely || j.isSetting(c) || j.isRespelt(c) || j.moved(c) {
		return Loss{}, false
	}
	if isConstantTime(c) {
		compares := func(g check) bool { return g.form == call && g.strength == certain }
		return j.wordLoss(c), !slices.ContainsFunc(j.added, compares) && !j.callsNewCode()
	}
	if successor, found := j.successor(c); found && !j.refusesLess(c) {
		return j.replaced(c, successor), c.strength == certain && j.isSwap(c, successor)
	}
	return j.wordLoss(c), !j.mayLiveOn(c)
}

// isSetting reports whether a check stands in no function or route, and is no middleware either.
func (j judge) isSetting(c check) bool {
	const routeGuards argv.Names = "RequireAuthorization authenticate throttle"
	switch {
	case j.old.Kind != code.File || c.form == mark:
		return false
	case c.form == call:
		return !routeGuards.Has(c.key)
	}
	return c.strength < certain || c.statement.Parent == nil
}

// mayLiveOn reports whether something else may now do the job of a check that has no successor. The less sure it is
// that the check was a guard, the less it takes.
func (j judge) mayLiveOn(c check) bool {
	if c.form == mark && c.strength == certain {
		return j.gains().deleted[c.key] && j.isNew(j.nameInPlaceOf(c)) // it has been renamed
	}
	standIns := j.standIns(c)
	findsByOwner := slices.ContainsFunc(standIns, func(g check) bool { return nameOf(g.key).looksUpByMore() })
	becameFilter := c.form == condition && c.term.comparesOwners() && j.gainsOwner()
	guardsAnew := j.isRewritten(c) && surest(j.gained) >= likely
	isInlined := c.form == call && j.gains().deleted[c.key] && len(standIns) > 0
	switch {
	case findsByOwner, becameFilter, isInlined, guardsAnew, j.isReworked(c), j.newCalleeChecks(c), j.handsOver(c):
		return true
	case c.isPlain():
		return false
	case len(standIns) > 0, j.isRewritten(c):
		return true
	case c.strength == certain:
		return false
	}
	elsewhere := j.stillHas(c.key) || len(j.gains().byKey[c.key]) > 0 || j.callsNewCode() || j.gainsOwner()
	return elsewhere || j.testsAnew(c) || j.losesMuch() || j.keptShare() < 0.75
}

// guardedNothing reports whether the loss of a check lets nothing more through.
func (j judge) guardedNothing(c check) bool {
	return j.onlyShows(c) || !j.stillGuardsSomething(c) || j.tightens(c) || j.refusesAnyway(c) || j.onlyAskedIfThere(c)
}

// mayBeReplaced reports whether a call that does not look like a guard's has given way to one that may do as much.
func (j judge) mayBeReplaced(c check) bool {
	if c.form != call || c.strength >= likely {
		return false
	}
	return j.callsNewCode() || j.gainsOwner() || j.keptShare() < 0.5 || len(j.gains().byKey[c.key]) > 0
}

// refusesLess reports whether a check is one of more refusals than the unit has new ones, none of which looks at
// the same thing.
func (j judge) refusesLess(c check) bool {
	refuses := func(k check) bool { return k.form == condition && k.strength == certain && k.branch.isRefusal }
	mayStandIn := func(g check) bool {
		parts := c.term.parts()
		isRelated := g.form == condition && len(code.Without(parts, g.term.parts(), itself)) < len(parts)-1
		isOtherGuard := g.strength >= likely && !refuses(g)
		return isRelated || isOtherGuard
	}
	branches := func(checks []check) int {
		all := map[*code.Statement]bool{}
		for _, k := range checks {
			if refuses(k) {
				all[k.statement] = true
			}
		}
		return len(all)
	}
	if !refuses(c) || j.keepsExit(c.branch) || slices.ContainsFunc(j.gained, mayStandIn) || j.callsNewCode() {
		return false
	}
	return branches(j.gained) > 0 && branches(j.now()) < branches(j.before()) && j.keptShare() >= 0.5
}

// keepsExit reports whether the unit still leaves as a branch did, in the same words and as often.
func (j judge) keepsExit(b *branch) bool {
	if !b.exits() {
		return false
	}
	exit := b.last().String()
	return j.newLines[exit] >= max(j.oldLines[exit], 1)
}

func isBranching(s *code.Statement) bool { return s.Tokens.Has(code.BranchWords) }
