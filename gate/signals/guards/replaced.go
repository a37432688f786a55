package guards

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// asksLess reports whether the same guard is given other constants, and not merely more or the same under new names.
func asksLess(old, now check) bool {
	if now.isUnread && old.form == call {
		return false
	}
	if now.isUnread {
		now.setting = constantsIn(now.statement.Flatten())
	}
	before, after := strings.Fields(old.setting), strings.Fields(now.setting)
	singular := func(word string) string { return strings.TrimSuffix(word, "s") }
	dropped, further := code.Differences(before, after, singular)
	if slices.Contains(further, "or") { // in an expression of Spring's
		return true
	}
	// Where any one of several roles will do, it is a further one that lets more people in.
	saysHow := old.key
	if old.form == mark {
		saysHow = old.text + " " + now.text
	}
	if nameOf(saysHow).has("any allowed roles") {
		isStricter := name(further).rank() > max(name(before).rank(), memberRank)
		if len(after) == 0 {
			return len(now.arguments) <= len("()") // so that any role will do
		}
		return len(further) > 0 && !isStricter
	}
	isAsLong := len(now.arguments) >= len(old.arguments) && len(further) == 0
	hasNone := old.form == call && len(after) == 0
	if isAsLong || hasNone {
		return false // a constant has become a variable
	}
	return len(dropped) > 0 && rank(now.setting) <= rank(old.setting)
}

// namesakeOf returns the same guard with other constants: the one in the lost one's place, or else the first.
func (j judge) namesakeOf(c check) (namesake check, found bool) {
	for _, g := range j.gained {
		if g.key != c.key || g.form != c.form {
			continue
		}
		if !found || g.statement == j.counterpart(c.statement) {
			namesake, found = g, true
		}
	}
	return namesake, found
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
		level = max(level, surest(defined.now()))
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
		isArgument := argv.Names(") ,").Has(t.Text(at+1)) && old.term.tokens.Has("(") && !isConstant(t, at)
		return !isArgument && slices.ContainsFunc(old.term.subjects(), name.aboutAccess) &&
			!j.isRenamed(differing[0])
	}
	isAnother := old.form == mark && isOneName && !j.isRenamed(differing[0])
	return isAnother || rank(now.text) < rank(old.text)
}

// isRenamed reports whether a name has gone from several places in the file at once.
func (j judge) isRenamed(token code.Token) bool {
	name := token.Value()
	if !j.affords(j.change.fileWork()) || holdsName(j.change.New.Statements, name) {
		return false
	}
	before := j.change.Old.Statements
	first := slices.IndexFunc(before, func(s *code.Statement) bool { return holdsName([]*code.Statement{s}, name) })
	return first >= 0 && holdsName(before[first+1:], name)
}
