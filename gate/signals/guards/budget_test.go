package guards

import (
	"slices"
	"strings"
	"testing"

	"gitvow/gate/signals/code"
)

// Wherever the work runs out, the losses must be all of them or be said not to be.
func TestWorkThatRunsOutIsSaidTo(t *testing.T) {
	const view = "@login_required\ndef %s(request):\n    return show()\n"
	views := strings.ReplaceAll(view, "%s", "a") + strings.ReplaceAll(view, "%s", "b") +
		strings.ReplaceAll(view, "%s", "c")
	for _, edit := range []struct {
		language       *code.Language
		text, from, to string
	}{
		{code.Python, "def f(u):\n    run('SELECT a FROM b WHERE id = %s', u)\n", "%s', u", "{u}'"},
		{code.Python, "def f(u):\n    a = Note.objects.filter(id=1, owner=u)\n    show(a)\n", ", owner=u", ""},
		{code.Python, "def f(u):\n    if not u.is_admin:\n        abort(403)\n    go()\n", "is_admin",
			"is_admin and not u.beta"},
		{code.Python, "def f(u):\n    require_admin(u)\n    go()\n", "require_admin(u)", "send_mail(u)"},
		{code.Python, "class V(View):\n    a = 1\n    def has_permission(self):\n        return b\n",
			"def has_permission(self):\n        return b", ""},
		{code.Python, views + "# more\n", "# more", "def d(request):\n    return drop()"},
		{code.Ruby, "class A\n  before_action :require_admin\n  def drop\n    1\n  end\nend\n", "admin",
			"admin, except: [:drop]"},
		{code.Go, "package a\nfunc f() {\n\tg := r.Group(requireAdmin)\n\tg.GET(\"/a\", list)\n}\n", "g.GET", "r.GET"},
	} {
		change := Change{
			Old: code.Parse(edit.language, edit.text),
			New: code.Parse(edit.language, strings.Replace(edit.text, edit.from, edit.to, 1)),
		}
		judged := func(work budget) ([]Loss, bool) {
			c := Commit{Changes: func() []Change { return []Change{change} }}
			return c.lossesWithin(work, change, func(string) []*code.Source { return nil })
		}
		all, isWhole := judged(budget{})
		if len(all) == 0 || !isWhole {
			t.Errorf("%q: got %v, whole %v", edit.text, all, isWhole)
		}
		for left := range 400 {
			if found, isWhole := judged(budget{spent: mostWork - left}); isWhole && !slices.Equal(found, all) {
				t.Errorf("%q with %d left: got %v, want %v", edit.text, left, found, all)
			}
		}
	}
}
