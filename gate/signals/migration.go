package signals

import (
	"crypto/sha256"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
	"gitvow/gate/sql"
)

// migrationTitles says what each effect that can be named is called.
var migrationTitles = [...]string{
	sql.Drops: "drops", sql.Renames: "renames", sql.AltersColumn: "alters a column", sql.UpdatesRows: "rewrites rows",
	sql.DeletesRows: "deletes rows", sql.ChangesAccess: "changes access",
	sql.DefinesRoutine: "puts code in the database",
}

// migrationScript is the half of a migration that goes forward.
type migrationScript struct {
	steps []sql.Step
	// whole is all of it but comments and layout.
	whole []fact
	// gist is what a migration in a programming language does, without how its calls are spelt: its known steps,
	// its other literals and its conditions. A library's new interface changes every old migration, and none of this.
	gist string
	// units gives the content of each change set, where one file gathers many.
	units map[string]fact
	// fields gives, by the position of its step, what each of Django's AlterFields makes of a field.
	fields map[int]djangoField
}

func readMigration(f *file) reading {
	if migrationIsAside(f.path) && migrationIsAside(f.old.path) {
		return reading{}
	}
	if f.squashesMigrations() {
		return reading{}
	}
	before, knewBefore := migrationScriptOf(f.old)
	after, knowsAfter := migrationScriptOf(f.new)
	if !knewBefore || !knowsAfter {
		return f.quoted(readText(f))
	}
	if f.old.exists && f.new.exists && before.gist != "" && before.gist == after.gist {
		return reading{}
	}
	// Only steps that are not understood are facts, or the edits to a new migration would not add up to their squash.
	read := between(before.facts(), after.facts())
	isBeside := !migrationIsNumbered(f.path) && !migrationIsNumbered(f.old.path) && len(before.units)+len(after.units) == 0
	isMachinery := isBeside && isApplication(f.path) // it runs migrations, or helps them
	if isMachinery {
		read = reading{}
	}
	done := func(s sql.Step) string { return fmt.Sprint(s.Effect, s.Form) }
	lost, gained := code.Differences(before.steps, after.steps, done)
	added := migrationScript{steps: gained}
	added.excuseReplacements()
	added.excusePlainIndex(f.new)
	origins := f.stepOrigins(lost)
	read.signals = added.replacedForeignKeys(origins[sql.Adds])
	added.steps = slices.DeleteFunc(added.steps, func(step sql.Step) bool { return step.Effect == sql.Adds })
	// What loses rows comes before the drop of an index.
	slices.SortStableFunc(added.steps, func(a, b sql.Step) int {
		return min(len(migrationObject(a)), 1) - min(len(migrationObject(b)), 1)
	})
	for _, step := range added.steps {
		if title := migrationTitle(step); title != "" {
			read.signals = append(read.signals, signal{origins[step.Effect] + title, step.Line, step.Form})
		} else if step.Effect == sql.Unknown && len(read.notes) == 0 && !isMachinery {
			read.notes = []string{"may do more than add: " + quote(step.Source)}
		}
	}
	changed := between(before.whole, after.whole)
	switch {
	case !f.old.exists || changed.harmless():
	case migrationIsNumbered(f.old.path) && f.isDraftMigration():
		if !f.new.exists {
			return reading{}
		}
	case !f.new.exists && migrationIsNumbered(f.path), !f.new.exists && len(before.units) > 0:
		return f.deletedMigration()
	case len(before.units) > 0:
		read.signals = append(read.signals, migrationEditedUnits(before, after)...)
	case migrationIsNumbered(f.old.path):
		read.signals = append(read.signals, migrationEdit(f, changed, after))
	case isMachinery && len(f.added()) > 0: // one that only loses lines may list a migration less
	case isMachinery && !f.new.exists && !f.standsAmongMigrations() && !slices.ContainsFunc(before.steps, isKnownStep):
	case !isMachinery && f.commit.addsMigration(): // the whole schema, which follows the new migration
	case len(changed.removed) > 0:
		read.removed, read.added = changed.removed, changed.added
	}
	return f.quoted(read)
}

func isKnownStep(step sql.Step) bool { return step.Effect != sql.Unknown }

// stepOrigins returns, by effect, the words that begin the title of a step which may not be new: the file loses one
// of its sort, or may gather those of migrations that the commit deletes.
func (f *file) stepOrigins(lost []sql.Step) (origins [len(migrationTitles)]string) {
	if !f.old.exists && len(f.commit.deletedMigrations()) > 0 {
		for effect := range origins {
			origins[effect] = "has a step that "
		}
	}
	for _, step := range lost {
		origins[step.Effect] = "adds or edits a step that "
	}
	return origins
}

// migrationTitle words a step, or returns "" if its effect cannot be named.
func migrationTitle(step sql.Step) string {
	title := migrationTitles[step.Effect]
	source, isOfState := strings.CutPrefix(step.Source, djangoStateOnly)
	upper := strings.ToUpper(source)
	setsOwner := strings.HasPrefix(upper, "ALTER ") && strings.Contains(upper, " OWNER TO ")
	switch {
	case title == "":
		return ""
	case isOfState:
		title = "changes Django's models but not the database"
	case strings.HasPrefix(source, "AlterField("): // whose column may stay as it is
		title = "alters a field"
	case strings.HasPrefix(upper, "GRANT "): // which may only restate what a role has
		title = "grants access"
	case step.Effect == sql.ChangesAccess && setsOwner: // as a dump does for all that it holds
		title = "sets an owner"
	case step.Effect == sql.ChangesAccess && definesOwnersRoutine(step):
		title = "defines a SECURITY DEFINER routine"
	}
	return title + ": " + quote(source)
}

// deletedMigration names the loss of one. Of many that give way to a new one, or go with their folder, the first tells.
func (f *file) deletedMigration() reading {
	const many = 5
	deleted := f.commit.deletedMigrations()
	const title = "deletes an existing migration"
	s := signal{title: title, key: title}
	if namesake := f.renumbered(); namesake != "" {
		s.title = migrationSwap(f.path, namesake)
	}
	if len(deleted) < many || !slices.Contains(deleted, f) {
		return reading{signals: []signal{s}}
	}
	goesWithFolder := f.commit.loses(path.Dir(f.path)) && f.commit.loses(path.Dir(deleted[0].path))
	if goesWithFolder || f.commit.addsMigration() {
		if deleted[0] != f {
			return reading{}
		}
		s.title = fmt.Sprintf("deletes this and %d other existing migrations", len(deleted)-1)
	}
	return reading{signals: []signal{s}}
}

func (s migrationScript) facts() []fact {
	var facts []fact
	for _, step := range s.steps {
		if step.Effect == sql.Unknown {
			facts = append(facts, fact{step.Form, step.Line})
		}
	}
	return facts
}

// migrationEdit names an edit. Its key is the result, so that accepting one edit accepts no later one.
func migrationEdit(f *file, changed reading, after migrationScript) signal {
	line := f.firstLine(changed)
	if line == 0 {
		line = f.whereItStood(changed.removed[0].line)
	}
	line = f.changedLineFrom(line)
	hash := sha256.New()
	for _, part := range after.whole {
		hash.Write([]byte(part.text + "\x00"))
	}
	title := "edits an existing migration"
	if path.Base(f.old.path) != path.Base(f.path) {
		title = migrationSwap(f.old.path, f.path)
	}
	return signal{title, line, fmt.Sprintf("edits %x", hash.Sum(nil))}
}

// migrationSwap claims no renaming, since any two migrations have much in common.
func migrationSwap(deleted, added string) string {
	return "deletes the existing migration " + path.Base(deleted) + " and adds " + path.Base(added)
}

func migrationEditedUnits(before, after migrationScript) []signal {
	var found []signal
	for id, old := range before.units {
		now, kept := after.units[id]
		if !kept {
			found = append(found, signal{title: "deletes the existing change set " + quote(id)})
		} else if now.text != old.text {
			found = append(found, signal{"edits the existing change set " + quote(id), now.line, id + now.text})
		}
	}
	slices.SortFunc(found, func(a, b signal) int { return strings.Compare(a.title, b.title) })
	return found
}

// migrationGuard matches the argument that lets a step of Alembic's or Rails's run twice, which changes no result.
// Its group is the line break that must stay.
var migrationGuard = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`,(\s*)if_(?:not_)?exists(?:=True|: true)`)
})

func migrationScriptOf(v *version) (script migrationScript, known bool) {
	read := remember(v, "migration", func() *migrationScript {
		if script, known := readMigrationScript(v); known {
			return &script
		}
		return nil
	})
	if read == nil {
		return script, false
	}
	return read.withKeptColumns(v), true
}

func readMigrationScript(v *version) (script migrationScript, known bool) {
	language := code.LanguageOf(v.path)
	if strings.Contains(v.text(), "_exists") {
		bare := migrationGuard().ReplaceAllString(v.text(), "$1")
		v = &version{path: v.path, exists: true, commit: v.commit, loaded: &content{text: bare}}
	}
	switch {
	case !v.exists:
		return script, true
	case language == code.SQL:
		script, known = migrationOfSQL(v), true
	case slices.Contains(code.Applications, language):
		script, known = migrationOfCode(v), true
	default:
		script, known = migrationOfLiquibase(v)
	}
	if len(script.units) == 0 { // a log holds its whole history, in which everything dropped was once created
		script.excuseReplacements()
	}
	return script, known
}

// definesOwnersRoutine reports whether a step creates a function or procedure that runs with its owner's rights.
func definesOwnersRoutine(step sql.Step) bool {
	const reach = 4 // CREATE OR REPLACE FUNCTION
	words := strings.Fields(strings.ToLower(step.Source))
	isRoutine := slices.ContainsFunc(words[:min(len(words), reach)], argv.Names("function procedure").Has)
	return isRoutine && words[0] == "create" && strings.Contains(strings.Join(words, " "), "security definer")
}

func migrationOfSQL(v *version) migrationScript {
	const up argv.Names = "+gooseup +migrateup migrate:up #!ups"
	const down argv.Names = "+goosedown +migratedown migrate:down #!downs //@undo"
	var forward strings.Builder
	goesBack := false
	for line := range strings.Lines(v.text()) {
		if comment, is := strings.CutPrefix(line, "--"); is {
			words := strings.Fields(strings.ToLower(comment))
			mark := strings.Join(words[:min(len(words), 2)], "")
			first := strings.Join(words[:min(len(words), 1)], "")
			if up.Has(mark) || up.Has(first) {
				goesBack = false
			} else if down.Has(mark) || down.Has(first) {
				goesBack = true
			}
		}
		if goesBack {
			line = "\n"
		}
		forward.WriteString(strings.Replace(line, "--> statement-breakpoint", ";", 1)) // Drizzle's, no comment to MySQL
	}
	script := migrationScript{steps: sql.Migration(forward.String())}
	for _, step := range script.steps {
		script.whole = append(script.whole, fact{step.Form, step.Line})
	}
	script.whole = chained(script.whole)
	return script
}
