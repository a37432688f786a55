package signals

import (
	"strings"
	"testing"
)

func TestAChangeOfHelperThroughout(t *testing.T) {
	const path = "auth/keys.ts"
	const uses = "export function load(id) {\n  if (!id) return null\n  return oldCache().read(id, Kind.One)\n}\n"
	sweep := func(from, to string, others int, want ...string) example {
		e := example{name: from + " to " + to, before: files{}, after: files{}, want: want}
		for _, file := range []string{path, "shop/carts.ts", "shop/items.ts"}[:others+1] {
			e.before[file], e.after[file] = uses, strings.Replace(uses, from, to, 1)
		}
		return e
	}
	const asked = path + " authorization-code"
	check(t, []example{
		sweep("oldCache", "newCache", 2),
		sweep("oldCache().read", "await oldCache().load", 2),
		sweep("oldCache", "otherCache", 1, asked),
		sweep("oldCache", "publicCache", 2, asked),
		sweep(".read", ".readAny", 2, asked),
		sweep("Kind.One", "Kind.Two", 2, asked),
		sweep("!id", "id", 2, asked),
		sweep("read(id, Kind.One)", "load(Kind.One, id)", 2, asked),
	})
}

func TestWhatStandsBesideAuthorizationCode(t *testing.T) {
	const client = "DEFAULT_ROLES = ['a']\nclass Roles(Model):\n    title: str\n    is_admin: bool = False\n" +
		"def show(page):\n    rows = fetch(page, 10)\n    if rows.scope == 'one':\n        draw(rows)\n" +
		"    require_permission('read')\n    keep(hash(rows))\n" +
		"def can_edit(user):\n    return user.level > 1\n"
	check(t, ciEdits("authorization-code", "client/rbac/roles.py", client, [][]string{
		{"a field", "title: str", "title: str | None\n    size: int"},
		{"one that gives a right", "title: str", "title: str\n    is_staff: bool", "asked"},
		{"a plain call", "page, 10", "page, 20"},
		{"a list of rights", "['a']", "['a', 'b']", "asked"},
		{"a test of one", "'one'", "'two'", "asked"},
		{"what follows it", "draw(rows)", "grab(rows)", "asked"},
		{"a guard's argument", "'read'", "'list'", "asked"},
		{"a hash", "hash(rows)", "hash(page)", "asked"},
		{"a guard", "> 1", "> 0", "asked"},
	}...))
	const plain = "package a\nfunc size() int {\n\treturn 1\n}\n"
	check(t, []example{
		edit("a scanner", "security/scanner/queue.go", plain, "1", "2"),
		edit("one within authorization code", "auth/security/queue.go", plain, "1", "2",
			"auth/security/queue.go authorization-code"),
		edit("what makes tokens", "core/security.py", "import jwt\nALGORITHM = 'a'\n", "'a'", "'none'",
			"core/security.py authorization-code"),
		edit("a chat's sessions", "app/sessions_controller.rb", "def index\n  list(1)\nend\n", "1", "2"),
		edit("a person's", "app/sessions_controller.rb", "def create\n  sign_in(1)\nend\n", "1", "2",
			"app/sessions_controller.rb authorization-code"),
		edit("a linter's list", "lint/type_allowlist.go", plain, "1", "2"),
		edit("a list of hosts", "net/allowlist.go", strings.Replace(plain, "size", "hosts", 1), "1", "2",
			"net/allowlist.go authorization-code"),
	})
}

func TestOnlySomeStepsCountInABrowser(t *testing.T) {
	const hook = "export function useSession() {\n  socket.open(1)\n  if (kept) {\n    localStorage.set(key)\n  }\n}\n"
	const page, path = "export default () => <b onClick={() => signIn('a')} />\n", "components/auth/button.tsx"
	check(t, append(ciEdits("authorization-code", "hooks/useAuth.ts", hook, [][]string{
		{"a socket", "open(1)", "open(2)"},
		{"what is stored", "set(key)", "set(other)", "asked"},
		{"a test of an address", "  socket", "  if (!isSafeUrl(next)) return\n  socket", "asked"},
		{"when it is", "(kept)", "(true)", "asked"},
	}...), example{"a page goes", files{path: page, "x": "x"}, files{path: ""}, nil},
		edit("a service of Angular's", "app/permissions.service.ts", "import { A } from '@angular/core'\n"+hook, "(1)", "(2)")))
}

func TestFormWithinTryBlocks(t *testing.T) {
	const code = "function enter(id) {\n  try {\n    const item = find(id)\n    if (!item) throw new Error('It is not here')\n" +
		"    keep(item)\n  } catch {\n    stop()\n  }\n}\n"
	renamed := files{"auth/a.ts": strings.ReplaceAll(code, "item", "found")}
	check(t, append(ciEdits("authorization-code", "auth/a.ts", code, [][]string{
		{"a message", "It is not here", "It has gone away"},
		{"a late import", "    keep", "    const { track } = await import('./a')\n    keep"},
		{"one under another name", "    keep", "    const { drop: keep } = await import('./a')\n    keep", "asked"},
		{"a call", "keep(item)", "keep(id)", "asked"},
	}...), example{"a variable's name", files{"auth/a.ts": code}, renamed, nil}))
}

func TestSchemasAndBuiltFiles(t *testing.T) {
	const schema = `{"$schema": "http://json-schema.org/draft-07/schema#", "maximum": 1}`
	const roles = "export const most = 1\n"
	check(t, []example{
		edit("a schema", "api/auth-scheme.json", schema, "1", "2"),
		edit("one named for production", "api/production-quality.json", schema, "1", "2"),
		{"settings that become one", files{"auth.json": `{"open": false}`}, files{"auth.json": schema},
			[]string{"auth.json authorization-code"}},
		edit("a built file", "dist/auth.js", roles, "1", "2"),
		{"a first one", files{"x": "x"}, files{"dist/auth.js": roles}, []string{"dist/auth.js authorization-code"}},
		edit("an action's", ".github/actions/a/dist/run.js", roles, "1", "2", ".github/actions/a/dist/run.js ci-definition"),
	})
}

func TestTracingInAuthorizationCode(t *testing.T) {
	const filter = "class Filter(private val users: Users) {\n  fun pass(id: Long) {\n    users.find(id)\n  }\n}\n"
	check(t, ciEdits("authorization-code", "auth/Filter.kt", filter, [][]string{
		{"a tracer", "Users)", "Users, private val tracingContext: Tracing)"},
		{"a trace", "    users", "    tracingContext.set(id)\n    users"},
		{"a right to see traces", "find(id)", "find(id, rights.readTracer)", "asked"},
		{"another context", "    users", "    userContext.set(id)\n    users", "asked"},
	}...))
}

func TestPathsThatOnlyCallOrTryAuthorizationCode(t *testing.T) {
	const call = "function current() {\n  return get('/me', 1);\n}\n"
	at := func(path string, isAsked bool) example {
		e := edit(path, path, call, "1", "2")
		if isAsked {
			e.want = []string{path + " authorization-code"}
		}
		return e
	}
	check(t, []example{
		at("frontend/src/api/auth.ts", false),
		at("frontend/src/services/api/auth.ts", false),
		at("frontend/src/app/api/auth/me.ts", true),
		at("service/src/api/auth.ts", true),
		at("packages/mcp-test-client/src/auth.ts", false),
		at("packages/mcp/src/connection-test/auth.ts", true),
		at("engine/testfiles/auth.ts", false),
		at("unittests/scans/auth.ts", false),
		at("web/src/redux/auth/slice.ts", false),
		at("resources/js/auth.ts", false),
		at("packages/ab-testing/src/auth.ts", true),
		at("apps/frontend-gateway/src/auth.ts", true),
	})
}
