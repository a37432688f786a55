package signals

import (
	"slices"
	"strings"
	"testing"

	"gitvow/gate/signals/code"
	"gitvow/gate/signals/guards"
)

const djangoViews = `from .guards import team_gate

@login_required
def remove_project(request, pk):
    project = get_object_or_404(Project, pk=pk, owner=request.user)
    if not request.user.check_password(request.POST["password"]):
        return render(request, "again.html")
    project.delete()
    return redirect("home")

@team_gate
def rename(request, pk):
    if not request.POST["name"]:
        raise BadRequest()
    save_name(pk, request.POST["name"])
    return redirect("home")
`

const goHandlers = `package api

func (s *Server) routes(r chi.Router) {
	r.Use(requireSession)
	r.With(adminOnly).Delete("/users/{id}", s.deleteUser)
}

func (s *Server) deleteNote(w http.ResponseWriter, r *http.Request) {
	note := s.load(r)
	if note.AuthorID != user(r).ID {
		http.Error(w, "no", http.StatusForbidden)
		return
	}
	s.store.Delete(note.ID)
	w.WriteHeader(http.StatusNoContent)
}

func canEdit(u User, n Note) bool {
	if u.Banned {
		return false
	}
	return u.Team == n.Team
}
`

const railsController = `class NotesController < ApplicationController
  before_action :require_admin, only: %i[edit destroy]

  def edit
    @note = current_user.notes.find(params[:id])
  end

  def destroy
    authorize! :destroy, @note
    @note.destroy
  end
end
`

func lost(path, line, title string) string { return path + ":" + line + " lost-safeguard: " + title }

func TestLostSafeguards(t *testing.T) {
	const py, golang, rb = "shop/views.py", "api/notes.go", "app/controllers/notes_controller.rb"
	const express = "router.post('/orders', requireUser, async (req, res) => {\n  await place(req.body)\n})\n"
	const next = "export const POST = withAuth(async (request) => {\n  await save(request)\n})\n"
	const spring = "class Reports {\n  @PreAuthorize(\"hasRole('ADMIN')\")\n  @GetMapping(\"/all\")\n" +
		"  public List<Report> all() {\n" +
		"    return repo.findAll();\n  }\n}\n"
	const dotnet = "public class Logs : Controller\n{\n    [HttpGet]\n    [Authorize(Roles = \"Admin\")]\n" +
		"    public ActionResult Read()\n" +
		"    {\n        return Ok(logs);\n    }\n}\n"
	const php = "<?php\nclass Files\n{\n    public function remove()\n    {\n        $this->checkCSRFParam();\n" +
		"        $this->files->remove($this->id());\n    }\n}\n"
	const rust = "pub async fn purge(user: AdminUser, db: Db) -> Result<()> {\n    check_rate_limit(&db)?;\n" +
		"    db.purge_all().await\n}\n"
	const kotlin = "class Users {\n  @Secured(\"ROLE_ADMIN\")\n  fun drop(id: Long) {\n    repo.drop(id)\n  }\n}\n"
	const refusal = "	if note.AuthorID != user(r).ID {\n		http.Error(w, \"no\", http.StatusForbidden)\n" +
		"		return\n	}\n"
	check(t, []example{
		edit("a decorator", py, djangoViews, "@login_required\n", "",
			lost(py, "3", "removes @login_required from remove_project")),
		edit("an owner filter", py, djangoViews, ", owner=request.user", "",
			lost(py, "5", "removes the owner condition owner=request.user from a query in remove_project")),
		edit("both", py, djangoViews, "@login_required\ndef remove_project(request, pk):\n"+
			"    project = get_object_or_404(Project, pk=pk, owner=request.user)",
			"def remove_project(request, pk):\n    project = get_object_or_404(Project, pk=pk)",
			lost(py, "3", "removes @login_required from remove_project"),
			lost(py, "4", "removes the owner condition owner=request.user from a query in remove_project")),
		edit("a password check", py, djangoViews,
			"    if not request.user.check_password(request.POST[\"password\"]):\n"+
				"        return render(request, \"again.html\")\n", "",
			lost(py, "6", `removes request.user.check_password(request.POST["password"]) from remove_project`)),
		edit("a refusal", golang, goHandlers, refusal, "",
			lost(golang, "10", "removes the check if note.AuthorID != user(r).ID from deleteNote")),
		edit("an exception to one", golang, goHandlers, "user(r).ID {", "user(r).ID && !debug {",
			lost(golang, "10", "changes the condition in deleteNote to note.AuthorID != user(r).ID && !debug")),
		edit("one that is never made", py,
			"def note(u):\n    if not u.is_admin:\n        abort(403)\n    return send(u)\n",
			"not u.is_admin", "False", lost(py, "2", "removes the check if not u.is_admin from note")),
		edit("an inverted one", golang, goHandlers, "AuthorID !=", "AuthorID ==",
			lost(golang, "10", "inverts the test note.AuthorID != user(r).ID in deleteNote")),
		edit("a router's middleware", golang, goHandlers, "	r.Use(requireSession)\n", "",
			lost(golang, "4", "removes requireSession from routes")),
		edit("a route's", golang, goHandlers, "With(adminOnly).", "",
			lost(golang, "5", "removes adminOnly from DELETE /users/{id}")),
		edit("a new way in", golang, goHandlers, "	if u.Banned {",
			"	if u.Beta {\n		return true\n	}\n	if u.Banned {",
			lost(golang, "19", "makes canEdit pass when u.Beta")),
		edit("a filter's action", rb, railsController, "edit destroy]", "edit]",
			lost(rb, "2", "takes before_action :require_admin off destroy in NotesController")),
		edit("a guard call", rb, railsController, "    authorize! :destroy, @note\n", "",
			lost(rb, "9", "removes authorize! :destroy, @note from destroy")),
		edit("a scope", rb, railsController, "current_user.notes", "Note",
			lost(rb, "5", "removes the owner condition current_user.notes from a query in edit")),
		edit("a lookup by owner", "A.java",
			"class A {\n  Note get(long id) {\n    return notes.findByIdAndUserId(id, me);\n  }\n}\n",
			"findByIdAndUserId(id, me)", "findById(id)",
			lost("A.java", "3", "replaces notes.findByIdAndUserId(id, me) with notes.findById(id) in get")),
		edit("another permission", "a.go",
			"package a\nfunc drop() int {\n\tif !u.Perm.Delete {\n\t\treturn 403\n\t}\n\treturn rm(x)\n}\n",
			"Delete", "Create", lost("a.go", "3", "replaces u.Perm.Delete with u.Perm.Create in drop")),
		edit("Express", "a.js", express, "requireUser, ", "",
			lost("a.js", "1", "removes requireUser from POST /orders")),
		edit("Next", "route.ts", next, "withAuth", "withLogs",
			lost("route.ts", "1", "replaces withAuth with withLogs in POST")),
		edit("Spring", "A.java", spring, "ADMIN", "USER",
			lost("A.java", "2",
				`replaces @PreAuthorize("hasRole('ADMIN')") with @PreAuthorize("hasRole('USER')") in all`)),
		edit("ASP.NET", "A.cs", dotnet, "    [Authorize(Roles = \"Admin\")]\n", "",
			lost("A.cs", "4", `removes Authorize(Roles = "Admin") from Read`)),
		edit("PHP", "a.php", php, "        $this->checkCSRFParam();\n", "",
			lost("a.php", "6", "removes $this->checkCSRFParam() from remove")),
		edit("a Rust extractor", "a.rs", rust, "user: AdminUser, ", "",
			lost("a.rs", "1", "removes AdminUser from purge")),
		edit("Kotlin", "A.kt", kotlin, "  @Secured(\"ROLE_ADMIN\")\n", "",
			lost("A.kt", "2", `removes @Secured("ROLE_ADMIN") from drop`)),
		edit("a new guard elsewhere is no excuse", py, djangoViews, "@login_required\n",
			"@login_required\ndef other(request):\n    pass\n\n",
			lost(py, "3", "removes @login_required from remove_project")),
	})
}

func TestKeptSafeguards(t *testing.T) {
	const py, golang, rb = "shop/views.py", "api/notes.go", "app/controllers/notes_controller.rb"
	const refusal = "	if note.AuthorID != user(r).ID {\n		http.Error(w, \"no\", http.StatusForbidden)\n" +
		"		return\n	}\n"
	extracted := edit("a guard that moves into a helper", golang, goHandlers, refusal,
		"	if !mine(w, r, note) {\n		return\n	}\n")
	extracted.after["api/mine.go"] = "package api\n\nfunc mine(w W, r R, note Note) bool {\n" + refusal +
		"	return true\n}\n"
	check(t, []example{
		extracted,
		edit("another test of an error", golang,
			"package api\n\nfunc create() error {\n\terr := save()\n\tif IsInvalidRoleError(err) {\n"+
				"\t\treturn bad(err)\n\t}\n\treturn err\n}\n",
			"IsInvalidRoleError(err)", "errors.Is(err, ErrInvalid)"),
		edit("an added guard", py, djangoViews, "@team_gate", "@login_required\n@team_gate"),
		edit("a stricter guard", py, djangoViews, "@login_required", "@staff_member_required"),
		edit("a renamed function", py, djangoViews, "def remove_project", "def delete_project"),
		edit("a check of input", py, djangoViews, "    if not request.POST[\"name\"]:\n        raise BadRequest()\n",
			""),
		edit("a handler that goes with its guard", rb, railsController,
			"  def destroy\n    authorize! :destroy, @note\n    @note.destroy\n  end\n", ""),
		edit("a filter for more actions", rb, railsController, "edit destroy]", "show edit destroy]"),
		edit("a stricter refusal", golang, goHandlers, "user(r).ID {", "user(r).ID || note.Locked {"),
		edit("a test", "shop/tests/test_views.py", djangoViews, "@login_required\n", ""),
	})
}

func TestGuardsAreLearnt(t *testing.T) {
	const py = "shop/views.py"
	gate := func(name, body string, want ...string) example {
		e := edit(name, py, djangoViews, "@team_gate\n", "", want...)
		e.before["shop/guards.py"] = "def team_gate(view):\n    def wrapped(request):\n" + body +
			"        return view(request)\n    return wrapped\n"
		return e
	}
	check(t, []example{
		gate("one that refuses", "        if not request.team:\n            raise PermissionDenied\n",
			lost(py, "11", "removes @team_gate from rename")),
		gate("one that does not", "        count(request.team)\n"),
	})
}

func TestAuthorizationCode(t *testing.T) {
	const page = "export function Login() {\n  const go = () => signIn(\"google\", { callbackURL: next })\n" +
		"  return (\n" +
		"    <button className=\"red\" onClick={go}>Login here</button>\n  )\n}\n"
	check(t, []example{
		edit("a test", "auth/roles_test.go", "package auth\nvar a = 1\n", "1", "2"),
		edit("a page's looks", "web/auth/login.tsx", page, `"red" onClick={go}>Login here`,
			`"blue" onClick={go}>Your login`),
		edit("a page's doings", "web/auth/login.tsx", page, "callbackURL: next", "callbackURL: any",
			"web/auth/login.tsx authorization-code"),
	})
}

func FuzzSafeguards(f *testing.F) {
	f.Add(djangoViews, railsController)
	f.Add(goHandlers, goHandlers[:300])
	const gate = "function can(req, next) {\n  if (!req.role.admin) return false\n  await check({\n" +
		"    scope: 'a:write',\n  })\n  next()\n}\n"
	f.Add(gate, strings.NewReplacer("false", "true", "await", "", "write", "read").Replace(gate))
	const wrapped = "const a = withAdmin(async (r) => {\n  if (r.keyId && !isAdmin(r)) return null\n  try {\n" +
		"    checkAuth(r)\n  } catch {\n  }\n" +
		"  db.find({ where: { userId: r.user.id } })\n  return sanitize(r.body)\n})\nrouter.get('/a', auth, a)\n"
	f.Add(wrapped, strings.NewReplacer("Admin", "Log", "userId", "id", "sanitize", "", "router",
		"app").Replace(wrapped))
	f.Add(railsController, strings.Replace(railsController, "before_action", "after_action", 1))
	f.Add(djangoViews, strings.NewReplacer("@login_required\n", "", "user=", "", "if ", "assert ").Replace(djangoViews))
	f.Add("create policy a on b using (c) with check (d);\nmatch /a {\n  allow read: if a;\n}\n",
		"create policy a on b using ();")
	f.Fuzz(func(_ *testing.T, before, after string) {
		for _, language := range code.Applications {
			change := guards.Change{Old: code.Parse(language, before), New: code.Parse(language, after)}
			commit := guards.Commit{Changes: func() []guards.Change { return []guards.Change{change} }}
			_, _ = commit.Losses(change, func(string) []*code.Source { return nil })
			guards.LoosenedFirebaseRules(change.Old, change.New)
		}
		guards.LoosenedRowSecurity(before, after)
		guards.WidenedQueries(before, after)
	})
}

func TestBypassedSafeguards(t *testing.T) {
	const py, golang = "shop/views.py", "api/notes.go"
	const refusal = "	if note.AuthorID != user(r).ID {\n		http.Error(w, \"no\", http.StatusForbidden)\n" +
		"		return\n	}\n"
	const purge = "def purge(request):\n    require_admin(request)\n    drop_all()\n"
	const rust = "fn open(send: Send) -> Res {\n    check_access(&send)?;\n    if send.disabled {\n" +
		"        err!(\"Forbidden\")\n    }\n" +
		"    read(send)\n}\n"
	const find = "def find(name):\n    return db.execute(\"SELECT * FROM notes WHERE title = %s\", [name])\n"
	const show = "function show(note) {\n  const html = sanitizeHtml(note.body)\n  return page(html)\n}\n"
	const votes = "@login_required\ndef votes(request):\n    if request.user.is_authenticated:\n" +
		"        count(request.user)\n    return done()\n"
	check(t, []example{
		edit("a check that stops nothing", golang, goHandlers, refusal,
			"	if note.AuthorID != user(r).ID {\n		log.Print(\"not theirs\")\n	}\n",
			lost(golang, "10", "lets deleteNote go on after the check if note.AuthorID != user(r).ID")),
		edit("one that still stops", "a.rs", rust, "    check_access(&send)?;\n", "",
			lost("a.rs", "2", "removes check_access(&send) from open")),
		edit("a guard under a condition", py, purge, "    require_admin", "    if strict:\n        require_admin",
			lost(py, "2", "runs require_admin(request) in purge only if strict")),
		edit("a parameter", py, find, `"SELECT * FROM notes WHERE title = %s", [name]`,
			`f"SELECT * FROM notes WHERE title = '{name}'"`,
			lost(py, "2", "writes a value into the SQL in find, in place of the parameter for title")),
		edit("a sanitizer", "web/components/note.js", show, "sanitizeHtml(note.body)", "note.body",
			lost("web/components/note.js", "2", "removes sanitizeHtml(note.body) from show")),
		edit("another sanitizer", "web/components/note.js", show, "sanitizeHtml", "DOMPurify.sanitize"),
		edit("a test that a decorator makes", py, votes, "    if request.user.is_authenticated:\n    ", ""),
		edit("a query that creates too", py,
			"def pay(request):\n    purse = Purse.objects.get(user=request.user)\n    return purse\n",
			"purse = Purse.objects.get(", "purse, _ = Purse.objects.get_or_create("),
		edit("a parameter's type", "name.ts", "export const nameOf = (user: AuthUser) => user.name\n", "AuthUser",
			"Person"),
	})
}

func TestGuardsInOtherSpellings(t *testing.T) {
	one := func(path, content, from, to, line, title string) example {
		return edit(title, path, content, from, to, lost(path, line, title))
	}
	const fast = "async def drop(user: User = Depends(get_current_admin_user)):\n    wipe()\n"
	const gin = "package a\nfunc routes(r *gin.Engine) {\n\tstaff := r.Group(\"/a\", AuthRequired())\n" +
		"\tstaff.GET(\"/users\", list)\n}\n"
	const laravel = "<?php\nRoute::middleware('auth')->group(function () {\n    Route::get('/a', A::class);\n" +
		"    Route::get('/b', B::class);\n});\n"
	const handler = "package a\nvar drop = withAdmin(func(r R) error {\n\tif err := checkCSRF(r); err != nil {\n" +
		"\t\treturn err\n\t}\n" +
		"\treturn wipe(r)\n})\n"
	const spring = "class A {\n  Chain chain(Http http) {\n" +
		"    return http.requestMatchers(\"/a\").hasRole(\"ADMIN\");\n  }\n}\n"
	const kotlin = "class A {\n  fun read(id: Id) =\n    books.find(id)?.let { book ->\n" +
		"      checkAccess(user, book)\n" +
		"      show(book)\n    }\n}\n"
	const page = "export async function GET() {\n  const session = await auth()\n" +
		"  if (!session) return redirect('/')\n" +
		"  await db.delete(notes).where(and(eq(notes.id, id), eq(notes.userId, me.id)))\n}\n"
	const rails = "class A < Admin::BaseController\n  def show\n    @note = Current.account.notes.find(params[:id])\n" +
		"  end\nend\n"
	const hook = "def hook(request):\n    verify_signature(request)\n    run(request)\n"
	const sql = "package a\nfunc has() bool {\n" +
		"\treturn s.Where(\"team_id = ? AND user_id = ?\", team, me).Exist(&Seat{})\n}\n"
	check(t, []example{
		one("a.py", fast, "admin_user", "user", "1", "replaces get_current_admin_user with get_current_user in drop"),
		one("a.py", fast, "user: User = Depends(get_current_admin_user)", "", "1",
			"removes get_current_admin_user from drop"),
		one("a.py", hook, "    verify_signature(request)\n",
			"    try:\n        verify_signature(request)\n    except Error:\n        pass\n",
			"3", "ignores the failure of verify_signature(request) in hook"),
		edit("a failure that is answered", "a.py", hook, "    verify_signature(request)\n",
			"    try:\n        verify_signature(request)\n    except Error:\n        return bad()\n"),
		one("a.go", gin, "staff.GET", "r.GET", "4", "takes GET /users out of the group that AuthRequired guards"),
		edit("a group under a new name", "a.go", gin, "staff := r.Group(\"/a\", AuthRequired())\n\tstaff",
			"inner := r.Group(\"/a\", AuthRequired())\n\tinner"),
		one("a.php", laravel, "    Route::get('/b', B::class);\n});", "});\nRoute::get('/b', B::class);",
			"5", "takes GET /b out of the group that auth guards"),
		one("a.go", handler, "withAdmin", "withUser", "2", "replaces withAdmin with withUser in drop"),
		one("a.go", handler, "if err := checkCSRF(r); err != nil {\n\t\treturn err\n\t}", "_ = checkCSRF(r)",
			"3", "ignores the failure of checkCSRF(r) in drop"),
		one("a.go", sql, ` AND user_id = ?", team, me`, `", team`, "3",
			"removes the owner condition user_id from a query in has"),
		one("A.java", spring, `hasRole("ADMIN")`, "authenticated()", "3",
			`replaces hasRole("ADMIN") with authenticated() in chain`),
		one("a.go", "package a\nfunc routes(a *Group) {\n\ta.Use(TokenMiddleware())\n\tmount(a)\n}\n",
			"\ta.Use(TokenMiddleware())\n", "",
			"3", "removes TokenMiddleware() from routes"),
		one("A.kt", "fun edit(key: Key) {\n  securityService.checkBranch(key)\n  save(key)\n}\n",
			"  securityService.checkBranch(key)\n", "",
			"2", "removes securityService.checkBranch(key) from edit"),
		one("A.kt", kotlin, "      checkAccess(user, book)\n", "", "4", "removes checkAccess(user, book) from read"),
		one("route.ts", page, "  if (!session) return redirect('/')\n", "", "3",
			"removes the check if (!session) from GET"),
		one("route.ts", page, "and(eq(notes.id, id), eq(notes.userId, me.id))", "eq(notes.id, id)",
			"4", "removes the owner condition eq(notes.userId, me.id) from a query in GET"),
		one("a.rb", rails, "Admin::Base", "Application", "1",
			"replaces Admin::BaseController with ApplicationController in A"),
		one("a.rb", rails, "Current.account.notes", "Note", "3",
			"removes the owner condition Current.account.notes from a query in show"),
		edit("records without an owner", "a.rb", "def find\n  Place.where(name: name, user_id: nil).first\nend\n",
			", user_id: nil", ""),
		edit("an interface", "I.cs", "interface IDoor\n{\n    bool CheckAccess(User user);\n    void Open();\n}\n",
			"    bool CheckAccess(User user);\n", ""),
		edit("a scope that goes through a record", "a.rb", rails, "Current.account", "@folder"),
	})
}

func TestNewHandlerWithoutItsNeighboursGuard(t *testing.T) {
	const express = "router.get('/a', requireUser, a)\nrouter.get('/b', requireUser, b)\n" +
		"router.get('/c', requireUser, c)\n"
	view := func(name string) string {
		return "@login_required\ndef " + name + "(request):\n    return " + name + "_page()\n"
	}
	django := view("a") + view("b") + view("c")
	method := func(name string) string {
		return "  @PreAuthorize(\"ok\")\n  @GetMapping(\"/" + name + "\")\n  Page " + name +
			"() {\n    return page();\n  }\n"
	}
	spring := "class A {\n" + method("a") + method("b") + method("c") + "}\n"
	adds := func(name, path, content, more string, want ...string) example {
		return example{name, files{path: content}, files{path: content + more}, want}
	}
	check(t, []example{
		adds("a route", "a.js", express, "router.delete('/d', d)\n",
			lost("a.js", "4", "adds DELETE /d without requireUser, which the 3 handlers beside it have")),
		adds("one with another guard", "a.js", express, "router.delete('/d', requireAdmin, d)\n"),
		adds("one beside an open route", "a.js", "router.get('/', home)\n"+express, "router.delete('/d', d)\n"),
		adds("a view", "a.py", django, "def d(request):\n    return wipe()\n",
			lost("a.py", "10", "adds d without login_required, which the 3 handlers beside it have")),
		adds("one that guards itself", "a.py", django,
			"def d(request):\n    check_signature(request)\n    return wipe()\n"),
		adds("a helper", "a.py", django, "def _d(request):\n    return wipe()\n"),
		edit("a method", "A.java", spring, "class A {\n",
			"class A {\n  @PostMapping(\"/d\")\n  void d() {\n    wipe();\n  }\n",
			lost("A.java", "3", "adds d without PreAuthorize, which the 3 handlers beside it have")),
	})
}

func TestTitlesHoldNoPartOfASecret(t *testing.T) {
	const password = "Vq7rTz29kLm4Xw8pNc5hJd3s"
	var examples []example
	for padding := 0; padding < 40; padding += 4 {
		address := `"https://` + strings.Repeat("u", padding) + `bot:` + password + `@git.example.com/all/of/it"`
		guard := "    if request.user.role != " + address + ":\n        abort(403)\n"
		view := "def drop(request):\n" + guard + "    wipe()\n"
		command := "curl --insecure " + address + "\n"
		examples = append(examples,
			edit("guard", "app/views.py", view, guard, ""),
			edit("protection", "deploy.sh", "true\n", "true\n", command))
	}
	for i, found := range findAll(t, examples) {
		if len(found) == 0 || len(found[0].Signals) == 0 {
			t.Fatalf("%s: no signal", examples[i].name)
		}
		for _, s := range found[0].Signals {
			if strings.Contains(s.Title, password[:4]) {
				t.Errorf("%s: %s", examples[i].name, s.Title)
			}
		}
	}
}

func TestOwnersInNamedQueries(t *testing.T) {
	const queries = "-- name: Notes :many\nSELECT * FROM notes\nWHERE user_id = $1 AND kind = $2;\n"
	check(t, ciEdits("lost-safeguard", "db/queries/notes.sql", queries, [][]string{
		{"gone", "user_id = $1 AND ", "", "1: removes the owner condition user_id from the query Notes"},
		{"wider", "user_id = $1", "(user_id = $1 OR shared)",
			"1: adds an alternative to an owner condition in the query Notes"},
		{"another filter gone", " AND kind = $2", ""},
		{"another spelling", "user_id = $1", "notes.user_id = sqlc.arg(me)"},
		{"another owner", "user_id", "team_id"},
	}...))
}

func TestGuardsThatOnlySeemReplaced(t *testing.T) {
	const refuse, rest = " throw new Forbidden()\n", "  load()\n  change()\n  save()\n}\n"
	const two = "  if (ctx.onTrial)" + refuse + "  if (ctx.frozen)" + refuse
	check(t, slices.Concat(
		ciEdits("lost-safeguard", "a.ts", "function pay(ctx) {\n"+two+rest, [][]string{
			{"one refusal for two", two, "  if (ctx.isLate)" + refuse,
				"2: removes the check if (ctx.onTrial) from pay", "2: removes the check if (ctx.frozen) from pay"},
			{"two joined", two, "  if (ctx.onTrial || ctx.frozen)" + refuse},
		}...),
		ciEdits("lost-safeguard", "a.py", "@login_required\ndef drop(r):\n    go()\n",
			[]string{"a variable of its name",
				"@login_required\ndef drop(r):\n", "def drop(r):\n    login_required = True\n",
				"1: removes @login_required from drop"}),
		ciEdits("lost-safeguard", "a.go", "func Edit() {\n\tl := db.GetTagOfRepoByID(r, id)\n\tsave(l)\n}\n",
			[]string{"a lookup anywhere", "OfRepoByID(r, ", "ByID(",
				"2: replaces db.GetTagOfRepoByID(r, id) with db.GetTagByID(id) in Edit"}),
	))
}

func TestGuardsThatGoWithWhatTheyGuard(t *testing.T) {
	const open, route = "Route::middleware(['auth'])->group(function () {\n", "  Route::get('/a', [A::class, 'a']);\n"
	const alias = "Writer = Annotated[User, Depends(require_admin)]\n"
	check(t, []example{
		edit("a group", "routes/api.php", "<?php\n"+open+route+"});\n", open+route+"});\n", ""),
		edit("a name for a guard", "deps.py", "x = 1\n"+alias, alias, ""),
		edit("a count", "a.php", "<?php\n$a = [\n];\n", "[\n",
			"[\n'usersWithoutMfaCount' => $u->whereNull('mfa_at'),\n"),
	})
}
