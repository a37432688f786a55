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
	line      int
	statement *code.Statement
	arguments code.Tokens // of a call
	// isUnread says that its arguments hold a function or an object, and are left out.
	isUnread bool
	// standsAlone says that a call is made for its failure only, as a guard's is.
	standsAlone bool
	// isProperty says that a mark is a key of a class or an object, with what it demands as its value.
	isProperty bool
	branch     *branch // for a condition
	term       term
}

func (c check) identity() string { return c.key + "\x00" + c.setting }

// receiver returns what a call is made on.
func (c check) receiver() string {
	before, _, _ := strings.Cut(c.text, c.key)
	return before
}

// reader finds the checks in one unit.
type reader struct {
	source  *code.Source
	unit    *code.Unit
	extra   []string // the names that the policy adds
	decides bool
	checks  []check
	// ofClient holds isAskedOfOthers, once known, by the statement that a property stands in.
	ofClient map[*code.Statement]bool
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

// add notes the mark or call whose name is at a position.
func (r *reader) add(f form, s *code.Statement, at int, level strength) *check {
	t := s.Tokens
	start, end := at, at
	for code.Members.Has(t.Text(start-1)) && start >= 2 && t[start-2].Kind == code.Name {
		start -= 2
	}
	if t.Text(start-1) == "@" {
		start--
	}
	var arguments code.Tokens
	switch {
	case f == mark && t.Text(at+1) == "<" && t.Text(at+3) == ">": // as in Authorize<AdminRequirement>
		end = at + 3
	case t.Text(at+1) == "(":
		end = min(t.Closing(at+1), len(t)-1)
		arguments = t[at+1 : end+1]
	case f == call && r.source.Language == code.Ruby && start == 0:
		end = len(t.Before("if unless do")) - 1
		end, arguments = max(end, at), t[at+1:max(end, at)+1]
	}
	key := t[at].Value()
	if slices.Contains(r.extra, key) {
		level = certain
	}
	text := s.Quote(t[start : end+1])
	hasLambda := r.source.Language != code.PHP && arguments.Has("->")
	isUnread := hasLambda || arguments.Has("=> function func {")
	if isUnread {
		text, arguments = s.Quote(t[start:at+1]), nil
	}
	if arguments.Has("400 422") { // it refuses a value, and not a caller
		level = min(level, possible)
	}
	if r.source.Language == code.JavaScript && argv.Names("throttle* useThrottle*").Has(key) {
		level = min(level, possible) // it only spaces out calls
	}
	r.checks = append(r.checks, check{
		form: f, strength: level, key: key, setting: constantsIn(arguments), text: text, line: t[at].Line(),
		statement: s, arguments: arguments, isUnread: isUnread,
	})
	return &r.checks[len(r.checks)-1]
}

// constantsIn returns the roles, permissions and the like among arguments: symbols, constants and strings that
// are no message.
func constantsIn(t code.Tokens) string {
	const expressionWords argv.Names = "has any role authority is granted"
	var constants []string
	for at, token := range t {
		if isConstant(t, at) && !isShown(t, at) {
			constants = append(constants, slices.DeleteFunc(nameOf(withoutBean(token.Value())), expressionWords.Has)...)
		}
	}
	return strings.Join(constants, " ")
}

// isShown reports whether a token is the value of an option that only says how a refusal is worded.
func isShown(t code.Tokens, at int) bool {
	if t.IsSymbol(at) {
		at--
	}
	return argv.Names(": = =>").Has(t.Text(at-1)) && nameOf(t.Text(at-2)).has("flash translation message notice alert")
}

// withoutBean returns an expression of Spring's without the object that it begins with.
func withoutBean(text string) string {
	if _, call, isMember := strings.Cut(text, "."); isMember && argv.Names("@* !@*").Has(text) {
		return call
	}
	return text
}

func isConstant(t code.Tokens, at int) bool {
	text := t[at].Text
	switch {
	case t[at].Kind == code.String:
		return !isMessage(t[at]) && !isPath(t[at]) && !strings.Contains(text, "${")
	case t[at].Kind != code.Name || code.Members.Has(t.Text(at+1)) || t.Text(at+1) == "(":
		return false
	case t.IsSymbol(at):
		return true
	case code.IsCapitalised(text) && nameOf(text).namesRight():
		return true
	case code.Members.Has(t.Text(at - 1)): // as in Role.Admin
		// Python may have rights in lower case.
		isRight := nameOf(t.Text(at - 2)).has("permission permissions role scope")
		isMember := isRight || code.IsCapitalised(text)
		return isMember && code.IsCapitalised(t.Text(at-2))
	}
	return len(text) > 3 && code.IsCapitalised(text) && text == strings.ToUpper(text)
}

// isMessage reports whether a token is a string of several words, and no expression.
func isMessage(t code.Token) bool {
	return t.Kind == code.String && strings.Count(t.Text, " ") >= 2 && !strings.Contains(t.Text, "(")
}

func (r *reader) statement(s *code.Statement) {
	t := s.Tokens
	inList := s.Parent != nil && filterLists.Has(s.Parent.Tokens.Text(0)) && r.source.Language == code.Python
	if filterLists.Has(t.Text(0)) || inList {
		r.filters(s)
		return
	}
	if r.source.Language == code.Ruby && classGuards.Has(t.Text(0)) {
		r.add(mark, s, 0, certain).text = s.Code()
		return
	}
	if at := demandKey(t, r.unit.Kind == code.Function); at >= 0 && !r.isAskedOfOthers(s) {
		r.demand(s, at)
		return
	}
	b, isBranch := branchOf(r.source, s)
	exits := isBranch && b.stops()
	followsHandler := s.Resumes() && s.Parent != nil && r.opensRoute(s.Parent)
	for at, token := range t {
		isArgument := followsHandler && token.Kind == code.Name && !code.Members.Has(t.Text(at+1))
		switch {
		case isArgument:
			r.add(mark, s, at, nameOf(token.Text).asMark()).standsAlone = true
		case isMiddleware(t, at) && nameOf(token.Text).asGiven() == certain:
			r.add(mark, s, at, certain)
		case token.Kind == code.Name && r.isCalled(t, at):
			r.call(s, at, exits)
		}
	}
	switch variable, value := t.Assignment(); {
	case isBranch:
		r.branch(b)
	case nameOf(variable).holdsVerdict():
		r.verdict(s, value)
	case !r.decides || !isCallable(r.unit):
	case t.Text(0) == "return":
		r.verdict(s, t[1:])
	case r.source.Language == code.Ruby && variable == "" && len(s.Children) == 0 && nextSibling(r.source, s) == nil:
		r.verdict(s, t)
	}
}

func (r *reader) isCalled(t code.Tokens, at int) bool {
	text := t[at].Text
	if r.source.Language == code.Ruby && !t.IsSymbol(at) && !t.IsKey(at) {
		takesArguments := len(t) == 1 || t[1].Kind != code.Operator || t[1].Text == ":" || t[1].Text == "@"
		isCommand := at == 0 && takesArguments
		if isCommand || strings.ContainsAny(text[len(text)-1:], "?!") {
			return !exitWords.Has(text) && !code.BranchWords.Has(text)
		}
	}
	isDeclared := t[:1].Has("public private protected") && at+1 == t.Index("( =")
	isError := t.Text(at-1) == "::" && strings.HasSuffix(t.Text(at-2), "Error")
	isDeclared = isDeclared || t.Text(at-1) == "@"
	return t.Text(at+1) == "(" && !isDeclared && !isError && !code.BranchWords.Has(text) && t.Text(at-1) != "new"
}

func (r *reader) call(s *code.Statement, at int, inExit bool) {
	t := s.Tokens
	n := nameOf(t[at].Text)
	level := strengthOfCall(t, at)
	// Its result is not kept: it is a statement, or only its error is looked at.
	const furthest = 64 // what says so comes early in a statement
	before := t[:min(at, furthest)]
	isKept := before.Has("= := return ( : ?") && !before.Has("if") && t.Text(0) != "err" && t.Text(0) != "_"
	isEntry := t[0].Kind == code.String && t.Text(1) == "=>"
	runsAside := r.source.Language == code.Go && t[:1].Has("go defer")
	isKept = isKept || isEntry || runsAside || code.Members.Has(t.Text(0))
	added := r.add(call, s, at, level)
	onlyChooses := before.Has(code.BranchWords) && !inExit
	added.standsAlone = !isKept && !onlyChooses
	// An answer guards only where it decides something. Elsewhere it may only be shown.
	asks := n.begins(questionWords+" can needs") || n.asksOfUser() || strings.HasSuffix(t[at].Text, "?")
	if t.Text(t.Closing(at+1)+1) == "?" && r.source.Language != code.Rust { // it chooses between two values
		asks, added.standsAlone = true, false
	}
	isShown := !before.Has(code.BranchWords) && !r.decides && !added.standsAlone
	if asks && isShown {
		isShown = !t[:at].Has("requestMatchers antMatchers anyRequest pathMatchers") // it is one of Spring's rules
	}
	isDoubtful := onlyChooses && level < certain
	isPassedOn := strings.HasSuffix(strings.TrimSuffix(s.Quote(t[:at+1]), added.receiver()+t[at].Text), ", ")
	decidesNothing := isShown || isDoubtful || isPassedOn
	isSafeOfNothing := level == likely && n.has("safe") && !n.has("client ssrf") && len(added.arguments) == 2
	if isSafeOfNothing {
		added.strength = possible
	}
	// As a statement of its own, can("read", …) gives a right.
	grants := t[at].Text == "can" && at == 0
	onlyAnswers := asks && decidesNothing
	if onlyAnswers || grants {
		added.strength = min(added.strength, possible)
	}
}

// strengthOfCall returns how sure it is that the name at a position is that of a guard.
func strengthOfCall(t code.Tokens, at int) strength {
	n := nameOf(t[at].Text)
	if len(n) == 1 && code.Members.Has(t.Text(at-1)) {
		// In "permissions.check(…)" and "limiter.allow(…)" the object says what is checked.
		object := nameOf(t.Text(at - 2))
		isGuard := object.aboutAccess() || object.has("limiter gate guard policy bcrypt argon2 hash")
		checks := n.has(checkWords+" allow* has compare matches") || t.Text(at-2)+t[at].Text == "hmacEqual"
		if isGuard && checks {
			return certain
		}
	}
	if n.begins(questionWords) && t.Text(at+3) == ")" && nameOf(t.Text(at+2)).isFailure() {
		return none // it sorts someone else's failure
	}
	level := n.asCall(strings.HasSuffix(t[at].Text, "?"))
	const guarding argv.Names = "security permission permissions authz"
	if level == possible && n.begins(checkWords) && code.Members.Has(t.Text(at-1)) &&
		nameOf(t.Text(at-2)).has(guarding) {
		return likely // as in securityService.checkBranch(…)
	}
	return level
}

// decides reports whether a unit is itself a guard, by its name.
func decides(unit *code.Unit, extra []string) bool {
	asks := strings.HasSuffix(unit.Name, "?")
	return nameOf(unit.Name).asCall(asks) == certain || slices.Contains(extra, unit.Name)
}
