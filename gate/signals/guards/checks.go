package guards

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// form is the way in which a check is written.
type form int

const (
	mark      form = iota // a decorator, a middleware, a wrapper or a filter
	call                  // a call that fails, answers or cleans
	condition             // a term in the condition of a branch
)

// check is something in a unit that may be a guard.
type check struct {
	form     form
	strength strength
	// key is the same wherever the check stands. For a mark or a call it is the name.
	key string
	// setting holds the constants that a mark or a call is given, such as a role.
	setting   string
	text      string // as it is written
	statement *code.Statement
	// standsAlone says that a call is made for its failure only, as a guard's is.
	standsAlone bool
	branch      *branch // for a condition
	term        term
}

func (c check) identity() string { return c.key + "\x00" + c.setting }

// reader finds the checks in one unit.
type reader struct {
	source  *code.Source
	unit    *code.Unit
	extra   []string // the names that the policy adds
	decides bool
	checks  []check
}

// longestStatement is the most tokens of a statement that is read. A longer one is a table of data.
const longestStatement = 2000

// checksOf returns all the checks of a unit, which may be nil.
func checksOf(source *code.Source, unit *code.Unit, extra []string) []check {
	return checksIn(source, unit, statementsOf(unit), extra)
}

// checksIn returns the checks in some of a unit's statements.
func checksIn(source *code.Source, unit *code.Unit, statements []*code.Statement, extra []string) []check {
	if len(statements) == 0 {
		return nil
	}
	r := reader{source: source, unit: unit, extra: extra, decides: decides(unit, extra)}
	for _, s := range statements {
		switch {
		case len(s.Tokens) > longestStatement, s.Imports(source.Language), s.Tokens.Logs():
		case unit.Header == nil || s.Index > unit.Header.Index:
			r.statement(s)
		case s != unit.Header:
			r.decorator(s)
		case unit.Kind == code.Route:
			r.route(s)
		case unit.Kind == code.Value:
			r.wrappers(s)
		default:
			r.header(s)
		}
	}
	return r.checks
}

const members argv.Names = ". ?. &. -> ?-> ::"

// add notes the mark or call whose name is at a position.
func (r *reader) add(f form, s *code.Statement, at int, level strength) *check {
	t := s.Tokens
	start, end := at, at
	for members.Has(t.Text(start-1)) && start >= 2 && t[start-2].Kind == code.Name {
		start -= 2
	}
	if t.Text(start-1) == "@" {
		start--
	}
	var arguments code.Tokens
	if t.Text(at+1) == "(" {
		end = min(t.Closing(at+1), len(t)-1)
		arguments = t[at+1 : end+1]
	} else if f == call && r.source.Language == code.Ruby && start == 0 {
		end = len(firstOf(t.Split("if unless do"))) - 1
		end, arguments = max(end, at), t[at+1:max(end, at)+1]
	}
	key := t[at].Value()
	if slices.Contains(r.extra, key) {
		level = certain
	}
	text := s.Quote(t[start : end+1])
	if arguments.Has("=> function func {") || len(text) > 90 {
		text, arguments = s.Quote(t[start:at+1]), nil
	}
	r.checks = append(r.checks, check{form: f, strength: level, key: key, setting: constantsIn(arguments), text: text, statement: s})
	return &r.checks[len(r.checks)-1]
}

// constantsIn returns the roles, permissions and the like among arguments: symbols, constants and strings that
// are no message.
func constantsIn(t code.Tokens) string {
	const expressionWords argv.Names = "hasrole hasanyrole hasauthority hasanyauthority is_granted"
	var constants []string
	for at, token := range t {
		if isConstant(t, at) {
			separates := func(r rune) bool { return strings.ContainsRune(` ,()'"`, r) }
			words := strings.FieldsFunc(strings.ToLower(token.Value()), separates)
			constants = append(constants, slices.DeleteFunc(words, expressionWords.Has)...)
		}
	}
	return strings.Join(constants, " ")
}

func isConstant(t code.Tokens, at int) bool {
	text := t[at].Text
	switch {
	case t[at].Kind == code.String:
		return strings.Count(text, " ") < 2 || strings.Contains(text, "(")
	case t[at].Kind != code.Name || members.Has(t.Text(at+1)) || t.Text(at+1) == "(":
		return false
	case t.IsSymbol(at):
		return true
	case members.Has(t.Text(at - 1)): // as in Role.Admin
		return isCapitalised(text) && isCapitalised(t.Text(at-2))
	}
	return len(text) > 3 && isCapitalised(text) && text == strings.ToUpper(text)
}

func isCapitalised(text string) bool { return text != "" && text[0] >= 'A' && text[0] <= 'Z' }

func (r *reader) statement(s *code.Statement) {
	t := s.Tokens
	inList := s.Parent != nil && filterLists.Has(s.Parent.Tokens.Text(0)) && r.source.Language == code.Python
	if filterLists.Has(t.Text(0)) || inList {
		r.filters(s)
		return
	}
	b, isBranch := branchOf(r.source, s)
	exits := isBranch && b.exits()
	for at, token := range t {
		isMiddleware := token.Kind != code.Operator && isGivenAsGuard(t, at) && !members.Has(t.Text(at+1)) && !t.Has(":")
		if isMiddleware && nameOf(token.Text).asMark() == certain {
			r.add(mark, s, at, certain)
		} else if token.Kind == code.Name && r.isCalled(t, at) {
			r.call(s, at, exits)
		}
	}
	if isBranch {
		r.branch(b)
	} else if r.unit.Kind == code.Function && r.decides {
		r.result(s)
	}
}

func (r *reader) isCalled(t code.Tokens, at int) bool {
	text := t[at].Text
	if r.source.Language == code.Ruby && !t.IsSymbol(at) && !t.IsKey(at) {
		takesArguments := len(t) == 1 || t[1].Kind != code.Operator || t[1].Text == ":" || t[1].Text == "@"
		isCommand := at == 0 && takesArguments
		if isCommand || strings.ContainsAny(text[len(text)-1:], "?!") {
			return !exitWords.Has(text) && !branchWords.Has(text)
		}
	}
	return t.Text(at+1) == "(" && !branchWords.Has(text) && t.Text(at-1) != "new"
}

func (r *reader) call(s *code.Statement, at int, inExit bool) {
	t := s.Tokens
	n := nameOf(t[at].Text)
	level := n.asCall(strings.HasSuffix(t[at].Text, "?"))
	if len(n) == 1 && at >= 2 && members.Has(t.Text(at-1)) {
		// In "permissions.check(…)" and "limiter.allow(…)" the object says what is checked.
		object := nameOf(t.Text(at - 2))
		isGuard := object.aboutAccess() || object.has("limiter gate guard policy")
		if isGuard && n.has(checkWords+" allow* has compare") {
			level = certain
		}
	}
	// Its result is not kept: it is a statement, or only its error is looked at.
	before := t[:at]
	isKept := before.Has("= := return (") && !before.Has("if") && t.Text(0) != "err" && t.Text(0) != "_"
	added := r.add(call, s, at, level)
	onlyChooses := before.Has(branchWords) && !inExit
	added.standsAlone = !isKept && !onlyChooses
	// An answer guards only where it decides something. Elsewhere it may only be shown.
	asks := n.begins(questionWords+" can") || strings.HasSuffix(t[at].Text, "?")
	if asks && !before.Has(branchWords) && !r.decides && !added.standsAlone {
		added.strength = min(added.strength, possible)
	}
}

// decides reports whether a unit is itself a guard, by its name.
func decides(unit *code.Unit, extra []string) bool {
	asks := strings.HasSuffix(unit.Name, "?")
	return nameOf(unit.Name).asCall(asks) == certain || slices.Contains(extra, unit.Name)
}

// sensitiveWork are words in the name of a function or class in which any refusal is likely to be a guard.
const sensitiveWork argv.Names = "login signin signup register password token session redirect callback webhook invite " +
	"invitation upload download verify confirm reset"

func (r *reader) branch(b branch) {
	does := effect{refuses: b.refuses(), exits: b.exits(), fails: b.fails()}
	for _, t := range termsOf(b.condition, b.negated, "") {
		r.checks = append(r.checks, check{
			form: condition, strength: r.strengthOf(t, does), key: t.key(), text: b.statement.Quote(t.tokens),
			statement: b.statement, branch: &b, term: t,
		})
	}
}

// effect is what a branch does when it is taken.
type effect struct{ refuses, exits, fails bool }

func (r *reader) strengthOf(t term, does effect) strength {
	subjects := t.subjects()
	about := func(words argv.Names) bool {
		return slices.ContainsFunc(subjects, func(n name) bool { return n.has(words) })
	}
	aboutAccess := slices.ContainsFunc(subjects, name.aboutAccess)
	maybeAccess := about(weakAccessWords) && !about("type secret")
	isStatus := about("status") && about("code")
	switch {
	case about("err error errors e ex statuscode"), isStatus, anyName([]code.Tokens{t.tokens}, name.refuses):
		return none // it passes on someone else's failure
	case does.refuses, does.fails && t.comparesOwners():
		return certain
	case does.fails && about("authenticated admin staff superuser") && !t.tokens.Has("nil null None"):
		return certain // it may refuse with a 404
	case does.fails && anyName([]code.Tokens{t.tokens}, name.looksUpByOwner):
		return likely
	case t.isPresenceTest() && !aboutAccess:
		return none
	case t.isPresenceTest() && len(t.tokens) > 1, t.isPresenceTest() && !does.exits:
		return possible
	case t.comparesOwners(), does.exits && aboutAccess, does.exits && t.confinesPath(), does.exits && r.decides:
		return likely
	case does.fails && maybeAccess, does.fails && nameOf(r.unit.Name).has(sensitiveWork):
		return likely
	case does.fails, aboutAccess, does.exits && maybeAccess:
		return possible
	}
	return none
}

// result reads what a guard returns as a condition for letting someone in.
func (r *reader) result(s *code.Statement) {
	t := s.Tokens
	isLast := len(s.Children) == 0 && nextSibling(r.source, s) == nil && r.source.Language == code.Ruby && !t.Has("=")
	if t.Text(0) == "return" {
		t = t[1:]
	} else if !isLast {
		return
	}
	b := &branch{statement: s, condition: firstOf(t.Split(","))}
	for _, term := range termsOf(b.condition, false, "") {
		level := none
		isDemand := term.joiner == "&&" && !term.isPresenceTest()
		isOwnerTest := term.joiner != "||" && term.comparesOwners()
		if isDemand || isOwnerTest {
			level = likely
		}
		r.checks = append(r.checks, check{
			form: condition, strength: level, key: term.key(), text: s.Quote(term.tokens), statement: s, branch: b, term: term,
		})
	}
}
