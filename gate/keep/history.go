package keep

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"gitvow/findings/disk"
	"gitvow/gitx"
)

// longestTurn is how long a turn that never ended is taken to go on. Its client may have been killed.
const longestTurn = 12 * time.Hour

// watch is when agents have been at work in a worktree.
type watch struct {
	// Last is the latest turn to begin there, and Running says that it has not ended.
	Last    Origin `json:"last"`
	Running bool   `json:"running,omitempty"`
	// Ended holds the start and the end of the latest turns that have ended.
	Ended [][2]time.Time `json:"ended,omitempty"`
	// Stashes are those that were there when a turn last began or ended. They count as the person's.
	Stashes []gitx.ObjectID `json:"stashes,omitempty"`
}

func (s Store) watches() disk.Table[watch] {
	return disk.Table[watch]{Dir: filepath.Join(s.Dir, "worktrees")}
}

// standing is a worktree's uncommitted and precious files as they were when a turn last began or ended.
type standing struct {
	files   []standingFile // sorted by path
	ignored []string       // folders
}

// standingFile has no Object if it has not been copied yet, or is too large.
type standingFile struct {
	Copy
	// reworked means that an agent wrote this version, although perhaps on top of the person's.
	reworked bool
}

// standingOf returns a worktree's list. It is a cache for speed: without it, every file is copied again.
func (s Store) standingOf(project string) disk.Cache[standing] {
	return disk.Cache[standing]{
		Path: filepath.Join(s.watches().Dir, disk.Name(project)+".files"),
		Key:  []string{"standing 2", project},
		Layout: func(codec *disk.Codec, list *standing) {
			disk.Texts(codec, &list.ignored)
			disk.List(codec, &list.files, func(codec *disk.Codec, file *standingFile) {
				codeCopy(codec, &file.Copy)
				disk.Flag(codec, &file.reworked)
			})
		},
	}
}

// unwatchedOf lists the ignored files and folders that a turn does not start by copying, as gitx.Status names them.
// It stands apart from the worktree's list, so that an edit reads little.
func (s Store) unwatchedOf(project string) disk.Cache[[]string] {
	return disk.Cache[[]string]{
		Path:   filepath.Join(s.watches().Dir, disk.Name(project)+".ignored"),
		Key:    []string{"unwatched 1", project},
		Layout: disk.Texts[string],
	}
}

// Unwatched reports whether git ignored a worktree's file when the turn began, so that it may have no copy.
func (s Store) Unwatched(repo *gitx.Repo, file string) bool {
	rel, _ := repo.Rel(file)
	ignored, _ := s.unwatchedOf(repo.Root).Load()
	return slices.ContainsFunc(ignored, func(entry string) bool {
		holds := strings.HasSuffix(entry, "/") && strings.HasPrefix(rel, entry)
		return holds || entry == rel
	})
}

func codeCopy(codec *disk.Codec, c *Copy) {
	mode := int64(c.Mode)
	disk.Number(codec, &mode)
	c.Mode = fs.FileMode(mode)
	disk.Text(codec, &c.Path)
	disk.Number(codec, &c.Size)
	disk.Number(codec, &c.Modified)
	disk.Text(codec, &c.Object)
	disk.Flag(codec, &c.Persons)
	disk.Flag(codec, &c.Database)
	if c.Database {
		disk.List(codec, &c.Journals, codeCopy)
	}
}

func (list standing) index(path string) (int, bool) {
	return slices.BinarySearchFunc(list.files, path, func(file standingFile, path string) int {
		return strings.Compare(file.Path, path)
	})
}

func (list standing) find(path string) (standingFile, bool) {
	at, found := list.index(path)
	if !found {
		return standingFile{}, false
	}
	return list.files[at], true
}

// history tells a person's work from an agent's. Whatever it does not know to be an agent's is the person's.
type history struct {
	watch
	standing
	// unstashed reports whether a file is in one of the Stashes that has since been popped or dropped.
	unstashed func(path string) bool
}

func newHistory(project string, w watch, list standing) history {
	files := sync.OnceValues(func() (map[string]bool, error) { return unstashedFiles(project, w.Stashes) })
	return history{w, list, func(path string) bool {
		held, err := files()
		return err != nil || held[path]
	}}
}

// unstashedFiles returns the files of those stashes that are no longer listed.
func unstashedFiles(project string, stashes []gitx.ObjectID) (map[string]bool, error) {
	if len(stashes) == 0 {
		return nil, nil
	}
	repo, err := gitx.Find(project)
	if err != nil {
		return nil, err
	}
	listed, err := stashesOf(repo)
	if err != nil {
		return nil, err
	}
	held := map[string]bool{}
	for _, stash := range stashes {
		if slices.Contains(listed, stash) {
			continue
		}
		files, err := repo.StashFiles(stash)
		if err != nil {
			return nil, err
		}
		for _, rel := range files {
			held[repo.Abs(rel)] = true
		}
	}
	return held, nil
}

func stashesOf(repo *gitx.Repo) ([]gitx.ObjectID, error) {
	tips, err := repo.StashTips()
	var stashes []gitx.ObjectID
	for _, tip := range tips {
		stashes = append(stashes, tip.Commit)
	}
	return stashes, err
}

func (s Store) historyOf(project string) history {
	w, _, _ := s.watches().At(project).Load() // the next turn reports one that is damaged
	list, listed := s.standingOf(project).Load()
	if !listed {
		w = watch{}
	}
	if maker, found := s.turnThatMade(project, w); found && maker.Running {
		w = maker
	}
	return newHistory(project, w, list)
}

// turnThatMade returns the watch of the worktree during whose latest turn a linked one
// was made, if no turn has begun in that one since. The turn has then moved there.
func (s Store) turnThatMade(project string, own watch) (maker watch, found bool) {
	link, err := os.Lstat(filepath.Join(project, ".git"))
	if err != nil || link.IsDir() || own.Last.At.After(link.ModTime()) {
		return watch{}, false
	}
	repo, err := gitx.Find(project)
	if err != nil {
		return watch{}, false
	}
	all, _ := s.watches().All() // the next turn reports one that is damaged
	for _, other := range all {
		during := link.ModTime().After(other.Last.At) && history{watch: other}.inAnyTurn(link.ModTime())
		if !during || other.Last.At.Before(maker.Last.At) {
			continue
		}
		if sibling, err := gitx.Find(other.Last.Project); err == nil && sibling.CommonDir == repo.CommonDir {
			maker, found = other, true
		}
	}
	return maker, found
}

func (h history) inThisTurn(at time.Time) bool {
	return h.Running && at.After(h.Last.At) && at.Before(h.Last.At.Add(longestTurn))
}

func (h history) inAnyTurn(at time.Time) bool {
	within := func(turn [2]time.Time) bool { return at.After(turn[0]) && at.Before(turn[1]) }
	return h.inThisTurn(at) || slices.ContainsFunc(h.Ended, within)
}

// persons reports whether a file may hold a person's work.
func (h history) persons(c Copy) bool {
	before, known := h.find(c.Path)
	if before.Persons {
		return true
	}
	unchanged := known && sameStamp(before.Copy, c)
	agents := unchanged || h.inAnyTurn(time.Unix(0, c.Modified))
	return !agents || h.unstashed(c.Path)
}

// PersonsCommits reports whether any of some commits was first made while no agent was at work in a worktree.
func (s Store) PersonsCommits(repo *gitx.Repo, commits []gitx.Authored) bool {
	h := s.historyOf(repo.Root)
	return slices.ContainsFunc(commits, func(commit gitx.Authored) bool { return !h.inAnyTurn(commit.At) })
}

// PersonsStash reports whether a stash may hold a person's work. One that an agent
// made does if they had changed any of its files, which is known only for this turn.
func (s Store) PersonsStash(repo *gitx.Repo, stash gitx.Tip) bool {
	h := s.historyOf(repo.Root)
	commits, err := repo.OnlyOn([]gitx.Tip{stash}, nil)
	if err != nil || slices.ContainsFunc(commits, func(commit gitx.Authored) bool { return !h.inThisTurn(commit.At) }) {
		return true
	}
	files, err := repo.StashFiles(stash.Commit)
	return err != nil || slices.ContainsFunc(files, func(rel string) bool {
		before, _ := h.find(repo.Abs(rel))
		return before.Persons || h.unstashed(repo.Abs(rel))
	})
}
