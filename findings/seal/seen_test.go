package seal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitvow/findings"
	"gitvow/findings/seal"
	"gitvow/gitx"
)

func raising(unnamed findings.Digest, keys ...string) findings.Finding {
	finding := findings.Edit(path)
	finding.Unnamed = unnamed
	for _, key := range keys {
		finding.Signals = append(finding.Signals, findings.Signal{Rule: "lost-safeguard", Key: key})
	}
	return finding
}

// answerTo is the answer in the nth of some commits.
func answerTo(n int, finding findings.Finding) findings.Answer {
	version := func(n int) gitx.Entry { return gitx.Entry{Blob: gitx.ObjectID(fmt.Sprintf("%08x", n))} }
	blobs := gitx.Change{Old: version(2*n + 1), New: version(2*n + 2)}
	change := findings.Change{Change: blobs, Digest: findings.Digest(n + 1)}
	return findings.Answer{Change: change, Seen: seal.Seen(finding)}
}

func TestASquashIsAccountedForOnlyByAllOfItsAnswers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var answers []findings.Answer
		var keys []string
		var unnamed findings.Digest
		for n := range rapid.IntRange(1, 30).Draw(t, "commits") {
			own := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 2).Draw(t, "keys")
			var digest findings.Digest
			if len(own) == 0 || rapid.Bool().Draw(t, "unnamed") {
				digest = sum(fmt.Sprint(n), gitx.ModeFile, strings.NewReader(""))
			}
			answers, keys, unnamed = append(answers, answerTo(n, raising(digest, own...))), append(keys, own...), unnamed+digest
		}
		squash := raising(unnamed, keys...)
		if used := seal.Account(squash, answers); len(used) != len(answers) {
			t.Fatalf("used %v of %d answers", used, len(answers))
		}
		twice := slices.Concat(answers, answers)
		dropped := rapid.IntRange(0, len(answers)-1).Draw(t, "dropped")
		rest := slices.Delete(slices.Clone(answers), dropped, dropped+1)
		for name, used := range map[string][]int{
			"an answer is missing":       seal.Account(squash, slices.Concat(rest, rest)),
			"a signal comes once more":   seal.Account(raising(unnamed, append(slices.Clone(keys), "a")...), twice),
			"there is an unnamed change": seal.Account(raising(unnamed+1, keys...), twice),
		} {
			if used != nil {
				t.Fatalf("passes although %s", name)
			}
		}
	})
}

func TestWhatHasOnlyItsSeal(t *testing.T) {
	seen := answerTo(0, raising(7, "a"))
	for name, spoil := range map[string]func(*findings.Finding){
		"a path rule":           func(f *findings.Finding) { f.Whole = true },
		"a secret":              func(f *findings.Finding) { f.Secret = true },
		"a finding from a file": func(f *findings.Finding) { f.Signals[0].Key = "" },
	} {
		finding := raising(7, "a")
		spoil(&finding)
		if seal.Seen(finding) != (findings.Seen{}) || seal.Account(finding, []findings.Answer{seen}) != nil {
			t.Errorf("%s needs no seal", name)
		}
	}
}

func TestAReworkedChangeCountsOnce(t *testing.T) {
	first, reworked := answerTo(0, raising(0, "a")), answerTo(1, raising(0, "a"))
	reworked.Change.Old = first.Change.Old
	if used := seal.Account(raising(0, "a", "a"), []findings.Answer{first, reworked}); used != nil {
		t.Errorf("used %v", used)
	}
}

// The mark is the one in docs/trailers.md.
func TestMarksArePermanent(t *testing.T) {
	if got := seal.Seen(raising(0, "login_required")).Marks; got != "8cd1613d5571" {
		t.Errorf("got %s", got)
	}
}
