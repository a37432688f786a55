package gitx_test

import (
	"strings"
	"testing"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

func TestComparerNeverTakesAMissingCommitForNoChange(t *testing.T) {
	repo := gittest.New(t)
	first := repo.Commit("First")
	repo.Write("-\n", "odd\n")
	second, missing := repo.Commit("Second"), gitx.ObjectID(strings.Repeat("1", 40))
	comparer := repo.Comparer()
	defer comparer.Close()
	for _, c := range []struct {
		from, to gitx.ObjectID
		want     int // changes, or -1 for an error
	}{{first, second, 1}, {second, second, 0}, {first, missing, -1}, {missing, second, -1}, {second, first, 1}} {
		if changes, err := comparer.Changes(c.from, c.to); (err != nil) != (c.want < 0) || len(changes) != max(c.want, 0) {
			t.Errorf("%s to %s: %+v, error %v", c.from.Short(), c.to.Short(), changes, err)
		}
	}
}
