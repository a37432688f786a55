package signals

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/guards"
)

var safeguards = kind{rule: &rules.LostSafeguard, wants: mayGuard, read: readSafeguards}

func mayGuard(file string) bool {
	if named(file, "*.d.ts") { // which only declares types
		return false
	}
	return servesUsers(file) || holdsQueries(file) || holdsFirebaseRules(file)
}

func holdsFirebaseRules(file string) bool { return named(file, "*.rules") && !isTest(file) }

// holdsQueries reports whether a file may hold an application's SQL.
func holdsQueries(file string) bool {
	return named(file, "*.sql") && !isTest(file) && !inPlace(file, rules.Migration.Name)
}

// servesUsers reports whether a file is application code, and no tool of its developers.
func servesUsers(file string) bool {
	isTool := named(file, "gemfile *.gemspec") || strings.Contains(file, "management/commands/") ||
		inFolder(file, "migrations migrate scripts seeds seeders")
	return isApplication(file) && !isTool && !isTranslation(file)
}

// isTranslation reports whether a file holds the wording for one language, as lang/pt_BR/app.php does.
func isTranslation(file string) bool {
	const folders argv.Names = "lang locale locales _locales i18n translations messages"
	parts := strings.Split(strings.ToLower(file), "/")
	for i, next := range parts[1:] {
		letters := strings.IndexAny(next+".", "._-")
		isCode := letters == len("en")
		if parts[i] != "messages" { // under which a name such as new is no language
			isCode = isCode || letters == len("fil")
		}
		if folders.Has(parts[i]) && isCode {
			return true
		}
	}
	return false
}

func (f *file) guardChange() guards.Change {
	return guards.Change{
		Old: f.old.source(), New: f.new.source(), InBrowser: f.runsInBrowser(), IsView: isView(f.path),
	}
}

func readSafeguards(f *file) []signal {
	switch {
	case !f.new.exists || f.old.text() == f.new.text():
		return nil
	case holdsFirebaseRules(f.path):
		return f.lossSignals(guards.LoosenedFirebaseRules(f.old.source(), f.new.source()))
	case holdsQueries(f.path):
		before, after := f.old.text(), f.new.text()
		return f.lossSignals(append(guards.WidenedQueries(before, after), guards.LoosenedRowSecurity(before, after)...))
	case !f.old.exists:
		return nil
	}
	if f.runsInBrowser() && !slices.ContainsFunc(f.removed(), func(l line) bool {
		return guards.MayClean(l.text)
	}) {
		return nil
	}
	losses, isWhole := f.commit.guards().Losses(f.guardChange(), f.definitions)
	if !isWhole && len(losses) <= mostTold {
		return append(f.lossSignals(losses), f.unnamedChange()...)
	}
	return f.lossSignals(losses)
}

// mostTold is how many of a file's lost guards, or weakened protections, are named.
const mostTold = 200

func (f *file) lossSignals(losses []guards.Loss) (found []signal) {
	for i, loss := range losses {
		if i == mostTold {
			return append(found, f.unnamedChange()...)
		}
		line := loss.Line
		if !loss.InNew {
			line = f.whereItStood(line)
		}
		if s := (signal{title: loss.Title, line: line, key: loss.Key}); !slices.Contains(found, s) {
			found = append(found, s)
		}
	}
	return found
}

func (c *commit) guards() *guards.Commit {
	const mostFiles = 300
	if c.guarded == nil {
		c.guarded = &guards.Commit{Names: c.policy.Signals.Guards, Changes: func() []guards.Change {
			var changes []guards.Change
			for _, f := range c.files {
				if len(changes) < mostFiles && servesUsers(f.path) && !f.movedAway() && f.unreadable() == "" {
					changes = append(changes, f.guardChange())
				}
			}
			return changes
		}}
	}
	return c.guarded
}
