package shipped

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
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

// maxStatement is how many lines a declaration, or a run of decorators, is followed for.
const maxStatement = 30

// maxCodeLine is the length past which a line is taken for generated data.
const maxCodeLine = 2000

// cover is a filter that applies to the routes declared after it, until its block ends.
type cover struct {
	receiver, prefix string // empty for any
	indent           int
}

// scanner reads source text by its shape, which the common frameworks share across languages.
type scanner struct {
	lines  []string
	filter *regexp.Regexp // nil for knownFilter
	covers []cover
	chain  struct{ receiver, route string } // what a chainLink belongs to
}

func (s *scanner) hasFilter(code string) bool {
	if s.filter != nil {
		return s.filter.MatchString(code)
	}
	return knownFilter().MatchString(lookalike().ReplaceAllString(code, ""))
}

// declarations returns the routes that text declares, and whether filter stands before each.
func declarations(text string, filter *regexp.Regexp) []declaration {
	s := scanner{lines: strings.Split(text, "\n"), filter: filter}
	for i, line := range s.lines {
		s.lines[i] = strings.TrimRight(line, "\r")
		if len(line) > maxCodeLine {
			s.lines[i] = ""
		}
	}
	var found []declaration
	for i, line := range s.lines {
		indent := indentOf(line)
		if indent == len(line) || comment().MatchString(line) {
			continue
		}
		s.covers = slices.DeleteFunc(s.covers, func(c cover) bool { return indent < c.indent })
		if d, ok := s.declared(i); ok {
			found = append(found, d)
		} else if c, ok := s.covering(i, indent); ok && !slices.Contains(s.covers, c) {
			s.covers = append(s.covers, c)
		}
	}
	return found
}

func (s *scanner) declared(i int) (declaration, bool) {
	start := s.lines[i]
	if strings.HasSuffix(start, "(") && i+1 < len(s.lines) { // a formatter has moved the route to the next line
		start += strings.TrimSpace(s.lines[i+1])
	}
	found, ok := s.chained(i)
	if !ok && strings.ContainsAny(start, "\"'`") {
		found, ok = s.shaped(i, start)
	}
	guarded := false
	if ok && !optOut().MatchString(found.beside) {
		guarded = s.hasFilter(found.beside) || s.covered(found.receiver, found.route)
	}
	return declaration{
		method: strings.ToUpper(found.method), route: found.route, line: i + 1, text: strings.TrimSpace(start),
		guarded: guarded,
	}, ok
}

// shape is the parts of a declaration.
type shape struct {
	receiver, method, route string
	beside                  string // the code in which the route's own filter would stand
}

func (s *scanner) shaped(i int, start string) (shape, bool) {
	if m := routeDecorator().FindStringSubmatch(start); m != nil {
		decorators, below := s.decorated(i)
		_, parameters, _ := strings.Cut(below, "(") // a handler's own name is no filter
		isMock := m[1] == "mock" || strings.Contains(start, "@patch")
		return shape{m[1], m[2], m[3], decorators + parameters}, !isMock && !classLine().MatchString(below)
	}
	if m := routeWord().FindStringSubmatch(start); m != nil {
		return shape{method: m[1], route: m[2]}, true
	}
	if m := routeCall().FindStringSubmatch(start); m != nil {
		before, _, _ := strings.Cut(start, m[0])
		return shape{m[1], m[2], m[3], s.beforeHandler(i)}, !isRequest(before, m[1], m[2])
	}
	return shape{}, false
}

func (s *scanner) chained(i int) (shape, bool) {
	line := s.lines[i]
	if m := chainStart().FindStringSubmatch(line); m != nil {
		s.chain.receiver, s.chain.route = cmp.Or(m[1], strings.TrimSpace(s.lines[max(0, i-1)])), m[2]
	}
	if m := chainLink().FindStringSubmatch(line); m != nil && s.chain.route != "" {
		return shape{s.chain.receiver, m[1], s.chain.route, s.beforeHandler(i)}, true
	}
	if indentOf(line) == 0 && !strings.HasSuffix(line, ")") {
		s.chain.route = ""
	}
	return shape{}, false
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// isRequest tells a client's call of a route from a declaration with the same shape.
func isRequest(before, receiver, method string) bool {
	if strings.HasPrefix(strings.ToLower(method), "handle") || serverReceiver().MatchString(receiver) {
		return false
	}
	return clientReceiver().MatchString(receiver) || resultIsUsed().MatchString(before+" ")
}

// beforeHandler returns the call on line i without its handler, whose name and body are no filter.
func (s *scanner) beforeHandler(i int) string {
	return handlerName().ReplaceAllString(handlerBody().Split(s.statement(i), 2)[0], "")
}

// statement returns the code from line i until its parentheses close, without comments and URL paths.
func (s *scanner) statement(i int) string {
	text, _ := s.statementEnd(i)
	return text
}

func (s *scanner) statementEnd(i int) (text string, next int) {
	depth := 0
	for next = i; next < min(len(s.lines), i+maxStatement); {
		code := noise().ReplaceAllStringFunc(s.lines[next], func(part string) string {
			switch {
			case part[0] == '/' || part[0] == '#':
				return ""
			case strings.ContainsAny(part, "/ "):
				return `""`
			}
			return part // may name a filter, as in ->middleware('auth')
		})
		text, next = text+code+" ", next+1
		depth += strings.Count(code, "(") - strings.Count(code, ")")
		if depth <= 0 {
			break
		}
	}
	return text, next
}

// decorated returns the run of decorators that line i is in or just below, and the signature after it.
func (s *scanner) decorated(i int) (decorators, signature string) {
	at := i
	for at > max(0, i-maxStatement) && decorator().MatchString(s.lines[at-1]) {
		at--
	}
	for at < min(len(s.lines), i+maxStatement) && decorator().MatchString(s.lines[at]) {
		var text string
		text, at = s.statementEnd(at)
		decorators += decoratorRoute().ReplaceAllString(text, "(")
	}
	return decorators, s.statement(at)
}

// covering returns the filter that line i sets up for later routes, if it does.
func (s *scanner) covering(i, indent int) (cover, bool) {
	line := s.lines[i]
	if classLine().MatchString(line) {
		decorators, _ := s.decorated(i)
		s.covers = slices.DeleteFunc(s.covers, func(c cover) bool { return c.receiver == classReceiver })
		return cover{receiver: classReceiver, indent: indent}, s.hasFilter(decorators)
	}
	if m := middleware().FindStringSubmatch(line); m != nil {
		c, text := cover{receiver: m[1], prefix: m[2], indent: indent}, s.statement(i)
		if decorator().MatchString(line) {
			_, text = s.decorated(i)
		} else if strings.HasSuffix(line, " do") || strings.Contains(line, "group(") {
			c.indent++ // covers only the block that it opens
		}
		return c, s.hasFilter(strings.Replace(text, m[1], "", 1))
	}
	if m := subRouter().FindStringSubmatch(line); m != nil {
		_, arguments, _ := strings.Cut(s.statement(i), "(")
		parentCovered := m[2] != "" && s.covered(m[2], "")
		return cover{receiver: m[1], indent: indent}, parentCovered || s.hasFilter(arguments)
	}
	return cover{}, false
}

// classReceiver stands for the routes of a class, whose decorators name no receiver.
const classReceiver = "class"

func (s *scanner) covered(receiver, route string) bool {
	return slices.ContainsFunc(s.covers, func(c cover) bool {
		sameReceiver := c.receiver == "" || c.receiver == cmp.Or(receiver, classReceiver)
		return sameReceiver && strings.HasPrefix(route, c.prefix)
	})
}
