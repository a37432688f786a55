// Package ledger knows which of a worktree's uncommitted changes are an agent's.
//
// It learns of them from tool calls, from stopped commits, and from a sweep
// that compares the files with how they stood when a turn began.
package ledger

import (
	"errors"
	"io/fs"
	"path/filepath"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gate"
	"gitvow/gitx"
)

// Ledger is one worktree's.
type Ledger struct {
	infos map[string]fs.FileInfo // of the uncommitted files, where they are known
	repo  *gitx.Repo
	store findings.Store
	dirty func() ([]string, error)
	// signals lets a sweep read the changes. The small hook, which never sweeps, does without.
	signals func(*gitx.Objects) gate.Signals
}

// Of returns a worktree's ledger. Nothing is created until something is kept.
func Of(repo *gitx.Repo) Ledger {
	return Ledger{repo: repo, store: findings.StoreOf(repo), dirty: func() ([]string, error) { return repo.Dirty() }}
}

// Knowing returns the ledger for a caller that has just listed the uncommitted files, so that git is not asked again.
func (l Ledger) Knowing(status gitx.Status) Ledger {
	l.infos = status.Infos
	l.dirty = func() ([]string, error) { return status.Dirty, nil }
	return l
}

// Reading returns the ledger for a sweep that reads changes, and does not go by their paths alone.
func (l Ledger) Reading(signals func(*gitx.Objects) gate.Signals) Ledger {
	l.signals = signals
	return l
}

func table[T any](l Ledger, name string) disk.Table[T] {
	return disk.Table[T]{Dir: filepath.Join(l.store.Dir, name)}
}

// Record keeps findings open, and so marks their files as an agent's.
func (l Ledger) Record(found ...findings.Finding) error {
	return errors.Join(l.store.Record(found...), l.wake(findings.Paths(found)))
}

// Entries is what agents have done in the worktree that no commit has recorded.
type Entries struct {
	Open    []findings.Finding
	Touched []string
	// awake holds the files that a running turn has changed, whose records may still say that they sleep.
	awake lists.Set
}

// Read returns the ledger's entries, with those about changes that are gone and may come back.
func (l Ledger) Read() (Entries, error) {
	entries, liveErr := l.Live()
	dormant, dormantErr := l.store.Dormant()
	sleeping, sleepingErr := l.asleep().All()
	entries.Open, entries.Touched = append(entries.Open, dormant...), append(entries.Touched, sleeping...)
	return entries, errors.Join(liveErr, dormantErr, sleepingErr)
}

// Live is Read without the files that sleep, and costs the same however many those are.
func (l Ledger) Live() (Entries, error) {
	open, openErr := l.store.Open()
	touched, touchedErr := l.touched().All()
	crowd, _, crowdErr := l.crowd().Load()
	return Entries{Open: open, Touched: append(touched, crowd...)}, errors.Join(openErr, touchedErr, crowdErr)
}

// Paths returns the files that agents have changed.
func (e Entries) Paths() lists.Set { return lists.SetOf(append(findings.Paths(e.Open), e.Touched...)) }

// Commands returns the open findings about commands that have run.
func (e Entries) Commands() []findings.Finding {
	return lists.Where(e.Open, func(f findings.Finding) bool { return f.Kind == findings.KindCommand })
}
