package guards

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// tightens reports whether a check was a way in, or an exception in a condition that is still there, so that its
// loss lets less through.
func (j judge) tightens(c check) bool {
	if c.form == call && !isBranching(c.statement) && nameOf(j.old.Name).saysYesToAllow() {
		t := c.statement.Tokens
		_, value := t.Assignment()
		if len(value) == 0 && t.Has("||") && !t.Has("raise throw abort fail or && !") && strings.HasSuffix(c.key, "?") {
			return true
		}
	}
	return slices.ContainsFunc(j.removed, func(t check) bool {
		if t.statement != c.statement || t.form != condition || !strings.Contains(t.text, c.text) {
			return false
		}
		grants := t.branch.grants() && nameOf(j.old.Name).saysYesToAllow()
		skips := t.branch.exits() && slices.ContainsFunc(t.branch.then, passesOn) && len(t.branch.otherwise) == 0
		isWayIn := grants || skips
		keepsRest := slices.ContainsFunc(j.removed, func(other check) bool {
			if other.branch != t.branch || other.key == t.key {
				return false
			}
			return j.stillHas(other.key) || holdsTerm(j.assertions(), other.term)
		})
		isWholeWay := t.term.joiner != "&&" || !keepsRest
		if isWayIn && isWholeWay {
			return true
		}
		// What follows a passed test may well end in a redirect, as a refusal would.
		isDemand := t.term.joiner == "&&" && t.term.admits() && !t.branch.isRefusal
		if isDemand || t.term.joiner == "" || t.term.joiner != t.branch.loosening() {
			return false
		}
		return keepsRest
	})
}

// assertions returns the new statements that fail unless something holds.
func (j judge) assertions() []*code.Statement {
	return slices.DeleteFunc(slices.Clone(j.come), func(s *code.Statement) bool { return s.Tokens.Text(0) != "assert" })
}

// isRespelt reports whether the unit still makes a check, in another way or under a longer name.
func (j judge) isRespelt(c check) bool {
	if c.form == condition {
		isIgnored := slices.ContainsFunc(j.come, func(s *code.Statement) bool {
			return s.Plain() == c.term.tokens.String()
		})
		isHeld := holdsTerm(j.come, c.term) && !isIgnored
		wasTwice := slices.ContainsFunc(j.now(), func(now check) bool {
			return now.statement.Plain() == c.statement.Plain() && j.isOnEveryPath(now.statement)
		})
		failsAnotherWay := c.term.isPresenceTest() && j.refusesAsOften(c.branch)
		return isHeld || wasTwice || slices.ContainsFunc(c.term.tokens, j.isNewArgument) ||
			failsAnotherWay || j.keepsMeaning(c) || j.isImplied(c)
	}
	if c.isProperty {
		return false
	}
	if c.key == j.old.Name || timesNamed(j.new, c.key) >= timesNamed(j.old, c.key) {
		return true
	}
	if now := j.counterpart(c.statement); now != nil && c.setting != "" && c.form == call {
		isHandedOn := len(code.Without(strings.Fields(c.setting), strings.Fields(constantsIn(now.Tokens)), itself)) == 0
		if isHandedOn && anyName([]code.Tokens{now.Tokens}, name.aboutAccess) && rank(c.setting) != 0 {
			return true
		}
	}
	words := nameOf(c.key)
	extends := func(g check) bool {
		longer := nameOf(g.key)
		extra := name(code.Without(longer, words, itself))
		return g.form != condition && len(longer) == len(words)+len(extra) && !extra.has(looseningWords)
	}
	variable, _ := c.statement.Tokens.Assignment()
	// It was made twice, and is still made on every path that made it.
	repeats := func(now check) bool {
		isSame := c.form == call && c.standsAlone && now.text == c.text && len(c.arguments) > 0
		wasOnlyKept := c.form == call && variable != "" && !c.standsAlone && now.key == c.key
		asksAlike := isSame || wasOnlyKept
		return asksAlike && j.isOnEveryPath(now.statement)
	}
	isRenamed := func(g check) bool {
		return slices.ContainsFunc(j.gains().defined[g.key], func(p *pair) bool {
			return p.old != nil && p.old.Name == c.key
		})
	}
	return slices.ContainsFunc(j.gained, extends) || slices.ContainsFunc(j.gained, isRenamed) ||
		slices.ContainsFunc(j.now(), repeats)
}

// isNewArgument reports whether a string that was tested is now given to a call instead.
func (j judge) isNewArgument(t code.Token) bool {
	if t.Kind != code.String || t.Value() == "" || timesNamed(j.new, t.Value()) < timesNamed(j.old, t.Value()) {
		return false
	}
	return slices.ContainsFunc(j.added, func(now check) bool {
		isGiven := slices.ContainsFunc(now.arguments, func(k code.Token) bool { return k.Text == t.Text })
		return isGiven && !isBranching(now.statement)
	})
}

// isImplied reports whether a test only asked for a sign-in that a decorator of the unit still demands.
func (j judge) isImplied(c check) bool {
	demands := func(now check) bool {
		return now.form == mark && now.strength == certain && nameOf(now.key).has("login auth authenticated")
	}
	return argv.Names("isauthenticated authenticated").Has(c.key) && slices.ContainsFunc(j.now(), demands)
}

// isOnEveryPath reports whether a statement of the new version stands in no branch, loop or function of its own.
func (j judge) isOnEveryPath(s *code.Statement) bool {
	outer := s.Parent
	for outer != nil && outer.Tokens.Text(0) == "try" {
		outer = outer.Parent
	}
	return outer == j.new.Header
}

func itself(word string) string { return word }

// holdsTerm reports whether one of some statements has all the names and values of a term.
func holdsTerm(statements []*code.Statement, t term) bool {
	wanted := t.parts()
	return len(wanted) > 1 && slices.ContainsFunc(statements, func(s *code.Statement) bool {
		return len(code.Without(wanted, term{tokens: s.Tokens}.parts(), itself)) == 0
	})
}

// keepsMeaning reports whether a test of a variable has given way to a test of what the variable held.
func (j judge) keepsMeaning(c check) bool {
	return slices.ContainsFunc(j.gained, func(g check) bool {
		return g.form == condition && slices.ContainsFunc(termsOf(c.term.meaning, false), func(t term) bool {
			return t.key() == g.key
		})
	})
}

// timesNamed counts a name in a unit and the units in it, also where a string embeds a call of it.
func timesNamed(unit *code.Unit, name string) (n int) {
	count := func(s *code.Statement) bool {
		for at, t := range s.Tokens {
			if t.Value() == name && s.Tokens.Text(at+1) != "=" {
				n++
			} else if t.Kind == code.String {
				n += strings.Count(t.Text, name+"(")
			}
		}
		return true
	}
	for _, s := range unit.Decorators {
		count(s)
	}
	if unit.Kind == code.Class || unit.Kind == code.File { // whose methods have their own guards
		for _, s := range unit.Statements()[len(unit.Decorators):] {
			count(s)
		}
	} else {
		unit.Header.Walk(count)
	}
	return n
}

// testsAnew reports whether a check stood in a condition, and the unit has a new one that may do its job.
func (j judge) testsAnew(c check) bool {
	old, isBranch := branchOf(j.change.Old, c.statement)
	if !isBranch && c.form != condition {
		return false
	}
	return slices.ContainsFunc(j.gained, func(g check) bool {
		doesSame := g.form == condition && sameEffect(&old, g.branch)
		failsToo := g.form == condition && old.fails() && g.branch.fails()
		return g.strength > none || doesSame || failsToo
	})
}

// callsNewCode reports whether the unit now calls something that the commit defines.
func (j judge) callsNewCode() bool {
	return slices.ContainsFunc(j.gained, func(g check) bool { return g.form != condition && j.isNew(g.key) })
}

// isNew reports whether the commit defines a name that was not defined before.
func (j judge) isNew(name string) bool {
	return slices.ContainsFunc(j.gains().defined[name], func(p *pair) bool {
		return p.old == nil || p.old.Name != name
	})
}

// gainsOwner reports whether the unit names an owner's id more often than it did, outside its conditions.
func (j judge) gainsOwner() bool {
	count := func(unit *code.Unit) (n int) {
		for _, s := range unit.Body {
			if s.Tokens.Has(code.BranchWords) || s.Tokens.Has("true") { // as in select: {userId: true}
				continue
			}
			for at, t := range s.Tokens {
				words := nameOf(t.Text)
				if code.Members.Has(s.Tokens.Text(at+1)) && argv.Names("id ID Id").Has(s.Tokens.Text(at+2)) {
					words = append(words, "id")
				}
				if len(words) > 1 && words.isOwner() && !strings.Contains(t.Text, " ") {
					n++
				}
			}
		}
		return n
	}
	return count(j.new) > count(j.old)
}

func (j judge) stillHas(key string) bool {
	return slices.ContainsFunc(j.now(), func(c check) bool { return strings.EqualFold(c.key, key) })
}

// stillNames is stillHas for a mark or a call, for which only the statements with its name need be read.
func (j judge) stillNames(key string) bool {
	isKey := func(t code.Token) bool { return strings.EqualFold(t.Value(), key) }
	naming := slices.DeleteFunc(j.new.Statements(), func(s *code.Statement) bool {
		return !slices.ContainsFunc(s.Tokens, isKey)
	})
	return slices.ContainsFunc(checksIn(j.change.New, j.new, naming, j.names), func(c check) bool {
		return strings.EqualFold(c.key, key)
	})
}

// takesPlaceOf reports whether a new test stands in the very refusal that a check has left, and may do its job.
func (j judge) takesPlaceOf(c, g check) bool {
	if g.form != condition || g.statement != j.counterpart(c.statement) {
		return false
	}
	old, isBranch := branchOf(j.change.Old, c.statement)
	if !isBranch || !sameEffect(&old, g.branch) {
		return false
	}
	if c.form == condition && !c.term.saysAccess() && len(j.lost) <= len(j.gained)+1 {
		return true // only the refusal made it a guard
	}
	return anyName([]code.Tokens{g.term.tokens, g.term.meaning}, func(n name) bool {
		return n.begins("can may") || n.has("allowed permitted") || n.asCall(false) >= likely
	})
}

// refusesAnyway reports whether what a lost branch refused is now refused without a condition.
func (j judge) refusesAnyway(c check) bool {
	b, isBranch := branchOf(j.change.Old, c.statement)
	if !isBranch || !b.fails() || c.statement.Parent == nil {
		return false
	}
	around := c.statement.Parent.Plain()
	if !isBranching(c.statement.Parent) || j.oldLines[around] != 1 {
		return false
	}
	at := slices.IndexFunc(j.new.Body, func(s *code.Statement) bool { return s.Plain() == around })
	if at < 0 {
		return false
	}
	now, _ := branchOf(j.change.New, j.new.Body[at])
	hasOtherWay := slices.ContainsFunc(j.new.Body[at].Children, isBranching)
	isSame := now.fails() && now.refuses() == b.refuses() && len(now.then) <= len(b.then)
	return isSame && !hasOtherWay
}

// onlyAskedIfThere reports whether a term only asked whether there is a value, which the rest of its condition
// still tests.
func (j judge) onlyAskedIfThere(c check) bool {
	if c.form != condition || c.term.joiner != "||" || !c.term.negated || c.term.tokens.Has("( == != === !== < >") {
		return false
	}
	now := j.counterpart(c.statement)
	return now != nil && isBranching(now) && strings.Contains(now.Code(), c.text)
}

// onlyShows reports whether a check stood in a page, and chose what to show rather than refusing.
func (j judge) onlyShows(c check) bool {
	if !j.change.IsView || c.form == mark {
		return false
	}
	b, isBranch := branchOf(j.change.Old, c.statement)
	if !isBranch {
		return !c.standsAlone
	}
	return !b.refuses() && !anyName(b.then, func(n name) bool { return n.has("throw redirect found") })
}

// refusesAsOften reports whether the unit still names the error with which a branch failed as often as it did.
func (j judge) refusesAsOften(b *branch) bool {
	if !b.fails() {
		return false
	}
	exit := b.last()
	at := slices.IndexFunc(exit, func(t code.Token) bool { return t.Kind == code.Name && nameOf(t.Text).refuses() })
	return at >= 0 && timesNamed(j.new, exit[at].Text) >= timesNamed(j.old, exit[at].Text)
}
