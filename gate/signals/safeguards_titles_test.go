package signals

import (
	"fmt"
	"strings"
	"testing"
)

func TestTitlesSayWhatIsLost(t *testing.T) {
	const list = "package a\nfunc list(all []Note) {\n\tfor _, n := range all {\n" +
		"\t\tif n.Private && !isAdmin {\n\t\t\tcontinue\n\t\t}\n\t\tshow(n)\n\t}\n\tif done {\n\t\tflush()\n\t}\n}\n"
	after := "package a\nfunc list(all []Note) {\n\tfor _, n := range all {\n\t\tshow(n)\n\t}\n\tif !done {\n" +
		"\t\tflush()\n\t}\n}\n"
	const purge = "def purge(user):\n    if not is_admin(user):\n        return None\n    load()\n    return drop()\n"
	check(t, []example{
		edit("a whole check, beside another that changes", "a.go", list, list, after,
			lost("a.go", "4", "removes the check if n.Private && !isAdmin from list")),
		edit("another wrapper", "a.ts", "export const wipe = withAdmin(async () => {\n  drop()\n})\n", "withAdmin",
			"withTiming",
			lost("a.ts", "1", "replaces withAdmin with withTiming in wipe")),
		edit("another condition", "a.py", purge, "not is_admin(user)", "user.plan < 2",
			lost("a.py", "2", "replaces if not is_admin(user) with if user.plan < 2 in purge")),
		{"a guard that another function gains",
			files{"a.py": "def wipe(u):\n    require_admin(u)\n    drop()\n", "b.py": "def tidy(u):\n    sweep()\n"},
			files{"a.py": "def wipe(u):\n    drop()\n", "b.py": "def tidy(u):\n    require_admin(u)\n    sweep()\n"},
			[]string{lost("a.py", "2", "removes require_admin(u) from wipe, and adds it to tidy")}},
		edit("a function without a name", "a.ts",
			"app.serve(\n  make({\n    path: '/a',\n  }),\n  async (c) => {\n    requireAdmin(c)\n    drop()\n  }\n)\n",
			"    requireAdmin(c)\n", "", lost("a.ts", "6", "removes requireAdmin(c) from a handler")),
	})
}

func TestGuardsThatOnlySeemLost(t *testing.T) {
	const run = "package a\nfunc run(d *D) {\n\tgo d.watchLoop()\n\tserve(d)\n}\n" +
		"func (d *D) watchLoop() error {\n\tif d.bad {\n\t\treturn ErrForbidden\n\t}\n\treturn nil\n}\n"
	const place = "function place(data) {\n  if (!data.session_id && !data.board_id) throw new Error('no place')\n" +
		"  check(data)\n  save(data)\n  return done(data)\n}\n"
	const resume = "def resume(self, who):\n    if self.session and self.session.name != who:\n" +
		"        raise Mismatch()\n" +
		"    load()\n    start()\n    return done()\n"
	const signIn = "  if (!userId) {\n    return answer('Unauthorized', 401)\n  }\n"
	const member = "  if (!seat) {\n    return answer('Forbidden', 403)\n  }\n"
	const handler = "function GET(r) {\n" + signIn + member + "  load()\n  return show(r)\n}\n"
	const verdict = "    answer = validator.validate_read(note)\n    if not answer.allowed:\n        raise Denied()\n"
	const view, store = "def show(note):\n%s    return store.read_note(note)\n",
		"def read_note(note):\n%s    return row(note)\n"
	const query = "-- name: Notes :many\nSELECT * FROM notes WHERE team_id = $1;\n"
	check(t, []example{
		edit("an id's form", "a.ts", place, "  check(data)\n",
			"  check(data)\n  validateTenantId(data.tenant)\n").reversed(),
		edit("a question that chooses", "a.ts", place, "  check(data)\n",
			"  const typed = needsTokenType(data)\n  check(data)\n").reversed(),
		edit("a guard of a member that goes", "a.ts", place, "  check(data)\n",
			"  if (data.keyId) {\n    requireOwner(data.keyId)\n  }\n  check(data)\n").reversed(),
		edit("a declaration", "a.d.ts", "class Notes {\n  requireAdmin(user: User): void\n  list(): void\n}\n",
			"  requireAdmin(user: User): void\n", ""),
		edit("a goroutine", "a.go", run, "\tgo d.watchLoop()\n", ""),
		edit("a test of an id that goes", "a.ts", place, "!data.session_id && ", ""),
		edit("an assertion", "a.py", resume, "if self.session and self.session.name != who:\n        raise Mismatch()",
			"assert self.session is None or self.session.name == who"),
		edit("a refusal with a new test, beside one that goes", "a.ts", handler, signIn+member,
			strings.Replace(signIn, "userId", "session?.user", 1),
			lost("a.ts", "4", "removes the check if (!seat) from GET")),
		{"a question that moves to what is called",
			files{"views.py": fmt.Sprintf(view, verdict), "store.py": fmt.Sprintf(store, "")},
			files{"views.py": fmt.Sprintf(view, ""),
				"store.py": fmt.Sprintf(store, "    heed(validator.validate_read(note))\n")}, nil},
		edit("a further, optional filter", "notes.sql", query, ";", " AND ($2 IS NULL OR author_id = $2);"),
	})
}

func TestProtectionsThatOnlySeemWeaker(t *testing.T) {
	const page = "<!--\n  script-src 'self': our own only\n-->\n<p>Hello</p>\n"
	const cookie = "package a\nvar c = http.Cookie{\n\tName: CSRFCookieName,\n\tPath: \"/\",\n}\n"
	const router = "export const notes = router({\n  list: publicProcedure.query(list),\n})\n"
	const wipe = "  wipe: publicProcedure.mutation(wipe),\n})"
	check(t, []example{
		edit("a variable for a directive's sources", "a.ts",
			"const scriptSrc = \"'self'\"\nsend(`script-src ${scriptSrc}`)\n",
			"scriptSrc = \"'self'\"\nsend(`script-src ${scriptSrc}", "own = \"'self'\"\nsend(`script-src ${own}"),
		edit("a page's comment", "index.html", page, "'self'", "'self' https://cdn.test.org"),
		edit("a token that the page must read", "a.go", cookie, "\tPath", "\tHttpOnly: false,\n\tPath"),
		edit("a route that a pattern stood for", "a.ts", "const publicRoutes = ['/join(.*)']\n", "(.*)", ""),
		edit("a setting that is read", "a.py", "a = 1\n", "a = 1",
			"self.auth_disabled = conf.get('auth_disabled', '')"),
		edit("a desktop's own procedure", "app/src/notes.ts", router, "})", wipe).
			beside("app/package.json", `{"dependencies": {"electron-trpc": "1"}}`),
		edit("a server's procedure for a desktop", "desktop/notes.ts", router, "})", wipe,
			"desktop/notes.ts:3 weakened-protection: makes wipe a publicProcedure"),
		edit("an agent's option", "run.sh", "true\n", "true\n",
			"read -p \"Use --dangerously-skip-permissions?\" YES\nclaude --dangerously-skip-permissions\n",
			"run.sh:2 weakened-protection: turns off an agent's approvals: --dangerously-skip-permissions"),
	})
}

// reversed undoes an edit.
func (e example) reversed() example { return example{e.name, e.after, e.before, e.want} }

// beside adds a file that does not change.
func (e example) beside(path, content string) example {
	e.before[path], e.after[path] = content, content
	return e
}

func TestRarerLosses(t *testing.T) {
	one := func(path, content, from, to, line, title string) example {
		return edit(title, path, content, from, to, lost(path, line, title))
	}
	const spring = "class A {\n  @PreAuthorize(\"hasRole('ADMIN')\")\n  void drop() {\n    wipe();\n  }\n}\n"
	const ruby = "def can_edit?(user)\n  return false if user.banned?\n  log_check\n  user.owner?\nend\n"
	const rules = "match /a {\n  function mine() {\n    return a && b;\n  }\n}\n"
	check(t, []example{
		one("a.py", "def show(body):\n    body = sanitize(body)\n    return page(body)\n",
			"    body = sanitize(body)\n", "",
			"2", "removes sanitize(body) from show"),
		one("A.java", spring, "'ADMIN')", "'ADMIN') or isAnonymous()", "2",
			`replaces @PreAuthorize("hasRole('ADMIN')") `+
				`with @PreAuthorize("hasRole('ADMIN') or isAnonymous()") in drop`),
		one("a.rb", ruby, "  log_check", "  return true unless strict?\n  log_check", "3",
			"makes can_edit? pass unless strict?"),
		one("db.rules", rules, "&&", "||", "3", "changes the function mine from a && b to a || b"),
		edit("a call that only spaces out others", "a.ts", "function type() {\n  throttle(save)\n  show()\n}\n",
			"  throttle(save)\n", ""),
	})
}

func TestRarerSwitches(t *testing.T) {
	adds := func(path, text, title string) example {
		return edit(title, path, "a = 1\n", "1\n", "1\n"+text+"\n", path+":2 weakened-protection: "+title)
	}
	const list = "BLOCKED_PATHS = ['/a', '/admin']\n"
	check(t, []example{
		adds("a.py", "run(command, shell=True)", "runs a command through a shell: shell=True"),
		adds("a.py", "CLASSES = ['rest_framework.permissions.AllowAny']",
			"lets in without signing in: rest_framework.permissions.AllowAny"),
		adds("a.toml", "allowed_origins = 'https://a.org'",
			"adds https://a.org to allowed_origins"),
		adds("a.xml", `<http pattern="/a" security="none"/>`, `opens a route: <http pattern="/a" security="none"/>`),
		edit("JSON's escaping", "a.go", "package a\nfunc f() {\n\tgo1()\n}\n", "go1()", "e.SetEscapeHTML(false)"),
		{"an entry that becomes a constant", files{"a.py": list, "paths.py": "A = 1\n"},
			files{"a.py": strings.Replace(list, "'/admin'", "ADMIN", 1), "paths.py": "A = 1\nADMIN = '/admin'\n"}, nil},
	})
}

func TestGuardThatPassesToAnotherCall(t *testing.T) {
	const route = "export const list = procedure\n  .input(shape)\n  .use(checkPermission('a:view'))\n  .query(rows)\n"
	check(t, []example{edit("a chained call", "server/a.ts", route, "use(checkPermission('a:view'))", "needs('a:view')",
		lost("server/a.ts", "3", "replaces checkPermission('a:view') with needs('a:view') in list"))})
}

func TestAnOwnerConditionThatGivesWayToAnother(t *testing.T) {
	const store = "package a\nfunc grants(id string) {\n\tdb.Query(\"SELECT role FROM grants WHERE user_id = ?\", id)\n}\n"
	check(t, ciEdits("lost-safeguard", "store.go", store, []string{
		"by another column", "user_id", "vault_id", "3: replaces the owner condition user_id of a query in grants",
	}, []string{
		"by none", "role FROM grants WHERE user_id", "user_id FROM grants WHERE role",
		"3: removes the owner condition user_id from a query in grants",
	}))
}

func TestHowARefusalIsWorded(t *testing.T) {
	const controller = "class A < B\n  def show\n    authorize_user(:admin, flash_type: :info)\n    render\n  end\nend\n"
	check(t, ciEdits("lost-safeguard", "app/a.rb", controller, [][]string{
		{"its flash", ":info", ":notice"},
		{"its right", ":admin", ":member",
			"3: replaces authorize_user(:admin, flash_type: :info) with authorize_user(:member, flash_type: :info) in show"},
	}...))
}
