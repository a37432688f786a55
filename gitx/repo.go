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
	// apart says that no .git leads from Root to GitDir, so git must be told both.
	apart bool
	// aside is the folder that takes new objects in place of the repository's own, if there is one.
	aside string
	// offline keeps a partial clone from fetching the objects that it lacks.
	offline bool
}

// Find returns the worktree that holds path, which is absolute and need not exist.
// It knows the one that GIT_DIR and GIT_WORK_TREE name together.
func Find(path string) (*Repo, error) {
	named := namedByEnvironment()
	for dir := Resolve(path); ; {
		if named != nil && named.Root == dir {
			return named, nil
		}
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

func namedByEnvironment() *Repo {
	gitDir, root := os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE")
	if gitDir == "" || root == "" {
		return nil
	}
	here, _ := os.Getwd() // without it, only absolute paths name anything
	repo, _ := Open(pointedTo(here, gitDir), pointedTo(here, root))
	return repo
}

// Open returns the worktree at root whose git directory is gitDir, wherever that is. Both are absolute.
func Open(gitDir, root string) (*Repo, error) {
	gitDir, root = Resolve(gitDir), Resolve(root)
	if !present(gitDir, "HEAD") {
		return nil, ErrNoRepo
	}
	linked, _ := gitDirOf(root)
	return &Repo{Root: root, GitDir: gitDir, CommonDir: commonDirOf(gitDir), apart: linked != gitDir}, nil
}

// Variables returns those that git needs in its environment to find the worktree. Usually there are none.
func (r *Repo) Variables() []string {
	if !r.apart {
		return nil
	}
	return []string{"GIT_DIR=" + r.GitDir, "GIT_WORK_TREE=" + r.Root}
}

// IsBare reports whether Root has no files of the repository's, and only holds a bare one and its worktrees.
func (r *Repo) IsBare() bool {
	bare, _ := r.line("rev-parse", "--is-bare-repository") // a failure shows in the caller's own question
	return bare == "true"
}

// unlessBare drops the error of a question about files if there are none.
func (r *Repo) unlessBare(err error) error {
	if err != nil && r.IsBare() {
		return nil
	}
	return err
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
	repo, err := Open(gitDir, root)
	if err == nil {
		repo.inherits = true
	}
	return repo, err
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
