package shipped

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// declaration is a place where a server declares a route.
type declaration struct {
	method, route string
	line          int
	text          string
	guarded       bool
}

// identity tells apart the handlers that share a route.
func (d declaration) identity() string { return d.method + " " + d.route }

// cover is a filter that applies to the routes declared after it, until its block ends.
type cover struct {
	receiver, prefix string // empty for any
}

// classReceiver stands for the routes of a class, whose decorators name no receiver.
const classReceiver = "class"

// shape is the parts of a declaration.
type shape struct {
	receiver, method, route string
	beside                  string // the code in which the route's own filter would stand
}

// scanner knows statements by their shape, which the common frameworks share across languages.
type scanner struct {
	filter *regexp.Regexp // nil for knownFilter
	covers []cover
	found  []declaration
	chain  shape // the latest router.route("/x"), whose handlers may follow in statements of their own
}

// declarations returns the routes that a file's text declares, and whether filter stands before each.
func declarations(file, text string, filter *regexp.Regexp) []declaration {
	s := scanner{filter: filter}
	s.block(code.Parse(code.LanguageOf(file), text).Top)
	return s.found
}

func (s *scanner) block(statements []*code.Statement) {
	const longest = 1000 // tokens, past which a statement is taken for generated data
	inherited := len(s.covers)
	var decorators []*code.Statement
	for i, statement := range statements {
		if len(statement.Tokens) > longest {
			continue
		}
		text := render(statement.Tokens, asWritten)
		if decorator().MatchString(text) {
			decorators = append(decorators, statement)
			if i+1 < len(statements) && onlyDecorates(statement.Tokens) {
				continue
			}
		}
		s.within(statement, append(s.decorated(decorators, statement), s.statement(statement, text)...))
		decorators = nil
	}
	s.covers = s.covers[:inherited]
}

// onlyDecorates reports whether no signature follows some decorators on their line.
func onlyDecorates(t code.Tokens) bool {
	for at := 0; at < len(t); at = t.Closing(at) + 1 {
		isName := t[at].Kind == code.Name && !strings.HasPrefix(t[at].Text, "@")
		if isName && t.Text(at-1) != "@" && t.Text(at-1) != "." {
			return false
		}
	}
	return true
}

// within reads what stands in a statement, under some further covers.
func (s *scanner) within(statement *code.Statement, covers []cover) {
	outside := len(s.covers)
	s.covers = append(s.covers, covers...)
	s.block(statement.Children)
	s.covers = s.covers[:outside]
}

// decorated reads the decorators above a signature, and returns the cover that they give a class.
func (s *scanner) decorated(decorators []*code.Statement, below *code.Statement) []cover {
	if len(decorators) == 0 {
		return nil
	}
	var all strings.Builder
	for _, d := range decorators {
		all.WriteString(decoratorRoute().ReplaceAllString(filterText(d), "(") + " ")
	}
	signature := render(below.Tokens, withoutPaths)
	if classLine().MatchString(signature) {
		if s.hasFilter(all.String()) {
			return []cover{{receiver: classReceiver}}
		}
		return nil
	}
	_, parameters, _ := strings.Cut(signature, "(") // a handler's own name is no filter
	for _, d := range decorators {
		text := render(d.Tokens, asWritten)
		isMock := strings.HasPrefix(text, "@patch") || strings.HasPrefix(text, "@mock.")
		if m := routeDecorator().FindStringSubmatch(text); m != nil && !isMock {
			s.declare(shape{m[1], m[2], m[3], all.String() + parameters}, d, d.Tokens)
		} else if m := middleware().FindStringSubmatch(text); m != nil && s.hasFilter(signature) {
			s.covers = append(s.covers, cover{receiver: m[1]})
		}
	}
	return nil
}

// statement reads a declaration or a filter, and returns the cover of one that holds only inside the statement.
func (s *scanner) statement(statement *code.Statement, text string) []cover {
	if decorator().MatchString(text) || s.chained(statement, text) {
		return nil
	}
	if m := routeWord().FindStringSubmatch(text); m != nil {
		s.declare(shape{method: m[1], route: m[2]}, statement, statement.Tokens)
		return nil
	}
	if m := routeCall().FindStringSubmatch(text); m != nil {
		before, _, _ := strings.Cut(text, m[0])
		if !isRequest(before, m[1], m[2]) {
			s.declare(shape{m[1], m[2], m[3], beforeHandler(filterText(statement))}, statement, statement.Tokens)
			return nil
		}
	}
	if m := middleware().FindStringSubmatch(text); m != nil {
		c := cover{receiver: m[1], prefix: m[2]}
		opensBlock := statement.Tokens.Has("do") || strings.Contains(text, "group(")
		if !s.hasFilter(strings.Replace(filterText(statement), m[1], "", 1)) {
			return nil
		}
		if opensBlock {
			return []cover{c}
		}
		s.covers = append(s.covers, c)
	} else if m := subRouter().FindStringSubmatch(text); m != nil {
		_, arguments, _ := strings.Cut(filterText(statement), "(")
		parentCovered := m[2] != "" && s.covered(m[2], "")
		if parentCovered || s.hasFilter(arguments) {
			s.covers = append(s.covers, cover{receiver: m[1]})
		}
	}
	return nil
}

// chained reads router.route("/x").get(handler).post(handler), and reports whether the statement is part of one.
func (s *scanner) chained(statement *code.Statement, text string) bool {
	const methods argv.Names = "get post put patch delete all"
	t := statement.Tokens
	if m := chainStart().FindStringSubmatch(text); m != nil {
		s.chain = shape{receiver: m[1], route: m[2]}
	} else if t.Text(0) != "." || s.chain.route == "" {
		return false
	}
	for at := 0; at < len(t); at = t.Closing(at) + 1 {
		if t.Text(at) == "." && methods.Has(t.Text(at+1)) && t.Text(at+2) == "(" {
			link := t[at:min(t.Closing(at+2)+1, len(t))]
			found := shape{s.chain.receiver, t.Text(at + 1), s.chain.route, beforeHandler(render(link, withoutPaths))}
			s.declare(found, statement, link)
		}
	}
	return true
}

func (s *scanner) declare(found shape, statement *code.Statement, tokens code.Tokens) {
	const longestText = 200
	filtered := s.hasFilter(found.beside) || s.covered(found.receiver, found.route)
	s.found = append(s.found, declaration{
		method: strings.ToUpper(found.method), route: found.route, line: tokens[0].Line(),
		text:    code.Brief(statement.Quote(tokens), longestText),
		guarded: filtered && !optOut().MatchString(found.beside),
	})
}

func (s *scanner) hasFilter(text string) bool {
	if s.filter != nil {
		return s.filter.MatchString(text)
	}
	return knownFilter().MatchString(lookalike().ReplaceAllString(text, ""))
}

func (s *scanner) covered(receiver, route string) bool {
	return slices.ContainsFunc(s.covers, func(c cover) bool {
		sameReceiver := c.receiver == "" || c.receiver == cmp.Or(receiver, classReceiver)
		return sameReceiver && strings.HasPrefix(route, c.prefix)
	})
}

// isRequest tells a client's call of a route from a declaration with the same shape.
func isRequest(before, receiver, method string) bool {
	if strings.HasPrefix(strings.ToLower(method), "handle") || serverReceiver().MatchString(receiver) {
		return false
	}
	return clientReceiver().MatchString(receiver) || resultIsUsed().MatchString(before+" ")
}

// beforeHandler returns a call without its handler, whose name and body are no filter.
func beforeHandler(call string) string {
	return handlerName().ReplaceAllString(handlerBody().Split(call, 2)[0], "")
}

// filterText returns the code in which a statement may name a filter, with the entries of a list that it leaves open.
func filterText(statement *code.Statement) string {
	parts := []string{render(statement.Tokens, withoutPaths)}
	if t := statement.Tokens; argv.Names("( [ , : =").Has(t.Text(len(t) - 2)) {
		for _, entry := range statement.Children {
			parts = append(parts, render(entry.Tokens, withoutPaths))
		}
	}
	return strings.Join(parts, " ")
}

func asWritten(literal string) string { return literal }

// withoutPaths keeps only the strings that may name a filter, as in ->middleware('auth').
func withoutPaths(literal string) string {
	if strings.ContainsAny(literal, "/ ") {
		return `""`
	}
	return literal
}

// render writes tokens on one line, as they are usually spaced.
func render(tokens code.Tokens, literal func(string) string) string {
	var out strings.Builder
	for at, token := range tokens {
		betweenWords := at > 0 && token.Kind != code.Operator && tokens[at-1].Kind != code.Operator
		if betweenWords || tokens.Text(at-1) == "," {
			out.WriteByte(' ')
		}
		if token.Kind == code.String {
			out.WriteString(literal(token.Text))
		} else {
			out.WriteString(token.Text)
		}
	}
	return out.String()
}
