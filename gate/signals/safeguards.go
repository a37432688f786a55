package signals

import (
	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/guards"
)

var safeguards = kind{rule: &rules.LostSafeguard, wants: isServerCode, read: readSafeguards}

// isServerCode leaves out what only runs in a browser, where a guard protects nothing.
func isServerCode(file string) bool {
	const browserFolders argv.Names = "components static assets public frontend javascript hooks stores"
	if !isApplication(file) || inFolder(file, "migrations migrate scripts seeds seeders management") {
		return false
	}
	if code.LanguageOf(file) != code.JavaScript {
		return true
	}
	if isView(file) { // these run on the server too
		return named(file, "page.* layout.* route.*") || inFolder(file, "routes")
	}
	return !inFolder(file, browserFolders) || inFolder(file, "server backend api")
}

func isView(file string) bool { return named(file, "*.tsx *.jsx *.vue *.svelte *.astro") }

func readSafeguards(f *file) []signal {
	if !f.old.exists || !f.new.exists || len(f.removed())+len(f.added()) == 0 {
		return nil
	}
	var found []signal
	for _, loss := range f.commit.guards().Losses(guards.Change{Old: f.old.source(), New: f.new.source()}, f.definitions) {
		line := loss.Line
		if !loss.InNew {
			line = f.whereItStood(line)
		}
		found = append(found, signal{title: loss.Title, line: line, key: loss.Key})
	}
	return found
}

func (c *commit) guards() *guards.Commit {
	const mostFiles = 300
	if c.guarded == nil {
		c.guarded = &guards.Commit{Names: c.policy.Signals.Guards, Changes: func() []guards.Change {
			var changes []guards.Change
			for _, f := range c.files {
				if len(changes) < mostFiles && isServerCode(f.path) && !f.movedAway() && f.unreadable() == "" {
					changes = append(changes, guards.Change{Old: f.old.source(), New: f.new.source()})
				}
			}
			return changes
		}}
	}
	return c.guarded
}
