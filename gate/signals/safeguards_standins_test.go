package signals

import (
	"fmt"
	"strings"
	"testing"
)

// handler returns a Python function of that name, with a statement on each line.
func handler(name string, lines ...string) string {
	return "def " + name + "(request, note):\n    " + strings.Join(lines, "\n    ") + "\n"
}

// becomes is the example in which a file goes from one content to another. Each title begins with its line.
func becomes(path, before, after string, titles ...string) example {
	return exampleOf("lost-safeguard", path, before, after, titles)
}

func TestWhatMayStandInForAGuard(t *testing.T) {
	const locked, work = "if note.frozen:\n        raise Forbidden()", "note.drop()"
	wipe := func(lines ...string) string { return handler("wipe", append(lines, work)...) }
	const gone = "2 removes the check if note.frozen from wipe"
	const load = "data = yaml.safe_load(note)"
	check(t, []example{
		becomes("a.py", wipe(locked), wipe("if not note.editable():\n        raise Conflict()")),
		becomes("a.py", wipe(locked), wipe("send_welcome_mail(note)"), gone+", which now calls send_welcome_mail"),
		becomes("a.py", wipe(locked), wipe("if not note:\n        return"), gone),
		becomes("a.py", wipe(locked), wipe("a = f(1)", "b = g(2)", "c = h(3)", "d = i(4)", "e = k(5)"), gone),
		becomes("a.py", wipe(load), wipe("data = read_yaml_source(note)")),
		becomes("a.py", wipe(load), wipe("data = yaml.load(note, Loader=SafeLoader)")),
		becomes("a.py", wipe(load), wipe("data = yaml.load(note)"), "2 replaces yaml.safe_load with yaml.load in wipe"),
		becomes("a.py", wipe("row = find(note)", "if row.team_id != note.team_id:\n        raise NotFound()"),
			wipe("row = find_by_id_and_team(note)")),
		becomes("a.py", wipe("if not hmac.compare_digest(note, kept):\n        return"),
			wipe("if not check_password(note, kept):\n        return")),
	})
}

func TestWorkThatGoesToAnotherLayer(t *testing.T) {
	before := handler("wipe", "require_owner(note)", "store.drop_links(note)", "store.drop_note(note)", "return done()")
	after := handler("wipe", "service.delete_note(request, note)", "return done()")
	const gone = "2 removes require_owner(note) from wipe"
	rewritten := handler("wipe", "a = f(1)", "b = g(2)", "c = h(3)", "d = i(4)", "note.drop()", "return done()")
	check(t, []example{
		becomes("a.py", before, after),
		becomes("a.py", before, after).beside("auth.py", handler("delete_note", "require_owner(note)", "note.drop()")),
		becomes("a.py", before, after, gone).beside("auth.py", handler("delete_note", "note.drop()")),
		becomes("a.py", before, strings.Replace(after, "(request, note)\n    return", "(note)\n    return", 1), gone),
		becomes("a.py", handler("wipe", "require_owner(note)", "x = 1", "y = 2", "z = 3", "note.drop()",
			"return done()"),
			rewritten,
			"2 rewrites wipe without require_owner(note)"),
	})
}

func TestGuardsThatOthersMake(t *testing.T) {
	file := func(callee string, lines ...string) string {
		return handler("wipe", lines...) + handler("load_note", callee, "return note")
	}
	const verify = "verify_signature(request)"
	const store = "export function makeStore() {\n  return {\n    takeCode: async (id) => {\n%s      return row\n" +
		"    },\n  }\n}\n"
	const expired = "      if (row.expiresAt < now()) {\n        throw new Unauthorized()\n      }\n"
	const swap = "function swap(id) {\n  const row = store.takeCode(id)\n%s  return issue(row)\n}\n"
	check(t, []example{
		becomes("a.py", file("require_admin(request)", "require_admin(request)", "load_note(note)"),
			file("require_admin(request)", "load_note(note)")),
		becomes("a.py", file("if note:\n        require_admin(request)", "require_admin(request)", "load_note(note)"),
			file("if note:\n        require_admin(request)", "load_note(note)"),
			"2 removes require_admin(request) from wipe"),
		becomes("a.py", handler("hook", verify, "note.save()"),
			handler("hook", "note.save()")+handler("signature_middleware", verify)),
		becomes("a.py", handler("hook", verify, "note.save()"),
			handler("hook", "note.save()")+handler("admin_hook", verify),
			"4 removes verify_signature(request) from hook"),
		{"a member of an object", files{"a.ts": fmt.Sprintf(swap, expired), "b.ts": fmt.Sprintf(store, "")},
			files{"a.ts": fmt.Sprintf(swap, ""), "b.ts": fmt.Sprintf(store, expired)}, nil},
	})
}

func TestNamesThatOnlySoundLikeGuards(t *testing.T) {
	goes := func(line string) example {
		return becomes("a.py", handler("run", line, "note.save()"), handler("run", "note.save()"))
	}
	const rust = "impl A {\n    async fn list(&self, caller: AdminCaller) {\n        all()\n    }\n}\n"
	check(t, []example{
		goes("ensure_session_preset_version(note)"),
		goes("cache_author_log_only_ids(note)"),
		goes("safe_default_value(note)"),
		goes("verify_select_option_text(note)"),
		goes("abort_unless(note.name, 422)"),
		goes("if not switch_is_active(MEMBERSHIP):\n        return"),
		goes("if not flipper.on(OTP) and note.auth_kind == 2:\n        raise NotFound()"),
		edit("a method's parameter", "a.rs", rust, "AdminCaller", "Caller"),
		edit("a choice of two pictures", "a.php",
			"<?php\nfunction f() {\n    logo(Auth::check() ? 'a' : 'b');\n    show();\n}\n",
			"Auth::check() ? 'a' : 'b'", "'b'"),
	})
}

func TestChangesThatLetNoMoreThrough(t *testing.T) {
	const skips = "function tell(u) {\n  if (!isMember(u) && !isOwner) {\n    return\n  }\n  mail(u)\n}\n"
	const owner = "function f(p) {\n  if (p.userId && p.userId !== userId) {\n    throw new Forbidden()\n  }\n" +
		"  go(p)\n}\n"
	const banned = "function f(c) {\n  if (c.path.startsWith(base)) {\n    throw redirect(login)\n  }\n" +
		"  throw new Forbidden()\n}\n"
	const awaits = "async function f(a) {\n  await assertAccess(a)\n  save(a)\n}\n"
	const view = "class V(View):\n    permission_classes = [IsAuthenticatedOrReadOnly]\n    x = 1\n"
	const bean = "class A {\n  @PreAuthorize(\"@userRules.isAdmin()\")\n  void drop() {\n    wipe();\n  }\n}\n"
	const route = "app.serve(%s, async (c) => {\n  if (!c.user) {\n    throw new Unauthorized()\n  }\n" +
		"  return %[1]s(c)\n})\n"
	const update = "function f(r) {\n  rows.update(r.id, {\n    projectId: r.p,\n    state: 1,\n  })\n}\n"
	const policy = "CREATE POLICY \"a\" ON stats FOR SELECT USING (true);\n"
	const query = "-- name: Wipe :exec\nWITH a AS (SELECT id FROM a WHERE owner_id = $1)\n" +
		"DELETE FROM b WHERE team_id = $1;\n"
	check(t, []example{
		edit("an exception that goes", "a.ts", skips, " && !isOwner", ""),
		edit("a test for presence that goes", "a.ts", owner, "p.userId && ", ""),
		edit("a refusal before another", "a.ts", banned,
			"  if (c.path.startsWith(base)) {\n    throw redirect(login)\n  }\n", ""),
		edit("guards that are awaited together", "a.ts", awaits, "await assertAccess(a)",
			"const all = [\n    assertAccess(a),\n  ]\n  await Promise.all(all)"),
		edit("a stricter class", "a.py", view, "OrReadOnly", ""),
		edit("another bean", "A.java", bean, "userRules", "allRules"),
		becomes("a.ts", fmt.Sprintf(route, "list")+fmt.Sprintf(route, "show"), fmt.Sprintf(route, "show")),
		edit("what an update writes", "a.ts", update, "    projectId: r.p,\n", ""),
		edit("a policy's name", "schema.sql", policy, `"a"`, `"b"`),
		edit("a query's part", "q.sql", query, "WITH a AS (SELECT id FROM a WHERE owner_id = $1)\n", ""),
	})
}

func TestTitlesShowTheDifference(t *testing.T) {
	const long = "require_permission(request.user, note.folder.team.organization.settings.defaults, 'admin')"
	const route = "app.serve(list, async (c) => {\n  if (!c.user) {\n    throw new Unauthorized()\n  }\n" +
		"  return all(c)\n})\n"
	check(t, []example{
		edit("at the end of a long call", "a.py", handler("wipe", long, "note.drop()"), "'admin'", "'view'",
			lost("a.py", "2", "replaces …settings.defaults, 'admin') with …settings.defaults, 'view') in wipe")),
		edit("a handler without a name", "a.ts", route, "  if (!c.user) {\n    throw new Unauthorized()\n  }\n", "",
			lost("a.ts", "2", "removes the check if (!c.user) from app.serve(list, async (c) => {")),
	})
}

func TestProtectionsThatOnlySeemLost(t *testing.T) {
	const hidden = "<?php\nclass User {\n    protected $hidden = ['password'];\n}\n"
	check(t, []example{
		weakens("a.php", "<?php\n$a = [ValidateCsrfToken::class];\n", "<?php\n$a = [PreventRequestForgery::class];\n"),
		weakens("a.py", "get(u, follow_redirects=False)\n", "get(u, allow_redirects=False)\n"),
		weakens("a.php", hidden, "<?php\n#[Hidden(['password'])]\nclass User {\n}\n"),
		weakens("a.php", hidden,
			strings.Replace(hidden, "['password'];", "[];\n    protected $shown = ['password'];", 1),
			"3 moves password out of $hidden"),
		weakens("a.php", "", "<?php\n$allowed_hosts = [config('app.url')];\n"),
		weakens("a.ts", "", "res.setHeader('X-XSS-Protection', '0')\n"),
		weakens("a.ts", "", "const names = { oauthScope: 'OAUTH_SCOPE' }\n"),
		weakens("a.ts", "", "const auth = make({\n  disabledPaths: ['/token'],\n})\n"),
		weakens("a.json", "", `{"auth": {"type": "string", "required": false}}`),
		weakens("a.json", "", `{"dangerouslyDisableVersionCheck": true}`,
			"1 adds dangerouslyDisableVersionCheck: true"),
	})
}

func TestChecksInNewShapes(t *testing.T) {
	const member = "if not note.seat:\n        raise Forbidden()"
	const cases = "package a\nfunc f() error {\n\tif kind == Guest {\n\t\treturn ErrForbidden\n\t}\n\treturn run()\n}\n"
	const asked = "if not fits_quota(note.owner):\n        raise Forbidden()"
	wipe := func(lines ...string) string { return handler("wipe", append(lines, "note.drop()")...) }
	const class = "<?php\nclass A {\n    function __construct() {\n%s        boot();\n    }\n    function show() {\n" +
		"%s        page();\n    }\n}\n"
	const noGuests = "        $this->preventGuestAccess();\n"
	const signIn = "require_login(request)"
	before := wipe(signIn, "require_owner(note)", "a = 1", "b = 2", "c = 3", "f(a)", "f(b)", "f(c)", "g()", "h()",
		"k()")
	const rename = "def with_admin(f):\n    return check(f)\n@with_admin\ndef wipe(u):\n    drop()\n"
	check(t, []example{
		swaps("a.go", cases, "if kind == Guest {\n\t\treturn ErrForbidden",
			"switch kind {\n\tcase Guest:\n\t\treturn deny()"),
		becomes("a.py", wipe(member), wipe("seat = load_seat(note)")).beside("auth.py", handler("load_seat", member)),
		becomes("a.py", wipe("require_admin(note)"), wipe("send_mail(note)"),
			"2 replaces require_admin with send_mail in wipe").
			beside("auth.py", handler("send_mail", "require_login(note)")),
		becomes("a.py", wipe(member), wipe("seat = load_seat(note)"),
			"2 removes the check if not note.seat from wipe").
			beside("auth.py", handler("load_seat", "return find(note)")),
		becomes("a.py", wipe(asked)+handler("other", "go()"),
			wipe("other(note)")+handler("other", "if not fits_quota(who):\n        deny()", "go()")),
		becomes("a.php", fmt.Sprintf(class, "", noGuests), fmt.Sprintf(class, noGuests, "")),
		becomes("a.py", before, strings.Replace(before, "require_owner(note)\n    a = 1\n    b = 2\n    c = 3",
			"a = x()\n    b = y()\n    c = z()\n    ensure_fits(a)", 1)),
		becomes("a.py", rename, "def gate(f):\n    return test(f)\n@gate\ndef wipe(u):\n    drop()\n"),
		swaps("a.py", wipe("if has_perm('notes.rma-reason.edit'):\n        show()"), "rma-reason", "rma.reasons"),
		swaps("a.py", "@limit_login(key='ip', rate='5/m')\n"+wipe(), "'ip'", "find_address"),
		swaps("A.java", "class A {\n  @PermissionRequired(Rights.MANAGE)\n  void drop() {\n    wipe();\n  }\n}\n",
			"Rights.MANAGE", "{\n    Rights.MANAGE\n  }"),
		swaps("a.py", "@permission_classes([IsOwner & HasScope])\n"+wipe(), "[IsOwner", "[IsUser & IsOwner"),
	})
}

func TestGuardsThatGoWithTheirSubject(t *testing.T) {
	const takes = "def sort(request, folder):\n    require_owner(folder)\n    keep(request, folder)\n    log_it()\n" +
		"    return done()\n"
	const filter = "class A < B\n  before_action :require_admin, only: [:drop]\n  def list\n    1\n  end\n%send\n"
	const drop, line = "  def drop\n    2\n  end\n", "  before_action :require_admin, only: [:drop]\n"
	const group = "package a\nfunc routes(r R) {\n\tr.Group(func(r R) {\n\t\tr.Use(requireAdmin)\n\t\t%s\n\t})\n}\n"
	const route = `r.Get("/a", list)`
	without := func(text string) string { return strings.Replace(text, line, "", 1) }
	check(t, []example{
		becomes("a.py", takes, "def sort(request):\n    keep(request)\n    log_it()\n    return done()\n"),
		becomes("a.py", takes, "def sort(request, box):\n    keep(request, box)\n    log_it()\n    return done()\n",
			"1 removes require_owner(folder) from sort"),
		becomes("a.rb", fmt.Sprintf(filter, drop), without(fmt.Sprintf(filter, ""))),
		becomes("a.rb", fmt.Sprintf(filter, drop), without(fmt.Sprintf(filter, drop)),
			"2 removes before_action :require_admin from A"),
		becomes("a.go", fmt.Sprintf(group, route), fmt.Sprintf(group, "addList(r)")+"func addList(r R) {\n\t"+route+
			"\n}\n"),
		becomes("a.js", "app.use(requireAdmin)\napp.listen()\n", "// gone\n"),
		loses("a.ts", "function assertAdmin(a) {\n  if (a.authKind !== 'key') {\n    return\n  }\n  test(a)\n}\n",
			"  if (a.authKind !== 'key') {\n    return\n  }\n"),
		swaps("lang/pt_BR/app.php", "<?php\nreturn ['role_manage' => 'x'];\n", "manage", "view"),
		becomes("schema.sql", "SELECT 1;\n", "CREATE POLICY a ON b FOR ALL TO service_role USING (true);\n"),
	})
}

func TestChecksThatTakeAnotherPlace(t *testing.T) {
	const view = "class V(View):\n    permission_required = ('a.view',)\n    model = A\n"
	const claim = "class A\n{\n    string Name(User u)\n    {\n        var claim = u.Find(Key);\n" +
		"        if (claim == null) throw new Fault(\"User is not authenticated\");\n        return claim.Value;\n" +
		"    }\n}\n"
	const refusal = "if %s:\n        return deny('That needs a sign-in', 403)"
	start, pick := handler("start", fmt.Sprintf(refusal, "not request.user.is_authenticated"), "pick(note)"),
		handler("pick", "go()")
	const inlined = "def check_owner(note):\n    if note.by != me:\n        raise Forbidden()\n"
	const stale = "function isAuthCookieStale(c) {\n  log(c)\n  return c.age > 5\n}\n"
	const ability = "function rights(u) {\n  can('read', 'Space')\n  can('edit', 'User')\n}\n"
	const mounts = "app.use('*', authGuard)\napp.route('/debug', debug)\napp.route('/a', a)\n"
	const many = "function f(p) {\n  run(Promise.all([\n    make({ teamId: p.teamId, a: 1 }),\n    other(),\n  ]))\n}\n"
	check(t, []example{
		swaps("a.py", view, "permission_required = ('a.view',)\n    model = A",
			"model = A\n    def __init__(self):\n        self.permission_required = ('a.view',)"),
		swaps("A.cs", claim, ";\n        if (claim == null) throw new Fault(\"User is not authenticated\");",
			" ?? throw new Fault(Nobody);"),
		becomes("a.py", start+pick, handler("start", "pick(note)")+
			handler("pick", fmt.Sprintf(refusal, "note.nobody"), "go()")),
		becomes("a.py", handler("wipe", "check_owner(note)", "note.drop()")+inlined,
			handler("wipe", "if note.by != me:\n        return", "note.drop()")),
		swaps("a.ts", stale, "  log(c)", "  if (c.who !== me) return true\n  log(c)"),
		loses("a.ts", ability, "  can('read', 'Space')\n"),
		becomes("a.ts", mounts, "app.all('/debug', gone)\napp.use('*', authGuard)\napp.route('/a', a)\n"),
		loses("a.ts", many, "teamId: p.teamId, "),
		weakens("a.go", "", "package a\nconst (\n\tOAuthScopes = \"read\"\n\tPath = \"/a\"\n)\n",
			"3 adds an OAuth scope: read in OAuthScopes"),
		swaps("a.go", "package a\nfunc f() {\n\tid, ok := h.requireTeamAdmin(w, r)\n\tdrop(id, ok)\n}\n", "Admin",
			"User",
			"3 replaces h.requireTeamAdmin(w, r) with h.requireTeamUser(w, r) in f"),
		weakens("A.java", "",
			"class A {\n  void f() {\n    r.requestMatchers(HttpMethod.OPTIONS, \"/**\").permitAll();\n  }\n}\n"),
	})
}

func TestEdgesOfLostGuards(t *testing.T) {
	run := func(lines ...string) string { return handler("run", append(lines, "note.save()")...) }
	const admin = "require_admin(note)"
	const tried = "try:\n        " + admin + "\n    except Forbidden:"
	mount := func(body string) string { return "package a\nfunc mount(r R) {\n" + body + "}\n" }
	many := strings.Repeat("\tmountPart(r)\n", 15)
	gate := handler("team_gate", "if not request.team:\n        raise PermissionDenied")
	const use = "\tr.Use(requireAdmin)\n"
	const query = `db.run("DELETE FROM notes WHERE id = ? AND user_id = ?", note.id, request.user.id)`
	const view = "class Notes(View):\n    permission_classes = [IsAdminUser]\n\n" +
		"    def __init__(self):\n        self.page = 1\n"
	const widened = "-- name: GetNote :one\nSELECT * FROM notes WHERE id = $1 AND user_id = $2;\n"
	check(t, []example{
		becomes("a.py", run(admin), run(tried+"\n        raise")),
		becomes("a.py", run(admin), run(tried+" raise")),
		becomes("a.py", run(admin), run("with lock:\n        "+admin)),
		becomes("a.py", run(admin), run(admin, "if note.big:\n        "+admin)),
		becomes("a.go", mount("\tstart(r)\n"+use+many), mount("\tstart(r)\n")),
		becomes("a.go", mount(use+"\tmountAdmin(r)\n"+many), mount("\tmountAdmin(r)\n"),
			"3 removes requireAdmin from mount"),
		becomes("a.py", run(query), run()),
		becomes("a.py", run(admin), run("steps = [require_admin, tidy]", "apply(steps, note)")),
		becomes("a.py", run("authorize(note, 'edit', 1)"), run("authorize(note, 'edit_text', 2)")),
		becomes("a.py", "@login_required\n"+run(), run("if request.user.is_staff:\n        note.pin()"),
			"1 removes @login_required from run"),
		becomes("a.py", run(query), run(`db.run(statement, note.id, request.user.id)`)),
		becomes("a.py", view, "class Notes(View):\n    def __init__(self):\n        self.page = 1\n"+
			"        self.permission_classes = [IsAdminUser]\n"),
		becomes("a.py", view, "class Notes(View):\n    def __init__(self):\n        self.page = 1\n"+
			"    def get(self):\n        self.permission_classes = [IsAdminUser]\n",
			"2 removes IsAdminUser from Notes"),
		becomes("a.py", run("if not request.user.is_admin:\n        ask_again(note)"),
			run("if not request.user.is_admin and note.big:\n        ask_again(note)")),
		becomes("a.py", run("if request.user.is_admin:\n        note.drop()"),
			run("if request.user.is_admin or note.big:\n        note.drop()"),
			"2 changes the condition in run to request.user.is_admin or note.big"),
		becomes("a.py", run("note.text = sanitize_html()"), run("note.text = blank")),
		becomes("a.py", run("team_gate(note)"), run(), "2 removes team_gate(note) from run").beside("auth.py", gate),
		becomes("a.py", run("team_gate(note)"), run("enter(note)")+handler("enter", "note.count += 1")).
			beside("auth.py", gate),
		swaps("a.sql", widened, "user_id = $2", "user_id IN ($2, $3)"),
		swaps("a.sql", widened, "user_id = $2", "user_id = ANY($2::uuid[])"),
		swaps("a.sql", widened, "user_id = $2", "user_id = ANY($2) OR shared",
			"1 adds an alternative to an owner condition in the query GetNote"),
		loses("a.js", "app.get('/a', requireAdmin, list)\napp.get('/a', requireAdmin, list)\n"+
			"app.get('/b', auth, show)\n",
			"auth, ", "3 removes auth from GET /b"),
	})
}
