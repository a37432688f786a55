package gitx

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// ErrNoCommit reports a revision that names no commit in this clone.
var ErrNoCommit = errors.New("no such commit")

// History is Current for the commands that need only commits, and so also work in
// a bare repository. There, Root is the git directory.
func History() (*Repo, error) {
	repo, err := Current()
	if !errors.Is(err, ErrNoRepo) {
		return repo, err
	}
	return Repo{inherits: true}.bare()
}

// HistoryAt returns the repository whose top is dir, which may be bare. A folder inside one is not it.
func HistoryAt(dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	dir = Resolve(dir)
	repo, err := Find(dir)
	if err != nil || repo.Root != dir {
		repo, err = Repo{Root: dir}.bare()
	}
	if err != nil || repo.Root != dir {
		return nil, errors.New("not the top of a git repository")
	}
	return repo, nil
}

// bare returns the git directory that git finds from r's Root, as a repository with no worktree.
func (r Repo) bare() (*Repo, error) {
	gitDir, err := r.line("rev-parse", "--absolute-git-dir")
	if err != nil {
		return nil, ErrNoRepo
	}
	gitDir = Resolve(gitDir)
	return &Repo{Root: gitDir, GitDir: gitDir, CommonDir: commonDirOf(gitDir), inherits: r.inherits}, nil
}

// CommitID returns the commit that a revision names, or ErrNoCommit.
func (r *Repo) CommitID(revision string) (ObjectID, error) {
	id, err := r.line("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if saidNo(err) || strings.HasPrefix(id, "^") {
		return "", fmt.Errorf("%w: %s", ErrNoCommit, revision)
	}
	return ObjectID(id), err
}

// MergeBase returns the best ancestor that all the commits share, or "" if they share none.
func (r *Repo) MergeBase(commits ...ObjectID) (ObjectID, error) {
	args := []string{"merge-base", "--octopus"}
	for _, commit := range commits {
		args = append(args, string(commit))
	}
	id, err := r.query(args...)
	return ObjectID(id), err
}

// MergeBases returns all the best ancestors that two commits share. After merges in both directions there are several.
func (r *Repo) MergeBases(ours, theirs ObjectID) (bases []ObjectID, err error) {
	ids, err := r.query("merge-base", "--all", string(ours), string(theirs))
	for id := range strings.FieldsSeq(ids) {
		bases = append(bases, ObjectID(id))
	}
	return bases, err
}

// Reaches reports whether a revision is a commit or one of its ancestors. An unknown revision is neither.
func (r *Repo) Reaches(commit ObjectID, revision string) (bool, error) {
	id, err := r.CommitID(revision)
	if errors.Is(err, ErrNoCommit) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	base, err := r.MergeBase(commit, id)
	return base == id, err
}

// Comparer compares any number of commits through one git process. It must be closed.
type Comparer struct{ batch }

// Comparer returns a comparer of the repository's commits.
func (r *Repo) Comparer() *Comparer {
	return &Comparer{batch{repo: r, args: []string{
		"diff-tree", "--stdin", "--always", "-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none",
	}}}
}

// Changes returns what differs from one commit to another, both given by their whole ids.
func (c *Comparer) Changes(from, to ObjectID) ([]Change, error) {
	const end = "-\n" // git repeats a line that names no object, and flushes
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.send(string(to) + " " + string(from) + "\n" + end); err != nil {
		return nil, err
	}
	// A reply starts with the commit's id, unless git could not read that commit.
	if next, err := c.replies.Peek(1); err != nil || next[0] == end[0] {
		return nil, errors.Join(fmt.Errorf("comparing %s with %s: %w", from.Short(), to.Short(), ErrNoCommit), c.stop())
	}
	_, idErr := readField(c.replies)
	changes, err := readChanges(c.replies)
	_, endErr := c.replies.Discard(len(end))
	if err := errors.Join(idErr, err, endErr); err != nil {
		return nil, errors.Join(c.stop(), err)
	}
	return changes, nil
}

// FromParents returns a commit's changes from each of its parents in turn, so a
// path is listed once for every parent from which it differs.
func (c *Comparer) FromParents(commit *Commit) ([]Change, error) {
	var all []Change
	for _, parent := range commit.Parents {
		changes, err := c.Changes(parent, commit.ID)
		if err != nil {
			return nil, err
		}
		all = append(all, changes...)
	}
	return all, nil
}

// ShallowEdge returns the commits whose parents a shallow clone lacks; none in a full clone.
func (r *Repo) ShallowEdge() ([]ObjectID, error) {
	content, err := os.ReadFile(filepath.Join(r.CommonDir, "shallow"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var edge []ObjectID
	for id := range strings.FieldsSeq(string(content)) {
		edge = append(edge, ObjectID(id))
	}
	return edge, err
}

// Date reads a date as git log's --since does. Git takes what it cannot read for the present.
func (r *Repo) Date(text string) (time.Time, error) {
	option, err := r.line("rev-parse", "--since="+text)
	if err != nil {
		return time.Time{}, err
	}
	seconds, err := strconv.ParseInt(strings.TrimPrefix(option, "--max-age="), 10, 64)
	return time.Unix(seconds, 0), err
}
