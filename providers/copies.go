package providers

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// MaxFileSize is the size of the largest file that providers are given a copy of, or that is searched for routes.
const MaxFileSize = 16 << 20

// side reads one side of a change. An absent side is fs.ErrNotExist, and a huge one gitx.ErrTooLarge.
type side func() ([]byte, error)

func entrySide(objects *gitx.Objects, entry gitx.Entry) side {
	return func() ([]byte, error) {
		if !entry.Exists() {
			return nil, fs.ErrNotExist
		}
		return objects.ReadEntry(entry, MaxFileSize)
	}
}

func fileSide(file string) side {
	return func() ([]byte, error) {
		info, err := os.Stat(file)
		switch {
		case err != nil || !info.Mode().IsRegular():
			return nil, fs.ErrNotExist
		case info.Size() > MaxFileSize:
			return nil, gitx.ErrTooLarge
		}
		return os.ReadFile(file)
	}
}

// scratch is a private folder of copies, made when the first is needed. It is safe for concurrent use.
type scratch struct {
	once  sync.Once
	dir   string
	err   error
	count atomic.Int64
}

// copies returns a function that writes both sides of a change, the first time that it is called.
func (s *scratch) copies(rel string, before, after side) func() (Copies, error) {
	return sync.OnceValues(func() (Copies, error) {
		oldFile, oldErr := s.write(rel, before)
		file, err := s.write(rel, after)
		return Copies{File: file, OldFile: oldFile}, errors.Join(oldErr, err)
	})
}

// write keeps the base name, by which linters and scanners tell a file's type.
func (s *scratch) write(rel string, read side) (string, error) {
	content, err := read()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, gitx.ErrTooLarge) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	s.once.Do(func() { s.dir, s.err = os.MkdirTemp("", "gitvow-") })
	if s.err != nil {
		return "", s.err
	}
	dir := filepath.Join(s.dir, strconv.FormatInt(s.count.Add(1), 10))
	file := filepath.Join(dir, path.Base(rel))
	return file, disk.InDir(dir, func() error { return os.WriteFile(file, content, 0o600) })
}

func (s *scratch) remove() {
	if s.dir != "" {
		_ = os.RemoveAll(s.dir) // the system clears its temporary folder in the end
	}
}
