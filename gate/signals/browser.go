package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// runsInBrowser reports whether a file's code only runs there, or only makes a page, so that it enforces nothing.
// That must hold before the change and after it.
func (f *file) runsInBrowser() bool {
	runsElsewhere := func(v *version) bool { return v.exists && !v.runsInBrowser() }
	return !runsElsewhere(f.old) && !runsElsewhere(f.new)
}

func (v *version) runsInBrowser() bool {
	const head = 2000 // bytes, in which directives and imports stand
	start := v.text()[:min(len(v.text()), head)]
	if strings.HasPrefix(strings.TrimLeft(start, `"'`), "use client") {
		return true
	}
	isAngulars := strings.Contains(start, "from '@angular/core'") && !named(v.path, "*server* *guard*")
	mayRunThere := isAngulars || looksLikeBrowserCode(v.path)
	return mayRunThere && !usesServer(start)
}

// looksLikeBrowserCode is the guess that a path allows. Servers have folders named hooks, stores and public too.
func looksLikeBrowserCode(file string) bool {
	const folders argv.Names = "components composables static assets public *frontend javascript javascripts hooks " +
		"stores clientapp* ui *-ui *_ui redux"
	switch {
	case isTemplate(file):
		return true
	case code.LanguageOf(file) != code.JavaScript, named(file, "+server.* *.server.ts *.server.js"):
		return false
	case named(file, "*.svelte *.vue *.svelte.ts +page.ts +page.js +layout.ts +layout.js"):
		return true
	case isView(file): // some run on the server too
		return !named(file, "page.* layout.* route.*") && !inFolder(file, "routes")
	case inFolder(file, "server *backend") || named(file, "*server* middleware.* proxy.* route.*"):
		return false
	case inFolder(file, "api"): // a page's calls to one, unless a framework serves the folder
		return inFolder(file, "*frontend ui *-ui *_ui") && plain.Mentions(file, "/src/api/", "/src/services/api/")
	}
	isHook := slices.Index(rules.Words(path.Base(file)), "use") == 0 && !named(file, "usecase* use-case* use_case*")
	return isHook || inFolder(file, folders) || plain.Mentions(file, "src/main/webapp/", "resources/js/")
}

// usesServer reports whether a script has a directive or an import that only a server can have.
func usesServer(text string) bool {
	const modules argv.Names = "server-only next/server next/headers node:* express koa fastify hono hono/* " +
		"elysia h3 @nestjs/* @feathersjs/errors @feathersjs/authentication @directus/errors payload drizzle-orm " +
		"typeorm mongoose"
	for line := range strings.Lines(text) {
		before, rest, _ := strings.Cut(strings.ReplaceAll(line, "'", `"`), `"`)
		quoted, _, _ := strings.Cut(rest, `"`)
		imports := strings.HasSuffix(before, "from ") || strings.HasSuffix(before, "require(") || before == "import "
		if before+quoted == "use server" {
			return true
		}
		if imports && modules.Has(quoted) {
			return true
		}
	}
	return false
}

// mayServe reports whether a path may hold an application's code for a server.
func mayServe(file string) bool { return servesUsers(file) && !looksLikeBrowserCode(file) }

func isTemplate(file string) bool { return named(file, "*.blade.php") }

func isView(file string) bool { return named(file, "*.tsx *.jsx *.vue *.svelte *.astro") }
