package keep

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// The limits on what is kept of a folder in which a call may overwrite anything.
const (
	guessEntries = 10_000
	guessFiles   = 1000
	guessSize    = 64 << 20
)

// guess takes in the files of a folder, nearest first, as far as the limits go.
func (v *survey) guess(target Target) {
	if v.elsewhereWorthless(target.Path) || v.inRemadeFolder(target.Path) {
		return
	}
	target.Edited = true // until the end of the turn shows more
	room := guessEntries
	for queue := []string{target.Path}; len(queue) > 0 && room > 0; queue = queue[1:] {
		if queue[0] != v.layout.Project && v.remadeFolder(queue[0]) {
			continue
		}
		entries := firstEntries(queue[0], room)
		room -= len(entries)
		for _, entry := range entries {
			path := filepath.Join(queue[0], entry.Name())
			info, err := entry.Info()
			switch {
			case err != nil, entry.Name() == ".git", path == filepath.Dir(v.Dir):
			case !info.IsDir():
				v.visit(path, info, target)
			case !v.elsewhereWorthless(path):
				queue = append(queue, path)
			}
		}
	}
}

// firstEntries returns those that can be read of a folder's first entries.
func firstEntries(path string, most int) []os.DirEntry {
	dir, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(most) // those that could be read will do
	return entries
}

// fewerGuesses leaves out the guessed copies that are past the limits.
func fewerGuesses(copies []Copy) []Copy {
	files, size := 0, int64(0)
	return slices.DeleteFunc(copies, func(c Copy) bool {
		if !c.Guessed {
			return false
		}
		if files == guessFiles || size+c.Size > guessSize {
			return true
		}
		files, size = files+1, size+c.Size
		return false
	})
}

// SettleGuesses drops a turn's guessed copies of the files that it left alone, and makes ordinary copies of the rest.
func (s Store) SettleGuesses(session string, turn time.Time) error {
	guessed := func() ([]batch, error) {
		all, err := s.batches(turn)
		return slices.DeleteFunc(all, func(b batch) bool {
			inTurn := b.Session == session && b.Turn.Equal(turn)
			return !inTurn || !slices.ContainsFunc(b.Copies, func(c Copy) bool { return c.Guessed })
		}), err
	}
	if all, _ := guessed(); len(all) == 0 { // Destroyed reports the batches that cannot be read
		return nil
	}
	return s.write(func(*writer) error {
		all, err := guessed()
		for _, b := range all {
			var settled []Copy
			for _, c := range b.Copies {
				if c.Guessed && s.State(c) == InPlace {
					continue
				}
				if c.Guessed {
					c.Guessed, c.Edited = false, c.StagedIn != "" || s.lostShare(c) <= mostOfIt
				}
				settled = append(settled, c)
			}
			b.Copies = settled
			err = errors.Join(err, b.save())
		}
		return err
	})
}
