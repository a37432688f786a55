package guards

import (
	"slices"

	"gitvow/gate/signals/code"
)

// Defined returns the names that a source defines as guards, by what they do. A short handler that
// begins with a refusal passes the same test, so only names that also read like a guard's are given.
func Defined(source *code.Source) []string {
	var names []string
	for _, unit := range source.Units() {
		n := nameOf(unit.Name)
		readsLikeOne := n.has("require requires required only ensure guard check verify assert authorize protect " +
			"authenticate authenticated authorized middleware can must validate")
		isInner := unit.Parent != nil && unit.Parent.Kind == code.Function
		if len(n) < 2 || !readsLikeOne || isInner || unit.Kind == code.Route || slices.Contains(names, unit.Name) {
			continue
		}
		if onlyGuards(source, unit, nil) {
			names = append(names, unit.Name)
		}
	}
	return names
}
