package findings

import (
	"errors"
	"path/filepath"
	"slices"

	"gitvow/findings/disk"
)

// Trace identifies an agent's change to a file: a mark for each line that it added or removed.
type Trace []string

func (s Store) traces() disk.Table[Trace] {
	return disk.Table[Trace]{Dir: filepath.Join(s.Dir, "traces")}
}

func (s Store) asleep() disk.Table[string] {
	return disk.Table[string]{Dir: filepath.Join(s.Dir, "asleep")}
}

// AddTrace adds to what is known of agents' changes to a file.
func (s Store) AddTrace(path string, marks Trace) error {
	return disk.Locked(s.Dir, func() error {
		known, _, err := s.traces().At(path).Load()
		if err != nil {
			return err
		}
		return s.traces().At(path).Save(slices.Compact(slices.Sorted(slices.Values(slices.Concat(known, marks)))))
	})
}

// HasTrace reports whether AddTrace has been told of a file.
func (s Store) HasTrace(path string) bool { return s.traces().At(path).Exists() }

// Sleep notes that the traced change to a file has been undone. Record and Touch wake the file.
func (s Store) Sleep(path string) error { return s.asleep().At(path).Save(path) }

// Asleep returns the trace of a file that sleeps, or none.
func (s Store) Asleep(path string) (Trace, error) {
	if !s.asleep().At(path).Exists() {
		return nil, nil
	}
	trace, _, err := s.traces().At(path).Load()
	return trace, err
}

// Forget drops what is known of agents' changes to files, other than their findings.
func (s Store) Forget(paths ...string) error {
	var problems []error
	for _, path := range paths {
		problems = append(problems, s.touched().At(path).Delete(), s.traces().At(path).Delete(), s.asleep().At(path).Delete())
	}
	return errors.Join(problems...)
}
