package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// tempPrefix starts the name of a file until it is whole.
const tempPrefix = ".tmp-"

// Sweep deletes the unfinished files that killed writers have left anywhere under dir,
// and shares it if its repository has become shared.
func Sweep(dir string, now time.Time) {
	const longestWrite = time.Minute
	shareAll(dir)
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error { // no reader sees what stays
		if entry != nil && strings.HasPrefix(entry.Name(), tempPrefix) {
			if info, err := entry.Info(); err == nil && now.Sub(info.ModTime()) > longestWrite {
				_ = os.Remove(path)
			}
		}
		return nil
	})
}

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

// Older returns the records that can be read and were last written before a time.
func (t Table[T]) Older(before time.Time) []T {
	entries, _ := os.ReadDir(t.Dir) // absent until there is a record
	var records []T
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || !info.ModTime().Before(before) {
			continue
		}
		if record, found, _ := (File[T]{Path: filepath.Join(t.Dir, entry.Name())}).Load(); found {
			records = append(records, record)
		}
	}
	return records
}
