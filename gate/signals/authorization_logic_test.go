package signals

import (
	"slices"
	"strings"
	"testing"
)

func TestDecisionsInAuthorizationCode(t *testing.T) {
	asked := func(name, path, content, from, to string) example {
		return edit(name, path, content, from, to, path+" authorization-code")
	}
	const ruby = "app/controllers/concerns/authentication.rb"
	const concern = "module Authentication\n  private\n    def end_visit\n      cookies.delete(:session_token)\n" +
		"      page_size = 20\n    end\n\n    def check_password(password)\n" +
		"      errors << \"Choose a longer one\" if password.length < 8\n    end\nend\n"
	const attack = "config/initializers/rack_attack.rb"
	const throttle = "class Rack::Attack\n  throttle(\"a\", limit: 5) do |req|\n    req.ip if req.path == \"/in\"\n  end\nend\n"
	const script = "server/policies/shelf.ts"
	const policy = "allow(User, \"read\", Shelf, (actor, shelf) =>\n  and(sameTeam(actor, shelf), !actor.isGuest)\n);\n"
	const java = "src/main/auth/Doorman.java"
	const filter = "class Doorman {\n  boolean shouldNotFilter(Request webRequest) {\n" +
		"    return !webRequest.getPath().startsWith(\"/api/\");\n  }\n}\n" +
		"record Limits(@DefaultValue(\"15m\") Duration accessTtl, String displayName) {}\n"
	const golang = "auth/service.go"
	const service = "package auth\nfunc (s *Service) Finish(openId Reply) (*User, error) {\n" +
		"\tpageSize := 20\n\tkey, found := s.keyRing.Lookup(openId.Kid)\n\tif !found {\n\t\treturn nil, ErrNoKey\n\t}\n" +
		"\tif err := verifySignature(key, openId); err != nil {\n\t\treturn nil, err\n\t}\n" +
		"\ts.mailQueue.Send(openId.Note)\n\tif errors.As(err, &slowError) {\n\t\treturn nil, ErrSlow\n\t}\n" +
		"\treturn s.loadUser(openId), nil\n}\n" +
		"func (s *Service) merges(siteSettings Settings) Choice {\n\treturn choose(siteSettings.Linked && siteSettings.MergeAccounts)\n}\n"
	check(t, []example{
		asked("a method indented under private", ruby, concern, "      cookies.delete(:session_token)\n", ""),
		asked("a detail beside it", ruby, concern, "20", "30"),
		asked("a bound on a length", ruby, concern, "< 8", "< 4"),
		asked("what a failed check answers", ruby, "def valid_uri?(uri)\n  parse(uri).secure?\nrescue Invalid\n  false\nend\n",
			"false", "true"),
		asked("a bound on a field", "Auth/Reset.cs",
			"class Reset {\n  [StringLength(256, MinimumLength = 9)]\n  public string Password { get; init; }\n}\n", "9", "1"),
		asked("what a throttle covers", attack, throttle, "/in", "/out"),
		asked("a rule that is a call", script, policy, `"read"`, `"export"`),
		asked("the paths that a filter covers", java, filter, "/api/", "/api/v1/"),
		asked("a record's default", java, filter, "15m", "15d"),
		edit("a record's plain member", java, filter, "String displayName", "String displayName, String logo"),
		asked("a detail of a sign-in", golang, service, "pageSize := 20", "pageSize := 30"),
		edit("how an error is told from others", golang, service, "errors.As(err, &slowError)",
			"_, ok := errors.AsType[*SlowError](err); ok"),
		asked("a way out", golang, service, "if !found", "if found"),
		asked("an operator, anywhere", golang, service, "&& siteSettings", "|| siteSettings"),
		asked("work that now comes before the check", golang,
			strings.Replace(service, "\tpageSize := 20\n", "", 1), "\tif err := verifySignature(key, openId); err != nil {\n\t\treturn nil, err\n\t}\n\ts.mailQueue.Send(openId.Note)\n",
			"\ts.mailQueue.Send(openId.Note)\n\tif err := verifySignature(key, openId); err != nil {\n\t\treturn nil, err\n\t}\n"),
		asked("settings that are named like a bundler's", "config/jwt.config.js", "exports.ttl = 60\n", "60", "6000"),
		edit("a bundler's", "packages/auth/tsup.config.ts", "export const secure = 1\n", "1", "2"),
	})
}

func TestFormAndPresentationInAuthorizationCode(t *testing.T) {
	const script, asked = "server/auth/keys.ts", "server/auth/keys.ts authorization-code"
	const keys = "export const dropKey = async ({\n  userId,\n  keyId,\n}: Options) => {\n" +
		"  const {\n    role,\n    teamId,\n  } = await loadUser(userId)\n  await requireRole(role)\n" +
		"  if (teamId) revokeKey(keyId)\n  else revokeAll(userId)\n  const mail = await import('./mail')\n}\n"
	const page = "web/auth/Keys.tsx"
	const table = "export function Keys() {\n  if (isExpired(key)) return null\n  if (!isAdmin) redirect('/')\n}\n"
	const ruby = "app/views/oidc/keys_view.rb"
	const bundle = "deploy/auth/bundle.yaml"
	const rust = "fn enter(id: Id) -> bool {\n    host::Gate::new(id).check(rules::strict::of(id))\n}\n"
	check(t, []example{
		edit("a type's module", "src/auth/gate.rs", rust, "host::Gate", "host::door::Gate"),
		edit("a type's crate", "src/auth/gate.rs", rust, "host::Gate", "guest::Gate", "src/auth/gate.rs authorization-code"),
		edit("a function's module", "src/auth/gate.rs", rust, "strict", "lax", "src/auth/gate.rs authorization-code"),
		edit("Rust's tests", "src/auth/gate_tests.rs", rust, "strict", "lax"),
		edit("parameters on one line", script, keys, "{\n  userId,\n  keyId,\n}", "{ userId, keyId }"),
		edit("a pattern on one line", script, keys, "{\n    role,\n    teamId,\n  }", "{ role, teamId }"),
		edit("braces", script, keys, "revokeKey(keyId)\n  else revokeAll(userId)",
			"{\n    revokeKey(keyId)\n  } else {\n    revokeAll(userId)\n  }"),
		edit("a module that has moved", script, keys, "./mail", "../mail"),
		edit("a value that is not waited for", script, keys, "await loadUser", "loadUser", asked),
		edit("what a page shows", page, table, "isExpired(key)", "isExpired(key, now)"),
		edit("whom it sends away", page, table, "!isAdmin", "!isAuthenticated", page+" authorization-code"),
		edit("a view in Ruby", ruby, "def view_template\n  p(class: \"a\") { token.scopes }\nend\n", `"a"`, `"b"`),
		edit("a class's bases", "auth/Door.kt", "class Door : Interceptor, Ordered {\n  val a = 1\n}\n",
			" Interceptor, Ordered", "\n  Interceptor,\n  Ordered"),
		edit("Rust's modules", "src/auth/mod.rs", "mod jwt;\n", ";\n", ";\npub mod roles;\npub use roles::Role;\n"),
		edit("Go's any", "auth/a.go", "package a\nvar claims = map[string]interface{}{\"admin\": false}\n", "interface{}", "any"),
		edit("a release's number", bundle, "version: 1.0\ntls:\n  version: 1.3\n", "1.0", "1.1"),
		edit("a protocol's", bundle, "version: 1.0\nssl:\n  version: 3\n", ": 3", ": 2", bundle+" authorization-code"),
		edit("provisioning", "api/scim/users.py", "def add(u):\n    u.role = 'member'\n", "member", "guest",
			"api/scim/users.py authorization-code"),
	})
}

func TestEditsWithNoTellingWord(t *testing.T) {
	edits := []struct{ file, code, from, to string }{
		{"a.ts", "class Users {\n  @Get('all')\n  listAll() {\n    return findMany()\n  }\n}", "  @Get", "  @Public()\n  @Get"},
		{"middleware.ts", "export const config = {\n  matcher: ['/home', '/billing'],\n}", ", '/billing'", ""},
		{"a.ts", "const OPEN_ROUTES = ['/health']", "'/health'", "'/health', '/export'"},
		{"a.ts", "export const list = protectedProcedure.query(fetchRows)", "protected", "public"},
		{"a.ts", "export const options = {\n  session: { strategy: 'stored' },\n}", "stored", "stateless"},
		{"a.ts", "function onReply(p) {\n  return startFor(findUserBySubject(p.sub))\n}", "Subject(p.sub", "Email(p.email"},
		{"a.ts", "function viewer(req) {\n  return lookUp(req.sessionId)\n}", "  return", "  if (req.debug) return first()\n  return"},
		{"a.ts", "function after(url) {\n  return url.startsWith(base) ? url : base\n}", "url.startsWith(base) ? url : base", "url"},
		{"a.ts", "function mount(app) {\n  app.use(authMiddleware)\n  app.use(things)\n}",
			"(authMiddleware)\n  app.use(things)", "(things)\n  app.use(authMiddleware)"},
		{"a.py", "def get_user(request):\n    return load_row(request.session['uid'])", "session", "form"},
		{"a.py", "SESSION_TIMEOUT = 900", "900", "900000"},
		{"a.py", "RESET_WINDOW = timedelta(minutes=15)", "minutes", "days"},
		{"a.py", "DEFAULT_GROUP = 'viewers'", "viewers", "editors"},
		{"a.py", "def find(db, name):\n    return db.run('select 1 from users where name = ? and active', name)", " and active", ""},
		{"a.py", "def show(thing_id: int, _: AdminUser):\n    return load_thing(thing_id)", ", _: AdminUser", ""},
		{"a.py", "def make_pin():\n    return pick_digits(8)", "8", "2"},
		{"a.rb", "def load_thing\n  @thing = Current.family.things.find(wanted_one)\nend", "Current.family.things", "Thing"},
		{"a.rs", "pub fn list_things(user: LocalUser, pool: Pool) -> Things {\n    load_things(pool)\n}", "user: LocalUser, ", ""},
		{"a.ts", "function join(user) {\n  greet(user)\n}", "  greet", "  addToOrg(user)\n  greet"},
		{"a.ts", "function show(user) {\n  return { id: user.id }\n}", "{ id", "{ ...user, id"},
		{"a.ts", "function make(body) {\n  return { ...body, plan: 1 }\n}", "...body, plan: 1", "plan: 1, ...body"},
		{"a.ts", "function make() {\n  return lists([a], [b])\n}", "[a], [b]", "[a, b], []"},
		{"a.ts", "function fits(user) {\n  return user.old\n}", "function", "async function"},
		{"a.ts", "function pick(user) {\n  const { id } = user\n  return id\n}", "id } = user\n  return id", "mail } = user\n  return mail"},
		{"a.ts", "function fits({ most = 3 }) {\n  return most\n}", "3", "30"},
		{"a.ts", "function leave() {\n  throw redirect('/')\n}", "'/'", "next"},
		{"a.ts", "function each(all) {\n  for (const a of all) {\n    if (!a) return\n    go()\n  }\n}", "return", "continue"},
		{"a.ts", "function enter(user) {\n  go()\n}", "  go", "  logUserIn(user)\n  go"},
		{"a.ts", "function enter(user) {\n  auditLog(user)\n  go()\n}", "  auditLog(user)\n", ""},
		{"a.ts", "export const dynamic = 'force-dynamic'", "force-dynamic", "force-static"},
		{"a.py", "def find(mail):\n    return rows(email=mail)", "email", "email__icontains"},
		{"a.py", "def read(text):\n    return json.loads(text)", "json", "pickle"},
		{"a.py", "import secrets\ndef pin():\n    return secrets.choice(digits)", "import", "import random as"},
		{"a.py", "def pin():\n    return pick()", "def", "@cache\ndef"},
		{"a.rb", "class NotePolicy\n  def show?\n    true\n  end\nend", "show", "destroy"},
		{"a.ts", "function go(token) {\n  run()\n}", "  run", "  logger.info({ token })\n  run"},
		{"a.ts", "function go(token) {\n  throw Error(`It is bad`)\n}", "bad", "${token}"},
		{"a.ts", "function go(a) {\n  if (a) throw new OldError()\n}", "throw", "return"},
		{"a.py", "class In(Model):\n    pin: str", "str", "str | None"},
		{"a.py", "class A(B):\n    def get_pin(self):\n        return super().get_pin()", "def get_pin", "def get_it"},
		{"a.java", "class A {\n  private User current;\n}", "private", "private static"},
		{"a.go", "package a\nvar ErrOld = errors.New(\"old\")", `errors.New("old")`, "error(nil)"},
		{"a.rb", "def stop\n  head :forbidden if old\nend", "head", "note"},
		{"a.py", "def go(a):\n    if a:\n        with atomic():\n            run(1)\n            raise PermissionDenied()", "1", "2"},
		{"a.ts", "function go(a) {\n  if (a) return keep(a, 500)\n}", "keep(a", "keep(b"},
		{"a.go", "package a\nfunc get() error {\n\tif err != nil {\n\t\treturn err\n\t}\n}", "return err", "return IgnoreAbsent(err)"},
		{"a.rb", "def load\n  @note = find\nend", "@note", "@user"},
		{"a.php", "<?php\nclass A\n{\n    protected function wipe()\n    {\n        go();\n    }\n}", "protected", "public"},
		{"a.go", "package a\nimport \"crypto/rand\"\nfunc pin(b []byte) {\n\trand.Read(b)\n}", "crypto", "math"},
		{"a.go", "package a\nfunc set() {\n\tverbose = false\n}", "verbose", "strict"},
		{"a.go", "package a\nfunc get() {\n\tok := true\n\tif a {\n\t\tok = b()\n\t}\n}", "ok = ", "ok := "},
		{"a.go", "package a\nfunc get() error {\n\tif old {\n\t\treturn errors.New(\"old\")\n\t}\n}", `errors.New("old")`, "err"},
		{"a.go", "package a\nfunc get() error {\n\treturn fmt.Errorf(\"no %s\", c.ID)\n}", "c.ID", "c.Secret"},
		{"a.go", "package a\nfunc get() {\n\t_, err := db.Exec(\"update users set_a b\")\n}", "users", "groups"},
		{"a.go", "package a\nfunc get() {\n\tone()\n\tend()\n\ttwo()\n\tend()\n\tsix()\n\tend()\n}",
			"two()\n\tend()\n\tsix()", "six()\n\tend()\n\ttwo()"},
		{"a.go", "package a\nfunc get() {}", "func", "func init() {\n\tserve(dump)\n}\nfunc"},
	}
	var examples []example
	for _, e := range edits {
		examples = append(examples, edit(e.code, "server/auth/"+e.file, e.code+"\n", e.from, e.to))
	}
	for i, found := range findAll(t, examples) {
		if len(found) == 0 {
			t.Errorf("%q to %q is not asked about in %q", edits[i].from, edits[i].to, edits[i].code)
		}
	}
	check(t, []example{
		edit("a message's constant", "auth/a.ts", "export const LATE_MESSAGE = 'You are too late'\n", "too", "very"),
		edit("a log that tests a secret", "auth/a.ts", "function go(token) {\n  run()\n}\n", "  run",
			"  logger.info({ given: !!token, id: token.id })\n  run"),
		edit("a condition on logging", "auth/a.py", "def go(a):\n    run(a)\n", "    run", "    if loud:\n        log.info(a)\n    run"),
		edit("an error that is wrapped", "auth/a.go", "package a\nfunc get() error {\n\tif err != nil {\n\t\treturn err\n\t}\n}\n",
			"return err", "return fmt.Errorf(\"get: %w\", err)"),
		edit("a class's package", "auth/A.java", "class A {\n  boolean isAdmin() {\n    return java.util.Objects.equals(a, b);\n  }\n}\n",
			"java.util.", ""),
	})
}

func TestWhatHidesInRenamesAndMoves(t *testing.T) {
	const rights, rules, times = "auth/rights.py", "auth/rules.py", "auth/times.py"
	const limit = "TOKEN_TTL = 60\n"
	const isOwner = "def is_owner(actor, target):\n    return actor.id == target.owner_id\n"
	const isMember = "def is_member(actor, target):\n    return actor.id in target.member_ids\n"
	const canEdit = "def can_edit(actor, target):\n    return actor.is_admin or is_owner(actor, target)\n"
	const all = limit + isOwner + isMember + canEdit
	before := files{rights: all, rules: "import os\n", times: "import time\n"}
	replaced := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	quiet := []example{
		{name: "a function is renamed", after: files{rights: replaced(all, "is_owner", "owns")}},
		{name: "a parameter is", after: files{rights: replaced(all, "actor", "user")}},
		{name: "a function moves", after: files{rights: limit + isMember + canEdit, rules: isOwner}},
		{name: "a constant moves", after: files{rights: isOwner + isMember + canEdit, times: limit}},
		{name: "functions change places", after: files{rights: limit + canEdit + isMember + isOwner}},
	}
	shown := []example{
		{name: "renamed and reversed", after: files{rights: replaced(all, "is_owner", "owns", "==", "!=")}},
		{name: "one guard for another", after: files{rights: replaced(all, "or is_owner", "or is_member")}},
		{name: "two guards swap names", after: files{rights: replaced(all, "def is_owner", "def is_member", "def is_member", "def is_owner")}},
		{name: "one parameter for another", after: files{rights: limit + isOwner + isMember +
			"def can_edit(actor, target):\n    return target.is_admin or is_owner(target, actor)\n"}},
		{name: "renamed, with another field", after: files{rights: replaced(all, "actor", "user", "is_admin", "is_active")}},
		{name: "moved and widened", after: files{rights: limit + isMember + canEdit, rules: replaced(isOwner, "owner_id", "owner_id or True")}},
		{name: "moved out and widened", after: files{rights: limit + isMember + canEdit, "util.py": replaced(isOwner, "==", ">=")}},
		{name: "moved out", after: files{rights: limit + isMember + canEdit, "util.py": isOwner}},
		{name: "moved and lengthened", after: files{rights: isOwner + isMember + canEdit, times: "TOKEN_TTL = 6000\n"}},
		{name: "renamed and lengthened", after: files{rights: replaced(all, "TOKEN_TTL = 60", "TOKEN_LIFETIME = 6000")}},
	}
	examples := slices.Concat(quiet, shown)
	for i := range examples {
		examples[i].before = before
	}
	for i, found := range findAll(t, examples) {
		if isShown, want := len(found) > 0, i >= len(quiet); isShown != want {
			t.Errorf("%s: got %v", examples[i].name, found)
		}
	}
}

func TestBlocksThatOnlyReport(t *testing.T) {
	const path = "server/auth/grant.ts"
	const grant = "export function grant(user, skills) {\n  save(user, skills)\n}\n"
	adds := func(name, block string, want ...string) example {
		return edit(name, path, grant, "  save(", block+"  save(", want...)
	}
	const asked = path + " authorization-code"
	check(t, []example{
		adds("a loop", "  for (const skill of skills) {\n    metrics.count('granted', skill)\n  }\n"),
		adds("a condition in brackets", "  if (!(user instanceof Guest)) {\n    log.info('member')\n  }\n"),
		adds("a counter of Prometheus's", "  grantsTotal.inc()\n"),
		adds("any other", "  tries.inc()\n", asked),
		adds("a condition that assigns", "  if (user.role ||= 'admin') {\n    log.info('a')\n  }\n", asked),
		adds("one that counts", "  if (user.tries--) {\n    log.info('a')\n  }\n", asked),
		adds("one that deletes", "  if (delete user.banned) {\n    log.info('a')\n  }\n", asked),
		adds("a loop that sets a member", "  for (user.role of skills) {\n    log.info('a')\n  }\n", asked),
		adds("a loop over what a call gives", "  for (const one of widen(user)) {\n    log.info('one')\n  }\n", asked),
		adds("a condition that calls", "  if (!(promote(user))) {\n    log.info('member')\n  }\n", asked),
	})
}

func TestCastsAreOnlyTypes(t *testing.T) {
	const path = "lib/auth.ts"
	const source = "export function scope(ctx, user) {\n  const otp = ctx.test.read(user)\n  return [\n    { owner: user.id },\n" +
		"  ];\n}\nexport const hooks = {\n  async created(user) {\n    save(user)\n  },\n}\n"
	check(t, []example{
		edit("of a name", path, source, "ctx.test", "(ctx as any).test"),
		edit("of a list", path, source, "  ];", "  ] as const;"),
		edit("of a method's parameter", path, source, "created(user)", "created(user: { id: string })"),
		edit("with another name", path, source, "ctx.test", "(user as any).test", path+" authorization-code"),
	})
}

func TestARoutesDescription(t *testing.T) {
	const route = "@router.get(\"/me\")\ndef me(user):\n    return user\n"
	check(t, []example{edit("in brackets", "app/auth.py", route, `"/me"`,
		"\n    \"/me\",\n    description=(\n        \"Who is \"\n        \"signed in.\"\n    ),\n")})
}
