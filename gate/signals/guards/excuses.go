package guards

import (
	"cmp"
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
		// After a bare return, what is left undone may be a middleware's passing on.
		passes := j.passesGuard(t.branch) && t.branch.last().String() != "return"
		isWayIn := grants || skips || passes
		keepsRest := j.keepsRestBeside(t)
		isWholeWay := t.term.joiner != "&&" || !keepsRest
		if isWayIn && isWholeWay {
			return true
		}
		// What follows a passed test may well end in a redirect, as a refusal would.
		isDemand := t.term.joiner == "&&" && t.term.admits() && !t.branch.isRefusal
		spares := t.term.joiner == "&&" && t.term.negated && t.branch.loosening() == ""
		isException := t.term.joiner != "" && t.term.joiner == t.branch.loosening() && !isDemand
		if !spares && !isException {
			return false
		}
		return keepsRest
	})
}

// keepsRestBeside reports whether another term of a lost term's condition is still tested.
func (j judge) keepsRestBeside(t check) bool {
	return slices.ContainsFunc(j.removed, func(other check) bool {
		if other.branch != t.branch || other.text == t.text {
			return false
		}
		isKept := slices.ContainsFunc(j.added, func(now check) bool { return now.key == other.key })
		return isKept || holdsTerm(j.assertions(), other.term)
	})
}

// assertions returns the new statements that fail unless something holds.
func (j judge) assertions() []*code.Statement {
	return slices.DeleteFunc(slices.Clone(j.come), func(s *code.Statement) bool { return s.Tokens.Text(0) != "assert" })
}

// isRespelt reports whether the unit still makes a check, in another way or under a longer name.
func (j judge) isRespelt(c check) bool {
	if c.form == condition {
		return j.isTermRespelt(c)
	}
	if c.isProperty {
		return j.constructorSets(c.text)
	}
	if c.form == mark && j.old.Kind == code.Class && j.constructorSets(c.statement.Code()) {
		return true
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
	extends := func(g check) bool {
		if nameOf(c.key).isCareful() && anyName([]code.Tokens{g.arguments}, name.saysSafe) {
			return true // as in load(text, Loader=SafeLoader)
		}
		dropped, extra := code.Differences(nameOf(c.key), nameOf(g.key), itself)
		losesException := len(extra) == 0 && name(dropped).begins("or") // as IsAuthenticatedOrReadOnly may
		keepsAll := name(dropped).only("is get") && !name(extra).has(looseningWords)
		saysAsMuch := losesException || keepsAll
		return g.form != condition && saysAsMuch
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

// constructorSets reports whether the class's constructor makes an assignment that the class itself made.
func (j judge) constructorSets(assignment string) bool {
	const constructors argv.Names = "__init__ __construct constructor initialize"
	setsIt := func(s *code.Statement) bool { return strings.HasSuffix(s.Code(), "."+assignment) }
	return slices.ContainsFunc(j.pairsOf(j.change), func(p *pair) bool {
		if p.new == nil || p.new.Parent != j.new {
			return false
		}
		isConstructor := constructors.Has(p.new.Name) || p.new.Name == j.new.Name
		return isConstructor && slices.ContainsFunc(p.new.Body, setsIt)
	})
}

// isTermRespelt is isRespelt for a term of a condition.
func (j judge) isTermRespelt(c check) bool {
	isIgnored := slices.ContainsFunc(j.come, func(s *code.Statement) bool {
		return s.Plain() == c.term.tokens.String()
	})
	isQuoted := len(c.term.tokens) > 3 && slices.ContainsFunc(j.come, func(s *code.Statement) bool {
		return strings.Contains(s.Plain(), c.term.tokens.String())
	})
	isHeld := holdsTerm(j.come, c.term) || isQuoted
	isHeld = isHeld && !isIgnored
	wasTwice := slices.ContainsFunc(j.now(), func(now check) bool {
		return now.statement.Plain() == c.statement.Plain() && j.isOnEveryPath(now.statement)
	})
	isVague := !c.isPlain() || c.term.isPresenceTest()
	failsAnotherWay := isVague && !j.keepsTermOf(c.branch) && j.refusesAsOften(c.branch)
	return isHeld || wasTwice || slices.ContainsFunc(c.term.tokens, j.isNewArgument) ||
		failsAnotherWay || j.keepsMeaning(c) || j.isImplied(c) || j.stillAsks(c) || j.becameCase(c) ||
		j.failsWhereSet(c)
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
		return now.form == mark && now.strength == certain && nameOf(now.key).has("login auth authenticated protected")
	}
	asksIfThere := argv.Names("user session").Has(c.key) && c.term.isPresenceTest()
	asksForSignIn := asksIfThere || argv.Names("isauthenticated authenticated").Has(c.key)
	return asksForSignIn && slices.ContainsFunc(j.now(), demands)
}

// failsWhereSet reports whether a value that was tested for presence now comes from a lookup that fails without one.
func (j judge) failsWhereSet(c check) bool {
	return c.term.isPresenceTest() && slices.ContainsFunc(j.come, func(s *code.Statement) bool {
		variable, value := s.Tokens.Assignment()
		return variable == c.term.presentValue() && value.Has("throw *OrThrow *OrFail orElseThrow *_or_404")
	})
}

// becameCase reports whether what a term compared with is now a case of a switch.
func (j judge) becameCase(c check) bool {
	t := c.term.tokens
	isCase := func(s *code.Statement) bool {
		isInSwitch := s.Tokens[:1].Has("case when") || cmp.Or(s.Parent, s).Tokens.Has("match when")
		return isInSwitch && holdsName([]*code.Statement{s}, t[len(t)-1].Value())
	}
	return t.Has("== ===") && slices.ContainsFunc(j.come, isCase)
}

// stillAsks reports whether the call whose answer a term tested is still made in a condition, here or in a function
// that the unit calls.
func (j judge) stillAsks(c check) bool {
	open := c.term.tokens.Index("(")
	asked := c.term.tokens.Text(open - 1)
	if len(nameOf(asked)) < 2 || asksAboutValue.Has(asked) {
		return false
	}
	asksAlike := func(now check) bool {
		isSame := now.key == asked && now.setting == constantsIn(c.term.tokens[open:])
		return isSame && isBranching(now.statement)
	}
	isKept := slices.ContainsFunc(j.added, asksAlike) && timesNamed(j.new, asked) >= timesNamed(j.old, asked)
	return isKept || slices.ContainsFunc(j.gains().byKey[asked], func(p *pair) bool {
		return p != j.pair && mentions(j.new, p.new.Name) && slices.ContainsFunc(p.gained, asksAlike)
	})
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
	if j.isNew(g.term.tokens.Text(g.term.tokens.Index("(") - 1)) {
		return true // it has been given a name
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
	next := nextSibling(j.change.Old, c.statement)
	if next != nil && next.Tokens[:1].Has("throw raise") && j.newLines[next.Plain()] >= j.oldLines[next.Plain()] {
		return true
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

// refusesAsOften reports whether the unit, with what it newly calls, names a branch's refusal as often as it did.
func (j judge) refusesAsOften(b *branch) bool {
	exit := slices.Concat(b.then...)
	at := slices.IndexFunc(exit, func(t code.Token) bool { return t.Kind != code.Operator && nameOf(t.Text).refuses() })
	if at < 0 {
		return false
	}
	refusal, gained := exit[at].Value(), 0
	for _, p := range append(j.reached(), j.pair) {
		gained += timesNamed(p.new, refusal)
		if p.old != nil {
			gained -= timesNamed(p.old, refusal)
		}
	}
	return gained >= 0
}
