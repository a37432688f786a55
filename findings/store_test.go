package findings

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"sync"
	"testing"
	"time"

	"gitvow/findings/disk"
	"gitvow/findings/disk/disktest"
	"gitvow/gitx"
)

func scratchStore(t *testing.T) Store {
	dir := t.TempDir()
	return Store{Dir: dir, SharedDir: dir}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func answerTo(finding Finding, digest Digest, at time.Time) Answer {
	return Answer{
		Decision: Decision{Finding: finding.Text, Reply: Reply{Choice: Accept}, By: "ana"},
		Via:      ViaCLI, Change: Change{Change: gitx.Change{Path: finding.Path}, Digest: digest}, At: at,
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	s := scratchStore(t)
	const writers = 32
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			if err := errors.Join(s.Record(Edit(fmt.Sprint(i))), s.Keep(answerTo(Edit("shared"), Digest(i), time.Now()))); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	open, openErr := s.Open()
	answers, answersErr := s.AnswersTo(Edit("shared"))
	must(t, errors.Join(openErr, answersErr))
	if len(open) != writers || len(answers) != writers {
		t.Errorf("%d findings and %d answers, want %d of each", len(open), len(answers), writers)
	}
}

func TestAnswersLastNinetyDays(t *testing.T) {
	s, finding, now := scratchStore(t), Edit("a.go"), time.Now().UTC()
	kept := answerTo(finding, 2, now.AddDate(0, 0, -89))
	must(t, s.Keep(answerTo(finding, 1, now.AddDate(0, 0, -91)), answerTo(finding, 2, now.AddDate(0, 0, -90)), kept))
	must(t, s.Prune(now))
	got, err := s.AnswersTo(finding)
	if must(t, err); !reflect.DeepEqual(got, []Answer{kept}) {
		t.Errorf("got %v", got)
	}
	must(t, s.Prune(now.AddDate(0, 0, 91)))
	if s.answers().At("a.go").Exists() {
		t.Error("an expired list is still there")
	}
}

func TestDamagedAnswersAreNotOverwritten(t *testing.T) {
	s, answer := scratchStore(t), answerTo(Edit("a.go"), 1, time.Now())
	must(t, s.Keep(answer))
	must(t, os.WriteFile(s.answers().At("a.go").Path, []byte("{"), 0o600))
	if _, damaged := errors.AsType[*disk.DamagedError](s.Keep(answer)); !damaged {
		t.Error("no report of the damage")
	}
}

func TestNamesThatAreNotUTF8Survive(t *testing.T) {
	s, finding := scratchStore(t), Edit("caf\xe9 \U0010FFE9 \uFFFD")
	finding.Raised, finding.Evidence = time.Now().UTC(), []string{"\xff"}
	must(t, s.Record(finding))
	got, err := s.Open()
	if must(t, err); !reflect.DeepEqual(got, []Finding{finding}) || finding.Evidence[0] != "\xff" {
		t.Errorf("got %#v", got)
	}
}

func TestOpensFormat1(t *testing.T) {
	const dir = "../testdata/formats/v1/git-dir/gitvow"
	s, at := Store{Dir: dir, SharedDir: dir}, time.Date(2026, 9, 2, 10, 0, 0, 0, time.UTC)
	edit := Finding{
		Text: "edit auth/authz.go", Kind: KindEdit, Subject: "auth/authz.go", Path: "auth/authz.go", Line: 3,
		Rule: "authorization", Reason: "edits authorization", Evidence: []string{"no role check"}, Session: "s1", Raised: at,
	}
	command := Finding{Text: "run git (pushes)", Kind: KindCommand, Subject: "git", Rule: "push", Reason: "pushes", Observe: true, Raised: at}
	answer := answerTo(edit, 1<<63+1, at)
	answer.Scope, answer.Reason = "staging", "checked roles"
	answer.Change.Old = gitx.Entry{Mode: gitx.ModeFile, Blob: "3b18e512dba79e4c8300dd08aeb37f8e728b8dad"}
	answer.Change.New = gitx.Entry{Mode: gitx.ModeExecutable, Blob: "9daeafb9864cf43055ae93beb0afd6c7d144bfa4"}
	disktest.Holds(t, s.open().At(edit.Text), edit)
	disktest.Holds(t, s.closed().At(command.Text), command)
	disktest.Holds(t, s.answers().At(edit.Path), []Answer{answer})
}

func TestOpensSignalsAndSpentAnswers(t *testing.T) {
	const dir = "../testdata/formats/added/git-dir/gitvow"
	s := Store{Dir: dir, SharedDir: dir}
	disktest.LosesNothing(t, s.open())
	disktest.LosesNothing(t, s.answers())
	disktest.LosesNothing(t, s.dormant())
	if dormant, err := s.Dormant(); err != nil || len(dormant) != 1 || dormant[0].Path != "auth/roles.go" {
		t.Errorf("dormant: %+v, %v", dormant, err)
	}
}

func TestRestoreFindsTheFileOfATitleThatHoldsIn(t *testing.T) {
	s := Store{Dir: t.TempDir(), SharedDir: t.TempDir()}
	finding := Review("injection in a query", "api.go")
	answer := Answer{
		Decision: Decision{Finding: finding.Text, Reply: Reply{Choice: Accept}},
		Change:   Change{Change: gitx.Change{Path: "api.go", New: gitx.Entry{Blob: "3b18e512"}}, Digest: 7},
		At:       time.Now(),
	}
	must(t, s.Keep(answer))
	must(t, s.Spend("", answer))
	fromTrailer := answer
	fromTrailer.Change.Path = ""
	must(t, s.Restore(fromTrailer))
	if got, err := s.AnswersTo(finding); len(got) != 1 || err != nil {
		t.Errorf("after its commit was undone, the answers are %v, %v", got, err)
	}
}
