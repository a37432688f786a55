package findings

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// Retention is how long an answer can be attached to a commit again.
const Retention = 90 * 24 * time.Hour

// answers holds one list, oldest first, for each file and for each finding that concerns none.
func (s Store) answers() disk.Table[[]Answer] {
	return disk.Table[[]Answer]{Dir: filepath.Join(s.SharedDir, "answers"), Durability: disk.Durable}
}

// Keep stores answers for all worktrees. Each replaces any earlier answer to the same finding and change.
func (s Store) Keep(answers ...Answer) error { return s.updateAnswers(answers, addAnswers) }

// Spend sets answers aside once a commit on a parent has recorded them.
func (s Store) Spend(parent gitx.ObjectID, answers ...Answer) error {
	return s.updateAnswers(answers, markSpent(Spending{At: time.Now().UTC(), On: parent}))
}

// Restore undoes Spend, for the answers of a commit that was undone.
func (s Store) Restore(answers ...Answer) error {
	return s.updateAnswers(answers, markSpent(Spending{}))
}

// updateAnswers changes the lists to which some answers belong.
func (s Store) updateAnswers(answers []Answer, update func(kept, given []Answer) []Answer) error {
	if len(answers) == 0 {
		return nil
	}
	byKey := map[string][]Answer{}
	for _, answer := range answers {
		key := s.keyOf(answer)
		byKey[key] = append(byKey[key], answer)
	}
	return disk.Locked(s.SharedDir, func() error {
		// Each write waits for the disk, which serves those that wait together with one flush.
		const writers = 64
		var writes errgroup.Group
		writes.SetLimit(writers)
		for key, given := range byKey {
			writes.Go(func() error { return updateList(s.answers().At(key), given, update) })
		}
		return writes.Wait()
	})
}

// keyOf returns the key of the list to which an answer belongs.
func (s Store) keyOf(answer Answer) string {
	change := answer.Change
	if change.Path != "" || change.Old.Blob+change.New.Blob == "" {
		return cmp.Or(change.Path, answer.Finding)
	}
	// One read from a trailer names its file only in its text, where a title may hold " in " too.
	parts := Parse(answer.Finding)
	hasList := func(path string) bool { return s.answers().At(path).Exists() }
	return cmp.Or(parts.PathAmong(hasList), parts.Path(), answer.Finding)
}

func updateList(file disk.File[[]Answer], given []Answer, update func(kept, given []Answer) []Answer) error {
	kept, _, err := file.Load()
	if err != nil {
		return err
	}
	updated := update(slices.DeleteFunc(slices.Clone(kept), expired), given)
	if slices.Equal(updated, kept) {
		return nil
	}
	return file.Save(updated)
}

func addAnswers(kept, fresh []Answer) []Answer {
	for _, answer := range fresh {
		answer.Seen, answer.Reworks = Seen{}, "" // until it is committed, an answer is about one exact change
		replaced := func(a Answer) bool { return a.Finding == answer.Finding && a.Change == answer.Change }
		kept = append(slices.DeleteFunc(kept, replaced), answer)
	}
	return kept
}

// markSpent knows a stored answer by what a trailer keeps of it. That is no digest, if it concerns no file.
func markSpent(spent Spending) func(kept, recorded []Answer) []Answer {
	return func(kept, recorded []Answer) []Answer {
		for i, stored := range kept {
			isRecorded := slices.ContainsFunc(recorded, func(a Answer) bool {
				sameChange := a.Change.Digest == stored.Change.Digest || a.Change == Change{}
				return sameChange && a.Finding == stored.Finding && a.Choice == stored.Choice
			})
			if isRecorded {
				kept[i].Spent = spent
			}
		}
		return kept
	}
}

// AnswersTo returns the answers to a finding, whatever change they were about, oldest first.
func (s Store) AnswersTo(finding Finding) ([]Answer, error) {
	answers, err := s.AnswersAbout(cmp.Or(finding.Path, finding.Text))
	return slices.DeleteFunc(answers, func(a Answer) bool { return a.Finding != finding.Text }), err
}

// SpentAbout returns the answers about a file that were spent after some time, oldest first.
func (s Store) SpentAbout(path string, after time.Time) ([]Answer, error) {
	answers, _, err := s.answers().At(path).Load()
	return slices.DeleteFunc(answers, func(a Answer) bool { return !a.Spent.At.After(after) }), err
}

// AnswersAbout returns the unspent answers to every finding in a file, oldest first.
func (s Store) AnswersAbout(path string) ([]Answer, error) {
	answers, _, err := s.answers().At(path).Load()
	return usable(answers), err
}

// MayHaveAnswers is false until an answer has been kept.
func (s Store) MayHaveAnswers() bool {
	_, err := os.Lstat(s.answers().Dir)
	return !errors.Is(err, fs.ErrNotExist)
}

// Answers returns every answer that is not spent. With an error, they are the ones that could be read.
func (s Store) Answers() ([]Answer, error) {
	lists, err := s.answers().All()
	return usable(slices.Concat(lists...)), err
}

func expired(a Answer) bool { return time.Since(a.At) > Retention }

func usable(answers []Answer) []Answer {
	return slices.DeleteFunc(answers, func(a Answer) bool { return !a.Spent.At.IsZero() || expired(a) })
}
