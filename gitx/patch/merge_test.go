package patch_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"gitvow/gitx/gittest"
	"gitvow/gitx/patch"
)

// With no line repeated there is only one diff, so git must find the same conflicts and the same result.
func TestMergeApartAgreesWithGit(t *testing.T) {
	repo, random := gittest.New(t), rand.New(rand.NewPCG(1, 2))
	version := func(rarity int) string {
		var text strings.Builder
		for line := range 12 {
			switch random.IntN(rarity) {
			case 1:
			case 2:
				fmt.Fprintf(&text, "changed %d\n", line)
			case 3:
				fmt.Fprintf(&text, "line %d\nadded %[1]d\n", line)
			default:
				fmt.Fprintf(&text, "line %d\n", line)
			}
		}
		return text.String()
	}
	outcomes := map[bool]int{}
	for range 100 {
		base, ours, theirs := version(1), version(20), version(20)
		want, wantClean, err := repo.MergeTexts([]byte(base), [][]byte{[]byte(ours), []byte(theirs)})
		got, clean := patch.MergeApart(base, ours, theirs)
		if err != nil || clean != wantClean || got != string(want) {
			t.Fatalf("merging %q and %q gives %q, and git %q (error %v)", ours, theirs, got, want, err)
		}
		outcomes[clean]++
	}
	if outcomes[true] < 10 || outcomes[false] < 10 {
		t.Errorf("too few of one outcome: %v", outcomes)
	}
}

func TestMergeApartKeepsAnyOneSidedChange(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	text := func() string {
		letters := make([]byte, random.IntN(20))
		for i := range letters {
			letters[i] = "ab\n"[random.IntN(3)]
		}
		return string(letters)
	}
	for range 5000 {
		base, theirs := text(), text()
		if got, clean := patch.MergeApart(base, base, theirs); !clean || got != theirs {
			t.Fatalf("%q changed to %q merges to %q (%t)", base, theirs, got, clean)
		}
	}
}
