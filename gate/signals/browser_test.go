package signals

import "testing"

func TestServerCodeInFoldersOfPages(t *testing.T) {
	const guard = "  requireAdmin(user)\n"
	const body = "export function wipe(user) {\n" + guard + "  drop()\n}\n"
	quiet := func(path, head string) example { return edit(path, path, head+"\n"+body, guard, "") }
	told := func(path, head string) example {
		return edit(path, path, head+"\n"+body, guard, "", lost(path, "3", "removes requireAdmin(user) from wipe"))
	}
	check(t, []example{
		quiet("src/hooks/notes.ts", "import { useState } from 'react'"),
		quiet("src/lib/useNotes.ts", ""),
		quiet("src/lib/notes.ts", "'use client'"),
		quiet("src/main/webapp/notes.js", ""),
		told("src/hooks/notes.ts", "import { Forbidden } from '@feathersjs/errors'"),
		told("src/stores/notes.js", "const mongoose = require('mongoose')"),
		told("src/components/actions.ts", `"use server"`),
		told("src/components/list.tsx", `import "server-only"`),
		told("app/public/route.ts", ""),
		told("functions/_backend/public/notes.ts", ""),
		told("apps/webapp/notes.ts", ""),
		told("src/use-case.ts", ""),
		edit("a file that newly says it is a client's", "a.ts", body, "export function wipe(user) {\n"+guard,
			"'use client'\nexport function wipe(user) {\n", lost("a.ts", "3", "removes requireAdmin(user) from wipe")),
	})
}

func TestProgramsNamedLikeTools(t *testing.T) {
	const call = "get(url, verify=False)\n"
	told := func(path string) example { return weakens(path, "", call, "1 turns off verification: verify=False") }
	const view = "def wipe(u):\n    require_admin(u)\n    drop()\n"
	check(t, []example{
		told("app/messages/send.py"),
		told("app/messages_client.py"),
		told("local-storage/sync.py"),
		told("api/dev/sync.py"),
		told("config/local_storage.py"),
		weakens("config/local.py", "", call),
		weakens("app/dev_settings.py", "", call),
		weakens("dev/app.yml", "", "verify_ssl: false\n"),
		edit("a command", "shop/management/commands/wipe.py", view, "    require_admin(u)\n", ""),
		edit("a feature", "shop/management/views.py", view, "    require_admin(u)\n", "",
			lost("shop/management/views.py", "2", "removes require_admin(u) from wipe")),
	})
}
