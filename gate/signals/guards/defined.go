package guards

import (
	"slices"
	"strings"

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
		if onlyGuards(source, unit, nil) || wrapsGuard(source, unit) {
			names = append(names, unit.Name)
		}
	}
	return names
}

// wrapsGuard reports whether a function ends by returning a library's guard, as Django's decorators do.
func wrapsGuard(source *code.Source, unit *code.Unit) bool {
	return slices.ContainsFunc(checksIn(source, unit, unit.Body[max(len(unit.Body)-1, 0):], nil), func(c check) bool {
		return c.statement.Tokens.Text(0) == "return" && knownGuards.Has(strings.Join(nameOf(c.key), ""))
	})
}

// Refuses reports whether a name, a number or a message is that of a refusal.
func Refuses(text string) bool { return nameOf(text).refuses() }

// Decides reports whether a function's name says that it is a guard.
func Decides(function string) bool {
	return nameOf(function).asCall(strings.HasSuffix(function, "?")) >= likely
}

// Concerns reports whether a name has any word that guards are made of.
func Concerns(identifier string) bool {
	const all = accessWords + " " + weakAccessWords + " " + checkWords + " " + guardWords + " " + safeWords + " " +
		refusalWords + " " + ownerWords
	n := nameOf(identifier)
	return n.has(all) || knownGuards.Has(strings.Join(n, ""))
}
