package ledger

import (
	"errors"
	"os"
	"slices"
	"time"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/disk"
)

func (l Ledger) touched() disk.Table[string] { return table[string](l, "touched") }

// bySubagent is a touched file's record that outlasts the turn, as a subagent's work can.
func (l Ledger) bySubagent(path string) disk.File[string] {
	return l.touched().At("subagent\x00" + path)
}

// crowd lists the files of the sweeps that found too many to give each a record.
func (l Ledger) crowd() disk.File[[]string] { return table[[]string](l, "crowd").At("") }

// Touch marks files as an agent's although nothing has been found in them yet.
func (l Ledger) Touch(paths ...string) error { return l.touch(l.touched().At, paths) }

// TouchBySubagent is Touch for an edit that may be made after the turn has ended.
func (l Ledger) TouchBySubagent(paths ...string) error { return l.touch(l.bySubagent, paths) }

func (l Ledger) touch(recordOf func(path string) disk.File[string], paths []string) error {
	problems := []error{l.wake(paths)}
	for _, path := range paths {
		if file := recordOf(path); !file.Exists() {
			problems = append(problems, file.Save(path))
		}
	}
	return errors.Join(problems...)
}

// touchCrowd is Touch with one write for all the files.
func (l Ledger) touchCrowd(paths []string) error {
	sleeping, err := l.asleep().All()
	err = errors.Join(err, l.wake(lists.Where(sleeping, lists.SetOf(paths).Has)))
	return errors.Join(err, l.updateCrowd(func(crowd []string) []string {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(crowd, paths))))
	}))
}

// leaveCrowd takes out of the crowd the files that pass a test.
func (l Ledger) leaveCrowd(leaves func(path string) bool) error {
	if !l.crowd().Exists() {
		return nil
	}
	return l.updateCrowd(func(crowd []string) []string { return slices.DeleteFunc(crowd, leaves) })
}

func (l Ledger) updateCrowd(update func([]string) []string) error {
	return disk.Locked(l.store.Dir, func() error {
		crowd, _, err := l.crowd().Load()
		if err != nil {
			return err
		}
		updated := update(crowd)
		switch len(updated) {
		case 0:
			return l.crowd().Delete()
		case len(crowd):
			return nil
		}
		return l.crowd().Save(updated)
	})
}

// Forget drops what is known of agents' changes to files, other than their findings.
func (l Ledger) Forget(paths ...string) error {
	if len(paths) == 0 {
		return nil
	}
	problems := []error{l.wake(paths), l.leaveCrowd(lists.SetOf(paths).Has)}
	for _, path := range paths {
		problems = append(problems,
			l.touched().At(path).Delete(), l.bySubagent(path).Delete(), l.traces().At(path).Delete())
	}
	return errors.Join(problems...)
}

// writtenAt returns when the latest of some records was written, or the zero time if there is none.
func writtenAt(records ...string) (latest time.Time) {
	for _, record := range records {
		info, err := os.Lstat(record)
		if err == nil && info.ModTime().After(latest) {
			latest = info.ModTime()
		}
	}
	return latest
}

// tidy forgets the files that hold no uncommitted change, if their edit was announced and
// never made, if they were one of a crowd, or if nothing has been heard of them for long.
func (l Ledger) tidy(entries Entries, dirty []string) error {
	changed := lists.SetOf(dirty)
	gone := entries.Paths()
	for path := range changed {
		delete(gone, path)
	}
	if len(gone) == 0 {
		return nil
	}
	stashed, err := l.repo.Stashed()
	if err != nil {
		return err
	}
	for _, path := range stashed {
		delete(gone, path)
	}
	problems := []error{l.leaveCrowd(gone.Has)}
	known, err := l.touched().All()
	var expired []string
	for _, path := range lists.Where(append(known, findings.Paths(entries.Open)...), gone.Has) {
		touched := l.touched().At(path)
		heard := writtenAt(touched.Path, l.bySubagent(path).Path, l.traces().At(path).Path, l.asleep().At(path).Path)
		neverMade := !l.hasTrace(path) && lastTouched(l.repo.Abs(path)).Before(writtenAt(touched.Path))
		if !heard.IsZero() && time.Since(heard) > findings.Retention {
			expired = append(expired, path)
		} else if neverMade {
			problems = append(problems, touched.Delete())
		}
	}
	isExpired := lists.SetOf(expired)
	old := lists.Where(entries.Open, func(f findings.Finding) bool { return isExpired[f.Path] })
	return errors.Join(append(problems, err, l.Forget(expired...), l.store.Close(findings.Texts(old)...))...)
}
