package commit

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gitx"
)

// Any change to a file with an open finding is taken for the agent's, since
// people and formatters rework what agents write. The one exception is a file
// whose change was seen and then seen undone: it sleeps until a line of that change is back.

// trace notes the lines that agents have changed in some files.
func (f Flow) trace(head gitx.ObjectID, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	changes, err := f.Repo.Standing(head, paths)
	objects, wanted := f.Repo.Objects(), setOf(paths)
	defer objects.Close()
	for _, change := range where(changes, func(c gitx.Change) bool { return wanted[c.Path] }) {
		marks, markErr := marksOf(objects, change)
		err = errors.Join(err, markErr, f.store().AddTrace(change.Path, marks))
	}
	return err
}

// opaque marks a change that has no lines to know it by. Any change brings it back.
const opaque = "*"

func marksOf(objects *gitx.Objects, change gitx.Change) (findings.Trace, error) {
	const largest, markDigits = 1 << 20, 12
	before, beforeErr := objects.ReadEntry(change.Old, largest)
	after, afterErr := objects.ReadEntry(change.New, largest)
	if err := errors.Join(beforeErr, afterErr); errors.Is(err, gitx.ErrTooLarge) {
		return findings.Trace{opaque}, nil
	} else if err != nil {
		return nil, err
	}
	gained := map[string]int{}
	for sign, content := range map[int][]byte{-1: before, +1: after} {
		for line := range strings.Lines(string(content)) {
			gained[strings.Join(strings.Fields(line), "")] += sign
		}
	}
	var marks findings.Trace
	for line, count := range gained {
		if sign := "+"; line != "" && count != 0 {
			if count < 0 {
				sign = "-"
			}
			name := disk.Name(line)
			marks = append(marks, sign+name[len(name)-markDigits:])
		}
	}
	if len(marks) == 0 || change.Old.Exists() && change.New.Exists() && change.Old.Mode != change.New.Mode {
		marks = append(marks, opaque)
	}
	return marks, nil
}

// noteUndone puts to sleep the traced files on the ledger that are not among the dirty ones, nor in a stash.
func (f Flow) noteUndone(l ledger, dirty []string) error {
	changed := setOf(dirty)
	gone := where(slices.Collect(maps.Keys(l.paths())), func(path string) bool { return !changed[path] && f.store().HasTrace(path) })
	if len(gone) == 0 {
		return nil
	}
	stashed, err := f.Repo.Stashed()
	if err != nil {
		return err
	}
	for _, path := range gone {
		if !slices.Contains(stashed, path) {
			err = errors.Join(err, f.store().Sleep(path))
		}
	}
	return err
}

// agentsFiles returns the paths of those changes that are, at least in part, an agent's.
func (w weighing) agentsFiles(changes []gitx.Change) (set, error) {
	onLedger, files := w.ledger.paths(), set{}
	for _, change := range where(changes, func(c gitx.Change) bool { return onLedger[c.Path] }) {
		trace, err := w.store().Asleep(change.Path)
		if err != nil {
			return nil, err
		}
		known := setOf(trace)
		if len(trace) == 0 || known[opaque] {
			files[change.Path] = true
			continue
		}
		marks, err := marksOf(w.objects, change)
		if err != nil {
			return nil, err
		}
		files[change.Path] = slices.ContainsFunc(marks, func(mark string) bool { return known[mark] })
	}
	return files, nil
}
