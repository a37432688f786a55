// Package lists has what the flows do to slices and package slices lacks.
package lists

// Set is a set of paths or of findings' texts.
type Set map[string]bool

// SetOf returns the set of some members.
func SetOf(members []string) Set {
	set := make(Set, len(members))
	for _, member := range members {
		set[member] = true
	}
	return set
}

// SetBy returns the set of some elements' keys.
func SetBy[T any](all []T, key func(T) string) Set {
	set := make(Set, len(all))
	for _, element := range all {
		set[key(element)] = true
	}
	return set
}

// Has reports whether a member is in the set.
func (s Set) Has(member string) bool { return s[member] }

// Where returns the elements that pass a test, leaving all as it was.
func Where[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, element := range all {
		if keep(element) {
			kept = append(kept, element)
		}
	}
	return kept
}

// Distinct returns the first of the elements with each key, leaving all as it was.
func Distinct[T any](all []T, key func(T) string) []T {
	seen := Set{}
	return Where(all, func(element T) bool {
		known := len(seen)
		seen[key(element)] = true
		return len(seen) > known
	})
}
