package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Expire deletes the records last written before a time, and what a killed writer left behind by then.
func (t Table[T]) Expire(before time.Time) error {
	entries, err := os.ReadDir(t.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	problems := []error{err}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().Before(before) {
			problems = append(problems, Remove(filepath.Join(t.Dir, entry.Name())))
		}
	}
	return errors.Join(problems...)
}
