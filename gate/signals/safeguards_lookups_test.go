package signals

import (
	"strings"
	"testing"
)

func TestARecordFetchedForAnyone(t *testing.T) {
	const helpers = "def note_write(request, note_id):\n    return Note.objects.get(pk=note_id, owner=request.user)\n\n" +
		"def note_read(request, note_id):\n    return Note.objects.get(pk=note_id)\n\n" +
		"def page_write(request, note_id):\n    return note_write(request, note_id).page\n\n"
	view := func(fetch string) string {
		return "def edit(request, note_id):\n    note = " + fetch + "\n    return show(note)\n\n" + helpers
	}
	python := func(from, to string, titles ...string) example {
		return becomes("a.py", view(from), view(to), titles...)
	}
	const scoped, bare = "note_write(request, note_id)", "Note.objects.get(pk=note_id)"
	const script = "async function open(userId, noteId) {\n  const note = await loadNote({ userId, noteId })\n" +
		"  return show(note)\n}\n"
	const query = "db.note.findFirst({ where: { id: noteId } })"
	check(t, []example{
		python(scoped, bare, "2 replaces "+scoped+" with "+bare+" in edit"),
		python(scoped, "note_read(request, note_id)", "2 replaces "+scoped+" with note_read(request, note_id) in edit"),
		python("page_write(request, note_id)", bare, "2 replaces page_write(request, note_id) with "+bare+" in edit"),
		python("note_read(request, note_id)", bare),
		python("note_read(request, note_id)", scoped),
		python(scoped, "Note.objects.get(pk=note_id, owner=request.user)"),
		python(scoped, bare+"\n    keep_to(note, request.user)"),
		python(scoped, "db.execute(statement)"),
		python("create_note(user, note_id)", bare),
		swaps("a.ts", script, "loadNote({ userId, noteId })", query, "2 replaces loadNote with db.note.findFirst in open"),
		swaps("a.ts", script, "loadNote({ userId, noteId })", "db.note.findFirst({ where: { id: noteId, userId } })"),
	})
}

func TestARouteAtTheEndOfAChain(t *testing.T) {
	const chain = "secured\n  .access(byHandler({\n    reason: 'a',\n  }))\n  .get('/feed', async (c) => {\n    return read(c)\n  })\n"
	const short = "secured.access(byHandler('a')).get('/feed', async (c) => {\n  return read(c)\n})\n"
	check(t, []example{
		becomes("a.ts", short, chain),
		becomes("a.ts", short+"serve(secured)\n", strings.Replace(chain, "secured", "open", 1)+"serve(secured)\n",
			"5 moves GET /feed from secured to open"),
	})
}

func TestAWayRoundAGuardMayGo(t *testing.T) {
	const open = "\tif r.Path == profilePath {\n\t\treturn nil\n\t}\n"
	const closed = "\tif !r.User.Admin {\n\t\treturn ErrForbidden\n\t}\n"
	const guard = "package a\nfunc checkAccess(r Request) error {\n" + open + closed + "\treturn nil\n}\n"
	check(t, []example{
		loses("a.go", guard, open),
		loses("a.go", guard, closed, "6 removes the check if !r.User.Admin from checkAccess"),
	})
}
