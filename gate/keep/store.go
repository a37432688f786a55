package keep

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// batch is the copies that were made at one time.
type batch struct {
	Origin
	Copies []Copy `json:"copies"`

	file disk.File[batch]
}

func (s Store) batchDir() string { return filepath.Join(s.Dir, "batches") }

// batchPrefix starts the names of the batches of one moment, which sort by it.
func batchPrefix(at time.Time) string { return at.UTC().Format("20060102T150405.000000000") }

func (w *writer) record(origin Origin, copies []Copy) error {
	if len(copies) == 0 {
		return nil
	}
	name := filepath.Join(w.batchDir(), batchPrefix(origin.At))
	for disk.Exists(name + ".json") {
		name += "_"
	}
	return disk.File[batch]{Path: name + ".json"}.Save(batch{Origin: origin, Copies: copies})
}

// batches returns those made since a time, oldest first, and the errors of those that cannot be read.
func (s Store) batches(since time.Time) ([]batch, error) {
	entries, err := os.ReadDir(s.batchDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []batch
	problems, first := []error{err}, batchPrefix(since)
	for _, entry := range entries {
		if entry.Name() < first || !strings.HasSuffix(entry.Name(), ".json") {
			continue
		}
		file := disk.File[batch]{Path: filepath.Join(s.batchDir(), entry.Name())}
		loaded, found, err := file.Load()
		if found {
			loaded.file = file
			all = append(all, loaded)
		}
		problems = append(problems, err)
	}
	return all, errors.Join(problems...)
}

// Unkept reports that what a call would destroy could not be copied.
type Unkept struct {
	Amount string // "3 files, 1.2 GiB"
	Err    error
}

func (e *Unkept) Error() string { return "no copy can be kept of " + e.Amount + ": " + e.Err.Error() }
func (e *Unkept) Unwrap() error { return e.Err }

// Keep copies those of a call's stakes that exist nowhere else, all or none. Its error is an *Unkept.
// Mostly there are none, so it calls origin only if there are.
func (s Store) Keep(stakes Stakes, origin func() Origin) error {
	copies, err := s.Survey(stakes.Layout, stakes.Targets)
	if err == nil && len(copies)+len(stakes.Tips)+len(stakes.Staged) == 0 {
		return nil
	}
	files, size := Amount(copies)
	if err == nil && size > s.Limits.Call {
		err = fmt.Errorf("the limit for one call is %s", Size(s.Limits.Call))
	}
	if err == nil {
		err = s.write(func(w *writer) error { return w.keep(origin(), copies, stakes) })
	}
	if err == nil {
		return nil
	}
	amount := plain.Count(files, "file") + ", " + Size(size)
	switch {
	case errors.Is(err, errUncounted):
		amount = "at least " + amount
	case len(stakes.Tips) > 0 && files == 0:
		amount = "the commits"
	}
	return &Unkept{amount, err}
}

// Amount counts the copies that are not folders, and adds up their sizes.
func Amount(copies []Copy) (count int, size int64) {
	for _, c := range copies {
		if !c.Mode.IsDir() {
			count, size = count+1, size+c.Size
		}
	}
	return count, size
}

func (w *writer) keep(origin Origin, copies []Copy, stakes Stakes) error {
	kept, err := w.putFiles(copies)
	if err != nil {
		return err
	}
	if len(stakes.Staged) > 0 {
		staged, err := w.putStaged(stakes.Staged, w.historyOf(stakes.Layout.Project).persons)
		if err != nil {
			return err
		}
		kept = append(kept, staged...)
	}
	tips := stakes.Tips
	doomed := make([]gitx.Tip, len(tips))
	for i, tip := range tips {
		doomed[i] = tip.Tip
	}
	for _, tip := range tips {
		c := Copy{Path: tip.Repo.Main(), Tip: &tip.Tip, Persons: tip.Persons}
		err := tip.Repo.Pack(tip.Tip, doomed, func(pack io.Reader) (err error) {
			c.Object, c.Size, err = w.put(pack)
			return err
		})
		if err != nil {
			return err
		}
		kept = append(kept, c)
	}
	if len(w.added) > 0 && w.used > w.Limits.Store {
		if err := w.makeRoom(origin.At, kept); err != nil {
			return err
		}
	}
	return w.record(origin, kept)
}

// putFiles stores the content of copies, and leaves out those whose files have gone meanwhile, and failed guesses.
func (w *writer) putFiles(copies []Copy) ([]Copy, error) {
	kept := make([]Copy, 0, len(copies))
	for _, c := range copies {
		if !c.Mode.IsDir() {
			err := w.putFile(&c)
			if errors.Is(err, fs.ErrNotExist) && !disk.Exists(c.Path) {
				continue
			}
			if err != nil && c.Guessed {
				continue
			}
			if err != nil {
				return nil, err
			}
		}
		kept = append(kept, c)
	}
	return kept, nil
}

// rewrite takes the copies that drop picks out of a batch, and returns how many they were.
func (b *batch) rewrite(drop func(Copy) bool) (int, error) {
	before := len(b.Copies)
	b.Copies = slices.DeleteFunc(b.Copies, drop)
	if len(b.Copies) == before {
		return 0, nil
	}
	return before - len(b.Copies), b.save()
}

func (b *batch) save() error {
	if len(b.Copies) == 0 {
		return b.file.Delete()
	}
	return b.file.Save(*b)
}
