package code

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestDifferencesLeaveTheLastCopies(t *testing.T) {
	type element struct {
		key string
		at  int
	}
	// The ends differ, so that nothing is paired by standing at one.
	list := func(t *rapid.T, end string) (all []element) {
		keys := rapid.SliceOfN(rapid.StringMatching("[a-c]{0,2}"), 0, 40).Draw(t, end)
		for at, key := range slices.Concat([]string{end}, keys, []string{end}) {
			all = append(all, element{key, at})
		}
		return all
	}
	without := func(all, others []element) []element {
		left := slices.Clone(all)
		for _, other := range others {
			if at := slices.IndexFunc(left, func(e element) bool { return e.key == other.key }); at >= 0 {
				left = slices.Delete(left, at, at+1)
			}
		}
		return left
	}
	rapid.Check(t, func(t *rapid.T) {
		a, b := list(t, "A"), list(t, "B")
		onlyA, onlyB := Differences(a, b, func(e element) string { return e.key })
		if !slices.Equal(onlyA, without(a, b)) || !slices.Equal(onlyB, without(b, a)) {
			t.Fatalf("got %v and %v", onlyA, onlyB)
		}
	})
}

func TestCommonEnds(t *testing.T) {
	for size := range 3 * block {
		same := strings.Repeat("x", size)
		for _, rest := range []string{"", "b", strings.Repeat("b", 2*block)} {
			prefix, suffix := CommonPrefix(same+"a"+rest, same+rest), CommonSuffix(rest+"a"+same, rest+same)
			if prefix != size || suffix != size {
				t.Fatalf("with %d bytes alike and %d not, got %d and %d", size, len(rest), prefix, suffix)
			}
		}
	}
}
