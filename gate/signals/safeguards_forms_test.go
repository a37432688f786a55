package signals

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gitvow/gate/signals/code"
	"gitvow/gate/signals/guards"
)

// loses is the example in which some text goes from a file. Each title begins with its line.
func loses(path, content, text string, titles ...string) example {
	return swaps(path, content, text, "", titles...)
}

func swaps(path, content, from, to string, titles ...string) example {
	return becomes(path, content, edit(path, path, content, from, to).after[path], titles...)
}

// losesFirst is the example in which a Python handler loses its first statement.
func losesFirst(statement string, titles ...string) example {
	return becomes("a.py", handler("run", statement, "note.save()"), handler("run", "note.save()"), titles...)
}

func TestFormsOfGuards(t *testing.T) {
	const trailing = "package a\nfunc routes() {\n\te.Group(func(g G) {\n\t\tg.GET(list)\n\t}, requireAdmin)\n}\n"
	const fastify = "app.route({\n  url: '/a',\n  preHandler: [requireAdmin],\n  handler: list,\n})\n"
	const laravel = "<?php\nRoute::get('/a', [A::class, 'list'])->middleware('auth');\n"
	const verdict = "function f(u, n) {\n  const allowed = u.active && n.ownerId === u.id\n" +
		"  if (!allowed) throw new Forbidden()\n  go(n)\n}\n"
	const ruby = "def can_edit?(user)\n  log\n  user.active? && user.team == team\nend\n"
	const unless = "def drop\n  head :forbidden unless note.mine\n  note.drop\nend\n"
	const lasts = "def drop(u):\n    if u.level > 2:\n        return wipe()\n    raise Forbidden()\n"
	const view = "class V(View):\n    permission_required = [\n        'a.change',\n    ]\n    model = A\n"
	const page = "export function Page(u) {\n  if (!isAdmin(u)) {\n    redirect('/')\n  }\n  return show(u)\n}\n"
	const negated = "function f(u) {\n  if (!(await u.paid && u.active)) {\n    throw new Forbidden()\n  }\n  go(u)\n" +
		"}\n"
	check(t, []example{
		loses("a.go", trailing, ", requireAdmin", "5 removes requireAdmin from routes"),
		loses("a.js", fastify, "  preHandler: [requireAdmin],\n", "3 removes requireAdmin from app.route({"),
		loses("web.php", laravel, "->middleware('auth')", "2 removes 'auth' from GET /a"),
		loses("a.ts", verdict, " && n.ownerId === u.id", "2 removes the test n.ownerId === u.id from f"),
		loses("a.rb", ruby, " && user.team == team", "3 removes the test user.team == team from can_edit?"),
		loses("a.rb", unless, "  head :forbidden unless note.mine\n", "2 removes the check unless note.mine from drop"),
		swaps("a.py", lasts, "> 2:", "> 2 or u.beta:", "2 changes the condition in drop to u.level > 2 or u.beta"),
		loses("a.py", view, "    permission_required = [\n        'a.change',\n    ]\n",
			"2 removes permission_required from V"),
		loses("page.tsx", page, "  if (!isAdmin(u)) {\n    redirect('/')\n  }\n", "2 removes isAdmin(u) from Page"),
		loses("a.ts", negated, " && u.active", "2 removes the test u.active from f"),
		swaps("a.ts", negated, "&&", "||", "2 changes the condition in f to (!(await u.paid || u.active))"),
		loses("a.py", "@guarded(require_admin)\ndef f(u):\n    go(u)\n", "require_admin",
			"1 removes require_admin from f"),
		losesFirst("if not request.user.is_staff:\n        raise Http404()",
			"2 removes the check if not request.user.is_staff from run"),
		losesFirst("if find_by_id_and_team(note) is None:\n        raise Http404()",
			"2 removes the check if find_by_id_and_team(note) is None from run"),
		losesFirst("ok = is_admin(request)\n    if not ok:\n        raise Forbidden()",
			"2 removes the check if not ok from run"),
		losesFirst("note = get_accessible_note(request)", "2 removes get_accessible_note(request) from run"),
		losesFirst("note = permitted_notes(request)", "2 removes permitted_notes(request) from run"),
		losesFirst("if note.legacy_owner:\n        return"),
		losesFirst("if request.bypass_auth:\n        return"),
		losesFirst("if note.user_type == UserType.Bot:\n        return"),
		losesFirst("if note.verb == 1:\n        raise MethodNotAllowed()"),
		losesFirst("if can_retry(note) or has_session(note):\n        wait()"),
		losesFirst("note.path = safe_path()"),
	})
}

func TestLostOverrides(t *testing.T) {
	const method = "    def %s(self, request):\n        if not request.user.is_staff:\n" +
		"            raise PermissionDenied()\n"
	class := func(methods ...string) string {
		return "class V(View):\n    model = A\n" + strings.Join(methods, "")
	}
	dispatch, authorize := fmt.Sprintf(method, "dispatch"), fmt.Sprintf(method, "authorize")
	const caller = "    def get(self, request):\n        self.authorize(request)\n        return show()\n"
	const ruby = "class A\n  def validate_owner\n    raise Forbidden unless mine\n  end\n  def b\n    1\n  end\nend\n"
	check(t, []example{
		becomes("a.py", class(dispatch), class(), "2 removes the guard method dispatch from V"),
		becomes("a.py", class(dispatch), class("    permission_classes = [IsAdminUser]\n")),
		becomes("a.py", class("    def dispatch(self):\n        return show()\n"), class()),
		becomes("a.py", class(caller, authorize), class(caller)),
		loses("a.rb", ruby, "  def validate_owner\n    raise Forbidden unless mine\n  end\n"),
	})
}

func TestGuardsThatMove(t *testing.T) {
	const guard, refusal = "require_admin(request)", "if note.owner_id != request.user_id:\n        raise Forbidden()"
	moves := func(was, is, inHelper string) example {
		return becomes("a.py", handler("wipe", was, "note.drop()"), handler("wipe", is, "note.drop()")+
			handler("prepare", inHelper))
	}
	const class = "%sclass A {\n  %svoid drop() {\n    wipe();\n  }\n}\n"
	const secured, roles = "@Secured(\"ADMIN\")\n", "@RolesAllowed(\"ADMIN\")\n"
	const route = "router.get('/a', %slist)\nfunction list(req) {\n%s  return all()\n}\n"
	outer := func(lines ...string) string { return handler("outer", append(lines, "wipe(request, note)")...) }
	const tested = "ok = has_access(note)\n    if not ok:\n        raise Forbidden()"
	const loads = "row = load_row(note)\n    if row.hidden:\n        raise Forbidden()"
	check(t, []example{
		moves(guard, "prepare(request, note)", "require_staff(request)"),
		moves(refusal, "prepare(request, note)", "assert note.owner_id == request.user_id"),
		becomes("a.py", "@login_required\n"+handler("wipe", "note.drop()"),
			"@wrap\n"+handler("wipe", "note.drop()")+"def wrap(f):\n    return LoginRequired(f)\n"),
		becomes("A.java", fmt.Sprintf(class, secured, secured+"  "), fmt.Sprintf(class, secured, "")),
		becomes("A.java", fmt.Sprintf(class, "", secured+"  "), fmt.Sprintf(class, roles, "")),
		becomes("a.js", fmt.Sprintf(route, "requireAdmin, ", ""), fmt.Sprintf(route, "", "  requireAdmin(req)\n")),
		becomes("a.py", outer()+handler("wipe", guard, "note.drop()"),
			outer("prepare(request)")+handler("wipe", "note.drop()")+handler("prepare", "require_staff(request)")),
		becomes("a.py", handler("wipe", tested, "note.drop()")+handler("has_access", "return mine(note)"),
			handler("wipe", "has_access(note)", "note.drop()")+handler("has_access", "mine(note)")),
		becomes("a.py", handler("wipe", loads, "note.drop()")+handler("load_row", "return find(note)"),
			handler("wipe", "row = load_row(note)", "note.drop()")+handler("load_row", guard, "return find(note)")),
		becomes("a.py", handler("wipe", refusal, "note.drop()"),
			handler("wipe", "if not fits(note, request):\n        raise Forbidden()", "note.drop()")+
				handler("fits", "return same(note)")),
		becomes("a.py", handler("wipe", "try:\n        "+guard, guard, "note.drop()"),
			handler("wipe", "try:\n        "+guard, "note.drop()")),
		becomes("a.py", handler("wipe", "mine = note.team == request.team", "if not mine:\n        raise Forbidden()",
			"note.drop()"),
			handler("wipe", "if note.team != request.team:\n        return deny()", "note.drop()")),
	})
}

func TestGuardsThatGiveWay(t *testing.T) {
	const guarded = "def wipe(u):\n    if not u.is_admin:\n        raise Forbidden()\n    load()\n    drop()\n"
	const ruby = "class A < B\n  before_action :require_admin, except: [:list]\n%s  def list\n    1\n  end\n" +
		"  def drop\n    2\n  end\n" +
		"  private\n  def load\n    3\n  end\nend\n"
	filter := fmt.Sprintf(ruby, "")
	const chi = "package a\nfunc mw(w W, r R) {\n%s\tif !r.Signed {\n\t\tforbidden(w)\n\t\treturn\n\t}\n" +
		"\tnext.ServeHTTP(w, r)\n}\n"
	const checks = "package a\nfunc checkAccess(u U) error {\n%s\tif !u.Paid {\n\t\treturn ErrForbidden\n\t}\n" +
		"\treturn nil\n}\n"
	const asks = "def can_edit(u):\n    if u.banned:\n        return False\n    return u.owns()\n"
	const sql = "package a\nfunc get() {\n\tq := \"SELECT a FROM b WHERE n.owner.id = $1 AND id = $2\"\n\trun(q)\n}\n"
	check(t, []example{
		becomes("a.py", guarded, "@login_required\ndef wipe(u):\n    load()\n    drop()\n",
			"1 replaces u.is_admin with @login_required in wipe"),
		swaps("a.py", "@jwt_auth\ndef wipe(u):\n    drop()\n", "jwt_auth", "maybe_auth",
			"1 replaces @jwt_auth with @maybe_auth in wipe"),
		swaps("a.py", handler("wipe", "require_role('admin')", "note.drop()"), "'admin'", "wanted"),
		swaps("a.rb", filter, "[:list]", "[:list, :drop, :load]", "2 takes before_action :require_admin off drop in A"),
		becomes("a.rb", filter, strings.Replace(fmt.Sprintf(ruby, "  before_action :require_owner, only: [:drop]\n"),
			":list", ":list, :drop", 1)),
		becomes("a.go", fmt.Sprintf(chi, ""),
			fmt.Sprintf(chi, "\tif r.Debug {\n\t\tnext.ServeHTTP(w, r)\n\t\treturn\n\t}\n"),
			"3 makes mw skip its checks if r.Debug"),
		becomes("a.go", fmt.Sprintf(checks, ""), fmt.Sprintf(checks, "\tif u.Beta {\n\t\treturn nil\n\t}\n"),
			"3 makes checkAccess skip its checks if u.Beta"),
		swaps("a.py", asks, "    if u.banned", "    return True\n    if u.banned", "2 adds return True to can_edit"),
		swaps("a.go", sql, "n.owner.id = $1 AND id = $2", "id = $1",
			"3 removes the owner condition owner.id from a query in get"),
	})
}

func TestPropertiesGoWithTheirObject(t *testing.T) {
	const entry = "  {\n    name: 'wipe',\n    run: wipe,\n    requiredRole: 'admin',\n  },\n"
	const list = "export const tools = [\n" + entry + "  other,\n]\n"
	const routes = "package a\nfunc routes() {\n\tmount(\"/a\", Use(requireAdmin), list)\n\tserve()\n}\n"
	check(t, []example{
		loses("a.ts", list, entry),
		loses("a.ts", list, "    requiredRole: 'admin',\n", "5 removes requiredRole: 'admin' from tools"),
		loses("a.go", routes, "\tmount(\"/a\", Use(requireAdmin), list)\n"),
	})
}

func TestCleaningThatGoes(t *testing.T) {
	const show = "def show(body):\n    text = sanitize(body)\n    return page(title, text)\n"
	const page = "def page(title, text):\n    return wrap(%s)\n"
	const bare = "def show(body):\n    return page(title, body)\n"
	check(t, []example{
		becomes("a.py", show, bare, "2 removes sanitize(body) from show"),
		becomes("a.py", show+fmt.Sprintf(page, "text"), bare+fmt.Sprintf(page, "escape(text)")),
		swaps("a.py", "def show():\n    return page(escape('<'), a)\n", "escape('<')", "'&lt;'"),
	})
}

func TestDefinedGuards(t *testing.T) {
	const refusal = "if not note.mine:\n        raise Forbidden()"
	source := code.Parse(code.Python, handler("ensure_mine", refusal)+handler("wipe_note", refusal)+
		handler("check_size", "return 1")+
		handler("group_required", "return user_passes_test(note)")+
		handler("log_middleware", "if '/admin/' in request.path:\n        return note"))
	if got, want := guards.Defined(source), []string{"ensure_mine", "group_required"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestGuardsThatOthersGain(t *testing.T) {
	const class, filter = "class %s < %s\n%s  def drop\n    1\n  end\nend\n", "  before_action :require_admin\n"
	moves := func(other string, titles ...string) example {
		e := becomes("a.rb", fmt.Sprintf(class, "Notes", "Shared", filter), fmt.Sprintf(class, "Notes", "Shared", ""),
			titles...)
		e.before["b.rb"], e.after["b.rb"] = fmt.Sprintf(class, other, "Root", ""),
			fmt.Sprintf(class, other, "Root", filter)
		return e
	}
	const route = "router.get('/a', requireAdmin, list)\n"
	installs := func(had string, titles ...string) example {
		e := loses("a.js", route, "requireAdmin, ", titles...)
		e.after["b.js"] = had + "app.use(requireAdmin)\n"
		if had != "" {
			e.before["b.js"] = had
		}
		return e
	}
	check(t, []example{
		moves("Shared"),
		moves("ApplicationController"),
		moves("Users", "2 removes before_action :require_admin from Notes"),
		installs("app.use(json)\n"),
		installs("", "1 removes requireAdmin from GET /a"),
		becomes("a.js", route+"function other(r) {\n  go()\n}\n",
			"router.get('/a', list)\nfunction other(r) {\n  requireAdmin(r)\n  go()\n}\n",
			"1 removes requireAdmin from GET /a"),
		becomes("a.py", handler("wipe", "require_role('admin')", "go()")+handler("tidy", "sweep()"),
			handler("wipe", "go()")+handler("tidy", "require_role('user')", "sweep()"),
			"2 removes require_role('admin') from wipe"),
	})
}

func TestRarerForms(t *testing.T) {
	const generic = "class A\n{\n    [Authorize<AdminRequirement>]\n    public void Drop()\n    {\n        Wipe();\n" +
		"    }\n}\n"
	const show = "class A\n  def show\n    @note = current_user.notes.find(params[:id])\n    render @note\n  end\nend\n"
	const shared = "class A\n  def show\n    @note = Note.find(@notes.id)\n    render @note\n  end\n" +
		"  def set_notes\n    @notes = current_user.notes\n  end\nend\n"
	const lambda = "authenticate :user, lambda { |u|\n  u.admin?\n} do\n  mount Jobs\n  get 'a'\nend\n"
	const sql = "package a\nfunc get() {\n\trun(\"SELECT a FROM b WHERE user_id = $1 AND id = $2 AND c = $3\")\n}\n"
	const routes = "package a\nfunc routes() {\n\tapi.add(\"/a\", Use(requireAdmin))\n\tserve()\n}\n"
	const caught = "def f(u):\n    require_admin(u)\n    go()\n"
	const mixed = "function f(u) {\n  if ((!u.isAdmin && !u.mine) || u.locked) {\n    throw new Forbidden()\n  }\n" +
		"  go(u)\n}\n"
	long := "if note.big:\n" + strings.Repeat("        step()\n", 14) + "        raise Forbidden()"
	deep := "if " + strings.Repeat("(", 40) + "not u.is_admin" + strings.Repeat(")", 40) +
		":\n        raise Forbidden()"
	check(t, []example{
		loses("A.cs", generic, "    [Authorize<AdminRequirement>]\n",
			"3 removes Authorize<AdminRequirement> from Drop"),
		becomes("a.rb", show, shared),
		becomes("routes.rb", lambda, strings.Replace(lambda, "  mount Jobs\n", "", 1)+"mount Jobs\n",
			"6 takes mount Jobs out of the group that authenticate guards"),
		swaps("a.go", sql, "user_id = $1 AND id = $2 AND c = $3", "id = $1 AND c = $2",
			"3 removes the owner condition user_id from a query in get"),
		loses("a.go", routes, "\tapi.add(\"/a\", Use(requireAdmin))\n"),
		swaps("a.py", caught, "require_admin(u)",
			"try:\n        require_admin(u)\n    except Denied as e:\n        raise Hidden()"),
		swaps("a.ts", mixed, "|| u.locked", "|| u.locked || (u.fresh && u.odd)"),
		swaps("a.py", handler("f", "require_role('admin')", "go()"), "require_role('admin')", "enter(role='admin')"),
		swaps("a.py", handler("f", "check_permission(note, 'admin')", "go()"), "'admin'", "{'all': True}"),
		swaps("a.py", handler("f", "can_edit(note) and go()", "go()"), "can_edit", "can_view",
			"2 replaces can_edit(note) with can_view(note) in f"),
		swaps("a.py", "def f():\n    invite(permissions, role='admin')\n", "'admin'", "'member'"),
		swaps("a.py", "def f():\n    a = request.GET.get(page, user_id=1)\n    b = names.get('a', user_id=1)\n",
			", user_id=1", ""),
		losesFirst("answer = verify_signature(request)\n    if not answer:\n        raise Forbidden()",
			"2 removes verify_signature(request) from run"),
		losesFirst("return_value = use(safe_url(note), 1)\n    keep(return_value)",
			"2 removes safe_url(note) from run"),
		losesFirst("if request.auth is None:\n        return"),
		losesFirst(long),
		losesFirst(deep, "2 removes the check if "+strings.Repeat("(", 40)+"not u.is_admin"+strings.Repeat(")", 12)+
			"… from run"),
	})
}
