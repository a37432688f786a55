package gitx

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Progress is where HEAD is, and what git is in the middle of.
type Progress struct {
	Head ObjectID // empty before the first commit

	Merging []ObjectID // the commits being merged into HEAD
	// Picking is the commit that a cherry-pick or a rebase is applying, or at which a rebase has stopped.
	Picking ObjectID
	// Picked says that a rebase has already committed Picking, and stopped to let it be edited.
	Picked    bool
	Rebasing  bool
	Reverting bool
	// Folding holds the commits that a rebase is squashing into HEAD.
	Folding []ObjectID
	// Squashing holds the commits that "git merge --squash" has staged, newest first.
	Squashing []ObjectID
	// Offered is the message that a merge or pick has prepared, even if the commit is given another.
	Offered string
	// Automatic is the tree that git's last merge of any kind made by itself, conflict
	// markers included. It can outlive that merge, and some strategies leave none.
	Automatic ObjectID
}

// Progress reads the worktree's state, with at most one git process.
func (r *Repo) Progress() (Progress, error) {
	if head, ok := r.idleHead(); ok {
		return Progress{Head: head}, nil
	}
	var p Progress
	var rebaseHead, revertHead ObjectID
	err := r.lookUp([]lookup{
		{"HEAD", &p.Head}, {"AUTO_MERGE", &p.Automatic},
		{"CHERRY_PICK_HEAD", &p.Picking}, {"REBASE_HEAD", &rebaseHead}, {"REVERT_HEAD", &revertHead},
	})
	p.Reverting = revertHead != ""
	p.Offered = r.stateFile("MERGE_MSG")
	p.Merging = r.listedIn("MERGE_HEAD", "")
	p.Squashing = r.listedIn("SQUASH_MSG", "commit ")
	p.Rebasing = present(r.GitDir, "rebase-merge") || present(r.GitDir, "rebase-apply")
	if p.Rebasing {
		p.Folding = r.listedIn("rebase-merge/current-fixups", "fixup ", "squash ")
		if p.Picking == "" {
			p.Picking, p.Picked = rebaseHead, present(r.GitDir, "rebase-merge/amend")
		}
	}
	return p, err
}

// Sources returns the trees from which an unfinished merge, pick or squash has brought files in.
func (p Progress) Sources() []ObjectID {
	trees := slices.Clone(p.Merging)
	if p.Picking != "" {
		trees = append(trees, p.Picking)
	}
	if p.Automatic != "" && len(trees)+len(p.Folding) > 0 {
		return []ObjectID{p.Automatic}
	}
	return trees
}

// idleHead returns HEAD if plain files show that nothing is in progress, as for nearly every commit.
func (r *Repo) idleHead() (ObjectID, bool) {
	for _, name := range []string{"MERGE_HEAD", "MERGE_MSG", "SQUASH_MSG", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply", "reftable"} {
		if present(r.GitDir, name) {
			return "", false
		}
	}
	content, _ := os.ReadFile(filepath.Join(r.CommonDir, "refs", "heads", r.Branch())) // absent if packed, unborn or detached
	head := strings.TrimSpace(string(content))
	return ObjectID(head), wholeID(head)
}

// Ancestry is what an amend of HEAD builds on.
type Ancestry struct {
	// Base is HEAD's first parent, or empty for a root. Where a shallow clone
	// may lack the parent it is HEAD, the nearest thing that is known.
	Base   ObjectID
	Merged []ObjectID // HEAD's second and third parent, as far as it has them
}

// Ancestry returns HEAD's.
func (r *Repo) Ancestry() (Ancestry, error) {
	var head, first, second, third ObjectID
	err := r.lookUp([]lookup{{"HEAD", &head}, {"HEAD^1", &first}, {"HEAD^2", &second}, {"HEAD^3", &third}})
	if first == "" && present(r.CommonDir, "shallow") {
		first = head
	}
	merged := slices.DeleteFunc([]ObjectID{second, third}, func(id ObjectID) bool { return id == "" })
	return Ancestry{Base: first, Merged: merged}, err
}

type lookup struct {
	name string
	id   *ObjectID // left empty if the name denotes nothing
}

func (r *Repo) lookUp(lookups []lookup) error {
	var names strings.Builder
	for _, l := range lookups {
		names.WriteString(l.name + "\n")
	}
	out, err := r.runWith(nil, names.String(), "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return err
	}
	lines := strings.Split(strings.TrimSuffix(string(out), "\n"), "\n")
	if len(lines) != len(lookups) {
		return fmt.Errorf("unexpected output %q from git cat-file", out)
	}
	for i, line := range lines {
		if wholeID(line) {
			*lookups[i].id = ObjectID(line)
		}
	}
	return nil
}

func (r *Repo) stateFile(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.GitDir, name)) // absent unless its operation is under way
	return string(content)
}

// listedIn returns the ids that follow one of the prefixes on the lines of one of git's state files.
func (r *Repo) listedIn(file string, prefixes ...string) []ObjectID {
	var ids []ObjectID
	for line := range strings.Lines(r.stateFile(file)) {
		for _, prefix := range prefixes {
			if id, found := strings.CutPrefix(strings.TrimSpace(line), prefix); found && strings.HasPrefix(line, prefix) && wholeID(id) {
				ids = append(ids, ObjectID(id))
			}
		}
	}
	return ids
}

func wholeID(text string) bool {
	const sha1, sha256 = 40, 64
	hasLength := len(text) == sha1 || len(text) == sha256
	return hasLength && strings.Trim(text, "0123456789abcdef") == ""
}

func present(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

// GitDirs returns the git directory of every worktree, without starting a process.
func (r *Repo) GitDirs() []string {
	dirs := []string{r.CommonDir}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees")) // absent until there is one
	for _, entry := range linked {
		if entry.IsDir() {
			dirs = append(dirs, filepath.Join(r.CommonDir, "worktrees", entry.Name()))
		}
	}
	return dirs
}
