package signals

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gitx"
)

func isNumberedMigration(file string) bool {
	return migrationIsNumbered(file) && inPlace(file, rules.Migration.Name) && !migrationIsAside(file)
}

func (c *commit) addsMigration() bool {
	return slices.ContainsFunc(c.files, func(f *file) bool { return !f.old.exists && isNumberedMigration(f.path) })
}

func (c *commit) deletedMigrations() (deleted []*file) {
	for _, f := range c.files {
		if !f.new.exists && !f.movedAway() && isNumberedMigration(f.path) {
			deleted = append(deleted, f)
		}
	}
	return deleted
}

// renumbered returns the path of a new file that differs from this one's only in its digits, or "".
func (f *file) renumbered() string {
	digitless := func(file string) []string { return strings.FieldsFunc(file, unicode.IsDigit) }
	own := digitless(f.path)
	for _, other := range f.commit.files {
		if !other.old.exists && slices.Equal(digitless(other.path), own) {
			return other.path
		}
	}
	return ""
}

// importsData reports whether a file is code for another kind of migration, such as one from a rival's product:
// nothing in its folder is numbered, and it speaks of no table.
func (f *file) importsData() bool {
	listsMigrations := path.Dir(f.path) == "migrations" || inFolder(f.path, "db database")
	if !isApplication(f.path) || listsMigrations || migrationIsNumbered(f.path) || migrationIsNumbered(f.old.path) {
		return false
	}
	marks := []string{"TABLE", "Table", "_table", "Schema", "UPDATE ", "DELETE ", "alembic"}
	if isFeatureCalledMigrations(f.path) && isFeatureCalledMigrations(f.old.path) {
		// Any code speaks of its types' schemas.
		marks = []string{"TABLE", "Table(", "_table(", "Schema::", "UPDATE ", "DELETE "}
	}
	if plain.Mentions(f.old.text(), marks...) || plain.Mentions(f.new.text(), marks...) {
		return false
	}
	return !f.standsAmongMigrations()
}

// standsAmongMigrations reports whether the parent has a numbered file or folder beside a file.
func (f *file) standsAmongMigrations() bool {
	isNumbered := func(entry gitx.TreeEntry) bool { return migrationIsNumbered(entry.Name) }
	return slices.ContainsFunc(f.commit.list(path.Dir(f.path)), isNumbered)
}

// isFeatureCalledMigrations reports whether a file stands among a feature's pages and handlers, as in
// features/migrations/actions, or deep in its other code.
func isFeatureCalledMigrations(file string) bool {
	_, below, _ := strings.Cut("/"+file, "/migrations/")
	isDeep := strings.Count(below, "/") > 1 // a tool puts at most one folder between its own and a migration
	return isDeep || inFolder(below, "actions components hooks pages routes controllers views")
}

// migrationIsAside reports whether a file is a way back, a tool's own bookkeeping, archived, or a test.
func migrationIsAside(file string) bool {
	const back argv.Names = "down.sql *.down.sql *_down.sql *-down.sql *.undo.sql *.rollback.sql rollback.sql"
	const bookkeeping argv.Names = "*.designer.cs *modelsnapshot.cs _journal.json *snapshot.json .snapshot* " +
		"migration_lock.toml atlas.sum max_migration.txt"
	name := path.Base(file)
	undoes := len(name) > 1 && name[0] == 'U' && migrationDigit(name[1]) && strings.Contains(name, "__") // Flyway's
	isArchived := inFolder(file, "old_migrations archived_migrations")
	if undoes || isArchived || named(file, back) || named(file, bookkeeping) {
		return true
	}
	if migrationIsNumbered(file) { // it may well be called 0007_add_test.py
		return named(file, "*_test.go *.test.ts *.spec.ts *.test.js *.spec.js") || isTest(path.Dir(file)+"/x")
	}
	return isTest(file)
}

func migrationDigit(c byte) bool { return '0' <= c && c <= '9' }

// migrationIsNumbered tells a migration, which runs once, from the code and the lists that lie beside it.
func migrationIsNumbered(file string) bool {
	for _, name := range []string{path.Base(file), path.Base(path.Dir(file))} {
		name = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(name), "version"), "migration")
		name = strings.TrimPrefix(strings.TrimLeft(name, "vm"), "_")
		if name != "" && migrationDigit(name[0]) {
			return true
		}
	}
	const revisionLength = 12 // Alembic's, in hexadecimal digits
	revision, _, _ := strings.Cut(path.Base(file), "_")
	isRevision := len(revision) == revisionLength && strings.Trim(revision, "0123456789abcdef") == ""
	return isRevision || path.Base(path.Dir(file)) == "versions"
}
