package guards

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// isSensitiveWork reports whether a name is that of a function or class in which any refusal is likely to be a guard.
func (n name) isSensitiveWork() bool {
	const words argv.Names = "login signin signup password token redirect webhook upload verify"
	registersUser := n.has("register") && n.only("register user account post view handle handler async")
	return n.has(words) || registersUser
}

// effect is what a branch does when it is taken.
type effect struct {
	refuses, exits, stops, fails bool
	passes                       bool // all that it does is to return no error
	blamesAccess                 bool // it fails with a message about access
}

const constructors argv.Names = "__init__ __post_init__ __construct constructor initialize"

// branch adds each term of a branch's condition.
func (r *reader) branch(b branch) {
	isConstant := func(t term) bool { // and so checks nothing, whatever the branch does
		return t.joiner == "" && len(t.tokens) == 1 && t.tokens.Has("false False true True 0")
	}
	b.isRefusal = b.refuses()
	does := effect{refuses: b.isRefusal, exits: b.exits(), stops: b.stops(), fails: b.fails()}
	does.passes = r.source.Language == code.Go && len(b.then) == 1 && b.then[0].String() == "return nil"
	failsOrPasses := nameOf(r.unit.Name).begins("assert ensure require") && r.source.Language != code.Ruby
	skipsChecks := failsOrPasses && len(b.then) == 1 && len(b.otherwise) == 0 && b.then[0].String() == "return"
	does.blamesAccess = does.fails && anyName(b.then[len(b.then)-1:], func(n name) bool {
		return n.aboutAccess() || n.has("belong belongs")
	})
	sortsFailure := b.condition.Has("errors") && b.condition.Has("Is As AsType")
	checksSetUp := constructors.Has(r.unit.Name) && !does.refuses
	terms := slices.DeleteFunc(termsOf(b.condition, b.negated), isConstant)
	for i := range terms {
		terms[i].meaning = r.valueOf(terms[i].tokens, b.statement)
	}
	waitsForFeature := slices.ContainsFunc(terms, func(t term) bool {
		return t.negated && t.joiner == "&&" && t.isSwitch()
	})
	for _, t := range terms {
		level := r.strengthOf(t, does)
		if sortsFailure || checksSetUp || waitsForFeature || skipsChecks {
			level = min(level, possible)
		}
		r.addTerm(&b, t, level)
	}
}

func (r *reader) addTerm(b *branch, t term, level strength) {
	r.checks = append(r.checks, check{
		form: condition, strength: level, key: t.key(), text: b.statement.Quote(t.tokens), line: t.tokens[0].Line(),
		statement: b.statement, branch: b, term: t,
	})
}

// valueOf returns what a lone variable was last set to, shortly before a statement.
func (r *reader) valueOf(variable code.Tokens, before *code.Statement) code.Tokens {
	const furthest = 12
	if len(variable) != 1 {
		return nil
	}
	for _, s := range slices.Backward(r.source.Statements[max(before.Index-furthest, 0):before.Index]) {
		if set, value := s.Tokens.Assignment(); set == variable[0].Text {
			return value
		}
	}
	return nil
}

func (r *reader) strengthOf(t term, does effect) strength {
	subjects := t.subjects()
	about := func(words argv.Names) bool {
		return slices.ContainsFunc(subjects, func(n name) bool { return n.has(words) })
	}
	aboutAccess := slices.ContainsFunc(subjects, name.aboutAccess)
	maybeAccess := slices.ContainsFunc(subjects, name.mayBeAboutAccess) && !about("type secret cancellation")
	isStatus := about("status") && about("code")
	asksGuard := t.asksGuard()
	switch {
	case about("err error errors e ex statuscode"), isStatus, t.tokens[:1].Has("err error $e e"),
		anyName([]code.Tokens{t.tokens}, name.refuses):
		return none // it passes on someone else's failure
	case t.isSwitch(), t.isChatRole():
		return none
	case about("legacy deprecated"), about("method") && !does.refuses && !aboutAccess:
		return none
	case about("bypass") && !t.negated && !does.fails:
		return none // it is a way round
	case does.refuses, does.fails && t.comparesOwners(), does.fails && asksGuard && t.negated:
		return certain
	case does.fails && about("authenticated admin staff superuser") && !t.tokens.Has("nil null None"):
		return certain // it may refuse with a 404
	case does.fails && anyName([]code.Tokens{t.tokens}, name.looksUpByOwner), asksGuard:
		return likely
	case does.fails && t.lacksCaller():
		return likely
	case t.isPresenceTest() && !aboutAccess:
		return none
	case t.isPresenceTest() && len(t.tokens) > 1, t.isPresenceTest() && !does.exits:
		return possible
	case t.comparesOwners(), does.fails && aboutAccess, does.stops && t.negated && aboutAccess,
		does.exits && t.confinesPath(),
		does.exits && r.decides && !does.passes:
		return likely
	case does.fails && maybeAccess, does.fails && nameOf(r.unit.Name).isSensitiveWork(), does.blamesAccess:
		return likely
	case does.fails && t.negated && slices.ContainsFunc(subjects, name.asksLeave), !does.exits && t.admits():
		return likely
	case does.fails, aboutAccess, does.exits && maybeAccess:
		return possible
	}
	return none
}

// saysAccess reports whether a term is about access by its own words, whatever its branch does.
func (t term) saysAccess() bool {
	says := func(n name) bool { return n.aboutAccess() || n.mayBeAboutAccess() || n.isOwner() }
	return anyName([]code.Tokens{t.tokens, t.meaning}, says) || t.asksGuard() || t.confinesPath()
}

// saysAccessPlainly is saysAccess without the words that often mean something else, other than in a call's name.
func (t term) saysAccessPlainly() bool {
	asked := nameOf(t.tokens.Text(t.tokens.Index("(") - 1))
	return slices.ContainsFunc(t.subjects(), name.aboutAccess) || asked.asCall(false) >= likely || t.confinesPath()
}

// asksGuard reports whether a term is a guard's answer, or a variable that holds one.
func (t term) asksGuard() bool {
	if len(t.tokens) == 1 && nameOf(t.tokens.Text(0)).holdsVerdict() {
		return true
	}
	for _, run := range []code.Tokens{t.tokens, t.meaning} {
		for at, token := range run {
			isCall := run.Text(at+1) == "(" || token.Text[len(token.Text)-1] == '?'
			if token.Kind == code.Name && isCall && strengthOfCall(run, at) == certain {
				return true
			}
		}
	}
	return false
}

// lacksCaller reports whether a term holds when nobody is signed in.
func (t term) lacksCaller() bool {
	call := t.meaning.Index("(")
	return t.negated && call > 0 && nameOf(t.meaning.Text(call-1)).findsCaller()
}

func (t term) isSwitch() bool { return anyName([]code.Tokens{t.tokens, t.meaning}, name.isSwitch) }

// isChatRole reports whether a term is about who speaks in a conversation with a model.
func (t term) isChatRole() bool {
	at := t.tokens.Index("role Role")
	if at < 0 {
		return false
	}
	speaker := func(k code.Token) bool { return argv.Names("assistant system tool").Has(k.Value()) }
	ofMessage := nameOf(t.tokens.Text(at - 2)).has("m msg message")
	return ofMessage || slices.ContainsFunc(t.tokens, speaker)
}

// admits reports whether a term holds for those who are let in.
func (t term) admits() bool {
	const privileged argv.Names = "admin superuser staff moderator authenticated"
	isPrivileged := func(n name) bool { return len(n) <= 2 && n.has(privileged) && !n.has("id ids url path email") }
	if t.negated {
		return false
	}
	return t.asksGuard() || slices.ContainsFunc(t.subjects(), isPrivileged)
}

// verdict reads what a guard returns, or a variable such as "allowed" is set to, as a condition for letting
// someone in.
func (r *reader) verdict(s *code.Statement, value code.Tokens) {
	b := &branch{statement: s, condition: value.Before(",")}
	for _, t := range termsOf(b.condition, false) {
		level := none
		isDemand := t.joiner == "&&" && !t.isPresenceTest()
		isOwnerTest := t.joiner != "||" && t.comparesOwners()
		if isDemand || isOwnerTest {
			level = likely
		}
		r.addTerm(b, t, level)
	}
}
