package signals

import (
	"path"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/logic"
)

// decidesNothing reports whether a file has only the path of authorization code.
func (f *file) decidesNothing() bool {
	const buildSettings argv.Names = "package.json tsconfig* project.json composer.json cargo.toml pyproject.toml " +
		"pom.xml biome.json turbo.json *lock.json *lock.yaml launchsettings.json build.config.* vite.* vitest.* " +
		"tsup.* tsdown.* jest.* rollup.* webpack.* babel.* eslint.* postcss.* tailwind.* playwright.* knip.* " +
		"*.lock.hcl pnpm-workspace.yaml build.js build.mjs esbuild.*"
	supports := named(f.path, "*.d.ts *.pyi package-info.java "+buildSettings) ||
		strings.Contains(f.path, "database/factories/")
	return supports || isTest(f.path) || onlyExercises(f.path) || f.isPolicyOfDeleted() || f.isDeletedPage() ||
		f.isSchema() || f.hasOtherSubject()
}

// hasOtherSubject reports whether a file's path leaves open what it is for, and its code never speaks of access.
// A policy may be a document and a guard a check of types, and a file about sign-ins may only count them.
func (f *file) hasOtherSubject() bool {
	const rights argv.Names = "allow* deny denied forbid* unauthori* authori* authenticat* permit* permission* role " +
		"roles admin* can access owner* password* secret* credential* token tokens 401 403"
	const callers argv.Names = " auth user users actor member* session* req request ctx context next scope* origin*"
	const measuring argv.Names = "metrics telemetry analytics funnel attribution tracing logger"
	isSilentOn := func(words argv.Names) bool {
		return !logic.Mentions(f.old.source(), words) && !logic.Mentions(f.new.source(), words)
	}
	if !hasLogic(f.path) {
		return false
	}
	name := rules.Words(strings.TrimSuffix(path.Base(f.path), path.Ext(f.path)))
	isPolicy := inFolder(f.path, "policies guards")
	if len(name) > 0 && measuring.Has(name[len(name)-1]) && !isPolicy {
		return isSilentOn(rights)
	}
	if onlyBy(f.path, "sessions_controller") { // a session may be a chat's
		const signingIn argv.Names = "password* login logout sign signin authenticat* omniauth otp cookie* warden " +
			"devise magic device* revoke*"
		return strings.Contains(f.old.text(), "def index") && isSilentOn(signingIn)
	}
	if onlyBy(f.path, "allowlist", "whitelist") { // which may list anything, such as the types that a linter accepts
		const admitted argv.Names = " user users email* ip ips cidr host* domain* origins url* address* command* " +
			"tool* path* route* endpoint*"
		return isSilentOn("permission* role roles admin*" + admitted)
	}
	if !isPolicy || !hasNoConvention(f.path) {
		return false
	}
	switch {
	case !onlyBy(f.path, "policies", "guards"):
		return false
	case named(f.path, "*.controller.ts *.dto.ts"):
		return true
	case servesFeature(f.path): // which, like any other, is guarded and knows its user
		return isSilentOn("allow deny can ability abilities rbac acl enforce*")
	}
	return isSilentOn(rights + callers)
}

// hasNoConvention is false where a framework finds a policy by its name, so that it may be no more than "true".
func hasNoConvention(file string) bool {
	return slices.Contains([]*code.Language{code.JavaScript, code.Go, code.Python}, code.LanguageOf(file))
}

// standsBeside reports whether a version is a schema, a client or a script, or is in authorization code only by a word
// that is also used of other things.
func (v *version) standsBeside() bool {
	const carrying argv.Names = "dto dtos schemas types contracts client sdk cli"
	const carriers argv.Names = "types.* *.types.ts *.dto.ts page.meta.ts *_cmd.go"
	if !hasNoConvention(v.path) {
		return false
	}
	if inFolder(v.path, carrying) || named(v.path, carriers) || !servesUsers(v.path) {
		return true
	}
	return onlyBy(v.path, "security", "authorized") && !logic.Mentions(v.source(), "jwt bcrypt argon* password* login")
}

// onlyBy reports whether a file in authorization code would not be there without some pieces of its path.
func onlyBy(file string, pieces ...string) bool {
	for _, piece := range pieces {
		file = strings.ReplaceAll(file, piece, "x")
	}
	return !inPlace(file, rules.Authorization.Name)
}

// isDeletedPage reports whether a file goes that only drew something in a browser.
func (f *file) isDeletedPage() bool {
	return !f.new.exists && isView(f.path) && !f.mayEnforce()
}

// servesFeature reports whether a script has the path of a page, a route or a service of an application's own.
func servesFeature(file string) bool {
	const parts argv.Names = "*.service.ts *.module.ts page.* layout.* route.*"
	isPart := named(file, parts) || inFolder(file, "actions [* (*")
	return isPart && code.LanguageOf(file) == code.JavaScript
}

// onlyExercises reports whether a file only shows, tries out or checks authorization code. Deeper in an application,
// a folder named demo may hold a real way in.
func onlyExercises(file string) bool {
	const words argv.Names = "test tests e2e smoke canary bench benchmark demo mock fake lint check"
	const harnesses argv.Names = "*-test-client *-test-server *-test-app *-test-harness"
	top, rest, _ := strings.Cut(file, "/")
	member, _, _ := strings.Cut(rest, "/")
	isTrial := argv.Names("scripts hack").Has(top) && slices.ContainsFunc(rules.Words(file), words.Has)
	isHarness := argv.Names("packages crates tools").Has(top) && harnesses.Has(member)
	return isTrial || isHarness || argv.Names("demo demos").Has(top)
}

// isPolicyOfDeleted reports whether a policy of Pundit's or Laravel's is deleted with the model or the controller
// that it is named after. Both refuse whatever has no policy.
func (f *file) isPolicyOfDeleted() bool {
	if f.new.exists || !named(f.path, "*_policy.rb *policy.php") {
		return false
	}
	subject := strings.TrimSuffix(docWord(checkStem(f.path)), "policy")
	deleted := f.commit.deletedStems()
	return deleted[subject] || deleted[subject+"controller"] || deleted[subject+"scontroller"]
}

// deletedStems returns the names of the application's files that the commit deletes.
func (c *commit) deletedStems() map[string]bool {
	if c.deleted == nil {
		c.deleted = map[string]bool{}
		for _, f := range c.files {
			if !f.new.exists && !f.movedAway() && isApplication(f.path) {
				c.deleted[docWord(checkStem(f.path))] = true
			}
		}
	}
	return c.deleted
}
