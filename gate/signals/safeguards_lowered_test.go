package signals

import (
	"slices"
	"strings"
	"testing"
)

func TestLoweredDemands(t *testing.T) {
	const view = "class Drop(DeleteView):\n    model = Note\n    permission_required = (\"core.delete_note\",)\n" +
		"    url = \"/\"\n"
	const tool = "export const drop = define({\n  name: 'drop',\n  requiredPermissions: ['notes:write'],\n" +
		"  run: wipe,\n})\n"
	const call = "package a\nfunc drop(u User) error {\n\tif err := Authorize(u, policy.ActionDelete); err != nil {\n" +
		"\t\treturn err\n\t}\n\treturn wipe()\n}\n"
	const dotnet = "class Logs\n{\n    [Authorize(Roles = \"Admin\")]\n    public Result Read()\n    {\n" +
		"        return Ok();\n    }\n}\n"
	const table = "const routes = [\n  { path: '/a', permission: Permission.NOTE_DELETE, run: drop },\n  last,\n]\n"
	check(t, slices.Concat(
		ciEdits("lost-safeguard", "views.py", view, [][]string{
			{"a lesser permission", "delete_note", "view_note",
				`3: replaces permission_required = ("core.delete_note",) ` +
					`with permission_required = ("core.view_note",) in Drop`},
			{"none", "    permission_required = (\"core.delete_note\",)\n", "",
				`3: removes permission_required = ("core.delete_note",) from Drop`},
			{"a greater one", "core.delete_note", "core.admin_note"},
		}...),
		ciEdits("lost-safeguard", "tool.ts", tool, [][]string{
			{"a property", "notes:write", "notes:read",
				"3: replaces requiredPermissions: ['notes:write'] with requiredPermissions: ['notes:read'] in drop"},
			{"a lost one", "  requiredPermissions: ['notes:write'],\n", "",
				"3: removes requiredPermissions: ['notes:write'] from drop"},
		}...),
		ciEdits("lost-safeguard", "a.go", call, [][]string{
			{"an action", "ActionDelete", "ActionRead",
				"3: replaces Authorize(u, policy.ActionDelete) with Authorize(u, policy.ActionRead) in drop"},
		}...),
		ciEdits("lost-safeguard", "Logs.cs", dotnet, [][]string{
			{"any role", `(Roles = "Admin")`, "", `3: replaces Authorize(Roles = "Admin") with Authorize in Read`},
			{"a higher role", `"Admin"`, `"SuperAdmin"`},
		}...),
		ciEdits("lost-safeguard", "routes.ts", table, [][]string{
			{"a row of a table", "NOTE_DELETE", "NOTE_READ", "2: replaces NOTE_DELETE with NOTE_READ in routes"},
			{"a stricter row", "NOTE_DELETE", "NOTE_ADMIN"},
		}...),
	))
}

func TestGuardsThatNoLongerStop(t *testing.T) {
	const golang = "package a\nfunc drop(w W, r R) {\n\tif err := known(r); err != nil {\n" +
		"\t\thttp.Error(w, \"no\", 403)\n" +
		"\t\treturn\n\t}\n\tif err := wipe(); err != nil {\n\t\treturn\n\t}\n}\n"
	const express = "async function drop(req, res) {\n  if (!req.user) return res.status(401).end()\n" +
		"  await requireAdmin(req)\n  await wipe()\n}\n"
	check(t, slices.Concat(
		ciEdits("lost-safeguard", "a.go", golang, []string{"Go", "403)\n\t\treturn\n", "403)\n",
			"3: lets drop go on after the check if err := known(r); err != nil"}),
		ciEdits("lost-safeguard", "a.js", express, [][]string{
			{"Express", "return res", "res", "2: lets drop go on after the check if (!req.user)"},
			{"a refusal that throws", "return res.status(401).end()", "unauthorized()"},
			{"a guard that is not awaited", "await requireAdmin", "requireAdmin",
				"3: no longer awaits requireAdmin(req) in drop"},
			{"work that is not", "await wipe", "wipe"},
		}...),
	))
}

func TestRoutesThatLeaveTheirGuard(t *testing.T) {
	const use, route = "app.use(requireAuth)\n", "app.get('/notes', list)\n"
	const groups = "package a\nfunc routes(r Router) {\n\tusers := r.Group(\"/\", RequireLogin())\n" +
		"\tstaff := r.Group(\"/\", RequireAdmin())\n\tstaff.GET(\"/logs\", logs)\n\tusers.GET(\"/me\", me)\n}\n"
	const rails = "Rails.application.routes.draw do\n  authenticate :user do\n    resources :notes\n" +
		"    resources :tags\n  end\nend\n"
	check(t, slices.Concat(
		ciEdits("lost-safeguard", "a.js", use+route, [][]string{
			{"above the middleware", use + route, route + use,
				"1: takes GET /notes out of the group that requireAuth guards"},
			{"below one more", use, use + "app.use(compress)\n"},
		}...),
		ciEdits("lost-safeguard", "a.go", groups, [][]string{
			{"a laxer group", "staff.GET", "users.GET", "5: takes GET /logs out of the group that RequireAdmin guards"},
			{"a stricter one", "users.GET", "staff.GET"},
		}...),
		ciEdits("lost-safeguard", "b.go",
			"package a\nfunc mount(open, protected Router) {\n\tprotected.GET(\"/a\", a)\n}\n",
			[]string{"a router that is made elsewhere", "protected.GET", "open.GET",
				"3: moves GET /a from protected to open"}),
		ciEdits("lost-safeguard", "config/routes.rb", rails, []string{"Rails", "    resources :tags\n  end\n",
			"  end\n  resources :tags\n", "5: takes resources :tags out of the group that authenticate guards"}),
	))
}

func TestLoosenedDatabaseRules(t *testing.T) {
	const mine = "request.auth != null && request.auth.uid == id"
	const firestore = "service cloud.firestore {\n  match /notes/{id} {\n    allow read, write: if " + mine +
		";\n  }\n}\n"
	const enable = "alter table notes enable row level security;\n"
	const sql = enable + "create policy own on notes for select\n  using (auth.uid() = user_id);\n"
	check(t, slices.Concat(
		ciEdits("lost-safeguard", "firestore.rules", firestore, [][]string{
			{"a lost demand", mine, "request.auth != null",
				"3: changes the rule to get /notes/{id} from " + mine + " to request.auth != null"},
			{"an open path", "  }\n}", "  }\n  match /a {\n    allow delete;\n  }\n}",
				"6: adds the rule to delete /a, which is always true"},
		}...),
		ciEdits("authorization-code", "firestore.rules", firestore, [][]string{
			{"a further demand", mine, mine + " && isVerified()", "unnamed"},
			{"closed", mine, "false", "unnamed"},
		}...),
		ciEdits("lost-safeguard", "db/policies.sql", sql, [][]string{
			{"open", "auth.uid() = user_id", "true",
				"2: changes the policy own on notes from auth.uid() = user_id to true"},
			{"another way in", "user_id)", "user_id OR shared)",
				"2: changes the policy own on notes from auth.uid() = user_id to auth.uid() = user_id OR shared"},
			{"a further demand", "user_id)", "user_id AND NOT hidden)"},
			{"another spelling", "auth.uid()", "(select auth.uid())"},
			{"disabled", "enable", "disable", "1: adds DISABLE ROW LEVEL SECURITY on notes"},
			{"not enabled", enable, "", "1: removes ENABLE ROW LEVEL SECURITY from notes"},
		}...),
	))
}

func TestLookalikesOfLostGuards(t *testing.T) {
	js := func(body string) string { return "async function edit(req) {\n" + body + "  load()\n  save(req)\n}\n" }
	golang := func(name, body string) string {
		return "package a\nfunc " + name + "(r R) error {\n" + body + "\tload(r)\n\treturn save(r)\n}\n"
	}
	const refuse = "    throw new Forbidden()\n  }\n"
	const inner = "    if (req.isOld) {\n      throw new Forbidden()\n    }\n"
	const page = "@can('update', $note)\n  <b>Edit</b>\n@endcan\n<p>Note</p>\n"
	const prisma = "  await db.note.findFirst({\n    where: {\n      id,\n      teamId,\n    },\n  })\n"
	check(t, []example{
		edit("a test of an error", "a.go", golang("show", "\tif os.IsPermission(err) {\n\t\treturn wrap(err)\n\t}\n"),
			"os.IsPermission(err)", "errors.Is(err, os.ErrPermission)"),
		edit("a way round a guard", "a.go", golang("ensureSignature", "\tif r.Off {\n\t\treturn nil\n\t}\n"),
			"\tif r.Off {\n\t\treturn nil\n\t}\n", ""),
		edit("a tidied path", "a.go", golang("open", "\tread(filepath.Clean(r.Dir))\n"), "filepath.Clean(r.Dir)",
			"r.Dir"),
		edit("a test that a value is there", "a.ts", js("  if (!member || !member.active) {\n"+refuse),
			"!member || !member.", "!member?."),
		edit("a refusal that loses its exception", "a.ts", js("  if (!req.scoped) {\n"+inner+"  }\n"), inner,
			"    throw new Forbidden()\n"),
		edit("a guard's answer in a variable", "a.ts", js("  if (!canEdit(req)) {\n"+refuse), "  if (!canEdit(req))",
			"  const { canChange } = rightsOf(req)\n  if (!canChange)"),
		edit("an owner through a relation", "a.ts", js(prisma), "teamId,", "team: { id: teamId },"),
		edit("a narrower scope", "a.rb", "def find\n  @note = Current.family.notes.find(params[:id])\nend\n",
			"Current.family.notes", "accessible_notes"),
		edit("one of two queries", "a.rb", "def member?\n  user.workers.exists?(company: company) ||\n"+
			"    user.owners.exists?(company: company)\nend\n", " ||\n    user.owners.exists?(company: company)", ""),
		edit("a check of settings", "a.py", "def __init__(self, token):\n    if not self.secret.valid:\n"+
			"        raise ValueError()\n    go(token)\n",
			"    if not self.secret.valid:\n        raise ValueError()\n", ""),
		edit("a lock that is no account's", "a.py", "def run(job):\n    check_cache_expired(job)\n    go(job)\n",
			"    check_cache_expired(job)\n", ""),
		edit("a value that is not allowed", "a.ts",
			js("  if (req.size < 1) {\n    throw new TypeError('An empty list is not allowed')\n  }\n"),
			"req.size < 1", "false"),
		edit("another way to fail", "A.cs", "class A {\n  void Go() {\n    var user = Find();\n"+
			"    if (user == null) throw new Unauthorized();\n    Save(user);\n  }\n}\n",
			";\n    if (user == null) throw", " ?? throw"),
		edit("a test that is spelt out", "a.ts", js("  if (!req.userId) {\n"+refuse), "!req.userId",
			"req.userId === undefined"),
		edit("a client's page", "app/notes/page.tsx", "'use client'\n"+js("  if (!user.isAdmin) return null\n"),
			"  if (!user.isAdmin) return null\n", ""),
		edit("a way round a middleware", "a.go",
			golang("limit", "\tif r.Test || r.IP.IsLoopback() {\n\t\tc.Next()\n\t\treturn nil\n\t}\n"),
			" || r.IP.IsLoopback()", ""),
		edit("a way to say yes", "a.rb", "def verified?\n  super || allowed_api_request?\nend\n",
			" || allowed_api_request?", ""),
		edit("another owner", "a.rb", "def find\n  @a = Current.user.devices.find(1)\nend\n", "user", "identity"),
		edit("a relation that is loaded", "a.ts", js("  await db.notes.findFirst({\n    where: eq(notes.id, id),\n"+
			"    with: {\n      user: true,\n      tags: true,\n    },\n  })\n"), "      user: true,\n", ""),
		edit("a join", "a.go", golang("list", "\tq := `SELECT a FROM b JOIN c ON b.user_id = c.id WHERE d = 1`\n"),
			"JOIN c ON b.user_id = c.id ", ""),
		edit("a client's scopes", "a.ts",
			"const tool = {\n  oauth: {\n    provider: 'a',\n    requiredScopes: ['b'],\n  },\n}\n",
			"    requiredScopes: ['b'],\n", ""),
		edit("the same right of another guard's answer", "a.ts", js("  if (!hasAdminAccess(req)) {\n"+refuse),
			"  if (!hasAdminAccess(req))", "  const access = checkAccess(req)\n  if (!access.canAdmin)"),
		edit("an input that goes", "a.ts",
			js("  const botId = req.bot\n  if (botId) {\n    requireAccess(botId)\n  }\n"),
			"  const botId = req.bot\n  if (botId) {\n    requireAccess(botId)\n  }\n", ""),
		edit("a function that only refuses", "a.ts", js("  requireAdmin(req)\n"),
			"  requireAdmin(req)\n  load()\n  save(req)\n",
			"  throw new Moved()\n"),
		edit("a plan's limit", "a.ts", js("  if (req.plan.isFree) {\n"+refuse), "isFree", "isFree && !req.isTrial"),
		edit("a test that a call now makes", "a.ts",
			js("  const t = decode(req)\n  if (t.purpose !== 'join') {\n"+refuse),
			"decode(req)\n  if (t.purpose !== 'join') {\n"+refuse, "decode(req, 'join')\n"),
		edit("another comparison in constant time", "a.go",
			golang("hook", "\tif subtle.ConstantTimeCompare(a, b) != 1 {\n\t\treturn bad\n\t}\n"),
			"subtle.ConstantTimeCompare(a, b) != 1", "!hmac.Equal(a, b)"),
		edit("a greater right of the same guard", "a.ts", js("  if (!hasOwnerPerms(req, 'view')) {\n"+refuse), "view",
			"change"),
		edit("another test before the same refusal", "a.ts", js("  if (!exists(dir)) {\n"+refuse), "exists(dir)",
			"dir.isThere"),
		edit("a field's validator", "a.go", golang("validate", "\tv.Check(r.Bio, validator.SafeText(9))\n"),
			"\tv.Check(r.Bio, validator.SafeText(9))\n", ""),
		edit("a group that is made in a branch", "a.go",
			golang("mount", "\tg := e.Group(\"\", BasicAuth())\n\tg.GET(\"/a\", a)\n"),
			"\tg := e.Group(\"\", BasicAuth())\n",
			"\tvar g Group\n\tif on {\n\t\tg = e.Group(\"\", BasicAuth())\n\t}\n\tg.Use(logs)\n"),
		edit("a button", "resources/views/note.blade.php", page, "'update'", "'view'"),
		edit("a call in a log", "A.java",
			"class A {\n  void run(String name) {\n    note(sanitizeForLog(name));\n  }\n}\n",
			"sanitizeForLog(name)", "name"),
	})
}

func TestWaysRoundAGuard(t *testing.T) {
	const middleware = "function gate(req, res, next) {\n  if (!req.user) return res.sendStatus(401)\n  next()\n}\n"
	const answer = "def is_allowed(user):\n    try:\n        return ask(user)\n    except Error:\n" +
		"        return False\n"
	const cron = "function run(req) {\n  if (req.token !== SECRET) {\n    throw new Forbidden()\n  }\n  work()\n}\n"
	check(t, slices.Concat(
		ciEdits("lost-safeguard", "a.js", middleware, [][]string{
			{"before the check", "  if (!", "  if (isPreview) return next()\n  if (!",
				"2: makes gate skip its checks if (isPreview)"},
			{"after it", "  next()\n", "  if (isPreview) return next()\n  next()\n"},
		}...),
		ciEdits("lost-safeguard", "a.js", strings.Replace(middleware, "  if", "  if (req.path === OPEN) return next()\n  if", 1),
			[]string{"a way that gets narrower", "OPEN)", "OPEN && isSafe(req.path))"},
			[]string{"or wider", "OPEN)", "OPEN || req.path === HOME)",
				"2: makes gate skip its checks if (req.path === OPEN || req.path === HOME)"}),
		ciEdits("lost-safeguard", "a.py", answer, []string{"failing open", "False", "True",
			"5: changes return False to return True in is_allowed"}),
		ciEdits("lost-safeguard", "b.py", "def can_read(u):\n    if u.mine:\n        return True\n    return False\n",
			[][]string{
				{"no refusal left", "    if u.mine:\n        return True\n    return False", "    return True",
					"2: makes can_read always pass"},
				{"one way fewer", "    if u.mine:\n        return True\n", ""},
			}...),
		ciEdits("lost-safeguard", "b.js", cron, []string{"without a secret", "(req.token", "(SECRET && req.token",
			"2: changes the condition in run to (SECRET && req.token !== SECRET)"}),
		ciEdits("lost-safeguard", "a.rb", "class A\n  before_action :require_login\nend\n",
			[]string{"an exception", "login",
				"login, unless: :api?", "2: narrows a guard of A to before_action :require_login, unless: :api?"}),
		ciEdits("lost-safeguard", "a.ts", "const ADMIN_ROLES = ['owner']\n", [][]string{
			{"a lesser role", "'owner'", "'owner', 'member'",
				"1: adds 'member' to the roles in const ADMIN_ROLES = ['owner', 'member']"},
			{"a greater one", "'owner'", "'owner', 'admin'"},
		}...),
	))
}

func TestGuardsOfFrameworks(t *testing.T) {
	one := func(path, content, from, to, line, title string) example {
		return edit(title, path, content, from, to, lost(path, line, title))
	}
	const fast = "@app.get(\"/a\", dependencies=[Depends(get_current_user)])\ndef read(user: AdminUser):\n" +
		"    return all()\n"
	const object = "function list(user) {\n  const where = {\n    teamId: user.teamId,\n    open: true,\n  }\n" +
		"  return find(where)\n}\n"
	const scoped = "function run(ctx) {\n  throwIfNoAccess({\n    id: ctx.id,\n    scope: 'notes:CUD',\n  })\n" +
		"  work()\n}\n"
	const sql = "package a\nfunc get() {\n\tq := `SELECT a FROM b WHERE id = $1 AND user_id = $2`\n\trun(q)\n}\n"
	const eloquent = "<?php\nfunction show($id) {\n  $a = Site::ownedByTeam()->where('id', $id)->first();\n" +
		"  return $a;\n}\n"
	const mine = "function list(req) {\n  return db.note.findMany({ where: { userId: session.user.id } })\n}\n"
	check(t, []example{
		one("a.py", fast, ", dependencies=[Depends(get_current_user)]", "", "1", "removes get_current_user from read"),
		one("a.py", fast, "AdminUser", "CurrentUser", "2", "replaces AdminUser with CurrentUser in read"),
		one("a.ts", object, "    teamId: user.teamId,\n", "", "3",
			"removes the owner condition teamId: user.teamId from a query in list"),
		one("a.ts", scoped, "notes:CUD", "team:read", "4", "replaces 'notes:CUD' with 'team:read' in run"),
		one("a.ts", mine, "session.user.id", "req.query.userId", "2",
			"replaces userId: session.user.id with userId: req.query.userId in list"),
		one("a.ts", "const get = protectedTeamProcedure.query(run)\n", "Team", "Share", "1",
			"replaces protectedTeamProcedure with protectedShareProcedure in get"),
		one("a.go", sql, " AND user_id = $2", "", "3", "removes the owner condition user_id from a query in get"),
		one("a.go", "package a\nfunc run() {\n\th := authMiddleware(mux)\n\tserve(h)\n}\n", "authMiddleware(mux)",
			"mux", "3",
			"removes authMiddleware(mux) from run"),
		one("a.php", eloquent, "ownedByTeam()->", "", "3", "removes Site::ownedByTeam() from show"),
		one("a.rb", "class A\n  load_and_authorize_resource\n  def a\n  end\nend\n", "  load_and_authorize_resource\n",
			"", "2",
			"removes load_and_authorize_resource from A"),
	})
}

func TestARouteKeepsAGuardThatIsFarAbove(t *testing.T) {
	router := func(other string, between int) string {
		return "package a\nfunc routes() {\n\tapi.Use(requireUser)\n" + other + strings.Repeat("\tprepare()\n", between) +
			"\tapi.HandleFunc(\"/usage\", usage)\n}\n"
	}
	check(t, []example{{
		name: "more between them", before: files{"a.go": router("", 390)},
		after: files{"a.go": router("\tpages.Use(compress)\n", 420)},
	}})
}
