package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gitx"
)

// maxVersions is how many trusted versions of one repository's policy are remembered.
const maxVersions = 100

// Terms are what trusting a repository's policy agrees to. Both lists are sorted.
type Terms struct {
	// Parts describes each part that loosens the gate or runs a program.
	Parts []string `json:"parts"`
	Files []Pin    `json:"files"`
}

// Pin is the content of a file or folder that a command names.
type Pin struct {
	Path   string `json:"path"` // repository-relative
	SHA256 string `json:"sha256"`
}

// Equal reports whether both agree to the same.
func (t Terms) Equal(other Terms) bool {
	return slices.Equal(t.Parts, other.Parts) && slices.Equal(t.Files, other.Files)
}

// Version is terms that a person has trusted.
type Version struct {
	Terms
	At time.Time `json:"at"`
}

// trustRecord is what is kept for a repository. Its versions are oldest first.
type trustRecord struct {
	Repository string    `json:"repository"`
	Versions   []Version `json:"versions"`
}

// Trust is one user's trust in one repository, shared by its worktrees.
type Trust struct {
	repo   *gitx.Repo
	dir    string
	digest func(string) string
}

// Trust returns the user's trust in a repository. It takes the Digest engine.
func (l Loader) Trust(repo *gitx.Repo) Trust {
	return Trust{repo: repo, dir: filepath.Join(disk.UserDir(l.Home), "trust"), digest: l.Engines.Digest}
}

func (t Trust) record() disk.File[trustRecord] {
	return disk.Table[trustRecord]{Dir: t.dir, Durability: disk.Durable}.At(t.repo.CommonDir)
}

// Versions returns what has been trusted, oldest first.
func (t Trust) Versions() ([]Version, error) {
	record, _, err := t.record().Load()
	return record.Versions, err
}

// Grant trusts terms, from now on and beside the earlier versions.
func (t Trust) Grant(terms Terms, now time.Time) error {
	return disk.Locked(t.dir, func() error {
		versions, err := t.Versions()
		if err != nil {
			return err
		}
		versions = append(slices.DeleteFunc(versions, func(v Version) bool { return v.Equal(terms) }), Version{terms, now})
		return t.record().Save(trustRecord{t.repo.CommonDir, versions[max(0, len(versions)-maxVersions):]})
	})
}

// Revoke forgets every version, and reports whether there was any.
func (t Trust) Revoke() (bool, error) {
	if !t.record().Exists() {
		return false, nil
	}
	return true, disk.Locked(t.dir, t.record().Delete)
}

// Terms returns what trusting a policy file would agree to, as the worktree stands.
func (t Trust) Terms(file *File) (Terms, error) {
	terms, _, err := t.terms(file)
	return terms, err
}

func (t Trust) terms(file *File) (Terms, []witness, error) {
	terms := Terms{Parts: file.Loosening(), Files: []Pin{}}
	var seen []witness
	for _, rel := range namedPaths(file, t.repo) {
		named, err := observe(t.repo.Abs(rel))
		if err != nil {
			return Terms{}, nil, fmt.Errorf("%s, which the policy's commands name, cannot be pinned: %w", rel, err)
		}
		seen = append(seen, named)
		if named.state != "" {
			terms.Files = append(terms.Files, Pin{rel, t.digest(named.state[1:])})
		}
	}
	return terms, seen, nil
}

// weigh decides whether a repository's layer is trusted, and returns what that answer rests on.
func (l Loader) weigh(layer *Layer, repo *gitx.Repo) ([]witness, error) {
	if len(layer.Loosening()) == 0 {
		return nil, nil
	}
	if l.Engines.Digest == nil {
		return nil, call.ErrNeedsEngine
	}
	if layer.Trusted = false; l.Home == "" {
		return nil, nil
	}
	trust := l.Trust(repo)
	// Observed before it is read: if it changes in between, the snapshot is stale and not wrong.
	record, err := observe(trust.record().Path)
	if err != nil || record.state == "" {
		return []witness{record}, err
	}
	versions, err := trust.Versions()
	if err != nil {
		return nil, err
	}
	terms, seen, unpinnable := trust.terms(layer.File)
	if unpinnable != nil {
		return []witness{{}}, nil //nolint:nilerr // it is untrusted, under a witness that never holds; 'policy trust' says why
	}
	if layer.Trusted = slices.ContainsFunc(versions, func(v Version) bool { return v.Equal(terms) }); layer.Trusted {
		for _, pin := range terms.Files {
			layer.Pinned = append(layer.Pinned, pinnedFiles(repo.Abs(pin.Path))...)
		}
	}
	return append(seen, record), nil
}

// namedPaths returns every repository-relative path that a word of the file's
// commands could name, whether or not it exists: creating one is a change too.
func namedPaths(file *File, repo *gitx.Repo) []string {
	words := slices.Clone(file.Classifier)
	for _, provider := range file.Providers {
		words = append(words, provider.Command...)
	}
	var named []string
	for _, word := range words {
		// An option's value and the words of "sh -c" are inside a word.
		within := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune(" \t\n=;&|<>()'\"", r) })
		for _, path := range append(within, word) {
			if !filepath.IsAbs(path) {
				path = repo.Abs(path)
			}
			if rel, inside := repo.Rel(filepath.Clean(path)); inside && rel != "." && !strings.HasPrefix(rel, "-") {
				named = append(named, rel)
			}
		}
	}
	slices.Sort(named)
	return slices.Compact(named)
}

// maxPinned bounds a file that trust pins, in bytes.
const maxPinned = 256 << 20

// witness is what a path held when a conclusion was drawn from it.
type witness struct {
	path string
	// state is empty for nothing; otherwise a letter for the type, then the content.
	state string
}

// observe reads a file, or the files directly in a folder, as "go run ./folder" would.
func observe(path string) (witness, error) {
	info, err := os.Stat(path)
	switch {
	case os.IsPermission(err):
		return witness{}, err
	case err != nil: // any word may be tried as a path, and most name nothing
		return witness{path: path}, nil //nolint:nilerr // see above
	case !info.IsDir():
		content, err := readRegular(path, maxPinned)
		return witness{path, "f" + content}, err
	}
	var state strings.Builder
	for _, file := range filesIn(path) {
		content, err := readRegular(file, maxPinned-int64(state.Len()))
		if err != nil {
			return witness{}, err
		}
		fmt.Fprintf(&state, "%q %d\n%s", filepath.Base(file), len(content), content)
	}
	return witness{path, "d" + state.String()}, nil
}

func (w witness) holds() bool {
	now, err := observe(w.path)
	return w.path != "" && err == nil && now == w
}

// filesIn lists the files directly in a folder, other than a policy: only its loosening parts are pinned.
func filesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // what cannot be listed differs from what was trusted
	var files []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !slices.Contains(Names, entry.Name()) {
			files = append(files, path)
		}
	}
	return files
}

// pinnedFiles returns the resolved paths of the files that pinning path covers.
func pinnedFiles(path string) []string {
	files := filesIn(path)
	for i, file := range files {
		files[i] = gitx.Resolve(file)
	}
	if len(files) == 0 {
		return []string{gitx.Resolve(path)}
	}
	return files
}
