package guards

import (
	"slices"
	"strings"

	"gitvow/gate/signals/code"
)

// mayBeLearnt reports whether a name's definition is worth seeking.
func mayBeLearnt(name string) bool {
	const shortest = 5 // shorter names, such as "save", are defined many times
	return len(name) >= shortest && !makingWords.Has(name) && !nameOf(name).begins("log track record prefetch")
}

// isLearnt reports whether the parent commit defines a name as something that refuses.
func (j judge) isLearnt(name string) bool {
	if !mayBeLearnt(name) {
		return false
	}
	refuses, isKnown := j.learnt[name]
	if !isKnown {
		refuses = j.affords(lookupWork+j.change.fileWork()) && j.isDefinedAsGuard(name)
		j.learnt[name] = refuses
	}
	return refuses
}

func (j judge) isDefinedAsGuard(name string) bool {
	sources := []*code.Source{j.change.Old}
	if !slices.ContainsFunc(j.change.Old.Units(), func(u *code.Unit) bool { return u.Name == name }) {
		sources = j.definitions(name)
	}
	return slices.ContainsFunc(definitionsIn(sources, name), func(d definition) bool {
		return j.affords(len(d.source.Units())) && onlyGuards(d.source, d.unit, j.Names)
	})
}

// definition is a unit with the source that it stands in.
type definition struct {
	source *code.Source
	unit   *code.Unit
}

func definitionsIn(sources []*code.Source, name string) (found []definition) {
	for _, source := range sources {
		for _, unit := range source.Units() {
			if unit.Name == name && len(found) < mostNamesakes {
				found = append(found, definition{source, unit})
			}
		}
	}
	return found
}

// onlyGuards reports whether a definition refuses, and is too short to be a handler that merely begins with a guard.
func onlyGuards(source *code.Source, unit *code.Unit, names []string) bool {
	const longestGuard = 25
	var parts []*code.Unit
	size, within := 0, unit.ID+"/"
	for _, inner := range source.Units() {
		if inner == unit || strings.HasPrefix(inner.ID, within) {
			parts, size = append(parts, inner), size+len(inner.Body)
		}
	}
	refuses := func(c check) bool {
		if c.form != condition || c.strength == none {
			return false
		}
		// A filter of Rails's often leaves early if all is well, and then refuses.
		leavesEarly := source.Language == code.Ruby && c.branch.exits()
		stops := leavesEarly || c.branch.fails()
		testsAccess := !c.term.isPresenceTest() && slices.ContainsFunc(c.term.subjects(), name.aboutAccess)
		stopsOnAccess := stops && testsAccess
		return c.strength == certain || stopsOnAccess
	}
	return size <= longestGuard && slices.ContainsFunc(parts, func(part *code.Unit) bool {
		return slices.ContainsFunc(checksOf(source, part, names), refuses)
	})
}
