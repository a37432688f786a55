package signals

import (
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
	"gitvow/gate/signals/logic"
)

// readAuthorization reads a change in authorization code. Its named changes are the safeguards', which count anywhere.
func readAuthorization(f *file) reading {
	var read reading
	switch {
	case drawsPage(f.path):
		read = f.readView()
	case hasLogic(f.path):
		return readLogic(f)
	default:
		read = f.betweenChains(settingFacts(f.old), settingFacts(f.new))
	}
	read.notes = f.quoteDecisions(logic.Difference{Removed: onOneLine(read.removed), Added: onOneLine(read.added)})
	return read
}

// settingFacts returns the facts of any other file, without descriptions and the line that numbers its releases.
func settingFacts(v *version) []fact {
	if v.source().Language != nil {
		return textFacts(v)
	}
	return chained(slices.DeleteFunc(lineFacts(v), func(f fact) bool {
		key, value, _ := strings.Cut(strings.Replace(f.text, "=", ":", 1), ":")
		isAtTop := !strings.HasPrefix(key, " ") || strings.HasPrefix(key, `  "`)
		key = strings.Trim(key, "\t \"")
		isRelease := isAtTop && key == "version"
		describes := key == "description" && !strings.Contains(value, `":`)
		return isRelease || describes
	}))
}

func hasLogic(file string) bool {
	return slices.Contains(code.Applications, code.LanguageOf(file)) || named(file, "*.dart")
}

// readLogic reads what source code decides differently.
func readLogic(f *file) reading {
	difference := f.commit.logic().Difference(f.logicChange())
	isBare := difference.IsEmpty() && f.old.exists != f.new.exists
	if isBare { // in a file that decides nothing, no tool has anything to act on
		return reading{}
	}
	text := func(comment code.Token) string { return comment.Text }
	lost, gained := code.Differences(f.old.source().Comments, f.new.source().Comments, text)
	read := reading{removed: accessDirectives(lost), added: accessDirectives(gained)}
	for _, one := range difference.Removed {
		read.removed = append(read.removed, fact{one.Text, one.Line()})
	}
	for _, one := range difference.Added {
		read.added = append(read.added, fact{one.Text, one.Line()})
	}
	read.notes = f.quoteDecisions(difference)
	return read
}

// accessDirectives returns the comments that a tool obeys, but for those that only say how code is written.
func accessDirectives(comments []code.Token) []fact {
	return slices.DeleteFunc(directiveFacts(comments), func(f fact) bool {
		return plain.Mentions(f.text, "frozen_string_literal", "-*- coding", "go:generate", "+kubebuilder:object")
	})
}

func (f *file) logicChange() logic.Change {
	hasMoved := f.old.path != f.path
	return logic.Change{Old: f.old.source(), New: f.new.source(), Place: f.logicPlace(), HasMoved: hasMoved}
}

func (f *file) logicPlace() logic.Place {
	switch {
	case !inPlace(f.path, rules.Authorization.Name):
		return logic.Elsewhere
	case f.runsInBrowser():
		return logic.Browser
	case f.new.standsBeside() && f.old.standsBeside():
		return logic.Beside
	}
	return logic.Server
}

func (c *commit) logic() *logic.Commit {
	if c.decided == nil {
		c.decided = &logic.Commit{Changes: func() (changes []logic.Change) {
			for _, f := range c.logicFiles() {
				changes = append(changes, f.logicChange())
			}
			return changes
		}}
	}
	return c.decided
}

// logicFiles returns those of the commit's files between which an application's code may move.
func (c *commit) logicFiles() (files []*file) {
	const mostFiles = 1000
	for _, f := range c.files {
		isOurs := hasLogic(f.path) && !isTest(f.path) && !drawsPage(f.path) && !f.movedAway()
		if len(files) < mostFiles && isOurs && f.unreadable() == "" && !f.notOurCode() {
			files = append(files, f)
		}
	}
	return files
}
