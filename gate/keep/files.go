package keep

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/gitx"
)

const sqliteHeader = "SQLite format 3\x00"

// journalSuffixes name the files beside a SQLite database that hold part of its content.
var journalSuffixes = []string{"-wal", "-journal"}

// companionSuffixes also name the one that SQLite derives again.
var companionSuffixes = []string{"-wal", "-journal", "-shm"}

// databaseOf returns the SQLite database that a file is a companion of, if there is one.
func databaseOf(path string) (string, bool) {
	for _, suffix := range companionSuffixes {
		if database, ok := strings.CutSuffix(path, suffix); ok {
			start, _ := head(database, int64(len(sqliteHeader))) // what cannot be read is no database
			return database, string(start) == sqliteHeader
		}
	}
	return "", false
}

// journalsOf returns the journals that lie beside a database now.
func journalsOf(database string) []Copy {
	var journals []Copy
	for _, suffix := range journalSuffixes {
		if info, err := os.Lstat(database + suffix); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			journals = append(journals, copyOf(database+suffix, info))
		}
	}
	return journals
}

var errBusy = errors.New("is being written to")

// putFile stores what is at a copy's path. A database is copied until it and its journals are from one moment.
func (w *writer) putFile(c *Copy) error {
	const tries = 5
	for range tries {
		if err := w.putContent(c); err != nil || !c.Database {
			return err
		}
		c.Journals = journalsOf(c.Path)
		var vanished bool
		for i := range c.Journals {
			err := w.putContent(&c.Journals[i])
			if errors.Is(err, fs.ErrNotExist) {
				vanished = true
			} else if err != nil {
				return err
			}
		}
		info, err := os.Lstat(c.Path)
		if err != nil {
			return err
		}
		// A journal that only grew meanwhile is still valid up to its last whole transaction.
		if !vanished && info.ModTime().UnixNano() == c.Modified {
			return nil
		}
		c.Modified = info.ModTime().UnixNano()
	}
	return fmt.Errorf("%s %w", c.Path, errBusy)
}

func (w *writer) putContent(c *Copy) error {
	content, err := open(c.Path, c.Mode)
	if err != nil {
		return err
	}
	defer content.Close()
	var from io.Reader = content
	const smallestDatabase = 512
	if c.Size >= smallestDatabase && c.Size%smallestDatabase == 0 {
		buffered := bufio.NewReader(content)
		start, _ := buffered.Peek(len(sqliteHeader)) // reading it again gives the error
		from, c.Database = buffered, string(start) == sqliteHeader
	}
	c.Object, c.Size, err = w.put(from)
	return err
}

func sameStamp(a, b Copy) bool {
	return a.Mode == b.Mode && a.Size == b.Size && a.Modified == b.Modified
}

// untouched reports whether a file that is now as info says has not been written since it was copied.
func (c Copy) untouched(info fs.FileInfo) bool {
	if !sameStamp(c, copyOf(c.Path, info)) {
		return false
	}
	return !c.Database || slices.EqualFunc(c.Journals, journalsOf(c.Path), sameStamp)
}

// State is what has become of the original of a copy.
type State string

// The states.
const (
	Gone    State = "gone"
	Changed State = "changed"
	InPlace State = "in place"
)

// diverted reports whether a folder above a copy has become a symlink, so that its path now names another file.
func (c Copy) diverted() bool {
	dir := filepath.Dir(c.Path)
	return gitx.Resolve(dir) != dir
}

// State looks at a copy's original.
func (s Store) State(c Copy) State {
	if c.Tip != nil {
		return tipState(c)
	}
	if c.StagedIn != "" {
		return s.stagedState(c)
	}
	info, err := os.Lstat(c.Path)
	switch {
	case err != nil, c.diverted():
		return Gone
	case info.IsDir() && c.Mode.IsDir():
		return InPlace
	case info.Mode() != c.Mode || info.Size() != c.Size:
		return Changed
	}
	content, err := open(c.Path, c.Mode)
	if err != nil {
		return Changed
	}
	defer content.Close()
	sameJournal := func(kept, now Copy) bool { return kept.Path == now.Path && s.State(kept) == InPlace }
	if c.Database && !slices.EqualFunc(c.Journals, journalsOf(c.Path), sameJournal) {
		return Changed
	}
	if !s.holds(c.Object, content) {
		return Changed
	}
	return InPlace
}

// mostOfIt is the share that a file must lose to count as destroyed, and not as edited.
const mostOfIt = 0.5

// lostShare returns how much of a copy its original no longer holds, from 0 to 1: of a text's lines, or else of its
// size. Any change to what is no text loses something.
func (s Store) lostShare(c Copy) float64 {
	const largestText, something = 1 << 20, 0.01
	switch s.State(c) {
	case InPlace:
		return 0
	case Gone:
		return 1
	}
	info, err := os.Lstat(c.Path)
	if err != nil || !info.Mode().IsRegular() || !c.Mode.IsRegular() || c.StagedIn != "" {
		return 1
	}
	before, beforeErr := s.Head(c, largestText)
	after, afterErr := head(c.Path, 2*largestText)
	if errors.Join(beforeErr, afterErr) != nil || c.Size > largestText || slices.Contains(before, 0) {
		return max(something, 1-float64(info.Size())/float64(max(c.Size, 1)))
	}
	remaining := map[string]bool{}
	for line := range strings.Lines(string(after)) {
		remaining[strings.TrimSpace(line)] = true
	}
	var lines, lost float64
	for line := range strings.Lines(string(before)) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		lines++
		if !remaining[line] {
			lost++
		}
	}
	return lost / max(lines, 1)
}
