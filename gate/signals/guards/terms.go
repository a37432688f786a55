package guards

import (
	"cmp"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// term is one of the tests that && and || join into a condition.
type term struct {
	tokens  code.Tokens
	meaning code.Tokens // for a lone variable, what it was set to
	negated bool
	// joiner is the operator that binds it to its neighbours, with any negation around them applied. It is "" for
	// a lone one.
	joiner string
	// group is the first token of the part of the condition in which that operator binds.
	group *code.Token
}

func termsOf(condition code.Tokens, negated bool) []term { return termsAt(0, condition, negated, "") }

// termsAt returns the terms of a part of a condition. What lies too deep in it is one term.
func termsAt(depth int, condition code.Tokens, negated bool, joiner string) []term {
	const deepest = 32
	if depth == deepest && len(condition) > 0 {
		return []term{{tokens: condition, negated: negated, joiner: joiner}}
	}
	if len(condition) == 0 {
		return nil
	}
	first, last := condition[0].Text, len(condition)-1
	if condition[last].Text == ";" {
		return termsAt(depth+1, condition[:last], negated, joiner)
	}
	if first == "(" && condition.Closing(0) >= last {
		return termsAt(depth+1, condition[1:max(last, 1)], negated, joiner)
	}
	for _, operator := range operators {
		parts := condition.Split(operator.spellings)
		if len(parts) < 2 {
			continue
		}
		joiner = operator.joiner
		if negated {
			joiner = operator.whenNegated
		}
		var terms []term
		for _, part := range parts {
			terms = append(terms, termsAt(depth+1, part, negated, joiner)...)
		}
		for i := range terms {
			terms[i].group = cmp.Or(terms[i].group, &condition[0])
		}
		return terms
	}
	switch first {
	case "!", "not":
		return termsAt(depth+1, condition[1:], !negated, joiner)
	case "await":
		return termsAt(depth+1, condition[1:], negated, joiner)
	}
	negated = negated != condition.Has("!= !== not !~")
	isFalse := argv.Names("false False").Has(condition[last].Text)
	return []term{{tokens: condition, negated: negated != isFalse, joiner: joiner}}
}

// operators divide a condition, the loosest first. Go has a statement and a semicolon before it.
var operators = []struct {
	spellings           argv.Names
	joiner, whenNegated string
}{{";", "", ""}, {"|| or", "||", "&&"}, {"&& and", "&&", "||"}}

// key is the same for a term however its variables are named and whichever way round it is put.
func (t term) key() string { return strings.Join(t.parts(), " ") }

// parts returns the term's names and values, in order of the alphabet.
func (t term) parts() []string {
	const fillers argv.Names = "not is nil null None undefined true false True False await self this $this"
	var parts []string
	for at, token := range t.tokens {
		isReceiver := code.Members.Has(t.tokens.Text(at + 1))
		isFiller := fillers.Has(token.Text)
		if token.Kind == code.String {
			parts = append(parts, token.Value())
		} else if token.Kind != code.Operator && !isReceiver && !isFiller {
			parts = append(parts, strings.Join(nameOf(token.Text), ""))
		}
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

// subjects returns the names that the term tests: not the objects that they are reached through.
func (t term) subjects() []name {
	var names []name
	for at, token := range t.tokens {
		next := t.tokens.Text(at + 1)
		leadsOn := code.Members.Has(next) && !asksAboutValue.Has(t.tokens.Text(at+2))
		isKey := token.Kind == code.String && !strings.Contains(token.Text, " ")
		// In user.Perm.Download it is the holder that says what kind of thing is tested.
		leadsOn = leadsOn && !nameOf(token.Text).has("perm perms permission permissions rights roles acl")
		isNamed := token.Kind == code.Name || isKey
		if isNamed && !leadsOn {
			names = append(names, nameOf(token.Text))
		}
	}
	return names
}

// asksAboutValue are methods that say nothing themselves, so that what they are called on is the subject.
const asksAboutValue argv.Names = "include? includes contains Contains has Has equals Equals equal nil? present? " +
	"blank? any? some Any is_some is_none isEmpty exists exists? startsWith StartsWith startswith start_with? " +
	"endsWith endswith end_with?"

// isPresenceTest reports whether the term only asks whether a value, or an error, is there.
func (t term) isPresenceTest() bool {
	const absent argv.Names = "nil Nil null None undefined nil? blank? present? empty? empty Empty isset len length " +
		"size Count isEmpty IsNullOrEmpty IsNullOrWhiteSpace is_none is_some Some Ok Err err ok errors hasText " +
		"isBlank isNotBlank isNotEmpty isNull is_null isinstance instanceof typeof"
	if anyName([]code.Tokens{t.tokens}, name.looksUpByOwner) {
		return false // that nothing is found says that it is someone else's
	}
	isID := nameOf(t.tokens.Text(len(t.tokens)-1)).has("id") && !t.tokens.Has("( == != === !== in is < > <= >=")
	return isID || t.tokens.Has(absent) || len(t.tokens) == 1 || t.tokens.Text(len(t.tokens)-1) == `""`
}

// comparesOwners reports whether the term holds one owner or id against another.
func (t term) comparesOwners() bool {
	sides := t.tokens.Split("== != === !== equals Equals eq ne is")
	if len(sides) != 2 || t.isPresenceTest() || t.tokens.Has("{") {
		return false
	}
	owners := 0
	for _, side := range sides {
		if len(side) == 0 || side[0].Kind == code.String || side[0].Kind == code.Number {
			return false
		}
		if isConstantsName(side) {
			return false
		}
		var last name
		for _, token := range side {
			n := slices.DeleteFunc(nameOf(token.Text), argv.Names("get current").Has)
			if len(n) > 0 && !n.begins("id uuid pk to int") {
				last = n
			}
		}
		if last.isOwner() {
			owners++
		}
	}
	return owners > 0
}

// isConstantsName reports whether tokens name one of a set of kinds, or a setting, and so nobody in particular.
func isConstantsName(t code.Tokens) bool {
	last := t.Text(len(t) - 1)
	isKind := code.IsCapitalised(t.Text(0)) && nameOf(t.Text(len(t)-3)).has("type kind")
	isSetting := strings.Contains(last, "_") && last == strings.ToUpper(last)
	return isKind || isSetting
}

// confinesPath reports whether the term keeps a path or an address within bounds.
func (t term) confinesPath() bool {
	const prefixTests argv.Names = "startsWith StartsWith startswith start_with? HasPrefix starts_with " +
		"str_starts_with strpos"
	const pathTests argv.Names = "IsLocal IsAbs isabs is_relative_to IsPathRooted isAbsolute IsLoopback IsPrivate " +
		"is_private is_loopback isLoopbackAddress isSiteLocalAddress"
	climbs := func(k code.Token) bool { return k.Value() == ".." || k.Value() == "../" }
	if t.tokens.Has(pathTests) || slices.ContainsFunc(t.tokens, climbs) {
		return true
	}
	hasLiteral := slices.ContainsFunc(t.tokens, func(k code.Token) bool { return k.Kind == code.String })
	aboutPaths := anyName([]code.Tokens{t.tokens}, func(n name) bool {
		return n.has("path dir directory root base folder")
	})
	return t.tokens.Has(prefixTests) && aboutPaths && !hasLiteral
}

// presentValue returns the name of the variable or member of which a term only asks whether it is there, or "".
func (t term) presentValue() string {
	value := t.tokens.Before("== != === !== is in < > <= >=")
	isCompared := len(value) < len(t.tokens) && !t.isPresenceTest()
	if isCompared || t.tokens.Has("(") {
		return ""
	}
	return value.Text(len(value) - 1)
}
