package signals

import (
	"path"
	"slices"
	"strings"
	"sync"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/protection"
)

var protections = kind{rule: &rules.WeakenedProtection, wants: mayWeaken, read: readWeakened}

func mayWeaken(file string) bool { return mayProtect(file) || mayRender(file) }

func readWeakened(f *file) (found []signal) {
	if mayProtect(f.path) {
		found = slices.Concat(readProtections(f), readBounds(f), readLaxerLines(f))
		serves := servesUsers(f.path) && !f.runsInBrowser()
		if serves || !isApplication(f.path) {
			found = append(found, readSpellings(f)...)
		}
		if serves {
			found = append(found, readLostLimits(f)...)
		}
	}
	if mayRender(f.path) {
		found = append(found, readMarkup(f)...)
	}
	if len(found) > mostTold {
		return append(found[:mostTold], f.unnamedChange()...)
	}
	return found
}

const (
	protectionDocuments argv.Names = "*.yml *.yaml *.json *.jsonc *.toml *.ini *.cfg *.properties .env .env.* " +
		"*.env .npmrc"
	// protectionLines have a directive, a command or a tag on each line.
	protectionLines argv.Names = "*.conf *.conf.* nginx*.template *.nginx .htaccess caddyfile* " +
		"*.caddy _headers *.sh *.bash *.ps1 dockerfile* *.dockerfile containerfile makefile *.xml *.config"
	protectionPages argv.Names = "*.html *.twig *.j2 *.jinja *.erb *.cshtml *.blade.php"
)

// mayProtect reports whether a file is code or configuration that is meant for production.
func mayProtect(file string) bool {
	const ofTools argv.Names = "*.d.ts playwright* cypress* robots.* vite.config.* phpunit.* vitest.* jest.config.* " +
		"seed.* seed_* scribe.php .eslintrc* eslint.config.*"
	const toolFolders argv.Names = ".github .devcontainer .vscode crds seed* mock-* demos dist"
	// A program may have such a name for what it does, as app/messages and local-auth have.
	const notSettings argv.Names = "*-lock.json *-lock.yaml *.lock.json swagger* openapi* *.schema.json " +
		"*.swagger.json *.swagger.yaml messages* .env.template"
	const settingFolders argv.Names = "locale locales i18n lang translations messages dev demo local-* minikube"
	const stages argv.Names = "dev devel development test testing tests local e2e ci minikube demo mock example sample"
	isOfTool := strings.Contains(file, "scripts/ci/") || named(file, ofTools) || inFolder(file, toolFolders)
	if isOfTool || isTest(file) || isTranslation(file) {
		return false
	}
	separates := func(r rune) bool { return strings.ContainsRune("._-", r) }
	words := strings.FieldsFunc(strings.ToLower(path.Base(file)), separates)
	isForStage := slices.ContainsFunc(words, stages.Has)
	if !isProgram(file) {
		const all = protectionDocuments + " " + protectionLines + " " + protectionPages
		isSettings := named(file, all) || inFolder(file, "sites-available sites-enabled")
		return isSettings && !isForStage && !named(file, notSettings) && !inFolder(file, settingFolders)
	}
	configures := inFolder(file, "config configs settings environments") || slices.Contains(words, "settings")
	subjects := slices.DeleteFunc(words[:len(words)-1], (stages + " settings config env").Has)
	configuresStage := configures && isForStage && len(subjects) == 0
	return !configuresStage && !inFolder(file, "scripts")
}

func isProgram(file string) bool { return isApplication(file) && !isTemplate(file) }

func readProtections(f *file) []signal {
	goesWithFeature := !f.new.exists && !inFolder(f.path, "initializers") && !protection.IsItsName(path.Base(f.path))
	if goesWithFeature || f.isSchema() || !f.touchesProtections() {
		return nil
	}
	difference := f.protectionDifference()
	changes := f.commit.protections().Unexplained(difference)
	isCut := len(changes) > mostTold || !difference.IsWhole()
	changes = changes[:min(len(changes), mostTold)]
	changes = slices.DeleteFunc(changes, f.followsHabit)
	changes = slices.DeleteFunc(changes, f.onlySeemsWeaker)
	var found []signal
	for _, change := range changes {
		s := signal{f.wordProtection(change), change.Fact.Line, change.Title}
		if change.Lost {
			s.line = f.whereItStood(s.line)
		}
		if !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	slices.SortStableFunc(found, func(a, b signal) int { return a.line - b.line })
	if isCut {
		return append(found, f.unnamedChange()...)
	}
	return found
}

// wordProtection returns a change's title, or a more careful one where the rest of the file could make that untrue.
func (f *file) wordProtection(change protection.Change) string {
	before, after := f.old.text(), f.new.text()
	count := func(text, entry string) int { return strings.Count(text, entry+`"`) + strings.Count(text, entry+"'") }
	if entry := change.LostEntry(); entry != "" && count(after, entry) >= max(count(before, entry), 1) {
		return "moves " + strings.Replace(change.Fact.Code, " from ", " out of ", 1)
	}
	header, isHeader := strings.CutPrefix(change.Fact.Code, "the header ")
	if isHeader && change.Lost && strings.Contains(after, header) {
		return "removes one use of " + change.Fact.Code
	}
	return change.Title
}

// protections returns what all the commit's files do to them.
func (c *commit) protections() *protection.Commit {
	if c.protected != nil {
		return c.protected
	}
	c.protected = &protection.Commit{
		Differences: func() (all []*protection.Difference) {
			for _, f := range c.files {
				if !f.movedAway() && mayProtect(f.path) && !f.isSchema() && f.touchesProtections() {
					all = append(all, f.protectionDifference())
				}
			}
			return all
		},
		Files: sync.OnceValue(func() (all []protection.Lines) {
			for _, f := range c.files {
				if mayProtect(f.path) {
					removed, added := textsOf(f.removed()), textsOf(f.added())
					all = append(all, protection.Lines{Path: f.path, Removed: removed, Added: added})
				}
			}
			return all
		}),
	}
	return c.protected
}

// onlySeemsWeaker reports whether a change stands where it decides nothing, or the file still does what it has lost.
func (f *file) onlySeemsWeaker(change protection.Change) bool {
	if name, _, isSetting := strings.Cut(change.Fact.Code, ": "); isSetting && change.Lost && !isProgram(f.path) {
		return strings.Count(f.new.text(), name) >= strings.Count(f.old.text(), name) // its value is set elsewhere
	}
	if scope := change.Scope(); scope != "" { // it may only have been given a name
		return strings.Count(f.new.text(), scope) <= strings.Count(f.old.text(), scope)
	}
	if entry := change.LostEntry(); entry != "" {
		isRespelt := !strings.Contains(f.new.text(), change.Fact.List()) &&
			strings.Count(f.new.text(), entry) >= strings.Count(f.old.text(), entry)
		isAlike := func(l line) bool { return docWord(strings.Trim(l.text, `"',`)) == docWord(entry) }
		isRespelt = isRespelt || slices.ContainsFunc(f.added(), isAlike)
		return isRespelt || f.commit.protections().NamesElsewhere(entry, f.path) // it may have become a constant
	}
	if change.IsPublicProcedure() && f.servesOwnWindow() {
		return !plain.Mentions(f.old.text()+f.new.text(), "protectedProcedure", "authedProcedure")
	}
	return change.OpensAccess() && f.runsInBrowser()
}

// servesOwnWindow reports whether the file's package, in the parent commit, links tRPC to an Electron window.
// Nothing else can then call its procedures.
func (f *file) servesOwnWindow() bool {
	for dir := path.Dir(f.path); ; dir = path.Dir(dir) {
		manifest := f.commit.inParent(path.Join(dir, "package.json"))
		if manifest.exists || dir == "." {
			return plain.Mentions(manifest.text(), `"electron-trpc`, `"trpc-electron"`)
		}
	}
}

// followsHabit reports whether a new file only switches off what the files beside it do, in the same words. Each new
// way in without signing in is still told.
func (f *file) followsHabit(change protection.Change) bool {
	const mostRead, fewest = 12, 2
	if f.old.exists || !change.MayBeHabit() {
		return false
	}
	read, same := 0, 0
	for _, dir := range []string{path.Dir(f.path), path.Dir(path.Dir(f.path))} {
		for _, entry := range f.commit.list(dir) {
			if read == mostRead || path.Ext(entry.Name) != path.Ext(f.path) {
				continue
			}
			read++
			if strings.Contains(f.commit.version(path.Join(dir, entry.Name), entry.Entry).text(), change.Fact.Code) {
				same++
			}
		}
	}
	return same >= fewest
}

// touchesProtections reports whether a changed line speaks of a protection, or could be an entry of a list that does.
func (f *file) touchesProtections() bool {
	isEntry := func(l line) bool {
		return strings.ContainsAny(l.text[:1], `"'-`+"`") && !strings.Contains(l.text[min(len(l.text), 2):], " ")
	}
	matters := func(l line) bool { return isEntry(l) || protection.Mentions(l.text) }
	return slices.ContainsFunc(f.added(), matters) || slices.ContainsFunc(f.removed(), matters)
}

func (f *file) protectionDifference() *protection.Difference {
	if isProgram(f.path) {
		return protection.CompareSources(f.old.source(), f.new.source())
	}
	return protection.Compare(f.old.protections(), f.new.protections())
}

// protections returns those that a configuration file sets or switches off.
func (v *version) protections() *protection.Reader {
	return remember(v, "protections", v.readProtections)
}

func (v *version) readProtections() *protection.Reader {
	reader := &protection.Reader{}
	if v.text() == "" {
		return reader
	}
	if named(v.path, protectionPages) && !named(v.path, protectionLines) {
		reader.Page(v.text())
		return reader
	}
	document := v.document()
	if !document.parsed { // also a template of one
		reader.Lines(v.text(), 1, "")
	}
	for _, root := range document.roots {
		for node := range root.walk() {
			switch {
			case node.kind != docScalar:
				reader.Holder(protectionKeys(node))
			case node.key == "required" && node.parent.text("type") != "": // it describes a field
			default:
				reader.Setting(protectionSetting(node))
			}
		}
	}
	return reader
}

func protectionSetting(n *docNode) protection.Setting {
	s := protection.Setting{Name: n.key, Value: n.value, Line: n.textLine, Within: protectionKeys(n.parent)}
	switch {
	case n.parent != nil && n.parent.kind == docList:
		s.Name = n.parent.key
	case n.key == "value" && n.parent.name() != "": // a variable of a container's
		s.Name = n.parent.name()
	}
	return s
}

// protectionKeys returns the last keys that lead to a node.
func protectionKeys(n *docNode) string {
	if n == nil {
		return ""
	}
	if n.parent == nil {
		return n.key
	}
	return n.parent.key + " " + n.key
}
