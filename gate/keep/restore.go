package keep

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// Restored is what became of one copy.
type Restored struct {
	Copy
	// Replaced means that another version was there, and has been kept.
	Replaced bool
	// Renamed is the name that a branch was given because its own is in use.
	Renamed string
	Err     error
}

// Restore brings back those of some copies that are not in place. It first keeps
// whatever it would overwrite, and if that fails it returns the error and changes nothing.
func (s Store) Restore(project string, copies []Copy, now time.Time) ([]Restored, error) {
	copies = slices.DeleteFunc(slices.Clone(copies), func(c Copy) bool { return s.State(c) == InPlace })
	slices.SortStableFunc(copies, func(a, b Copy) int { return strings.Compare(a.Path, b.Path) })
	var inTheWay []Copy
	var stagedInTheWay []Staged
	results := make([]Restored, len(copies))
	for i, c := range copies {
		if c.StagedIn != "" {
			present, err := c.stagedInTheWay()
			if err != nil {
				return nil, err
			}
			results[i] = Restored{Copy: c, Replaced: len(present) > 0}
			stagedInTheWay = append(stagedInTheWay, present...)
			continue
		}
		present := c.inTheWay()
		results[i], inTheWay = Restored{Copy: c, Replaced: len(present) > 0}, append(inTheWay, present...)
	}
	err := s.write(func(w *writer) error {
		w.deadline = now.Add(Retention) // a person is waiting, not a client
		kept, filesErr := w.putFiles(inTheWay)
		staged, stagedErr := w.putStaged(stagedInTheWay, func(Copy) bool { return true })
		err := cmp.Or(filesErr, stagedErr)
		if err == nil {
			err = w.record(Origin{Project: project, Turn: now, At: now, Call: "gitvow undo"}, append(kept, staged...))
		}
		if err != nil {
			return fmt.Errorf("nothing was restored, because what is there now cannot be kept: %w", err)
		}
		for i := range results {
			if r := &results[i]; r.StagedIn != "" {
				r.Err = s.restoreStaged(r.Copy)
			} else if r.Tip == nil {
				r.Err = s.restoreFile(r.Copy)
			}
		}
		// Backwards, a folder is closed after what it holds, and the newest stash ends on top.
		for i := range slices.Backward(results) {
			if r := &results[i]; r.Tip != nil {
				r.Renamed, r.Err = s.restoreTip(r.Copy)
			} else if r.Mode.IsDir() && r.Err == nil {
				r.Err = settle(r.Path, r.Copy)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

// inTheWay returns the files that restoring a copy would overwrite or delete.
func (c Copy) inTheWay() []Copy {
	if c.Tip != nil || c.diverted() {
		return nil
	}
	var present []Copy
	if info, err := os.Lstat(c.Path); err == nil && keepable(info.Mode()) {
		present = append(present, copyOf(c.Path, info))
	}
	if _, keptWithIt := databaseOf(c.Path + journalSuffixes[0]); c.Database && !keptWithIt {
		present = append(present, journalsOf(c.Path)...)
	}
	for i := range present {
		present[i].Persons = true
	}
	return present
}

func (s Store) restoreFile(c Copy) error {
	dir := filepath.Dir(c.Path)
	if c.diverted() {
		return fmt.Errorf("%s now leads elsewhere, through a symlink", dir)
	}
	if err := os.MkdirAll(dir, 0o777); errors.Is(err, syscall.ENOTDIR) {
		return errors.New("a file has taken the place of its folder; move that away first")
	} else if err != nil {
		return err
	}
	info, err := os.Lstat(c.Path)
	isFolder := err == nil && info.IsDir()
	replacesFile := err == nil && c.Mode.IsDir()
	if isFolder || replacesFile {
		if err := os.Remove(c.Path); err != nil {
			return errors.New("a folder has taken its place; move that away first")
		}
	}
	if c.Mode.IsDir() {
		return os.Mkdir(c.Path, 0o700)
	}
	// Everything is read and checked before anything is replaced.
	parts := append([]Copy{c}, c.Journals...)
	drafts := make([]string, len(parts))
	for i, part := range parts {
		drafts[i] = filepath.Join(dir, fmt.Sprintf(".gitvow-undo-%d-%d", os.Getpid(), i))
		defer os.Remove(drafts[i])
		if err := s.extract(part, drafts[i]); err != nil {
			return err
		}
	}
	if c.Database { // SQLite would apply another version's journal to this one
		for _, suffix := range companionSuffixes {
			if err := disk.Remove(c.Path + suffix); err != nil {
				return err
			}
		}
	}
	for i, part := range parts {
		if err := os.Rename(drafts[i], part.Path); err != nil {
			return err
		}
	}
	return nil
}

// extract makes a new file or symlink of a copy.
func (s Store) extract(c Copy, path string) error {
	if c.Mode&fs.ModeSymlink != 0 {
		var target strings.Builder
		if err := s.read(c.Object, &target); err != nil {
			return err
		}
		return os.Symlink(target.String(), path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := cmp.Or(s.read(c.Object, file), file.Close()); err != nil {
		return err
	}
	return settle(path, c)
}

// settle gives a file or a folder the mode and the time of a copy.
func settle(path string, c Copy) error {
	return errors.Join(os.Chmod(path, c.Mode), os.Chtimes(path, time.Time{}, time.Unix(0, c.Modified)))
}

// renamedBranch is the name for a branch whose own has been given to other commits.
func renamedBranch(tip gitx.Tip) string { return fmt.Sprintf("%s-%.7s", tip.Branch, tip.Commit) }

func tipState(c Copy) State {
	repo, err := gitx.Find(c.Path)
	if err != nil {
		return Gone
	}
	var tips []gitx.Tip
	if c.Tip.Branch == "" {
		tips, _ = repo.StashTips() // restoring it gives the error
	} else {
		tips, _ = repo.BranchTips()
		tips = slices.DeleteFunc(tips, func(tip gitx.Tip) bool {
			return tip.Branch != c.Tip.Branch && tip.Branch != renamedBranch(*c.Tip)
		})
	}
	switch {
	case slices.ContainsFunc(tips, func(tip gitx.Tip) bool { return tip.Commit == c.Tip.Commit }):
		return InPlace
	case c.Tip.Branch != "" && len(tips) > 0:
		return Changed
	}
	return Gone
}

func (s Store) restoreTip(c Copy) (renamed string, err error) {
	repo, err := gitx.Find(c.Path)
	if err != nil {
		return "", fmt.Errorf("%s is %w", c.Path, err)
	}
	tip := *c.Tip
	if tipState(c) == Changed {
		renamed = renamedBranch(tip)
		tip.Branch = renamed
	}
	pack, err := s.openObject(c.Object)
	if err != nil {
		return "", err
	}
	defer pack.Close()
	return renamed, repo.Revive(tip, pack)
}

// Name says what a copy is of. A path is written from dir if it lies below.
func (c Copy) Name(dir string) string {
	switch {
	case c.Tip != nil && c.Tip.Branch != "":
		return "branch " + c.Tip.Branch
	case c.Tip != nil:
		return "stash \"" + c.Tip.Subject + "\""
	}
	name := strings.TrimPrefix(c.Path, dir+string(filepath.Separator))
	if c.Mode.IsDir() {
		return name + string(filepath.Separator)
	}
	if c.StagedIn != "" {
		return name + " (staged)"
	}
	return name
}
