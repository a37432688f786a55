// Package journal is the log of the calls that the gate has judged.
//
// The log is private to its user and bounded in size. It holds enough to judge
// a call again as of its time, directory and branch, and neither secrets nor the
// contents of files. Any number of processes may append at once, and a line
// that a crash tore costs only itself.
package journal

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gitvow/findings/disk"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

const (
	segmentSize = 8 << 20
	segmentsMax = 12 // the current one included

	extension = ".jsonl"
	// current sorts after the full segments, which are named for when they were closed.
	current = "current" + extension
)

// Log is one user's call log: a folder of segments, one JSON object to a line.
type Log struct {
	Dir         string
	segmentSize int64
}

// Of returns the log of the user with this home.
func Of(home string) Log {
	return Log{Dir: filepath.Join(disk.UserDir(home), "calls"), segmentSize: segmentSize}
}

// Append records a call and what the gate said about it.
func (l Log) Append(s *scene.Scene, v verdict.Verdict) error {
	var file *os.File
	err := disk.InDir(l.Dir, func() (err error) {
		file, err = os.OpenFile(filepath.Join(l.Dir, current), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
		return err
	})
	if err != nil {
		return err
	}
	// One write in append mode is what keeps concurrent lines apart.
	_, writeErr := file.Write(entryOf(s, v).line())
	size, seekErr := file.Seek(0, io.SeekCurrent)
	if err := errors.Join(writeErr, seekErr, file.Close()); err != nil || size < l.segmentSize {
		return err
	}
	return disk.Locked(l.Dir, l.rotate)
}

// rotate closes the current segment, unless another process just has, and drops the oldest.
func (l Log) rotate() error {
	path := filepath.Join(l.Dir, current)
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil || info.Size() < l.segmentSize {
		return err
	}
	if err := os.Rename(path, filepath.Join(l.Dir, fmt.Sprintf("%020d%s", time.Now().UnixNano(), extension))); err != nil {
		return err
	}
	segments, err := l.segments()
	for _, old := range segments[:max(0, len(segments)-(segmentsMax-1))] {
		err = errors.Join(err, disk.Remove(old))
	}
	return err
}

// segments returns the log's files, oldest first.
func (l Log) segments() ([]string, error) {
	entries, err := os.ReadDir(l.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), extension) {
			paths = append(paths, filepath.Join(l.Dir, entry.Name()))
		}
	}
	return paths, err
}
