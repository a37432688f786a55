package shipped

import (
	"regexp"
	"sync"
)

// lazy compiles a pattern at its first use, so that no other command pays for it.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// The shapes of a declaration. Each captures what it has of receiver, method and route.
var (
	// app.get("/x", handler), mux.Handle("GET /x", handler), r.With(filter).Post("/x", handler), Route::get('/x', ...)
	routeCall = lazy(`(?i)(\w*)(?:\(.*\))?(?:\.|::|->)(?:map)?(get|post|put|patch|delete|options|head|all|any|route|handle|handlefunc|add_url_rule|add_api_route)\(\s*["'\x60]((?:[A-Z]+ )?/[^"'\x60\s]*|)["'\x60]\s*,`)
	// router.route("/x"), followed by .get(handler) and its kin
	chainStart = lazy(`(\w*)\.route\(["'\x60](/[^"'\x60\s]*)["'\x60]\)(?:$|\.)`)
	// @app.get("/x"), @PostMapping(value = "/x"), @Get("x"), [HttpGet("x")], #[get("/x")]
	routeDecorator = lazy(`(?i)^\s*(?:@|#?\[)(?:(\w+)\.)?(?:http)?(get|post|put|patch|delete|route|api_route|websocket|request|path)(?:mapping)?\(\s*(?:(?:value|path)\s*=\s*)?\{?["']([^"'\s]*)["']`)
	// get "/x", to: "c#a" and post "/x" do
	routeWord = lazy(`^\s*(get|post|put|patch|delete|match)\s+["'](/[^"'\s]*)["']\s*(?:do\b|=>|,\s*:?(?:to|controller)\b|\{)`)

	// What tells a client's call from a declaration.
	clientReceiver = lazy(`(?i)^(?:axios|http|requests|httpx|ky|got|superagent|cy|\w*client|\w*session|\w*cache|\w*map)$`)
	resultIsUsed   = lazy(`\b(?:await|return)\b|=>|[^=!<>]=[^=>]`)
	serverReceiver = lazy(`(?i)(?:app|router|routes|mux|server)$`)

	// app.use(filter), r.Use(filter), @bp.before_request, before_action :filter
	middleware = lazy(`(?i)(?:(\w+)\.(?:use|add_middleware|addhook|before_request)\b(?:\(\s*["'](/[^"'*]*))?|^\s*(?:before_action|before|authenticated?)\b|\bmiddleware\(.*group\()`)
	// admin := api.Group("/admin", filter), router = APIRouter(dependencies=[...])
	subRouter = lazy(`(\w+)\s*:?=\s*(?:new\s+)?(?:(\w+)\.)?\w*(?i:group|router|with|prefix|fastapi)\w*\(`)
	decorator = lazy(`^\s*(?:@|#?\[)\w`)
	classLine = lazy(`^\s*(?:\w+\s+)*class\s`)

	// What is left out before a filter is looked for.
	handlerBody = lazy(`=>\s*[^"'\s\[]|\bfunc(?:tion)?\s*\w*\(`)
	handlerName = lazy(`,\s*[\w.]+\s*,?\s*\)\s*;?\s*$`)

	// optOut lifts a class's filter from one route.
	optOut = lazy(`AllowAnonymous|[pP]ermitAll|AllowAny\b|@Public\b`)

	// knownFilter matches the names that authorization usually goes by, but not "author" or "oauth".
	knownFilter = lazy(`(?:(?:^|[^a-zA-Z])auth|Auth|AUTH)(?:[nz]?(?:[^a-z]|$)|enticat|ori[sz])|` +
		`(?i:log(?:ged_?)?in_?required|require_?(?:log|sign|admin|user|role|scope)|ensure_?(?:logged|signed|admin)|permission|` +
		`has_?(?:any_?)?role|roles_?(?:allowed|required)|admin_?(?:only|required)|is_?admin|super_?user|current_?(?:active_?)?user|guard|secured|protect(?:ed)?\b|jwt|verify_?token)`)
	// lookalike is a name that knownFilter may match, but that keeps nobody out.
	lookalike = lazy(`[\w.]*(?i:optional|validation|schema|controller|cors|router|routes)\w*`)
)

// decoratorRoute is a decorator's first string, which is a route even without a slash.
var decoratorRoute = lazy(`(?i)(?:get|post|put|patch|delete|route|path|controller|mapping)\(\s*["'][^"']*["']`)
