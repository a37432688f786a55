package ledger

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"gitvow/cmd/internal/lists"
	"gitvow/findings/disk"
	"gitvow/gitx"
)

// Any change to a file on the ledger is taken for the agent's, since people and
// formatters rework what agents write. The one exception is a file whose change
// was seen and then seen undone: it sleeps until a line of that change is back.

// trace identifies an agent's change to a file: a mark for each line that it added or removed.
type trace []string

// opaque marks a change that has no lines to know it by. Any change brings it back.
const opaque = "*"

func (l Ledger) traces() disk.Table[trace]  { return table[trace](l, "traces") }
func (l Ledger) asleep() disk.Table[string] { return table[string](l, "asleep") }

func (l Ledger) hasTrace(path string) bool { return l.traces().At(path).Exists() }

func (l Ledger) wake(paths []string) (err error) {
	for _, path := range paths {
		err = errors.Join(err, l.asleep().At(path).Delete())
	}
	return err
}

// trace adds changes to what is known of the lines that agents have changed.
func (l Ledger) trace(objects *gitx.Objects, changes []gitx.Change) error {
	return disk.Locked(l.store.Dir, func() error {
		for _, change := range changes {
			file := l.traces().At(change.Path)
			known, _, loadErr := file.Load()
			marks, markErr := traceOf(objects, change)
			if err := errors.Join(loadErr, markErr); err != nil {
				return err
			}
			marks = append(marks, known...)
			slices.Sort(marks)
			if err := file.Save(slices.Compact(marks)); err != nil {
				return err
			}
		}
		return nil
	})
}

func traceOf(objects *gitx.Objects, change gitx.Change) (trace, error) {
	const largest, markDigits = 1 << 20, 12
	before, beforeErr := objects.ReadEntry(change.Old, largest)
	after, afterErr := objects.ReadEntry(change.New, largest)
	err := errors.Join(beforeErr, afterErr)
	if errors.Is(err, gitx.ErrTooLarge) || errors.Is(err, fs.ErrNotExist) {
		return trace{opaque}, nil
	}
	if err != nil {
		return nil, err
	}
	gained := map[string]int{}
	for sign, content := range map[int][]byte{-1: before, +1: after} {
		for line := range strings.Lines(string(content)) {
			gained[strings.Join(strings.Fields(line), "")] += sign
		}
	}
	var marks trace
	for line, count := range gained {
		if line == "" || count == 0 {
			continue
		}
		sign, name := "+", disk.Name(line)
		if count < 0 {
			sign = "-"
		}
		marks = append(marks, sign+name[len(name)-markDigits:])
	}
	modeChanged := change.Old.Exists() && change.New.Exists() && change.Old.Mode != change.New.Mode
	if len(marks) == 0 || modeChanged {
		marks = append(marks, opaque)
	}
	return marks, nil
}

// noteUndone puts to sleep the traced files that are neither among the dirty ones nor in a stash.
func (l Ledger) noteUndone(entries Entries, dirty []string) error {
	changed := lists.SetOf(dirty)
	gone := lists.Where(slices.Collect(maps.Keys(entries.Paths())), func(path string) bool {
		return !changed[path] && l.hasTrace(path) && !l.asleep().At(path).Exists()
	})
	if len(gone) == 0 {
		return nil
	}
	stashed, err := l.repo.Stashed()
	if err != nil {
		return err
	}
	for _, path := range gone {
		if !slices.Contains(stashed, path) {
			err = errors.Join(err, l.asleep().At(path).Save(path))
		}
	}
	return err
}

// AgentsFiles returns the paths of those changes that are, at least in part, an agent's.
func (l Ledger) AgentsFiles(entries Entries, objects *gitx.Objects, changes []gitx.Change) (lists.Set, error) {
	onLedger, files := entries.Paths(), lists.Set{}
	for _, change := range changes {
		if !onLedger[change.Path] {
			continue
		}
		files[change.Path] = true
		if entries.awake[change.Path] || !l.asleep().At(change.Path).Exists() {
			continue
		}
		known, _, loadErr := l.traces().At(change.Path).Load()
		marks, markErr := traceOf(objects, change)
		if err := errors.Join(loadErr, markErr); err != nil {
			return nil, err
		}
		if len(known) > 0 && !slices.Contains(known, opaque) {
			files[change.Path] = slices.ContainsFunc(marks, lists.SetOf(known).Has)
		}
	}
	return files, nil
}
