package guards

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// decorator reads the name of each decorator in a statement, and those of the guards that it is given.
func (r *reader) decorator(s *code.Statement) {
	t := s.Tokens
	for at, token := range t {
		if token.Kind != code.Name || code.Members.Has(t.Text(at+1)) {
			continue
		}
		start := at
		for code.Members.Has(t.Text(start - 1)) {
			start -= 2
		}
		opensAttribute := start <= 2 && t.Text(start-1) == "["
		n := nameOf(token.Text)
		isOption := t.Text(at+1) == "=" || t.Text(at+1) == ":"
		switch {
		case opensAttribute || t.Text(start-1) == "@":
			r.add(mark, s, at, n.asMark()).standsAlone = true
		case isGivenAsGuard(t, at):
			r.add(mark, s, at, n.asGiven())
		case n.asCall(false) == certain && !isOption:
			r.add(mark, s, at, n.asMark())
		}
	}
}

// takesGuards are the calls whose arguments are middleware or guards, in lower case.
const takesGuards argv.Names = "use with wrap layer route_layer from_fn from_fn_with_state middleware depends " +
	"security useguards method_decorator permission_classes addendpointfilter addfilterbefore usemiddleware " +
	"add_middleware prehandler onrequest *interceptor"

// isMiddleware reports whether a token in a function's body may name a middleware that is being installed.
func isMiddleware(t code.Tokens, at int) bool {
	if t[at].Kind == code.Operator || code.Members.Has(t.Text(at+1)) {
		return false
	}
	if argv.Names("preHandler onRequest preValidation middleware middlewares").Has(t.Text(0)) && t.Text(1) == ":" {
		return at > 1
	}
	if !isListedMiddleware(t, at) && !isGivenAsGuard(t, at) {
		return false
	}
	loadsRelation := t[at].Kind == code.String && t.Has("with") // in a query
	return !loadsRelation && !t.Has(":")
}

// isListedMiddleware reports whether a name stands in a list as middleware.ensureLoggedIn does.
func isListedMiddleware(t code.Tokens, at int) bool {
	isMember := code.Members.Has(t.Text(at-1)) && argv.Names("middleware middlewares mw").Has(t.Text(at-2))
	return isMember && argv.Names(", ] )").Has(t.Text(at+1))
}

// isGivenAsGuard reports whether a token is among the arguments of a call that takes middleware.
func isGivenAsGuard(t code.Tokens, at int) bool {
	const furthest = 40
	depth := 0
	for before := at - 1; before > max(at-furthest, 0); before-- {
		switch t[before].Text {
		case ")":
			depth++
		case "(":
			if depth == 0 {
				isPattern := t[before-1].Text == "with" && t.Has("=>") // as in ts-pattern
				return !isPattern && takesGuards.Has(strings.ToLower(t[before-1].Text))
			}
			depth--
		}
	}
	return false
}

// header reads what a class inherits and what a function's parameters demand.
func (r *reader) header(s *code.Statement) {
	t, language := s.Tokens, r.source.Language
	body := t.Closing(max(t.Index("("), 0)) // an expression may follow the parameters, as the whole function
	hasExpression := r.unit.Kind == code.Function && t[min(body, len(t)):].Has("= =>")
	mayHandle := t.Has("async") || len(r.unit.Decorators) > 0
	mayExtract := language == code.Rust && mayHandle && !t.Has("self")
	for at, token := range t {
		if hasExpression && at > body && token.Kind == code.Name && r.isCalled(t, at) {
			r.call(s, at, false)
			continue
		}
		if token.Kind != code.Name || token.Text == r.unit.Name || code.Members.Has(t.Text(at+1)) {
			continue
		}
		n := nameOf(token.Text)
		isBase := r.unit.Kind == code.Class && language == code.Python && n.has("mixin") &&
			n.has("required permission* passes admin staff superuser owner access")
		// Rust's frameworks refuse a request from which they cannot make a parameter of the handler.
		isExtractor := mayExtract && t.Text(at-1) == ":" && token.Text != strings.ToLower(token.Text) &&
			n.has(accessWords+" safe") && !n.has("data form request params id type config key password role")
		// So does FastAPI, if the parameter's type is a name for a dependency.
		isAlias := language == code.Python && t.Text(at-1) == ":" && n.has("current admin superuser") &&
			n.has("user admin superuser") && slices.ContainsFunc(r.unit.Decorators, isRouteDecorator)
		switch {
		case isGivenAsGuard(t, at):
			r.add(mark, s, at, n.asGiven()).standsAlone = true
		case isAlias:
			r.add(mark, s, at, certain)
		case isBase, isExtractor, t.Text(at-1) == "@":
			r.add(mark, s, at, n.asMark()).standsAlone = !isExtractor
		case r.unit.Kind == code.Class && n.has("controller view handler") && t[:at].Has("< : extends ("):
			r.baseClass(s, at)
		}
	}
}

// baseClass adds a controller's base class, which is a guard if its name or its module's says so.
func (r *reader) baseClass(s *code.Statement, at int) {
	added := r.add(mark, s, at, possible)
	for part := range strings.SplitSeq(added.text, "::") {
		if nameOf(part).has("admin mod staff authenticated authorized secure secured protected") {
			added.key, added.strength = part, certain
		}
	}
}

// opensRoute reports whether a statement begins a route, or a group of them without a path of its own.
func (r *reader) opensRoute(s *code.Statement) bool {
	isGroup := s.Tokens.Text(2) == "Group" && s.Tokens.Has("func")
	isOwnHeader := r.unit.Kind == code.Route && s == r.unit.Header
	return isGroup || isOwnHeader
}

const opensHandler argv.Names = "=> function func async"

// route reads the middleware and the wrappers that come before a route's handler.
func (r *reader) route(s *code.Statement) {
	t := s.Tokens
	isValue := func(at int) bool { return !argv.Names(": = :=").Has(t.Text(at + 1)) }
	end, handler := t.Index(opensHandler), -1
	if end < 0 { // the last argument is the handler, whatever it is called
		end = len(t)
		for at, token := range t {
			if token.Kind == code.Name && isValue(at) && t.Text(at+1) != "(" && t.Text(at-1) != "=" {
				handler = at
			}
		}
	}
	for at, token := range t[:end] {
		isName := token.Kind == code.Name && !code.Members.Has(t.Text(at+1))
		isAlias := token.Kind == code.String && !strings.HasPrefix(token.Value(), "/") // as in middleware('auth')
		switch {
		case !isValue(at):
		case isGivenAsGuard(t, at) && isAlias:
			r.add(mark, s, at, nameOf(token.Text).asGiven())
		case isGivenAsGuard(t, at) && isName, isName && at != handler && r.source.Language != code.Rust:
			r.add(mark, s, at, nameOf(token.Text).asMark()).standsAlone = true
		}
	}
}

// wrappers reads what a constant puts around its handler, as in withAuth(…) or protectedProcedure.query(…).
func (r *reader) wrappers(s *code.Statement) {
	t := s.Tokens
	end := t.Index(opensHandler)
	isHandler := end >= 0 || routeHandlers.Has(r.unit.Name) || t.Has(code.HandlerBuilders)
	if end < 0 {
		end = len(t)
	}
	for at, token := range t[:end] {
		leads := t.Text(at-1) == "=" || t[:at].String() == r.unit.Name+" :"
		wraps := leads || t.Text(at+1) == "(" || isGivenAsGuard(t, at)
		applies := isHandler && wraps && token.Kind == code.Name && token.Text != r.unit.Name
		if applies || isListedMiddleware(t, at) {
			r.add(mark, s, at, nameOf(token.Text).asMark()).standsAlone = true
		}
	}
}

// routeHandlers are the names under which a file exports its handlers.
const routeHandlers argv.Names = "GET POST PUT PATCH DELETE handler loader action getServerSideProps"

// filterLists begin a statement of a class that lists its guards.
const filterLists argv.Names = "before_action before_filter prepend_before_action around_action after_action " +
	"before_save before_create before_update before_destroy permission_classes authentication_classes " +
	"throttle_classes decorators method_decorators"

// classGuards are the lines with which a class of Rails's guards all its actions.
const classGuards argv.Names = "load_and_authorize_resource authorize_resource check_authorization " +
	"http_basic_authenticate_with"

// filters reads such a list up to its options.
func (r *reader) filters(s *code.Statement) {
	t := s.Tokens
	for at, token := range t {
		if t.IsKey(at) || token.Text == "do" || token.Text == "->" {
			return
		}
		if token.Kind == code.Name && !filterLists.Has(token.Text) && !code.Members.Has(t.Text(at+1)) {
			added := r.add(mark, s, at, nameOf(token.Text).asMark())
			added.standsAlone = true
			if r.source.Language == code.Ruby {
				added.text = t.Text(0) + " :" + token.Text
			}
		}
	}
}
