// Package gitx is the only code that talks to git.
//
// Finding a repository and reading its branch start no process, because the
// hook does both on every tool call. Everything else asks the git executable,
// which alone understands every index, ref and object format.
package gitx

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// ErrNoRepo reports that a path is in no git worktree.
var ErrNoRepo = errors.New("not in a git repository")

// Repo is one worktree of a repository. Its paths are absolute, with symlinks resolved.
type Repo struct {
	Root      string // top of the worktree
	GitDir    string // this worktree's git directory
	CommonDir string // the git directory that all worktrees share

	// inherits keeps GIT_INDEX_FILE and its kin in git's environment. They
	// describe the commit under way in a git hook, and would point git at the
	// wrong repository anywhere else.
	inherits bool
	// aside is the folder that takes new objects in place of the repository's own, if there is one.
	aside string
	// offline keeps a partial clone from fetching the objects that it lacks.
	offline bool
}

// Find returns the worktree that holds path, which is absolute and need not exist.
func Find(path string) (*Repo, error) {
	for dir := Resolve(path); ; {
		if gitDir, ok := gitDirOf(dir); ok {
			return &Repo{Root: dir, GitDir: gitDir, CommonDir: commonDirOf(gitDir)}, nil
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil, ErrNoRepo
		}
		dir = parent
	}
}

// Current returns the worktree that git itself would use here, honouring
// GIT_DIR and GIT_INDEX_FILE. Git hooks and a person's commands use it.
func Current() (*Repo, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	if os.Getenv("GIT_DIR") == "" {
		repo, err := Find(dir)
		if err == nil {
			repo.inherits = true
		}
		return repo, err
	}
	here := Repo{Root: dir, inherits: true}
	out, err := here.line("rev-parse", "--show-toplevel", "--absolute-git-dir")
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoRepo, err)
	}
	root, gitDir, _ := strings.Cut(out, "\n")
	gitDir = Resolve(gitDir)
	return &Repo{Root: Resolve(root), GitDir: gitDir, CommonDir: commonDirOf(gitDir), inherits: true}, nil
}

func gitDirOf(dir string) (string, bool) {
	dotGit := filepath.Join(dir, ".git")
	info, err := Lstat(dotGit)
	if err != nil {
		return "", false
	}
	gitDir := dotGit
	if !info.IsDir() {
		if link, err := os.ReadFile(dotGit); err == nil {
			gitDir = pointedTo(dir, strings.TrimPrefix(string(link), "gitdir: "))
		} else {
			gitDir = Resolve(dotGit)
		}
	}
	_, err = os.Lstat(filepath.Join(gitDir, "HEAD"))
	return gitDir, err == nil
}

func commonDirOf(gitDir string) string {
	link, err := os.ReadFile(filepath.Join(gitDir, "commondir"))
	if err != nil {
		return gitDir
	}
	return pointedTo(gitDir, string(link))
}

// pointedTo resolves the path that one of git's one-line pointer files in dir holds.
func pointedTo(dir, content string) string {
	path := strings.TrimRight(content, "\r\n")
	if !filepath.IsAbs(path) {
		path = dir + string(filepath.Separator) + path
	}
	return Resolve(path)
}

// Rel returns the slash-separated path of a resolved absolute path within the
// worktree, and whether it is there at all. The root itself is ".".
func (r *Repo) Rel(path string) (string, bool) {
	rel, err := filepath.Rel(r.Root, path)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	return filepath.ToSlash(rel), true
}

// Abs returns the absolute path of a repository-relative one.
func (r *Repo) Abs(rel string) string {
	return filepath.Join(r.Root, filepath.FromSlash(rel))
}

// Branch returns the checked-out branch, or "" when HEAD is detached or unreadable.
func (r *Repo) Branch() string {
	head, _ := os.ReadFile(filepath.Join(r.GitDir, "HEAD"))
	branch, attached := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/")
	if !attached {
		return ""
	}
	if branch == ".invalid" { // reftable leaves a dummy HEAD file
		branch, _ = r.line("branch", "--show-current")
	}
	return branch
}
