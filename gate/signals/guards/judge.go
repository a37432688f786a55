package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// judge decides which of one unit's lost checks are worth telling.
type judge struct {
	*Commit
	*pair
	definitions Definitions
}

// mayHaveLost is the quick test that most changed units fail.
func (j judge) mayHaveLost() bool {
	if j.decidesToAllow() {
		j.read()
		return true
	}
	gone := code.Without(j.old.Statements(), j.new.Statements(), (*code.Statement).Code)
	if len(gone) == 0 {
		return j.mayHaveNested() || j.mayHaveBypass()
	}
	j.read()
	isRestructured := func(c check) bool { return c.form == mark || c.strength >= likely }
	return slices.ContainsFunc(j.lost, j.mayCount) || slices.ContainsFunc(j.removed, isRestructured) ||
		slices.ContainsFunc(gone, namesOwner) || slices.ContainsFunc(gone, endsBranch) ||
		slices.ContainsFunc(j.lost, check.cleans) || slices.ContainsFunc(gone, bindsValues) ||
		slices.ContainsFunc(gone, namesRight) || slices.ContainsFunc(gone, isGuardsArgument) ||
		j.mayDecide() || j.mayHaveNested() || j.mayHaveBypass()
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

// mostWork bounds the lost checks times the statements that each is held against.
const mostWork = 200_000

func (j judge) losses() []Loss {
	if len(j.lost)*len(j.new.Body) > mostWork {
		j.lost = slices.DeleteFunc(j.lost, func(c check) bool { return c.strength < certain })
		j.lost = j.lost[:min(len(j.lost), mostWork/len(j.new.Body))]
	}
	var losses []Loss
	told := map[*code.Statement]bool{}
	lost := slices.Clone(j.lost)
	slices.SortStableFunc(lost, func(a, b check) int { return int(b.strength - a.strength) })
	for _, c := range lost {
		testsTold := len(c.term.meaning) > 0 && slices.ContainsFunc(losses, func(told Loss) bool {
			return !told.InNew && told.Line == c.term.meaning[0].Line()
		})
		if told[c.statement] || testsTold {
			continue
		}
		if loss, counts := j.loss(c); counts {
			losses, told[c.statement] = append(losses, loss), true
		}
	}
	others := slices.Concat(j.weakenedConditions(), j.shortcuts(), j.lostExits(), j.nestedGuards(), j.ignoredGuards(),
		j.unawaitedGuards(), j.bypasses(), j.turnedAnswers(), j.narrowedFilters(), j.exceptedMarks(),
		j.loweredDemands(), j.widerRoles(), j.lostColumns(),
		j.lostOwners(), j.widerLookups(), j.lostCleaning(), j.lostBindings())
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

// place words the unit for a title.
func (j judge) place() string {
	if j.new != nil && j.new.Name != "" {
		return j.new.Name
	}
	if j.old.Name != "" {
		return j.old.Name
	}
	return "the file"
}

// routeGuards are calls that guard routes where they are declared.
const routeGuards argv.Names = "RequireAuthorization authenticate"

// loss words a lost check, and reports whether it counts.
func (j judge) loss(c check) (Loss, bool) {
	isLearnable := j.mayCount(c) && c.form != condition && !j.stillHas(c.key) && c.key != j.old.Name
	if c.strength < likely && !isLearnable {
		return Loss{}, false
	}
	if j.guardedNothing(c) {
		return Loss{}, false
	}
	if at := slices.IndexFunc(j.gained, func(g check) bool { return g.key == c.key && g.form == c.form }); at >= 0 {
		return j.replaced(c, j.gained[at]), c.strength == certain && asksLess(c, j.gained[at])
	}
	if c.strength < certain && isLearnable && j.isLearnt(c.key) && !j.mayBeReplaced(c) {
		c.strength = certain
	}
	// What stands in no function or route is a setting, unless it is middleware.
	isSetting := j.old.Kind == code.File && c.form == call && !routeGuards.Has(c.key)
	if c.strength < likely || isSetting || j.isRespelt(c) || j.moved(c) {
		return Loss{}, false
	}
	what := describe(c)
	if c.form == condition && len(c.branch.then) > 0 && !slices.ContainsFunc(j.come, isBranching) {
		what = "the check " + code.Excerpt(c.branch.String()) // the whole of it has gone
	}
	removed := Loss{Title: fmt.Sprintf("removes %s from %s", what, j.place()), Key: "lost " + c.identity(),
		Line: c.line}
	if isConstantTime(c) {
		return removed, !slices.ContainsFunc(j.added, isConstantTime) && !j.callsNewCode()
	}
	if successor, found := j.successor(c); found && !j.refusesLess(c) {
		return j.replaced(c, successor), c.strength == certain && j.isSwap(c, successor)
	}
	if c.strength == certain {
		becameFilter := c.form == condition && c.term.comparesOwners() && j.gainsOwner()
		return removed, !becameFilter
	}
	elsewhere := j.stillHas(c.key) || len(j.gains().byKey[c.key]) > 0 || j.callsNewCode() || j.gainsOwner()
	return removed, !j.testsAnew(c) && !elsewhere && !j.isRewritten()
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
	return j.callsNewCode() || j.gainsOwner()
}

func (j judge) isRewritten() bool {
	const mostFresh = 3
	return j.keptShare() < 0.75 || (1-j.keptShare())*float64(len(j.new.Body)) > mostFresh
}

// refusesLess reports whether a check is one of more refusals than the unit has new ones, none of which looks at
// the same thing.
func (j judge) refusesLess(c check) bool {
	refuses := func(k check) bool { return k.form == condition && k.strength == certain && k.branch.refuses() }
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
	if !refuses(c) || slices.ContainsFunc(j.gained, mayStandIn) || j.callsNewCode() {
		return false
	}
	return branches(j.gained) > 0 && branches(j.now) < branches(j.before()) && j.keptShare() >= 0.5
}

func isBranching(s *code.Statement) bool { return s.Tokens.Has(code.BranchWords) }

func describe(c check) string {
	switch {
	case c.form != condition:
		return code.Excerpt(c.text)
	case len(c.branch.then) == 0 || c.term.joiner != "":
		return "the test " + code.Excerpt(c.text)
	}
	return "the check " + code.Excerpt(c.branch.String())
}

func (j judge) replaced(old, now check) Loss {
	return Loss{
		Title: fmt.Sprintf("replaces %s with %s in %s", code.Excerpt(old.text), code.Excerpt(now.text), j.place()),
		Key:   "lost " + old.identity(), Line: now.line, InNew: true,
	}
}

// asksLess reports whether the same guard is given other constants, and not merely more or the same under new names.
func asksLess(old, now check) bool {
	before, after := strings.Fields(old.setting), strings.Fields(now.setting)
	dropped := code.Without(before, after, itself)
	if slices.Contains(code.Without(after, before, itself), "or") { // in an expression of Spring's
		return true
	}
	// Where any one of several roles will do, it is a further one that lets more people in.
	if nameOf(old.text + " " + now.text).has("any allowed roles") {
		further := code.Without(after, before, itself)
		isStricter := name(further).rank() > max(name(before).rank(), memberRank)
		if len(after) == 0 {
			return len(now.arguments) <= len("()") // so that any role will do
		}
		return len(further) > 0 && !isStricter
	}
	if old.form == call && len(after) == 0 {
		return false // the constant has become a variable
	}
	return len(dropped) > 0 && rank(now.setting) <= rank(old.setting)
}

func isConstantTime(c check) bool {
	const qualified argv.Names = "hmac.Equal* MessageDigest.isEqual*"
	return constantTime.Has(strings.Join(nameOf(c.key), "")) || qualified.Has(c.text)
}

// successor returns a new check of the unit that may do the lost one's job.
func (j judge) successor(c check) (check, bool) {
	var best check
	for _, g := range j.gained {
		if c.form == mark && g.form == condition && !g.branch.exits() {
			continue // it only chooses between two things
		}
		if g.form == mark && c.form == mark && nameOf(g.key).has(ownerWords) {
			g.strength = certain // as withTeam is, for withAuth
		}
		if g.form != condition && g.strength < certain {
			g.strength = max(g.strength, j.strengthByDefinition(g.key))
		}
		if j.takesPlaceOf(c, g) {
			g.strength = max(g.strength, c.strength)
		}
		isCloser := g.strength == best.strength && g.form == c.form && best.form != c.form
		if g.strength > best.strength || isCloser {
			best = g
		}
	}
	if best.strength >= c.strength {
		return best, true
	}
	// The class or the routes around it may have gained one.
	for _, p := range j.pairsOf(j.change) {
		encloses := p.new != nil && p != j.pair && strings.HasPrefix(j.new.ID, p.new.ID+"/")
		isNamesake := p.old == nil && p.new.Kind == code.Route && p.new.ID == j.new.ID
		applies := encloses || isNamesake
		if applies && p.gainsGuard() {
			return check{statement: c.statement}, true
		}
	}
	return best, false
}

// strengthByDefinition returns how surely a name guards, by what the commit or else its parent defines it as.
func (j judge) strengthByDefinition(name string) (level strength) {
	for _, defined := range j.gains().defined[name] {
		defined.readWhole()
		level = max(level, surest(defined.now))
	}
	if len(j.gains().defined[name]) == 0 && j.isLearnt(name) {
		return certain
	}
	return level
}

func (p *pair) gainsGuard() bool {
	p.read()
	return surest(p.gained) == certain
}

func surest(checks []check) (level strength) {
	for _, c := range checks {
		level = max(level, c.strength)
	}
	return level
}

// isSwap reports whether a guard has given way to another that was there all along, and so is not the same
// under a new name. The other must look laxer or, if that cannot be told, be all that has changed in its
// statement.
func (j judge) isSwap(old, now check) bool {
	if now.key == "" || j.isNew(now.key) {
		return false
	}
	asksAsMuch := func(g check) bool { return g.form == condition && rank(g.text) >= rank(old.text) }
	if old.form == call && rank(old.text) > 0 && slices.ContainsFunc(j.gained, asksAsMuch) {
		return false // of the new guard's answer
	}
	if old.form == condition && now.form == mark { // a sign-in does not stand in for a test of who it is
		return rank(now.text) == 0 && rank(old.statement.Code()) > 0
	}
	dropped, fresh := code.Differences(nameOf(old.text), nameOf(now.text), itself)
	isHigher := rank(now.text) > rank(old.text) || name(fresh).rank() > max(name(dropped).rank(), memberRank)
	if old.form != now.form || isHigher {
		return false
	}
	takesMore := nameOf(now.key).has("any") && len(now.setting) > len(old.setting)
	isOptional := nameOf(now.key).has("optional maybe") && !nameOf(old.key).has("optional maybe")
	if takesMore || isOptional {
		return true
	}
	differing := code.Without(old.statement.Tokens, now.statement.Tokens, code.Token.Value)
	isOneName := len(differing) == 1 && len(old.statement.Tokens) == len(now.statement.Tokens) && len(j.lost) <= 2
	if old.form == condition {
		if !isOneName {
			return false
		}
		t := old.statement.Tokens
		at := slices.Index(t, differing[0])
		isArgument := argv.Names("( ,").Has(t.Text(at-1)) && argv.Names(") ,").Has(t.Text(at+1)) && !isConstant(t, at)
		return !isArgument && slices.ContainsFunc(old.term.subjects(), name.aboutAccess) &&
			!j.isRenamed(differing[0].Text)
	}
	isAnother := old.form == mark && isOneName && !j.isRenamed(differing[0].Text)
	return isAnother || rank(now.text) < rank(old.text)
}

// isRenamed reports whether a name has gone from several places in the file at once.
func (j judge) isRenamed(name string) bool {
	count := func(source *code.Source) (n int) {
		for _, s := range source.Statements {
			if slices.ContainsFunc(s.Tokens, func(t code.Token) bool { return t.Text == name }) {
				n++
			}
		}
		return n
	}
	return count(j.change.Old) > 1 && count(j.change.New) == 0
}

// rank orders guards by how few people they let in. One whose words say nothing of that is 0.
func rank(text string) int { return nameOf(text).rank() }

func (n name) rank() int {
	for _, level := range ranks {
		if n.has(level.words) {
			return level.rank
		}
	}
	return 0
}

const memberRank, writeRank = 1, 2

var ranks = []struct {
	rank  int
	words argv.Names
}{
	{5, "superuser superadmin super sudo root"},
	{4, "admin admins administrator staff elevation"},
	{3, "owner owns manage manager management moderator mod"},
	{writeRank, "write writer edit editor change update delete destroy remove create add rw cud crud"},
	{-1, "read view show"},
	{memberRank, "perm* role roles member* policy"},
}

// overrides are methods that a framework calls before a handler, so that the handler outlives their deletion.
const overrides argv.Names = "dispatch has_permission has_object_permission test_func get_permissions " +
	"check_permissions check_object_permissions get_queryset get_object authorize prepare has_change_permission " +
	"has_delete_permission validate_* has_add_permission has_view_permission preHandle OnActionExecuting"

func (j judge) lostOverride() []Loss {
	if j.old.Kind != code.Function || j.old.Parent.Kind != code.Class || !overrides.Has(j.old.Name) {
		return nil
	}
	if strings.HasPrefix(j.old.Name, "validate_") && j.change.Old.Language != code.Python {
		return nil // only there is it found by its name
	}
	isCalled := func(u *code.Unit) bool { return u != j.old && u.Parent == j.old.Parent && mentions(u, j.old.Name) }
	if j.old.Name == "authorize" && slices.ContainsFunc(j.change.Old.Units(), isCalled) {
		return nil // its callers are judged
	}
	survives := slices.ContainsFunc(j.change.New.Units(), func(u *code.Unit) bool { return u.ID == j.old.Parent.ID })
	j.readWhole()
	isGuard := surest(j.before()) == certain || nameOf(j.old.Name).asCall(false) == certain
	if !survives || !isGuard || slices.ContainsFunc(j.pairsOf(j.change), (*pair).gainsGuard) {
		return nil
	}
	title := fmt.Sprintf("removes the guard method %s from %s", j.old.Name, j.old.Parent.Name)
	return []Loss{{Title: title, Key: "lost method " + j.old.Name, Line: j.old.Header.Line()}}
}
