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

// The shapes of a declaration. Each captures the receiver, the method and the route.
var (
	// app.get("/x", handler), mux.Handle("GET /x", handler), r.With(filter).Post("/x", handler), Route::get('/x', ...)
	routeCall = lazy(`(?i)(\w*)(?:\(.*\))?(?:\.|::|->)(?:map)?(get|post|put|patch|delete|options|head|all|any|route|handle|handlefunc|add_url_rule|add_api_route)\(\s*["'\x60]((?:[A-Z]+ )?/[^"'\x60\s]*)["'\x60]\s*(?:,|\)\s*(?:\.(?:get|post|put|patch|delete|all)\(|$))`)
	// @app.get("/x"), @PostMapping(value = "/x"), @Get("x"), [HttpGet("x")], #[get("/x")]
	routeDecorator = lazy(`(?i)^\s*(?:@|#?\[)(?:(\w+)\.)?(?:http)?(get|post|put|patch|delete|route|api_route|websocket|request|path)(?:mapping)?\(\s*(?:(?:value|path)\s*=\s*)?\{?["']([^"'\s]*)["']`)
	// get "/x", to: "c#a" and post "/x" do
	routeWord = lazy(`^\s*()(get|post|put|patch|delete|match)\s+["'](/[^"'\s]*)["']\s*(?:do\b|=>|,\s*:?(?:to|controller)\b|\{)`)

	clientReceiver = lazy(`(?i)^(?:axios|requests|httpx|ky|got|superagent|cy|\w*client|\w*session|\w*cache|\w*map)$`)
	resultIsUsed   = lazy(`\bawait\b|=>|[^=!<>]=[^=>]`)
	serverReceiver = lazy(`(?i)(?:app|router|routes|mux|server)$`)

	// app.use(filter), r.Use(filter), @bp.before_request, before_action :filter
	middleware = lazy(`(?i)(?:(\w+)\.(?:use|add_middleware|addhook|before_request)\b(?:\(\s*["'](/[^"'*]*))?|^\s*(?:before_action|before|authenticated?)\b|\bmiddleware\(.*group\()`)
	// admin := api.Group("/admin", filter), router = APIRouter(dependencies=[...])
	subRouter = lazy(`(\w+)\s*:?=\s*(?:new\s+)?(?:(\w+)\.)?\w*(?i:group|router|with|prefix|fastapi)\w*\(`)
	decorator = lazy(`^\s*(?:@|#?\[)\w`)
	classLine = lazy(`^\s*(?:\w+\s+)*class\s`)
	comment   = lazy(`^\s*(?://|#[^\[]|/?\*)`)

	noise       = lazy(`"[^"]*"|'[^']*'|\x60[^\x60]*\x60|(?://|#[^\[]).*`)
	handlerBody = lazy(`=>\s*[^"'\s\[]|\bfunc(?:tion)?\s*\w*\(`)
	handlerName = lazy(`,\s*[\w.]+\s*,?\s*\)\s*;?\s*$`)
	optOut      = lazy(`AllowAnonymous|[pP]ermitAll|AllowAny\b|@Public\b`)

	// knownFilter matches the names that authorization usually goes by, but not "author" or "oauth".
	knownFilter = lazy(`(?:(?:^|[^a-zA-Z])auth|Auth|AUTH)(?:[nz]?(?:[^a-z]|$)|enticat|ori[sz])|` +
		`(?i:log(?:ged_?)?in_?required|require_?(?:log|sign|admin|user|role|scope)|ensure_?(?:logged|signed|admin)|permission|` +
		`has_?(?:any_?)?role|roles_?(?:allowed|required)|admin_?(?:only|required)|is_?admin|current_?(?:active_?)?user|guard|secured|protect(?:ed)?\b|jwt|verify_?token)`)
)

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
	filter *regexp.Regexp
	covers []cover
}

// declarations returns the routes that text declares, and whether filter stands before each.
func declarations(text string, filter *regexp.Regexp) []declaration {
	s := scanner{lines: strings.Split(text, "\n"), filter: cmp.Or(filter, knownFilter())}
	for i, line := range s.lines {
		if s.lines[i] = strings.TrimRight(line, "\r"); len(line) > maxCodeLine {
			s.lines[i] = ""
		}
	}
	var found []declaration
	for i, line := range s.lines {
		code := strings.TrimLeft(line, " \t")
		if code == "" || comment().MatchString(line) {
			continue
		}
		indent := len(line) - len(code)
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
	if !strings.ContainsAny(start, "\"'`") {
		return declaration{}, false
	}
	var m []string
	var beside string // the text in which the route's own filter would stand
	if m = routeDecorator().FindStringSubmatch(start); m != nil {
		decorators, below := s.decorated(i)
		if classLine().MatchString(below) || m[1] == "mock" || strings.HasPrefix(strings.TrimSpace(start), "@patch") {
			return declaration{}, false
		}
		_, parameters, _ := strings.Cut(below, "(") // a handler's own name is no filter
		beside = decorators + parameters
	} else if m = routeWord().FindStringSubmatch(start); m == nil {
		if m = routeCall().FindStringSubmatch(start); m == nil || isRequest(start, m) {
			return declaration{}, false
		}
		beside = handlerName().ReplaceAllString(handlerBody().Split(s.statement(i), 2)[0], "")
	}
	d := declaration{method: strings.ToUpper(m[2]), route: m[3], line: i + 1, text: strings.TrimSpace(start)}
	d.guarded = !optOut().MatchString(beside) && (s.filter.MatchString(beside) || s.covered(m[1], d.route))
	return d, true
}

// isRequest tells a client's call of a route from a declaration with the same shape.
func isRequest(line string, m []string) bool {
	if method := strings.ToLower(m[2]); strings.HasPrefix(method, "handle") || serverReceiver().MatchString(m[1]) {
		return false
	}
	before := line[:strings.Index(line, m[0])]
	return m[1] == "http" || clientReceiver().MatchString(m[1]) || strings.HasSuffix(m[0], ")") ||
		strings.Contains(before, "return ") || resultIsUsed().MatchString(before+" ")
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
		if depth += strings.Count(code, "(") - strings.Count(code, ")"); depth <= 0 {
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

// decoratorRoute is a decorator's first string, which is a route even without a slash.
var decoratorRoute = lazy(`(?i)(?:get|post|put|patch|delete|route|path|controller|mapping)\(\s*["'][^"']*["']`)

// covering returns the filter that line i sets up for later routes, if it does.
func (s *scanner) covering(i, indent int) (cover, bool) {
	line := s.lines[i]
	if classLine().MatchString(line) {
		decorators, _ := s.decorated(i)
		s.covers = slices.DeleteFunc(s.covers, func(c cover) bool { return c.receiver == classReceiver })
		return cover{receiver: classReceiver, indent: indent}, s.filter.MatchString(decorators)
	}
	if m := middleware().FindStringSubmatch(line); m != nil {
		c, text := cover{receiver: m[1], prefix: m[2], indent: indent}, s.statement(i)
		if decorator().MatchString(line) {
			_, text = s.decorated(i)
		} else if strings.HasSuffix(line, " do") || strings.Contains(line, "group(") {
			c.indent++ // covers only the block that it opens
		}
		return c, s.filter.MatchString(mountedRouter().ReplaceAllString(strings.Replace(text, m[1], "", 1), ""))
	}
	if m := subRouter().FindStringSubmatch(line); m != nil {
		_, arguments, _ := strings.Cut(s.statement(i), "(")
		return cover{receiver: m[1], indent: indent}, s.filter.MatchString(arguments) || m[2] != "" && s.covered(m[2], "")
	}
	return cover{}, false
}

// classReceiver stands for the routes of a class, whose decorators name no receiver.
const classReceiver = "class"

// mountedRouter is a name such as authRoutes, which serves sign-in and guards nothing.
var mountedRouter = lazy(`\w+(?i:router|routes)\b`)

func (s *scanner) covered(receiver, route string) bool {
	return slices.ContainsFunc(s.covers, func(c cover) bool {
		return (c.receiver == "" || c.receiver == cmp.Or(receiver, classReceiver)) && strings.HasPrefix(route, c.prefix)
	})
}
