package guards

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// branch is a statement that does something only under a condition.
type branch struct {
	statement *code.Statement
	condition code.Tokens
	negated   bool          // written with "unless"
	then      []code.Tokens // what it does itself, not under a further condition
	otherwise []code.Tokens // the same, of its "else"
	isRefusal bool          // what refuses returns, in the branch of a check
}

const exitWords argv.Names = "return raise throw abort abort! panic bail die exit fail! halt error! continue next " +
	"head redirect redirect_to notFound Err"

// branchOf returns the statement as a branch, if it is one.
func branchOf(source *code.Source, s *code.Statement) (branch, bool) {
	head, isBranch := s.Branch(source.Language)
	if !isBranch {
		return branch{}, false
	}
	b := branch{statement: s, condition: head.Condition, negated: head.Negated}
	if len(head.Inline) > 0 {
		b.then = append(b.then, head.Inline)
	}
	b.then = append(b.then, plainChildren(s)...)
	next := nextSibling(source, s)
	if next != nil && next.Tokens.Text(0) == "else" && next.Tokens.Text(1) != "if" {
		b.otherwise = append(plainChildren(next), next.Tokens)
	}
	// After a branch that leaves, a throw that follows at once is as good as its "else".
	if next != nil && argv.Names("raise throw").Has(next.Tokens.Text(0)) && b.exits() && !b.fails() {
		b.otherwise = []code.Tokens{next.Tokens}
	}
	return b, true
}

// String returns the branch's condition with its keyword.
func (b branch) String() string {
	if b.negated {
		return "unless " + b.statement.Quote(b.condition)
	}
	return "if " + b.statement.Quote(b.condition)
}

// loosening returns the operator by which a further term lets more through, or "" if that cannot be told.
// A refusal is weakened by a further demand, and a grant by a further way in.
func (b branch) loosening() string {
	switch {
	case b.fails(), b.denies(), b.refuses() && len(b.otherwise) == 0:
		return "&&"
	case b.exits() && !b.grants() && len(b.otherwise) == 0:
		return ""
	}
	return "||"
}

func plainChildren(s *code.Statement) []code.Tokens {
	var all []code.Tokens
	for _, child := range s.Children {
		child.Walk(func(inner *code.Statement) bool {
			isPlain := !inner.Tokens.Has(code.BranchWords + " else for while try switch case")
			if isPlain {
				all = append(all, inner.Tokens)
			}
			return isPlain && !opensFunction(inner.Tokens) && len(all) <= longestExit
		})
		if len(all) > longestExit {
			break
		}
	}
	return all
}

// opensFunction reports whether what stands in a statement is the body of a function that it passes on.
func opensFunction(t code.Tokens) bool { return t.Has("func function") || t.Text(len(t)-2) == "=>" }

// siblings returns the statements that stand beside one, itself included.
func siblings(source *code.Source, s *code.Statement) []*code.Statement {
	if s.Parent == nil {
		return source.Top
	}
	return s.Parent.Children
}

func nextSibling(source *code.Source, s *code.Statement) *code.Statement {
	all := siblings(source, s)
	at, _ := slices.BinarySearchFunc(all, s, byIndex)
	if at+1 < len(all) {
		return all[at+1]
	}
	return nil
}

// longestExit is the most statements that a branch can have and still be there only to leave.
const longestExit = 12

func (b branch) exits() bool {
	return len(b.then) <= longestExit && slices.ContainsFunc(b.then, leaves)
}

func leaves(t code.Tokens) bool {
	isErrorMacro := strings.HasPrefix(t.Text(0), "err") && t.Text(1) == "!"
	failsValidation := t.Text(0) == "errors" && t.Text(2) == "add"
	return t.Has(exitWords) || isErrorMacro || failsValidation
}

// stops reports whether the branch leaves without doing the work in another way.
func (b branch) stops() bool {
	const longestEmptyResult = 6 // as in return nil, false
	if !b.exits() {
		return false
	}
	last := b.then[len(b.then)-1]
	answers := anyName(b.then, func(n name) bool { return n.has("status render head response res json empty") })
	return b.fails() || b.refuses() || answers || len(last) <= longestEmptyResult
}

// fails reports whether the branch leaves with an error, rather than with a result.
func (b branch) fails() bool {
	const failureWords argv.Names = "raise throw abort panic bail fail err error errors errorf exception bad invalid " +
		"400 404 422 http404 redirect found"
	return b.exits() && anyName(b.then, func(n name) bool { return n.has(failureWords) })
}

// refuses reports whether either side of the branch denies access.
func (b branch) refuses() bool {
	sendsToLogin := func(t code.Tokens) bool {
		one := []code.Tokens{t}
		return anyName(one, func(n name) bool { return n.has("redirect") }) &&
			anyName(one, func(n name) bool { return n.has("login signin") || n.says("sign in") })
	}
	for _, side := range [][]code.Tokens{b.then, b.otherwise} {
		if len(side) > longestExit {
			continue
		}
		isData := func(t code.Tokens) bool { return t.Has("= :=") && !t.Has("401 403") && !leaves(t) }
		side = slices.DeleteFunc(slices.Clone(side), isData)
		if anyName(side, name.refuses) || slices.ContainsFunc(side, sendsToLogin) {
			return true
		}
	}
	return false
}

// anyName reports whether a name, number or string in some statements passes a test. What is only logged does
// not count.
func anyName(statements []code.Tokens, test func(name) bool) bool {
	for _, t := range statements {
		if t.Logs() {
			continue
		}
		for _, token := range t {
			if token.Kind != code.Operator && test(nameOf(token.Text)) {
				return true
			}
		}
	}
	return false
}

// term is one of the tests that && and || join into a condition.
type term struct {
	tokens  code.Tokens
	meaning code.Tokens // for a lone variable, what it was set to
	negated bool
	// joiner is the operator that binds it to its neighbours, with any negation around them applied. It is "" for
	// a lone one.
	joiner string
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
	const absent argv.Names = "nil null None undefined nil? blank? present? empty? empty isset len length size Count " +
		"isEmpty IsNullOrEmpty IsNullOrWhiteSpace is_none is_some Some Ok Err err ok errors hasText isBlank " +
		"isNotBlank isNotEmpty isNull is_null isinstance instanceof typeof"
	if anyName([]code.Tokens{t.tokens}, name.looksUpByOwner) {
		return false // that nothing is found says that it is someone else's
	}
	return t.tokens.Has(absent) || len(t.tokens) == 1 || t.tokens.Text(len(t.tokens)-1) == `""`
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
