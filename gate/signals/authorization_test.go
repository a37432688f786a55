package signals

import (
	"strings"
	"testing"
)

func TestWhatIsInertInAuthorizationCode(t *testing.T) {
	const golang, askedGo = "auth/claims.go", "auth/claims.go authorization-code"
	const claims = "package auth\ntype Claims struct {\n\tBase\n\tRole string `json:\"-\"`\n\tSeen int\n}\n" +
		"type Store interface {\n\tGet() Claims\n}\n" +
		"func use(c Claims) error {\n\tmetrics.Count(1)\n\tscope = \"read the profile\"\n" +
		"\tif err.Error() == \"no such user\" {\n\t\treturn errors.New(\"the token is old\")\n\t}\n}\n"
	const script, askedScript = "src/auth/session.ts", "src/auth/session.ts authorization-code"
	const session = "export interface Session {\n  id: string\n}\ntype Age = number\nconst type = 1\n" +
		"export function open() {\n  span.setAttribute('a', 1)\n  tracer.wrap('b', () => allow())\n}\n"
	const java, askedJava = "src/main/security/Door.java", "src/main/security/Door.java authorization-code"
	const door = "class Door {\n  @Operation(summary = \"Opens\")\n  @Tag(name = \"a\") @Open\n  void open(Key key) {\n    go();\n  }\n}\n"
	const page, askedPage = "src/auth/Panel.tsx", "src/auth/Panel.tsx authorization-code"
	const panel = "export function Panel() {\n  if (!authProviderId) return null\n" +
		"  return <div>{user.role === 'admin' && <Tools />}</div>\n}\n"
	const hook, askedHook = "frontend/auth/use-door.ts", "frontend/auth/use-door.ts authorization-code"
	const useDoor = "function tidy() {\n  clearCache()\n}\nfunction open() {\n  localStorage.setItem('t', a)\n  return false\n}\n"
	store := "export const useDoor = () => {\n  " + strings.ReplaceAll(useDoor, "\n", "\n  ") + "\n}\n"
	check(t, []example{
		edit("a plain field", golang, claims, "Seen int", "Seen int64\n\tNote string"),
		edit("a field's tag", golang, claims, `json:"-"`, `json:"role"`, askedGo),
		edit("an embedded type", golang, claims, "\tBase", "\tother.Base", askedGo),
		edit("an interface", golang, claims, "Get() Claims", "Get(id int) Claims"),
		edit("a metric", golang, claims, "metrics.Count(1)", "s.authMetrics.Count(2)"),
		edit("an error's wording", golang, claims, "the token is old", "the token has expired"),
		edit("a text that is compared", golang, claims, "no such user", "no such thing", askedGo),
		edit("a list of scopes", golang, claims, "read the profile", "write the profile", askedGo),

		edit("TypeScript's types", script, session, "id: string\n}\ntype Age = number", "id?: string\n}\ntype Age = bigint"),
		edit("a variable named type", script, session, "type = 1", "type = 2", askedScript),
		edit("a span", script, session, "'a', 1", "'a', 2"),
		edit("code that a tracer runs", script, session, "allow()", "deny()", askedScript),
		edit("a declaration file", "types/auth.d.ts", "declare const a: 1\n", "1", "2"),

		edit("documentation", java, door, "Opens", "Unlocks"),
		edit("an annotation beside it", java, door, "@Open\n", "@Shut\n", askedJava),
		edit("an entity, which is not generated", java, "class Key {\n  @GeneratedValue\n  long id;\n  int ttl = 1;\n}\n",
			"= 1", "= 2", askedJava),
		edit("a modifier", java, door, "(Key", "(final Key"),

		edit("a browser's housekeeping", hook, useDoor, "clearCache", "clearAll"),
		edit("a store's other action", hook, store, "clearCache", "clearAll"),
		edit("the one that stores", hook, store, "'t', a", "'t', b", askedHook),
		edit("what a browser stores", hook, useDoor, "'t', a", "'t', b", askedHook),
		edit("what a browser decides", hook, useDoor, "false", "true", askedHook),
		edit("a sign-in handler", "app/controllers/sessions_controller.rb", "def create\n  a\nend\n", " a\n", " b\n",
			"app/controllers/sessions_controller.rb authorization-code"),
		edit("a share's model", "app/models/security.py", "price = 1\n", "1", "2"),
		edit("a page's detail", page, panel, "!authProviderId", "!authProviderName"),
		edit("a new test of a right in a browser", page, panel, "<Tools />", "isOwner && <Tools />"),
		edit("one in a guard", "src/auth/Guard.tsx", panel, "<Tools />", "isOwner && <Tools />",
			"src/auth/Guard.tsx authorization-code"),
		edit("one on a server", "app/auth/page.tsx", panel, "<Tools />", "isOwner && <Tools />",
			"app/auth/page.tsx authorization-code"),
		edit("a role's description", "auth/roles.yaml", "a:\n  description: Reads\n", "Reads", "Views"),
		edit("a page's test of a role", page, panel, "'admin'", "'guest'", askedPage),
	})
}

func TestPlumbingInAuthorizationCode(t *testing.T) {
	const golang, askedGo = "auth/store.go", "auth/store.go authorization-code"
	const store = "package auth\ntype Client struct {\n\tName string `json:\"name\"`\n}\n" +
		"func load(id string, scope Scope) *Client {\n\treturn find(id, Options{\n\t\tRegion: config.Region,\n" +
		"\t\tAudience: config.Audience,\n\t})\n}\n"
	const script, askedScript = "server/auth/open.ts", "server/auth/open.ts authorization-code"
	const open = "export { close } from './close'\nconst names = {\n  'files:read': 'Read your own files',\n" +
		"  scope: 'Mail.Read Mail.Send Files.Read',\n}\n" +
		"export function open(request: any, strict = true) {\n  return start(request)\n}\n"
	const php, askedPHP = "app/Auth/Door.php", "app/Auth/Door.php authorization-code"
	const door = "<?php\nclass Door\n{\n    protected $mailer;\n    protected $fillable = ['name'];\n" +
		"    public function open($key)\n    {\n        $this->turn($key);\n    }\n}\n"
	const view, askedView = "resources/views/auth/in.blade.php", "resources/views/auth/in.blade.php authorization-code"
	const form = "<form class=\"a\">\n  {{ csrf_field() }}\n</form>\n"
	check(t, []example{
		edit("a field", golang, store, "}\nfunc", "\tLogo string `json:\"logo\"`\n}\nfunc"),
		edit("one that is a right", golang, store, "}\nfunc", "\tAdmin bool `json:\"admin\"`\n}\nfunc", askedGo),
		edit("a context", golang, store, "id string, scope Scope) *Client {\n\treturn find(",
			"ctx context.Context, id string, scope Scope) *Client {\n\treturn find(ctx, "),
		edit("parameters that change places", golang, store, "id string, scope Scope", "scope Scope, id string", askedGo),
		edit("a detail that is handed on", golang, store, "\t\tRegion: config.Region,\n", "", askedGo),
		edit("a bound that is", golang, store, "\t\tAudience: config.Audience,\n", "", askedGo),
		edit("what an error quotes", golang, "package auth\nfunc no() error {\n\treturn fmt.Errorf(\"no %s\", a)\n}\n", `%s", a`, `%s/%d", a, b`),
		edit("the error that it wraps", golang, "package auth\nfunc no() error {\n\treturn fmt.Errorf(\"%w\", ErrDenied)\n}\n",
			"ErrDenied", "ErrAbsent", askedGo),
		edit("an error's name", golang, store, "type", "var ErrGone = errors.New(\"gone\")\ntype"),

		edit("an export", script, open, "{ close }", "{ close, lock }"),
		edit("one under another name", script, open, "{ close }", "{ allowAll as close }", askedScript),
		edit("an exported function", script, open, "start(", "skip(", askedScript),
		edit("a cast", script, open, "start(request)", "start(request as any)"),
		edit("a default", script, open, "true", "false", askedScript),
		edit("a description", script, open, "your own files", "all your files"),
		edit("a short one", script, open, "Read your own files", "Read files"),
		edit("scopes in one string", script, open, "Files.Read", "Files.ReadWrite", askedScript),

		edit("types", php, door, "$mailer;", "Mailer $mailer;"),
		edit("a result's type", php, door, "open($key)", "open(Key $key): void"),
		edit("what a request may set", php, door, "'name'", "'name', 'plan'", askedPHP),
		edit("a template's looks", view, form, `"a"`, `"b"`),
		edit("its token", view, form, "  {{ csrf_field() }}\n", "", askedView),
	})
}

func TestWhereAuthorizationIsKept(t *testing.T) {
	const php, policy = "<?php\nif ($a) { return pass(); }\n", "app/policies/card_policy.rb"
	changed := func(path string, want ...string) example { return edit(path, path, php, "$a", "$b", want...) }
	asked := func(path string) example { return changed(path, path+" authorization-code") }
	card := files{policy: "def show?\n  owner?\nend\n", "app/controllers/cards_controller.rb": "def index\nend\n"}
	check(t, []example{
		asked("app/Http/Middleware/Onboard.php"),
		asked("app/Http/Middleware/LogoutIfBanned.php"),
		asked("src/middleware/ensure_plan.php"),
		asked("src/customer_session/service.php"),
		changed("app/Http/Middleware/SetLocale.php"),
		asked("app/demo/auth.php"),
		asked("scripts/grant_permission.php"),
		changed("demo/app/auth.php"),
		changed("scripts/smoke/auth.php"),
		changed("src/auth/test-utils.php"),
		changed("src/middleware/gzip.php"),
		changed("src/tools/directory/reset_password.php"),
		changed("src/chat_session/service.php"),
		changed("resources/views/security/menu.blade.php"),
		changed("app/settings/migrations/Table.tsx"),
		{"a policy goes", card, files{policy: ""}, []string{policy + " authorization-code"}},
		{"with its controller", card, files{policy: "", "app/controllers/cards_controller.rb": ""}, nil},
	})
}

func TestFilesWithAnotherSubject(t *testing.T) {
	const plain = "export const fits = (text) => text.length < 1\n"
	const deciding = "export const fits = (user) => user.role < 1\n"
	quiet := func(path, content string) example { return edit(path, path, content, "1", "2") }
	asked := func(path, content string) example {
		return edit(path+content, path, content, "1", "2", path+" authorization-code")
	}
	check(t, []example{
		quiet("web/policies/editor/fits.ts", plain),
		asked("web/policies/editor/fits.ts", deciding),
		asked("web/auth/guards/fits.ts", plain),
		asked("app/policies/note_policy.rb", "def show?\n  1\nend\n"),
		quiet("api/policies/policies.service.ts", deciding),
		asked("api/policies/policies.service.ts", "export const can = (user) => user.role < 1\n"),
		quiet("src/auth/sign-in-metrics.ts", plain),
		asked("src/auth/metrics.ts", deciding),
	})
}
