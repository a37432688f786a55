package findings

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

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
	return Store{filepath.Join(repo.GitDir, disk.StoreName), filepath.Join(repo.CommonDir, disk.StoreName)}
}

func (s Store) open() disk.Table[Finding] {
	return disk.Table[Finding]{Dir: filepath.Join(s.Dir, "findings")}
}

func (s Store) closed() disk.Table[Finding] {
	return disk.Table[Finding]{Dir: filepath.Join(s.Dir, "closed")}
}

func (s Store) dormant() disk.Table[Finding] {
	return disk.Table[Finding]{Dir: filepath.Join(s.Dir, "dormant")}
}

// MakeDormant takes findings whose changes are gone out of the open ones, in case those come back.
func (s Store) MakeDormant(texts ...string) error { return s.move(s.open(), s.dormant(), texts) }

// Dormant returns the dormant findings that have not been raised again.
func (s Store) Dormant() ([]Finding, error) {
	found, err := s.dormant().All()
	return slices.DeleteFunc(found, func(f Finding) bool { return s.IsOpen(f.Text) }), err
}

// Record keeps findings open. One that is open already stays as it was first raised.
func (s Store) Record(found ...Finding) error {
	if len(found) == 0 {
		return nil
	}
	now := time.Now().UTC()
	return disk.Locked(s.Dir, func() error {
		var problems []error
		for _, finding := range found {
			if finding.Raised.IsZero() {
				finding.Raised = now
			}
			if file := s.open().At(finding.Text); !file.Exists() {
				problems = append(problems, file.Save(finding))
			}
		}
		return errors.Join(problems...)
	})
}

// IsOpen reports whether a finding with this text is open.
func (s Store) IsOpen(text string) bool { return s.open().At(text).Exists() }

// RecordedAt returns when an open finding was kept, by the clock that also dates the worktree's files.
func (s Store) RecordedAt(text string) (time.Time, error) {
	info, err := os.Lstat(s.open().At(text).Path)
	if err != nil {
		return time.Time{}, err
	}
	return info.ModTime(), nil
}

// Open returns the open findings, oldest first. With an error, they are the ones that could be read.
func (s Store) Open() ([]Finding, error) {
	found, err := s.open().All()
	slices.SortFunc(found, func(a, b Finding) int {
		return cmp.Or(a.Raised.Compare(b.Raised), cmp.Compare(a.Text, b.Text))
	})
	return found, err
}

// Close sets aside the open or dormant findings with these texts, in case their commit is undone.
func (s Store) Close(texts ...string) error {
	return errors.Join(s.move(s.dormant(), s.closed(), texts), s.move(s.open(), s.closed(), texts))
}

// Reopen undoes Close. It passes over a text that was never closed or is open again.
func (s Store) Reopen(texts ...string) error {
	return s.move(s.closed(), s.open(), slices.DeleteFunc(slices.Clone(texts), s.IsOpen))
}

func (s Store) move(from, to disk.Table[Finding], texts []string) error {
	if len(texts) == 0 {
		return nil
	}
	return disk.Locked(s.Dir, func() error {
		var problems []error
		for _, text := range texts {
			if file := from.At(text); file.Exists() {
				rename := func() error { return os.Rename(file.Path, to.At(text).Path) }
				problems = append(problems, disk.InDir(to.Dir, rename))
			}
		}
		return errors.Join(problems...)
	})
}

// Prune forgets the answers and closed findings that are older than Retention.
func (s Store) Prune(now time.Time) error {
	before := now.Add(-Retention)
	return errors.Join(
		disk.Locked(s.Dir, func() error { return s.closed().Expire(before) }),
		disk.Locked(s.SharedDir, func() error { return s.answers().Expire(before) }),
	)
}

// Sweep deletes the unfinished files that killed writers have left in the store.
func (s Store) Sweep(now time.Time) {
	disk.Sweep(s.Dir, now)
	if s.SharedDir != s.Dir {
		disk.Sweep(s.SharedDir, now)
	}
}
