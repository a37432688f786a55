package audit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

func TestMergeBasesAreGits(t *testing.T) {
	repo, random := gittest.New(t), rand.New(rand.NewPCG(1, 1))
	commits := []gitx.ObjectID{repo.Commit("Start")}
	recent := func() string { return string(commits[max(0, len(commits)-1-random.IntN(6))]) }
	var tips []string
	for i := range 50 {
		args := []string{"commit-tree", "HEAD^{tree}", "-m", fmt.Sprint(i), "-p", recent()}
		if other := recent(); i%3 > 0 && other != args[len(args)-1] {
			args = append(args, "-p", other)
		}
		tips = append(tips, repo.Git(args...))
		commits = append(commits, gitx.ObjectID(tips[i]))
	}
	g := ancestry{repo: repo.Repo, query: gitx.LogRequest{Revisions: append(tips, "^"+tips[10]), Order: gitx.ChildrenFirst}}
	hasSeveral := false
	for range 150 {
		at := random.IntN(len(commits))
		ours, theirs := commits[at], commits[max(0, at-random.IntN(12))]
		got, err := g.mergeBases(t.Context(), []gitx.ObjectID{ours, theirs})
		want, wantErr := repo.MergeBases(ours, theirs)
		slices.Sort(got)
		slices.Sort(want)
		if err != nil || wantErr != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, error %v; want %q, error %v", got, err, want, wantErr)
		}
		hasSeveral = hasSeveral || len(g.within(ours, theirs)) > 1
	}
	if !hasSeveral {
		t.Error("no pair had several bases within the range")
	}
}
