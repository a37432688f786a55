package keep

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"gitvow/findings/plain"
	"gitvow/gate/paths"
)

// copyFiles copies the files that have no object yet. What it has no time for waits for the next turn, and is reported.
func (s *sweep) copyFiles(now time.Time) error {
	wanted := s.uncopied()
	var late error
	for i, file := range wanted {
		if i == s.Limits.TurnFirst && time.Until(s.deadline) > s.Limits.TurnTime {
			s.deadline = time.Now().Add(s.Limits.TurnTime)
		}
		c := file.Copy
		err := s.putFile(&c)
		if errors.Is(err, errLate) {
			late = fmt.Errorf("there is no copy yet of %s; the next turns go on with them",
				plain.Count(len(wanted)-i, "uncommitted file"))
			break
		}
		failed, ok := errors.AsType[*fs.PathError](err)
		unreadable := ok && failed.Path == c.Path
		if errors.Is(err, errBusy) || unreadable {
			continue
		}
		if err != nil {
			return fmt.Errorf("no copy was kept of the uncommitted files: %w", err)
		}
		file.Copy, s.stale = c, true
	}
	return cmp.Or(s.stayWithinLimit(wanted, now), late)
}

// uncopied returns the files to copy that fit the limits, first those that are likeliest to be a person's.
func (s *sweep) uncopied() []*standingFile {
	room := s.Limits.Turn
	var wanted []*standingFile
	for i := range s.now.files {
		if file := &s.now.files[i]; file.Object != "" {
			room -= onDisk(file.Size)
		} else if file.Size <= s.Limits.TurnFile {
			wanted = append(wanted, file)
		}
	}
	// Small files are the likeliest to have been typed.
	slices.SortStableFunc(wanted, func(a, b *standingFile) int { return cmp.Compare(a.Size, b.Size) })
	wanted = slices.DeleteFunc(wanted, func(file *standingFile) bool {
		room -= onDisk(file.Size)
		return room < 0
	})
	if len(wanted) > s.Limits.TurnFirst {
		crowd := s.crowds(wanted)
		slices.SortStableFunc(wanted, func(a, b *standingFile) int { return cmp.Compare(crowd[a], crowd[b]) })
	}
	return wanted
}

// crowds rates how much each file is one of many, as a program's output is: it multiplies the
// numbers of uncommitted entries in the folders on the way to it. A precious file is rated zero.
func (s *sweep) crowds(files []*standingFile) map[*standingFile]float64 {
	entries := map[string]int{}
	for _, file := range s.now.files {
		for path := file.Path; len(path) > len(s.repo.Root); {
			path = filepath.Dir(path)
			entries[path]++
			if entries[path] > 1 {
				break // the folders above have counted this one
			}
		}
	}
	crowd := make(map[*standingFile]float64, len(files))
	for _, file := range files {
		if paths.Precious(filepath.Base(file.Path)) {
			continue
		}
		product := 1.0
		for dir := filepath.Dir(file.Path); len(dir) > len(s.repo.Root); dir = filepath.Dir(dir) {
			product *= float64(entries[dir])
		}
		crowd[file] = product
	}
	return crowd
}

// stayWithinLimit gives up the copies that were just made, if the store has no room for them.
func (s *sweep) stayWithinLimit(made []*standingFile, now time.Time) error {
	if len(s.added) == 0 || s.used <= s.Limits.Store {
		return nil
	}
	copies := make([]Copy, len(made))
	for i, file := range made {
		copies[i] = file.Copy
	}
	err := s.makeRoom(now, copies)
	if err == nil {
		return nil
	}
	for _, file := range made {
		file.Object, file.Journals = "", nil
	}
	return errors.Join(fmt.Errorf("no copy was kept of the uncommitted files: %w", err), s.collect(nil))
}
