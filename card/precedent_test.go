package card

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

const finding = "edit " + gittest.FlaggedPath

func noBots(*gitx.Commit) string { return "" }

func lookUp(t testing.TB, repo *gittest.Repo, b budget) Precedent {
	t.Helper()
	found, err := within(b, repo.Repo, []string{finding, "edit other"}, noBots)
	if err != nil {
		t.Fatal(err)
	}
	return found[finding]
}

var ample = budget{cold: time.Hour, warm: time.Hour}

// agreesWithGit wants the counts that a search of the whole log gives.
func agreesWithGit(t *testing.T, repo *gittest.Repo, when string) Precedent {
	t.Helper()
	log, got := repo.Git("log", "--format=%B"), lookUp(t, repo, ample)
	want := func(key string) int { return strings.Count(log, "Gitvow-"+key+": "+finding+" by") }
	if got.Accepted != want("Accepted") || got.Declined != want("Declined") || got.Referred != want("Referred") {
		t.Errorf("%s: got %+v, want %d, %d and %d", when, got, want("Accepted"), want("Declined"), want("Referred"))
	}
	return got
}

func TestFollowsHead(t *testing.T) {
	repo := gittest.New(t)
	if got := lookUp(t, repo, ample); got != (Precedent{}) {
		t.Errorf("before the first commit: %+v", got)
	}
	repo.History(600, 5)
	agreesWithGit(t, repo, "cold")

	repo.Git("switch", "-qc", "topic", "main~300")
	repo.Commit("Topic\n\nGitvow-Declined: " + finding + " by eve scope=qa: too wide")
	if last := agreesWithGit(t, repo, "on a distant branch").Last; last.By != "eve" || last.Scope != "qa" || last.Reason != "too wide" {
		t.Errorf("the last decision is %+v", last)
	}
	repo.Git("rebase", "-q", "main~290")
	agreesWithGit(t, repo, "after a rebase")

	repo.Git("switch", "-q", "main")
	if last := agreesWithGit(t, repo, "back on main").Last; last.By == "eve" {
		t.Error("another branch's decision counts")
	}
	repo.Git("switch", "-qC", "topic", "main~5")
	repo.Git("reflog", "expire", "--expire=now", "--all")
	repo.Git("prune")
	agreesWithGit(t, repo, "after its tip was pruned")

	indexes, _ := filepath.Glob(filepath.Join(repo.GitDir, "gitvow", "precedent", "*"))
	for _, index := range indexes {
		if err := os.Truncate(index, 500); err != nil {
			t.Fatal(err)
		}
	}
	agreesWithGit(t, repo, "after damage")
}

func TestALongHistoryIsReadBitByBit(t *testing.T) {
	repo := gittest.New(t)
	repo.History(600, 5)
	first, second := lookUp(t, repo, budget{}), lookUp(t, repo, budget{})
	whole := agreesWithGit(t, repo, "in the end")
	if first.Accepted == 0 || first.Accepted >= second.Accepted || second.Accepted >= whole.Accepted || first.Last != whole.Last {
		t.Errorf("got %+v, then %+v, then %+v", first, second, whole)
	}
}

func BenchmarkWarm(b *testing.B) {
	repo := gittest.New(b)
	repo.History(100_000, 5000)
	lookUp(b, repo, ample)
	repo.Git("switch", "-qc", "topic", "main~20")
	repo.Commit("Topic")
	for b.Loop() {
		lookUp(b, repo, ample)
	}
}
