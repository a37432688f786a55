// Package pairing matches the pieces of a file's old version with those of its new one.
package pairing

import "slices"

// mostNamesakes bounds the pieces of one key among which a match is sought, so that the work stays linear.
const mostNamesakes = 300

// Pair is a piece before and after a change.
type Pair[T comparable] struct{ Old, New T }

// Unmatched are the pieces that are not yet paired.
type Unmatched[T comparable] struct{ Gone, Come []T }

// Take removes each old piece with the first new one that has its key and matches it, and returns those pairs.
// It leaves the lists that it was given as they are.
func (u *Unmatched[T]) Take(key func(T) string, matches func(old, now T) bool) (taken []Pair[T]) {
	free := make(map[string][]T, len(u.Come))
	for _, now := range u.Come {
		k := key(now)
		free[k] = append(free[k], now)
	}
	isTaken := make(map[T]bool, len(u.Come))
	u.Gone = slices.DeleteFunc(slices.Clone(u.Gone), func(old T) bool {
		k := key(old)
		namesakes := free[k]
		at := slices.IndexFunc(namesakes[:min(len(namesakes), mostNamesakes)], func(now T) bool {
			return matches(old, now)
		})
		if at < 0 {
			return false
		}
		taken, isTaken[namesakes[at]] = append(taken, Pair[T]{old, namesakes[at]}), true
		copy(namesakes[1:], namesakes[:at]) // which moves only those that were tried
		free[k] = namesakes[1:]
		return true
	})
	u.Come = slices.DeleteFunc(slices.Clone(u.Come), func(now T) bool { return isTaken[now] })
	return taken
}
