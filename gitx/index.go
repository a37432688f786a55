package gitx

import (
	"bufio"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Staged returns the changes from a commit or tree to what is being committed.
// An empty base stands for no files at all.
func (r *Repo) Staged(base ObjectID) ([]Change, error) { return r.diffIndex(nil, base) }

// Standing is Staged as it would be after "git add" of paths. Neither the index
// nor the repository's objects change, so only a Repo from Aside can read the files' blobs by id.
func (r *Repo) Standing(base ObjectID, paths []string) ([]Change, error) {
	dir, err := os.MkdirTemp("", "gitvow-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	index := filepath.Join(dir, "index")
	if err := copyIndex(filepath.Join(r.GitDir, "index"), index); err != nil {
		return nil, err
	}
	list := strings.Join(slices.DeleteFunc(slices.Clone(paths), r.isPlainFolder), "\x00")
	env := []string{"GIT_INDEX_FILE=" + index}
	args := []string{
		"update-index", "--no-split-index", "--add", "--remove", "--replace", "--ignore-skip-worktree-entries",
	}
	if r.aside == "" {
		args = append(args, "--info-only")
	}
	if _, err := r.runWith(env, list, append(args, "-z", "--stdin")...); err != nil {
		return nil, r.unlessBare(err)
	}
	return r.diffIndex(env, base)
}

// Aside returns the same worktree, except that new objects go into a private folder, which the caller deletes.
func (r *Repo) Aside(dir string) (*Repo, error) {
	info := filepath.Join(dir, "info")
	if err := os.MkdirAll(info, 0o700); err != nil {
		return nil, err
	}
	aside := *r
	aside.aside = dir
	own := filepath.Join(r.CommonDir, "objects")
	return &aside, os.WriteFile(filepath.Join(info, "alternates"), []byte(own+"\n"), 0o600)
}

// AsideForNow is Aside in a temporary folder, which discard deletes.
func (r *Repo) AsideForNow() (aside *Repo, discard func(), err error) {
	dir, err := os.MkdirTemp("", "gitvow-objects-")
	if err != nil {
		return nil, nil, err
	}
	discard = func() { _ = os.RemoveAll(dir) }
	if aside, err = r.Aside(dir); err != nil {
		discard()
		return nil, nil, err
	}
	return aside, discard, nil
}

// isPlainFolder reports whether a path is now a folder other than a submodule, which git refuses to add as a file.
func (r *Repo) isPlainFolder(path string) bool {
	info, err := os.Lstat(r.Abs(path))
	return err == nil && info.IsDir() && !present(r.Abs(path), ".git")
}

// copyIndex keeps the file's time, by which git knows the entries whose own times prove nothing.
func copyIndex(from, to string) error {
	info, err := os.Stat(from)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, content, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// diffIndex compares base with the index that env names, or else with git's own.
func (r *Repo) diffIndex(env []string, base ObjectID) ([]Change, error) {
	if base == "" {
		empty, err := r.line("hash-object", "-t", "tree", "--stdin")
		if err != nil {
			return nil, err
		}
		base = ObjectID(empty)
	}
	out, err := r.runWith(env, "", "diff-index", "--cached", "--raw", "-z", "--no-abbrev", "--no-renames",
		"--diff-filter=u", "--ita-invisible-in-index", "--ignore-submodules=none", string(base), "--")
	if err != nil {
		return nil, err
	}
	return readChanges(bufio.NewReader(bytes.NewReader(out)))
}

// Dirty returns the files that differ from HEAD in the index or the worktree,
// untracked ones included. Given paths, it may leave out all others.
func (r *Repo) Dirty(paths ...string) ([]string, error) {
	const mostPathspecs = 100 // git matches every file against each, and command lines are bounded
	args := []string{"status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty", "--"}
	if len(paths) <= mostPathspecs {
		args = append(args, paths...)
	}
	out, err := r.runWith([]string{"GIT_LITERAL_PATHSPECS=1"}, "", args...)
	var dirty []string
	for _, record := range splitNUL(out) {
		// Another repository inside this one is listed as a folder, and is no file.
		if path := record[len("XY "):]; !strings.HasSuffix(path, "/") {
			dirty = append(dirty, path)
		}
	}
	return dirty, r.unlessBare(err)
}

// Resolved returns the paths whose conflicts have been resolved in the index, some more than once.
func (r *Repo) Resolved() ([]string, error) {
	out, err := r.run("ls-files", "--resolve-undo", "-z")
	paths := splitNUL(out)
	for i, record := range paths {
		_, paths[i], _ = strings.Cut(record, "\t")
	}
	return paths, err
}

// Stashed returns the tracked files that any stash changes.
func (r *Repo) Stashed() ([]string, error) {
	out, err := r.run("log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--format=",
		"--name-only", "--no-renames", "-z", "-m", "--first-parent", "refs/stash", "--")
	return splitNUL(out), err
}

func splitNUL(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}
