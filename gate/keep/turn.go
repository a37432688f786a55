package keep

import (
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/findings/disk"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

// BeginTurn copies those of a worktree's uncommitted and precious files that have changed since they were last copied.
func (s Store) BeginTurn(turn Origin, repo *gitx.Repo, status gitx.Status) error {
	var incomplete error
	err := s.write(func(w *writer) error {
		sweep, err := w.sweep(repo, status, true)
		if err != nil {
			return err
		}
		if err := sweep.recordUnheard(turn.At); err != nil {
			return err
		}
		w.noteUnwatched(repo, status)
		incomplete = sweep.copyFiles(turn.At)
		if status.PartlyStaged && incomplete == nil {
			incomplete = sweep.copyStaged(turn)
		}
		return sweep.save(watch{Last: turn, Running: true, Ended: sweep.Ended})
	})
	return errors.Join(err, incomplete)
}

// EndTurn lists the copies of what has changed or gone since BeginTurn, and notes which files are the agent's.
func (s Store) EndTurn(turn Origin, repo *gitx.Repo, status gitx.Status) error {
	own, watched, err := s.watches().At(repo.Root).Load()
	if err != nil {
		return err
	}
	maker, made := s.turnThatMade(repo.Root, own)
	movedHere := made && maker.Last.Session == turn.Session
	if !watched && !movedHere {
		return nil
	}
	return s.write(func(w *writer) error {
		if movedHere {
			maker.Last.Project = repo.Root
			if err := w.watches().At(repo.Root).Save(maker); err != nil {
				return err
			}
		}
		sweep, err := w.sweep(repo, status, false)
		if err != nil {
			return err
		}
		if err := sweep.recordLosses(turn, turn.At); err != nil {
			return err
		}
		after := watch{Last: sweep.Last, Ended: sweep.Ended}
		if sweep.inThisTurn(turn.At) {
			const remembered = 50
			recent := after.Ended[max(0, len(after.Ended)-remembered):]
			after.Ended = append(slices.Clip(recent), [2]time.Time{sweep.Last.At, turn.At})
		}
		return sweep.save(after)
	})
}

// CatchUp lists the copies of what a turn that has not ended has changed so far. No hook hears of an interruption.
func (s Store) CatchUp(repo *gitx.Repo, now time.Time) error {
	if !s.watches().At(repo.Root).Exists() {
		return nil
	}
	status, err := repo.Status()
	if err != nil {
		return err
	}
	return s.write(func(w *writer) error {
		sweep, err := w.sweep(repo, status, false)
		if err != nil || len(sweep.lost) == 0 {
			return err
		}
		if err := sweep.recordUnheard(now); err != nil {
			return err
		}
		for _, file := range sweep.lost { // so that they are listed once
			at, _ := sweep.index(file.Path)
			sweep.files[at].Object, sweep.files[at].Journals, sweep.files[at].Database = "", nil, false
		}
		w.standingOf(repo.Root).Save(sweep.standing)
		return nil
	})
}

// sweep compares a worktree with how it last stood.
type sweep struct {
	*writer
	history
	repo  *gitx.Repo
	now   standing
	lost  []standingFile // the earlier versions of the files that have changed or gone
	stale bool           // now differs from what is saved
}

// sweep takes what has changed for the person's work if a turn is beginning.
func (w *writer) sweep(repo *gitx.Repo, status gitx.Status, beginning bool) (*sweep, error) {
	before, _, err := w.watches().At(repo.Root).Load()
	if err != nil {
		return nil, err
	}
	list, listed := w.standingOf(repo.Root).Load()
	s := &sweep{writer: w, repo: repo, history: newHistory(repo.Root, before, list)}
	carried, next := make([]bool, len(s.files)), 0
	watched, userDir := watchedFiles(repo, status), gitx.Resolve(filepath.Dir(w.Dir))
	top := repo.Root + string(filepath.Separator)
	s.now.files = make([]standingFile, 0, len(watched))
	for _, path := range watched {
		info, known := status.Infos[filepath.ToSlash(strings.TrimPrefix(path, top))]
		if !known {
			info, _ = os.Lstat(path) // it has gone
		}
		isOurs := paths.Within(path, userDir) // the worktree may be the home
		if info == nil || !keepable(info.Mode()) || isOurs {
			continue
		}
		for next < len(s.files) && s.files[next].Path < path { // both are sorted
			next++
		}
		if next < len(s.files) && s.files[next].Path == path && s.files[next].untouched(info) {
			carried[next], s.now.files = true, append(s.now.files, s.files[next])
			continue
		}
		file := standingFile{Copy: copyOf(path, info), reworked: !beginning}
		file.Persons = beginning || s.persons(file.Copy)
		s.now.files, s.stale = append(s.now.files, file), true
	}
	for i, file := range s.files {
		if !carried[i] && file.Object != "" && w.State(file.Copy) != InPlace {
			s.lost = append(s.lost, file)
		}
	}
	s.now.ignored = outputFolders(status)
	s.stale = s.stale || !listed || slices.Contains(carried, false) || !slices.Equal(s.ignored, s.now.ignored)
	return s, nil
}

func (s Store) noteUnwatched(repo *gitx.Repo, status gitx.Status) {
	ignored := slices.DeleteFunc(slices.Clone(status.Ignored), func(rel string) bool {
		name := path.Base(rel)
		if strings.HasSuffix(rel, "/") {
			return paths.RemadeFolder(name)
		}
		return paths.RemadeFile(name)
	})
	cache := s.unwatchedOf(repo.Root)
	if before, _ := cache.Load(); !slices.Equal(before, ignored) {
		cache.Save(ignored)
	}
}

func outputFolders(status gitx.Status) []string {
	return slices.DeleteFunc(slices.Clone(status.Ignored), func(rel string) bool {
		return !strings.HasSuffix(rel, "/") || !paths.OutputFolder(path.Base(rel))
	})
}

// watchedFiles returns, sorted, the absolute paths of the uncommitted files and of the precious ignored ones.
func watchedFiles(repo *gitx.Repo, status gitx.Status) []string {
	files := make([]string, 0, len(status.Dirty))
	var folder string
	var remade bool
	for _, rel := range status.Dirty {
		dir, name := path.Split(rel)
		if dir != folder {
			folder, remade = dir, slices.ContainsFunc(strings.Split(dir, "/"), paths.RemadeFolder)
		}
		if remade || paths.RemadeFile(name) {
			continue
		}
		file := repo.Root + string(filepath.Separator) + filepath.FromSlash(rel)
		if _, isJournal := databaseOf(file); !isJournal {
			files = append(files, file)
		}
	}
	for _, rel := range status.Ignored {
		if strings.HasSuffix(rel, "/") {
			files = append(files, preciousIn(repo.Abs(rel))...)
		} else if paths.Precious(path.Base(rel)) {
			files = append(files, repo.Abs(rel))
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// preciousIn looks through the start of an ignored folder, nearest files first, since it may be of any size.
// Of a folder for a tool's output it sees only the top.
func preciousIn(top string) []string {
	var files []string
	room := 1000
	for queue := []string{top}; len(queue) > 0 && room > 0; queue = queue[1:] {
		name := filepath.Base(queue[0])
		if paths.RemadeFolder(name) || name == ".git" {
			continue
		}
		entries := firstEntries(queue[0], room)
		room -= len(entries)
		for _, entry := range entries {
			if path := filepath.Join(queue[0], entry.Name()); entry.IsDir() && !paths.OutputFolder(name) {
				queue = append(queue, path)
			} else if !entry.IsDir() && paths.Precious(entry.Name()) {
				files = append(files, path)
			}
		}
	}
	return files
}

// recordUnheard lists the losses of a turn that has not ended, or else those since the last one ended.
func (s *sweep) recordUnheard(now time.Time) error {
	if s.Running {
		return s.recordLosses(s.Last, now)
	}
	// A person's edits between turns are no loss. A deletion may be the work of what the agent left running.
	s.lost = slices.DeleteFunc(s.lost, func(file standingFile) bool { return disk.Exists(file.Path) })
	return s.recordLosses(Origin{Project: s.repo.Root, Turn: now}, now)
}

// recordLosses lists the lost versions under a turn.
func (s *sweep) recordLosses(turn Origin, now time.Time) error {
	if len(s.lost) == 0 {
		return nil
	}
	type stamp struct{ size, modified int64 }
	arrived := map[stamp]bool{}
	for _, file := range s.now.files {
		if before, known := s.find(file.Path); !known || !sameStamp(before.Copy, file.Copy) {
			arrived[stamp{file.Size, file.Modified}] = true
		}
	}
	objects := s.repo.Objects()
	defer objects.Close()
	copies := make([]Copy, len(s.lost))
	for i, file := range s.lost {
		c := file.Copy
		moved := arrived[stamp{c.Size, c.Modified}] && !disk.Exists(c.Path)
		c.Edited = moved || s.lostShare(c) <= mostOfIt || s.gitHas(objects, c)
		if c.Edited && file.reworked {
			c.Persons = false // the person's own version was listed when the agent first changed it
		}
		copies[i] = c
	}
	turn.At, turn.Call = now, ""
	return s.record(turn, copies)
}

// gitHas reports whether a version has been committed, staged or stashed.
func (s *sweep) gitHas(objects *gitx.Objects, c Copy) (has bool) {
	rel, _ := s.repo.Rel(c.Path)
	for _, place := range []string{"HEAD:", ":0:", "refs/stash:", "refs/stash^3:"} {
		_ = objects.Stream(place+rel, func(size int64, content io.Reader) error { // in most places it is missing
			if size == c.Size && s.holds(c.Object, content) {
				has = true
			}
			return nil
		})
	}
	return has
}

func (s *sweep) save(after watch) error {
	for i := range s.now.files {
		if file := &s.now.files[i]; !file.Persons && s.unstashed(file.Path) { // applied earlier, and dropped now
			file.Persons, s.stale = true, true
		}
	}
	var err error
	if after.Stashes, err = stashesOf(s.repo); err != nil {
		return err
	}
	if err := s.watches().At(s.repo.Root).Save(after); err != nil {
		return err
	}
	if s.stale {
		s.standingOf(s.repo.Root).Save(s.now)
	}
	return nil
}

// Destroyed returns the person's work that a session has destroyed since its turn began, one copy for each thing.
func (s Store) Destroyed(session string, turn time.Time) ([]Copy, error) {
	all, err := s.batches(turn)
	var destroyed []Copy
	seen := map[string]bool{}
	for _, b := range all {
		if b.Session != session || !b.Turn.Equal(turn) {
			continue
		}
		for _, c := range b.Copies {
			matters := c.Persons && !c.Edited && !c.Mode.IsDir() && c.Size > 0
			if matters && !seen[c.Key()] && s.lostShare(c) > 0 {
				destroyed, seen[c.Key()] = append(destroyed, c), true
			}
		}
	}
	return destroyed, err
}
