package signals

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

func (c *ciChange) compareTriggers() {
	event := func(n *docNode) string { return n.key }
	for _, added := range code.Without(c.after.triggers, c.before.triggers, event) {
		widens := c.file.old.exists && c.after.isGuarded()
		if widens || ciOpenEvents.Has(added.key) {
			c.name(signal{title: "adds the trigger " + added.key, line: added.line})
		}
	}
	matters := func(j *ciJob) bool { return j.isGuarded() || len(ciWork(j.steps)) > 0 }
	if !c.file.new.exists || !slices.ContainsFunc(c.before.jobs, matters) {
		return
	}
	for _, old := range c.before.triggers {
		i := slices.IndexFunc(c.after.triggers, func(n *docNode) bool { return n.key == old.key })
		switch {
		case i >= 0:
			c.compareFilters(old, c.after.triggers[i])
		case old.key != "workflow_dispatch" && !c.isCalledOn(old.key):
			c.name(signal{title: "removes the trigger " + old.key, line: c.file.whereItStood(old.line)})
		}
	}
}

// ciTopicBranches are merged and forgotten.
const ciTopicBranches argv.Names = "feat/* feature/* fix/* bugfix/* chore/* test/* claude/* codex/* copilot/* cursor/*"

// isCalledOn reports whether another of the commit's workflows calls this one, and runs on every event of a kind.
func (c *ciChange) isCalledOn(event string) bool {
	isUnfiltered := func(n *docNode) bool {
		return n.key == event && n.get("paths") == nil && n.get("paths-ignore") == nil
	}
	calls := func(j *ciJob) bool {
		return len(j.conditions) == 0 && len(j.steps) == 1 && j.steps[0].command == "./"+c.file.path
	}
	return slices.ContainsFunc(c.otherDefinitions(), func(other ciChange) bool {
		return slices.ContainsFunc(other.after.triggers, isUnfiltered) && slices.ContainsFunc(other.after.jobs, calls)
	})
}

// compareFilters names what makes a trigger fire less often.
func (c *ciChange) compareFilters(old, now *docNode) {
	const filters argv.Names = "paths* branches* tags* types"
	value := func(n *docNode) string { return n.value }
	for _, filter := range now.children {
		if !filters.Has(filter.key) {
			continue
		}
		was, ignores := old.get(filter.key), strings.HasSuffix(filter.key, "-ignore")
		excludes := func(n *docNode) bool { return ignores != strings.HasPrefix(n.value, "!") }
		place := now.key + "." + filter.key
		usual := []*docNode{{value: "opened"}, {value: "synchronize"}} // the types of a pull request that bring code
		keepsDefaults := filter.key == "types" && len(code.Without(usual, filter.entries(), value)) == 0
		if was == nil && !ignores && !keepsDefaults {
			c.name(signal{title: "adds the filter " + filter.key + " to the trigger " + now.key, line: filter.line})
		}
		for _, entry := range code.Without(filter.entries(), was.entries(), value) {
			widens := c.after.isGuarded() && !strings.HasPrefix(filter.key, "paths") && was != nil
			narrows := excludes(entry) && !c.onlySparesProse(filter.key, entry.value)
			if narrows || widens {
				c.name(signal{title: "adds " + quote(entry.value) + " to " + place, line: entry.line})
			}
		}
		for _, entry := range code.Without(was.entries(), filter.entries(), value) {
			covers := func(n *docNode) bool { return ciCovers(n.value, entry.value) }
			isCovered := slices.ContainsFunc(filter.entries(), covers)
			isOneBranch := filter.key == "branches" && !strings.Contains(entry.value, "*")
			isTopic := isOneBranch && ciTopicBranches.Has(entry.value)
			isVoid := filter.key == "paths" && c.file.commit.lacksFolderOf(entry.value)
			if !excludes(entry) && !isCovered && !isTopic && !isVoid && !c.leaves(entry.value) {
				c.name(signal{title: "removes " + quote(entry.value) + " from " + place, line: filter.line})
			}
		}
	}
}

// ciCovers reports whether a filter's pattern takes all that another does. To GitHub, "**.py" crosses folders.
func ciCovers(wide, narrow string) bool {
	spelt := strings.NewReplacer("**.", "**/*.")
	return doublestar.MatchUnvalidated(spelt.Replace(wide), spelt.Replace(narrow))
}

// onlySparesProse reports whether a pattern that a filter leaves out names nothing but prose and an editor's settings,
// in a workflow that shows no sign of checking those.
func (c *ciChange) onlySparesProse(filter, pattern string) bool {
	const prose argv.Names = "*.md *.rst *.adoc llms*.txt license license.txt .editorconfig"
	readsProse := plain.Mentions(strings.ToLower(c.file.new.text()), "markdown", "spell", "lychee", "vale", "mkdocs",
		"sphinx", "gitleaks", "trufflehog", "secret-scan", "detect-secrets")
	pattern = strings.TrimPrefix(pattern, "!")
	isProse := named(pattern, prose) || argv.Names(".vscode/* .idea/* .github/ISSUE_TEMPLATE/*").Has(pattern)
	return strings.HasPrefix(filter, "paths") && isProse && !readsProse
}

// leaves reports whether the commit deletes or moves a file, or the part of the application that a pattern names.
func (c *ciChange) leaves(path string) bool {
	if f := c.file.commit.byPath[path]; f != nil {
		return !f.new.exists
	}
	return c.file.commit.namesLostFolder(path)
}
