package logic

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// decides reports whether a step bears on access by what it says itself.
func (o *outline) decides(s *step) bool {
	t := s.words
	if o.side.file.Place == Browser {
		isVerdict := s.kind == exit && t.Has("true false") && len(t) == 2
		givesAway := s.kind != parameter && s.kind != header && mentions(t, browserWords)
		return isVerdict || givesAway
	}
	switch s.kind {
	case header, attempt, rescue, otherwise:
		return false
	case failure:
		if !s.refuses {
			return false
		}
		return s.parent.isErrorTest() || !s.parent.sortsErrors()
	case parameter:
		return o.isRuled(s)
	case mark:
		if mentions(t, "public protected unprotected") {
			return true
		}
		hasValues := hasConstant(t) || len(s.children) > 0
		if o.kind != function && weightOf(o.name) == strong && hasValues {
			return true // such as a bound on a password
		}
	case branch:
		return s.tests()
	case entry:
		isTable := o.kind == value && o.side.file.Place == Rules
		return isTable || s.isRule()
	case exit:
		if len(t) > 1 && !isZero(t[1:]) && o.answersForAccess() {
			return true
		}
		isAboutAccess := max(weightIn(t), weightOf(o.name)) > none && !has(rules.Words(o.name), otherWords+" error")
		if isAboutAccess && o.isPredicate() {
			return true
		}
	}
	return weightIn(t) == strong || acts(t) || looksUp(t) || o.isSetting(s)
}

// isSetting reports whether a step gives a constant, or a variable that may be about access, a fixed value.
func (o *outline) isSetting(s *step) bool {
	t := s.words
	isConstant := o.kind == value && s.parent == &o.root
	setsVariable := t.Has("=") && weightIn(t.Before("=")) == weak
	if !isConstant && !setsVariable {
		return false
	}
	return hasConstant(t) && !mentions(t, otherWords)
}

// answersForAccess reports whether what a function returns bears on access, by its name or by its place.
func (o *outline) answersForAccess() bool {
	words := rules.Words(o.name)
	if len(words) == 0 || argv.Names("new to as map").Has(words[0]) || has(words, otherWords+" string error") {
		return false
	}
	level := weightOf(o.name)
	givesCredential := level == weak && has(words, credentialWords+" current")
	return o.side.file.Place == Rules || level == strong || givesCredential
}

// isRuled reports whether a parameter, a base class or a field comes with a rule about access.
func (o *outline) isRuled(s *step) bool {
	t := s.words
	switch {
	case o.kind == field:
		isRule := func(tag code.Token) bool { return argv.Names("json:- validate* binding* default*").Has(tag.Text) }
		hasRule := mentions(t[:1], "admin role roles permission* owner") || slices.ContainsFunc(t[1:], isRule)
		isHidden := weightIn(t[:1]) > none && t.Text(1) == "json:-"
		isRight := len(t) > 1 && weightIn(t[:1]) == strong && hasRule
		return isHidden || isRight
	case o.kind == class && len(s.sets) == 0:
		return weightIn(t) == strong || mentions(t, "required admin authenticated")
	}
	rest := t[min(len(s.sets), len(t)):]
	if t.Has("Depends Security true false True False") {
		return weightIn(t) > none || isCheck(t.Text(0))
	}
	return len(rest) > 0 && !isZeroDefault(rest) && weightIn(t) == strong
}

func isZeroDefault(t code.Tokens) bool { return len(t) == 2 && t[1:].Has("None null nil undefined") }

// tests reports whether a condition may be about access.
func (s *step) tests() bool {
	t := s.words
	level := weightIn(t)
	switch {
	case s.sortsErrors(), s.isErrorTest(), len(s.children) == 0 && !acts(t) && t.Text(0) == "if":
		return false
	case level == strong, acts(t):
		return !s.asksForPresence() || s.leaves()
	}
	return s.onlyFails() && !s.asksForPresence() && !mentions(t, otherWords+" config* cfg options opts")
}

// asksForPresence reports whether a condition only asks whether some values are there.
func (s *step) asksForPresence() bool {
	const absent argv.Names = `nil null None undefined "" nil? blank? present? empty? empty isset len length isEmpty ` +
		"isBlank IsNullOrEmpty IsNullOrWhiteSpace is_none is_some hasText"
	condition := s.words[min(1, len(s.words)):]
	if condition.Text(0) == "(" && condition.Closing(0) >= len(condition)-1 {
		condition = trimmed(condition[1:])
	}
	return !slices.ContainsFunc(condition.Split("&& || and or"), func(term code.Tokens) bool {
		isBare := len(term) <= 2 && !mentions(term, "is has can valid* ok allowed")
		if isBound := term.Has("< > <= >=") && !term.Has("0"); isBound {
			return true
		}
		return !isBare && !slices.ContainsFunc(term, func(k code.Token) bool { return absent.Has(k.Text) })
	})
}

func (s *step) leaves() bool {
	isWayOut := func(child *step) bool { return child.kind == exit || child.kind == failure }
	return slices.ContainsFunc(s.children, isWayOut)
}

// isRule reports whether an entry bears on access by its own words, or by those of its table.
func (s *step) isRule() bool {
	const tables argv.Names = "public protected access rule* middleware* reserved"
	callsCheck := acts(s.words) && s.words.Has("(")
	if weightIn(s.words) == strong || callsCheck || s.filters() {
		return true
	}
	for table := s.parent; table.kind == entry || table.kind == action; table = table.parent {
		if s.words.Text(0) == "orderBy" || table.words.Text(0) == "orderBy" {
			return false
		}
		name := table.words.Before("= : =>")
		holdsRules := weightIn(name) == strong || mentions(name, tables)
		if table.parent.parent == nil {
			return holdsRules
		}
		if holdsRules && len(name) < len(table.words) && !table.words.Has("(") {
			return true
		}
	}
	return false
}

// selects reports whether an entry only names a column that a query returns.
func (s *step) selects() bool {
	for ; s.kind == entry; s = s.parent {
		if argv.Names("select include").Has(s.parent.words.Text(0)) {
			return true
		}
	}
	return false
}

// filters reports whether an entry keeps a query to some people's records.
func (s *step) filters() bool {
	query := s.parent
	for query.kind == entry && !query.words.Has(queryWords) {
		query = query.parent
	}
	return query.words.Has(queryWords) && weightIn(s.words) > none
}
