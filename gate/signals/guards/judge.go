package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/findings/plain"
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
		return false
	}
	j.read()
	isRestructured := func(c check) bool { return c.form == mark || c.strength >= likely }
	return slices.ContainsFunc(j.lost, j.mayCount) || slices.ContainsFunc(j.removed, isRestructured) ||
		slices.ContainsFunc(gone, namesOwner)
}

// mayCount reports whether a check is a guard by its looks, or stands where one that can be learnt would.
func (j judge) mayCount(c check) bool {
	// A lookup may refuse too. Among many lost calls, though, the function has been rewritten.
	const fewCalls = 8
	isLookup := c.form == call && len(j.lost) <= fewCalls && nameOf(c.key).begins("get find load fetch")
	return c.strength >= likely || c.standsAlone || isLookup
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
		if told[c.statement] {
			continue
		}
		if loss, counts := j.loss(c); counts {
			losses, told[c.statement] = append(losses, loss), true
		}
	}
	for _, loss := range slices.Concat(j.weakenedConditions(), j.narrowedFilters(), j.lostOwners(), j.widerLookups()) {
		isTold := slices.ContainsFunc(losses, func(other Loss) bool { return other.InNew && other.Line == loss.Line })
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

// loss words a lost check, and reports whether it counts.
func (j judge) loss(c check) (Loss, bool) {
	isLearnable := j.mayCount(c) && c.form != condition && !j.stillHas(c.key) && c.key != j.old.Name
	if c.strength < likely && !isLearnable {
		return Loss{}, false
	}
	if !j.stillGuardsSomething(c) || j.tightens(c) {
		return Loss{}, false
	}
	if at := slices.IndexFunc(j.gained, func(g check) bool { return g.key == c.key && g.form == c.form }); at >= 0 {
		return j.replaced(c, j.gained[at]), c.strength == certain && asksLess(c, j.gained[at])
	}
	if c.strength < certain && isLearnable && j.isLearnt(c.key) {
		c.strength = certain
	}
	// What stands in no function or route is a setting, unless it is middleware.
	isSetting := j.old.Kind == code.File && c.form == call
	if c.strength < likely || isSetting || j.moved(c) {
		return Loss{}, false
	}
	removed := Loss{
		Title: fmt.Sprintf("removes %s from %s", describe(c), j.place()), Key: "lost " + c.identity(), Line: c.statement.Line(),
	}
	if isConstantTime(c) {
		return removed, !slices.ContainsFunc(j.gained, isConstantTime) && !j.callsNewCode()
	}
	if successor, found := j.successor(c); found {
		return j.replaced(c, successor), c.strength == certain && j.isSwap(c, successor)
	}
	if c.strength == certain {
		becameFilter := c.form == condition && c.term.comparesOwners() && j.gainsOwner()
		return removed, !becameFilter
	}
	rewritten := c.form == condition && surest(j.gained) > none
	elsewhere := j.stillHas(c.key) || len(j.gains().byKey[c.key]) > 0 || j.callsNewCode() || j.gainsOwner()
	return removed, !rewritten && !elsewhere && j.keptShare() >= 0.75
}

func describe(c check) string {
	switch {
	case c.form != condition:
		return quote(c.text)
	case len(c.branch.then) == 0 || c.term.joiner != "":
		return "the test " + quote(c.text)
	case c.branch.negated:
		return "the check " + quote("unless "+c.statement.Quote(c.branch.condition))
	}
	return "the check " + quote("if "+c.statement.Quote(c.branch.condition))
}

func quote(text string) string {
	const longest = 70
	return plain.Brief(text, longest)
}

func (j judge) replaced(old, now check) Loss {
	return Loss{
		Title: fmt.Sprintf("replaces %s with %s in %s", quote(old.text), quote(now.text), j.place()),
		Key:   "lost " + old.identity(), Line: now.statement.Line(), InNew: true,
	}
}

// asksLess reports whether the same guard is given other constants, and not merely more or the same under new names.
func asksLess(old, now check) bool {
	before, after := strings.Fields(old.setting), strings.Fields(now.setting)
	dropped := code.Without(before, after, func(s string) string { return s })
	// Where any one of several roles will do, it is a further one that lets more people in.
	if nameOf(old.text + " " + now.text).has("any allowed roles") {
		return len(code.Without(after, before, func(s string) string { return s })) > 0
	}
	if old.form == call && len(after) == 0 {
		return false // the constant has become a variable
	}
	return len(dropped) > 0 && rank(now.setting) <= rank(old.setting)
}

func isConstantTime(c check) bool { return constantTime.Has(strings.Join(nameOf(c.key), "")) }

// tightens reports whether a check was an exception in a condition that is still there, so that its loss lets
// less through.
func (j judge) tightens(c check) bool {
	return slices.ContainsFunc(j.removed, func(t check) bool {
		isIt := t.statement == c.statement && t.form == condition && strings.Contains(t.text, c.text)
		if !isIt || t.term.joiner == "" || t.term.joiner != t.branch.loosening() {
			return false
		}
		return slices.ContainsFunc(j.removed, func(other check) bool {
			return other.branch == t.branch && other.key != t.key && j.stillHas(other.key)
		})
	})
}

// callsNewCode reports whether the unit now calls something that the commit defines.
func (j judge) callsNewCode() bool {
	return slices.ContainsFunc(j.gained, func(g check) bool { return g.form != condition && j.isNew(g.key) })
}

// isNew reports whether the commit defines a name that was not defined before.
func (j judge) isNew(name string) bool {
	defined := j.gains().defined[name]
	if defined == nil {
		return false
	}
	return defined.old == nil || defined.old.Name != name
}

// gainsOwner reports whether the unit names an owner's id more often than it did, outside its conditions.
func (j judge) gainsOwner() bool {
	count := func(unit *code.Unit) (n int) {
		for _, s := range unit.Body {
			if s.Tokens.Has(branchWords) || s.Tokens.Has("true") { // as in select: {userId: true}
				continue
			}
			for _, t := range s.Tokens {
				if words := nameOf(t.Text); len(words) > 1 && words.isOwner() {
					n++
				}
			}
		}
		return n
	}
	return count(j.new) > count(j.old)
}

func (j judge) stillHas(key string) bool {
	return slices.ContainsFunc(j.now, func(c check) bool { return strings.EqualFold(c.key, key) })
}

// moved reports whether a check now stands where the unit still passes through it:
// in what the unit calls, in what calls it, or in the class or file around it.
func (j judge) moved(c check) bool {
	if around := j.new.Parent; c.form == mark && around != nil {
		isTwin := func(other check) bool { return other.form == mark && other.identity() == c.identity() }
		if around.Kind == code.Class && slices.ContainsFunc(checksOf(j.change.New, around, j.Names), isTwin) {
			return true
		}
	}
	for _, p := range j.gains().byKey[c.key] {
		switch {
		case p == j.pair:
			return true
		case mentions(j.new, p.new.Name), j.old.Kind != code.Route && mentions(p.new, j.old.Name):
			return true
		case p.new.Kind == code.Class || p.new.Kind == code.File, p.new.Parent == j.new && p.old != nil:
			return true
		case p.old == nil && j.callsThrough(p.new.Name):
			return true
		case p.new.Kind == code.Function && p.change == j.change && j.old.Kind == code.Route:
			return true
		}
	}
	return false
}

// callsThrough reports whether the unit calls a changed function that calls one of some name.
func (j judge) callsThrough(name string) bool {
	return slices.ContainsFunc(j.now, func(c check) bool {
		between := j.gains().defined[c.key]
		return between != nil && mentions(between.new, name)
	})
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
			if defined := j.gains().defined[g.key]; defined != nil {
				defined.readWhole()
				g.strength = max(g.strength, surest(defined.now))
			} else if j.isLearnt(g.key) {
				g.strength = certain
			}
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
		if encloses && p.gainsGuard() {
			return check{statement: c.statement}, true
		}
	}
	return best, false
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
	if old.form == condition && now.form == mark { // a sign-in does not stand in for a test of who it is
		return rank(now.text) == 0 && rank(old.statement.Code()) > 0
	}
	if old.form != now.form || rank(now.text) > rank(old.text) {
		return false
	}
	differing := code.Without(old.statement.Tokens, now.statement.Tokens, code.Token.Value)
	isOneName := len(differing) == 1 && len(old.statement.Tokens) == len(now.statement.Tokens) && len(j.lost) <= 2
	if old.form == condition {
		return isOneName && slices.ContainsFunc(old.term.subjects(), name.aboutAccess) && !j.isRenamed(differing[0].Text)
	}
	return rank(now.text) < rank(old.text)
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
func rank(text string) int {
	n := nameOf(text)
	for _, level := range ranks {
		if n.has(level.words) {
			return level.rank
		}
	}
	return 0
}

var ranks = []struct {
	rank  int
	words argv.Names
}{
	{5, "superuser superadmin super sudo root"},
	{4, "admin admins administrator staff elevation"},
	{3, "owner owns manage manager management moderator mod"},
	{2, "write edit change update delete rw"},
	{-1, "read view show"},
	{1, "perm* role roles member* policy"},
}

// overrides are methods that a framework calls before a handler, so that the handler outlives their deletion.
const overrides argv.Names = "dispatch has_permission has_object_permission test_func get_permissions check_permissions " +
	"check_object_permissions get_queryset get_object authorize prepare has_change_permission has_delete_permission validate_* " +
	"has_add_permission has_view_permission preHandle OnActionExecuting"

func (j judge) lostOverride() []Loss {
	if j.old.Kind != code.Function || j.old.Parent.Kind != code.Class || !overrides.Has(j.old.Name) {
		return nil
	}
	survives := slices.ContainsFunc(j.change.New.Units(), func(u *code.Unit) bool { return u.ID == j.old.Parent.ID })
	j.readWhole()
	isGuard := surest(j.before) == certain || nameOf(j.old.Name).asCall(false) == certain
	if !survives || !isGuard || slices.ContainsFunc(j.pairsOf(j.change), (*pair).gainsGuard) {
		return nil
	}
	title := fmt.Sprintf("removes the guard method %s from %s", j.old.Name, j.old.Parent.Name)
	return []Loss{{Title: title, Key: "lost method " + j.old.Name, Line: j.old.Header.Line()}}
}
