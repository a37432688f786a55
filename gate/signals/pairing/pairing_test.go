package pairing

import (
	"slices"
	"testing"
)

func TestTakePairsEachPieceOnce(t *testing.T) {
	left := Unmatched[string]{Gone: []string{"a22", "a1", "a3", "b1"}, Come: []string{"a4", "a55", "c1"}}
	initial := func(piece string) string { return piece[:1] }
	taken := left.Take(initial, func(old, now string) bool { return len(old) == len(now) })
	if want := []Pair[string]{{"a22", "a55"}, {"a1", "a4"}}; !slices.Equal(taken, want) {
		t.Errorf("took %v, want %v", taken, want)
	}
	if !slices.Equal(left.Gone, []string{"a3", "b1"}) || !slices.Equal(left.Come, []string{"c1"}) {
		t.Errorf("left %v", left)
	}
}
