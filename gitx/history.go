package gitx

import (
	"bufio"
	"bytes"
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

// CommitID returns the commit that a revision names, or ErrNoCommit.
func (r *Repo) CommitID(revision string) (ObjectID, error) {
	id, err := r.line("rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if exitedWith(err, 1) || strings.HasPrefix(id, "^") {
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
	id, err := r.line(args...)
	if exitedWith(err, 1) {
		return "", nil
	}
	return ObjectID(id), err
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

// ChangesBetween returns what differs from one commit to another.
func (r *Repo) ChangesBetween(from, to ObjectID) ([]Change, error) {
	out, err := r.run(nil, "diff-tree", "-r", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none", string(from), string(to), "--")
	if err != nil {
		return nil, err
	}
	return readChanges(bufio.NewReader(bytes.NewReader(out)))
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
