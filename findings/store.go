package findings

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// Store is gitvow's state for one worktree, in <git-dir>/gitvow.
type Store struct {
	Dir       string // private to the worktree
	SharedDir string // shared by the repository's worktrees
}

// StoreOf returns a worktree's store. Nothing is created until something is kept.
func StoreOf(repo *gitx.Repo) Store {
	return Store{Dir: filepath.Join(repo.GitDir, "gitvow"), SharedDir: filepath.Join(repo.CommonDir, "gitvow")}
}

func (s Store) open() disk.Table[Finding] {
	return disk.Table[Finding]{Dir: filepath.Join(s.Dir, "findings")}
}

// Record keeps findings open. One that is open already stays as it was first raised.
func (s Store) Record(found ...Finding) error {
	return disk.Locked(s.Dir, func() error {
		var problems []error
		for _, finding := range found {
			if file := s.open().At(finding.Text); !file.Exists() {
				problems = append(problems, file.Save(finding))
			}
		}
		return errors.Join(problems...)
	})
}

// IsOpen reports whether a finding with this text is open.
func (s Store) IsOpen(text string) bool { return s.open().At(text).Exists() }

// Open returns the open findings, oldest first. With an error, they are the ones that could be read.
func (s Store) Open() ([]Finding, error) {
	found, err := s.open().All()
	slices.SortFunc(found, func(a, b Finding) int {
		return cmp.Or(a.Raised.Compare(b.Raised), cmp.Compare(a.Text, b.Text))
	})
	return found, err
}

// Close forgets the findings with these texts.
func (s Store) Close(texts ...string) error {
	return disk.Locked(s.Dir, func() error {
		var problems []error
		for _, text := range texts {
			problems = append(problems, s.open().At(text).Delete())
		}
		return errors.Join(problems...)
	})
}

func (s Store) touched() disk.Table[string] {
	return disk.Table[string]{Dir: filepath.Join(s.Dir, "touched")}
}

// Touch notes that an agent changed files that no rule flagged, so that
// providers are asked about them even when a person makes the commit.
func (s Store) Touch(paths ...string) error {
	var problems []error
	for _, path := range paths {
		if file := s.touched().At(path); !file.Exists() {
			problems = append(problems, file.Save(path))
		}
	}
	return errors.Join(problems...)
}
