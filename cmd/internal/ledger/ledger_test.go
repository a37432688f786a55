package ledger

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"gitvow/findings"
	"gitvow/findings/disk/disktest"
	"gitvow/gate/policy"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

func TestOpensFormat1(t *testing.T) {
	l := Of(&gitx.Repo{GitDir: "../../../testdata/formats/v1/git-dir"})
	disktest.Holds(t, l.turns().At("s1"), turn{Files: map[string]string{"a.go": "absent"}, Running: true})
	const path = "auth/authz.go"
	disktest.Holds(t, l.touched().At("caf\xe9.go"), "caf\xe9.go")
	disktest.Holds(t, l.traces().At(path), trace{"+0123456789ab", "-ba9876543210"})
	disktest.Holds(t, l.asleep().At(path), path)
	disktest.LosesNothing(t, Of(&gitx.Repo{GitDir: "../../../testdata/formats/added/git-dir"}).turns())
}

func TestAbandonedTurnLeavesLaterEditsToThePerson(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start")
	l, p := Of(repo.Repo), policy.Stack(repo.Repo, policy.Engines{})
	began := time.Now().Add(-2 * longestTurn)
	if err := l.turns().At("s").Save(turn{Running: true, Session: "s", Began: began}); err != nil {
		t.Fatal(err)
	}
	repo.Write("CODEOWNERS", "* @agent\n")
	repo.Write("docs/CODEOWNERS", "* @person\n")
	if err := os.Chtimes(repo.Abs("CODEOWNERS"), began, began.Add(time.Minute)); err != nil {
		t.Fatal(err)
	}
	if err := l.CatchUp(p); err != nil {
		t.Fatal(err)
	}
	entries, err := l.Read()
	if got := findings.Paths(entries.Open); err != nil || !slices.Equal(got, []string{"CODEOWNERS"}) {
		t.Errorf("on the ledger: %v, %v", got, err)
	}
	if left, _, _ := l.turns().At("s").Load(); left.Running {
		t.Error("the turn is still running")
	}
}

func TestEntriesDoNotPileUp(t *testing.T) {
	repo := gittest.New(t)
	repo.Commit("Start")
	l, p := Of(repo.Repo), policy.Stack(repo.Repo, policy.Engines{})
	check := func(errs ...error) {
		t.Helper()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
	}
	touchedAfterTurn := func() []string {
		check(l.EndTurn(p, "s"))
		entries, err := l.Read()
		check(err)
		return slices.Sorted(maps.Keys(entries.Paths()))
	}
	longAgo := time.Now().Add(-2 * findings.Retention)
	check(os.Chtimes(repo.Root, longAgo, longAgo), l.Touch("refused.go"), l.TouchBySubagent("later.go"))
	if got := touchedAfterTurn(); !slices.Equal(got, []string{"later.go"}) {
		t.Errorf("after edits that were not made: %v", got)
	}

	check(os.Chtimes(l.bySubagent("later.go").Path, longAgo, longAgo))
	for i := range mostSwept + 1 {
		repo.Write(fmt.Sprint("many/", i), "")
	}
	if got := touchedAfterTurn(); len(got) != mostSwept+1 || slices.Contains(got, "later.go") {
		t.Errorf("after a crowd: %d files", len(got))
	}
	if own, _ := l.touched().All(); len(own) > 0 {
		t.Errorf("%d files have a record of their own", len(own))
	}

	check(os.RemoveAll(repo.Abs("many")))
	if got := touchedAfterTurn(); len(got) > 0 {
		t.Errorf("after the crowd has gone: %d files", len(got))
	}
}

func TestOnlyACrowdOfSleepersExpiresAfterAWeek(t *testing.T) {
	const day = 24 * time.Hour
	for _, c := range []struct {
		files, left int
		slept       time.Duration
	}{
		{mostSwept + 1, mostSwept + 1, 6 * day},
		{mostSwept + 1, 0, 8 * day},
		{mostSwept, mostSwept, 8 * day},
		{1, 0, findings.Retention + day},
	} {
		repo := gittest.New(t)
		l, since := Of(repo.Repo), time.Now().Add(-c.slept)
		for i := range c.files {
			path := fmt.Sprint("auth/", i)
			finding, sleeper := findings.Finding{Text: "edit " + path, Path: path}, l.asleep().At(path)
			err := errors.Join(l.store.Record(finding), l.store.MakeDormant(finding.Text),
				sleeper.Save(path), os.Chtimes(sleeper.Path, since, since))
			if err != nil {
				t.Fatal(err)
			}
		}
		beginErr := l.BeginSession("s")
		dormant, dormantErr := l.store.Dormant()
		asleep, asleepErr := l.asleep().All()
		err := errors.Join(beginErr, dormantErr, asleepErr)
		if err != nil || len(dormant) != c.left || len(asleep) != c.left {
			t.Errorf("%+v: %d findings and %d files are left (%v)", c, len(dormant), len(asleep), err)
		}
	}
}
