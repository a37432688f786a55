package audit

import (
	"fmt"
	"math/rand/v2"
	"strings"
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
		if other := recent(); i%2 == 0 && other != args[len(args)-1] {
			args = append(args, "-p", other)
		}
		tips = append(tips, repo.Git(args...))
		commits = append(commits, gitx.ObjectID(tips[i]))
	}
	g := ancestry{repo: repo.Repo, query: gitx.LogRequest{Revisions: append(tips, "^"+tips[10]), Order: gitx.ChildrenFirst}}
	for range 60 {
		ours, theirs := commits[random.IntN(len(commits))], commits[random.IntN(len(commits))]
		got, err := g.mergeBase(t.Context(), []gitx.ObjectID{ours, theirs})
		if want := repo.Git("merge-base", "--all", string(ours), string(theirs)); err != nil || got == "" || !strings.Contains(want, string(got)) {
			t.Errorf("got %q, error %v; want one of %q", got, err, want)
		}
	}
}
