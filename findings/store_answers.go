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
	return disk.Locked(s.SharedDir, func() error {
		var problems []error
		for _, answer := range answers {
			problems = append(problems, s.keep(answer))
		}
		return errors.Join(problems...)
	})
}

func (s Store) keep(answer Answer) error {
	file := s.answers().At(cmp.Or(answer.Change.Path, answer.Finding))
	earlier, _, err := file.Load()
	if err != nil {
		return err
	}
	earlier = slices.DeleteFunc(unexpired(earlier), func(a Answer) bool {
		return a.Finding == answer.Finding && a.Change == answer.Change
	})
	return file.Save(append(earlier, answer))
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
