package argv

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestAnOutlineHoldsExactlyItsSet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string) string {
		text := make([]byte, 1+random.IntN(5))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	members := 0
	for range 5000 {
		names := Names(word("ab*[]") + " " + word("aabb*[]") + " " + word("abc"))
		outline := newOutline(names)
		for range 20 {
			asked := word("aabbc*[]")
			want := names.Has(asked) // by a scan
			if got := outline.initials.Admit(asked) && outline.holds(asked); got != want {
				t.Fatalf("%q holds %q: got %v", names, asked, got)
			}
			if want {
				members++
			}
		}
	}
	if members < 1000 {
		t.Errorf("only %d members were tried", members)
	}
}

func TestASetNeverGetsAnothersOutline(t *testing.T) {
	t.Cleanup(func() {
		for i := range outlines {
			outlines[i].Store(nil)
		}
	})
	for i := range 2 * len(outlines) {
		set := Names("a " + strconv.Itoa(i))
		if o := set.outline(); o != nil && o.set != set {
			t.Fatalf("%q gets the outline of %q", set, o.set)
		}
	}
}

func TestAStarWithinAName(t *testing.T) {
	const names Names = "values-*.yaml a*a"
	for word, want := range map[string]bool{
		"values-qa.yaml": true, "values-.yaml": true, "values-qa.yml": false, "my-values-qa.yaml": false, "a": false,
	} {
		if names.Has(word) != want || newOutline(names).holds(word) != want {
			t.Errorf("%q: want %v", word, want)
		}
	}
}
