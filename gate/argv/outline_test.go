package argv

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAnOutlineTurnsAwayNoMember(t *testing.T) {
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
		names := []string{word("ab*[]"), word("aabb*[]"), word("abc")}
		outline := Names(strings.Join(names, " ")).outline()
		for range 20 {
			asked := word("aabbc*[]")
			if !slices.ContainsFunc(names, func(name string) bool { return spells(name, asked) }) {
				continue
			}
			if members++; !outline.admits(asked) {
				t.Fatalf("%q turns away %q", names, asked)
			}
		}
	}
	if members < 1000 || Names("delete-* *.go --rec[ursive] rm").outline().admits("ls") {
		t.Errorf("only %d members were tried, or an outline turns away nothing", members)
	}
}
