package ledger

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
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

// undone returns the files on the ledger whose changes were made, and are now neither dirty nor in a stash.
func (l Ledger) undone(entries Entries, dirty []string) (lists.Set, error) {
	changed, gone := lists.SetOf(dirty), lists.Set{}
	for path := range entries.Paths() {
		if !changed[path] && l.hasTrace(path) {
			gone[path] = true
		}
	}
	for _, finding := range entries.Open { // one that was made and undone within a turn has no trace
		unseen := finding.Path != "" && !changed[finding.Path] && !gone[finding.Path]
		if unseen && !l.untouchedSince(finding) {
			gone[finding.Path] = true
		}
	}
	if len(gone) == 0 {
		return nil, nil
	}
	stashed, err := l.repo.Stashed()
	for _, path := range stashed {
		delete(gone, path)
	}
	return gone, err
}

// noteUndone puts the undone files to sleep, where no turn reads their records.
func (l Ledger) noteUndone(entries Entries, dirty []string) error {
	gone, err := l.undone(entries, dirty)
	if err != nil || len(gone) == 0 {
		return err
	}
	for path := range gone {
		if sleeper := l.asleep().At(path); !sleeper.Exists() {
			if err := sleeper.Save(path); err != nil {
				return err
			}
		}
		err = errors.Join(err, l.touched().At(path).Delete(), l.bySubagent(path).Delete())
	}
	dormant := lists.Where(entries.Open, func(f findings.Finding) bool { return gone[f.Path] })
	return errors.Join(err, l.store.MakeDormant(findings.Texts(dormant)...))
}

// Open returns the open findings, less those whose changes are gone. It writes nothing.
func (l Ledger) Open() ([]findings.Finding, error) {
	open, err := l.store.Open()
	if err != nil || len(open) == 0 {
		return open, err
	}
	dirty, err := l.dirty()
	if err != nil {
		return nil, err
	}
	gone, err := l.undone(Entries{Open: open}, dirty)
	return lists.Where(open, func(f findings.Finding) bool { return !gone[f.Path] }), err
}

// expireSleepers forgets the files that have slept for long. Very many, which slow each commit, go sooner.
func (l Ledger) expireSleepers() error {
	const crowdsRetention = 7 * 24 * time.Hour
	expired := l.asleep().Older(time.Now().Add(-crowdsRetention))
	if len(expired) <= mostSwept {
		expired = l.asleep().Older(time.Now().Add(-findings.Retention))
	}
	if len(expired) == 0 {
		return nil
	}
	dormant, err := l.store.Dormant()
	isExpired := lists.SetOf(expired)
	old := lists.Where(dormant, func(f findings.Finding) bool { return isExpired[f.Path] })
	return errors.Join(err, l.store.Close(findings.Texts(old)...), l.Forget(expired...))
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
