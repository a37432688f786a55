package keep

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"gitvow/gitx"
)

// Staged is a version of a file that only the index has, and that a call takes out of it.
type Staged struct {
	Repo *gitx.Repo
	Path string // from the top
	gitx.Entry
}

// The modes of the copies of staged versions.
const (
	stagedFile       fs.FileMode = 0o644
	stagedExecutable fs.FileMode = 0o755
	stagedSymlink                = fs.ModeSymlink | 0o777
)

// putStaged stores staged versions. One is the person's unless the file is there, and is an agent's.
func (w *writer) putStaged(versions []Staged, persons func(Copy) bool) ([]Copy, error) {
	readers := map[*gitx.Repo]*gitx.Objects{}
	var copies []Copy
	for _, version := range versions {
		if readers[version.Repo] == nil {
			readers[version.Repo] = version.Repo.Objects()
			defer readers[version.Repo].Close()
		}
		c := Copy{Path: version.Repo.Abs(version.Path), Mode: stagedFile, StagedIn: version.Repo.Root}
		switch version.Mode {
		case gitx.ModeExecutable:
			c.Mode = stagedExecutable
		case gitx.ModeSymlink:
			c.Mode = stagedSymlink
		}
		info, err := os.Lstat(c.Path)
		c.Persons = err != nil || persons(copyOf(c.Path, info))
		err = readers[version.Repo].Stream(string(version.Blob), func(_ int64, content io.Reader) (err error) {
			c.Object, c.Size, err = w.put(content)
			return err
		})
		if err != nil {
			return nil, err
		}
		copies = append(copies, c)
	}
	return copies, nil
}

// copyStaged keeps, as guesses, the versions that only the index has. Staging or unstaging the file again drops those.
func (s *sweep) copyStaged(turn Origin) error {
	files, err := s.repo.Uncommitted(s.repo.Root, nil)
	if err != nil {
		return err
	}
	var versions []Staged
	for _, file := range files {
		standing, _ := s.now.find(s.repo.Abs(file.Path))
		if file.Staged.Exists() && file.ChangedSince && standing.Size <= s.Limits.TurnFile {
			versions = append(versions, Staged{s.repo, file.Path, file.Staged})
		}
	}
	copies, err := s.putStaged(versions[:min(len(versions), guessFiles)], s.persons)
	if err != nil {
		return err
	}
	for i := range copies {
		copies[i].Guessed, copies[i].Edited = true, true
	}
	return s.record(turn, copies)
}

// index returns the worktree in whose index a copy was staged, and its path there.
func (c Copy) index() (repo *gitx.Repo, rel string, err error) {
	repo, err = gitx.Find(c.StagedIn)
	if err != nil || repo.Root != c.StagedIn {
		return nil, "", errors.New("its worktree has gone")
	}
	rel, _ = repo.Rel(c.Path)
	return repo, rel, nil
}

func (s Store) stagedState(c Copy) State {
	repo, rel, err := c.index()
	if err != nil {
		return Gone
	}
	objects := repo.Objects()
	defer objects.Close()
	state := Gone
	_ = objects.Stream(":0:"+rel, func(_ int64, content io.Reader) error { // it fails for one that has gone
		state = Changed
		if s.holds(c.Object, content) {
			state = InPlace
		}
		return nil
	})
	return state
}

// stagedInTheWay returns the uncommitted version that restoring a copy would take out of the index, if there is one.
func (c Copy) stagedInTheWay() ([]Staged, error) {
	repo, rel, _ := c.index()
	if repo == nil {
		return nil, nil // restoring it gives the error
	}
	files, err := repo.Uncommitted(repo.Root, []string{":(literal)" + rel})
	if err != nil || len(files) == 0 || !files[0].Staged.Exists() {
		return nil, err
	}
	return []Staged{{repo, files[0].Path, files[0].Staged}}, nil
}

func (s Store) restoreStaged(c Copy) error {
	repo, rel, err := c.index()
	if err != nil {
		return err
	}
	var content strings.Builder
	if err := s.read(c.Object, &content); err != nil {
		return err
	}
	mode := gitx.ModeFile
	switch c.Mode {
	case stagedExecutable:
		mode = gitx.ModeExecutable
	case stagedSymlink:
		mode = gitx.ModeSymlink
	}
	return repo.Stage(rel, mode, content.String())
}
