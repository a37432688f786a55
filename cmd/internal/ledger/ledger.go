// Package ledger knows which of a worktree's uncommitted changes are an agent's.
//
// It learns of them from tool calls, from stopped commits, and from a sweep
// that compares the files with how they stood when a turn began.
package ledger

import (
	"errors"
	"path/filepath"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gitx"
)

// Ledger is one worktree's.
type Ledger struct {
	repo  *gitx.Repo
	store findings.Store
}

// Of returns a worktree's ledger. Nothing is created until something is kept.
func Of(repo *gitx.Repo) Ledger { return Ledger{repo, findings.StoreOf(repo)} }

func table[T any](l Ledger, name string) disk.Table[T] {
	return disk.Table[T]{Dir: filepath.Join(l.store.Dir, name)}
}

func (l Ledger) touched() disk.Table[string] { return table[string](l, "touched") }

// Record keeps findings open, and so marks their files as an agent's.
func (l Ledger) Record(found ...findings.Finding) error {
	return errors.Join(l.store.Record(found...), l.wake(findings.Paths(found)))
}

// Touch marks files as an agent's although nothing has been found in them yet.
func (l Ledger) Touch(paths ...string) error {
	problems := []error{l.wake(paths)}
	for _, path := range paths {
		if file := l.touched().At(path); !file.Exists() {
			problems = append(problems, file.Save(path))
		}
	}
	return errors.Join(problems...)
}

// Forget drops what is known of agents' changes to files, other than their findings.
func (l Ledger) Forget(paths ...string) error {
	problems := []error{l.wake(paths)}
	for _, path := range paths {
		problems = append(problems, l.touched().At(path).Delete(), l.traces().At(path).Delete())
	}
	return errors.Join(problems...)
}

// Entries is what agents have done in the worktree that no commit has recorded.
type Entries struct {
	Open    []findings.Finding
	Touched []string
}

// Read returns the ledger's entries.
func (l Ledger) Read() (Entries, error) {
	open, openErr := l.store.Open()
	touched, touchedErr := l.touched().All()
	return Entries{open, touched}, errors.Join(openErr, touchedErr)
}

// Paths returns the files that agents have changed.
func (e Entries) Paths() lists.Set { return lists.SetOf(append(findings.Paths(e.Open), e.Touched...)) }

// Commands returns the open findings about commands that have run.
func (e Entries) Commands() []findings.Finding {
	return lists.Where(e.Open, func(f findings.Finding) bool { return f.Kind == findings.KindCommand })
}
