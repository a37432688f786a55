package signals

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gate/signals/guards"
	"gitvow/gate/signals/logic"
	"gitvow/gate/signals/protection"
	"gitvow/gitx"
)

// commit is a set of changes while it is read.
type commit struct {
	reader     *Reader
	policy     *policy.Policy
	parent     gitx.ObjectID
	files      []*file // all of them, also those that are not asked about
	byPath     map[string]*file
	guarded    *guards.Commit
	protected  *protection.Commit
	decided    *logic.Commit
	attributes *version // the parent's .gitattributes, once needed
	deps       depSearch
	lost       []string        // lostFolders, once known
	deleted    map[string]bool // deletedStems, once known
	moved      map[string]bool // linesMoved, once known
	losesRaw   *bool           // removesRawValue, once known
	err        error           // the first failure of git's, which fails the run
}

func newCommit(r *Reader, p *policy.Policy, changes gate.Changes) *commit {
	c := &commit{reader: r, policy: p, parent: changes.Parent, byPath: map[string]*file{}}
	for _, all := range [][]gitx.Change{changes.Files, changes.Beside} {
		for _, change := range all {
			if c.byPath[change.Path] != nil {
				continue
			}
			f := &file{path: change.Path, commit: c}
			f.old, f.new = c.version(change.Path, change.Old), c.version(change.Path, change.New)
			c.files, c.byPath[f.path] = append(c.files, f), f
		}
	}
	slices.SortFunc(c.files, func(a, b *file) int { return strings.Compare(a.path, b.path) })
	c.findMoves()
	return c
}

func (c *commit) version(path string, entry gitx.Entry) *version {
	return &version{path: path, entry: entry, exists: entry.Exists(), commit: c}
}

// list returns what a folder of the parent commit holds. The top is "" or ".".
func (c *commit) list(dir string) []gitx.TreeEntry {
	if c.parent == "" {
		return nil
	}
	entries, err := c.reader.trees.List(c.parent, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.err = err
	}
	return entries
}

// inParent returns the parent commit's version of any file, which may not exist.
func (c *commit) inParent(file string) *version { return c.in(c.parent, file) }

// in returns a commit's version of a file. Before the first commit there is none.
func (c *commit) in(id gitx.ObjectID, file string) *version {
	if id == "" {
		return c.version(file, gitx.Entry{})
	}
	entry, err := c.reader.trees.Entry(id, file)
	if err != nil {
		c.err = err
	}
	return c.version(file, entry)
}
