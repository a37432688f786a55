package findings

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitvow/findings/disk"
)

// Retention is how long an answer can be attached to a commit again.
const Retention = 90 * 24 * time.Hour

// answers holds one list, oldest first, for each file and for each finding that concerns none.
func (s Store) answers() disk.Table[[]Answer] {
	return disk.Table[[]Answer]{Dir: filepath.Join(s.SharedDir, "answers"), Durability: disk.Durable}
}

// Keep stores answers for all worktrees. Each replaces any earlier answer to the same finding and change.
func (s Store) Keep(answers ...Answer) error {
	if len(answers) == 0 {
		return nil
	}
	byKey := map[string][]Answer{}
	for _, answer := range answers {
		key := cmp.Or(answer.Change.Path, answer.Finding)
		byKey[key] = append(byKey[key], answer)
	}
	return disk.Locked(s.SharedDir, func() error {
		// Each write waits for the disk, which serves those that wait together with one flush.
		const writers = 64
		turns, results := make(chan struct{}, writers), make(chan error, len(byKey))
		for key, fresh := range byKey {
			turns <- struct{}{}
			go func() {
				results <- addAnswers(s.answers().At(key), fresh)
				<-turns
			}()
		}
		problems := make([]error, len(byKey))
		for i := range problems {
			problems[i] = <-results
		}
		return errors.Join(problems...)
	})
}

func addAnswers(file disk.File[[]Answer], fresh []Answer) error {
	kept, _, err := file.Load()
	if err != nil {
		return err
	}
	kept = unexpired(kept)
	for _, answer := range fresh {
		kept = append(slices.DeleteFunc(kept, func(a Answer) bool { return a.Finding == answer.Finding && a.Change == answer.Change }), answer)
	}
	return file.Save(kept)
}

// AnswersTo returns the answers to a finding, whatever change they were about, oldest first.
func (s Store) AnswersTo(finding Finding) ([]Answer, error) {
	answers, err := s.AnswersAbout(cmp.Or(finding.Path, finding.Text))
	return slices.DeleteFunc(answers, func(a Answer) bool { return a.Finding != finding.Text }), err
}

// AnswersAbout returns the answers to every finding in a file, oldest first.
func (s Store) AnswersAbout(path string) ([]Answer, error) {
	answers, _, err := s.answers().At(path).Load()
	return unexpired(answers), err
}

// MayHaveAnswers is false until an answer has been kept.
func (s Store) MayHaveAnswers() bool {
	_, err := os.Lstat(s.answers().Dir)
	return !errors.Is(err, fs.ErrNotExist)
}

// Answers returns every answer. With an error, they are the ones that could be read.
func (s Store) Answers() ([]Answer, error) {
	lists, err := s.answers().All()
	return unexpired(slices.Concat(lists...)), err
}

func unexpired(answers []Answer) []Answer {
	return slices.DeleteFunc(answers, func(a Answer) bool { return time.Since(a.At) > Retention })
}
