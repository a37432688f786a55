package policy

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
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

// Difference is one way in which terms differ from earlier ones.
type Difference struct {
	How  string // added, removed or changed
	What string // a part, or "file" and a path
}

// Since returns how the terms differ from earlier ones.
func (t Terms) Since(earlier Terms) []Difference {
	var differences []Difference
	now, before := t.contents(), earlier.contents()
	for _, what := range slices.Sorted(maps.Keys(now)) {
		if content, had := before[what]; !had {
			differences = append(differences, Difference{"added", what})
		} else if content != now[what] {
			differences = append(differences, Difference{"changed", what})
		}
	}
	for _, what := range slices.Sorted(maps.Keys(before)) {
		if _, has := now[what]; !has {
			differences = append(differences, Difference{"removed", what})
		}
	}
	return differences
}

func (t Terms) contents() map[string]string {
	contents := map[string]string{}
	for _, part := range t.Parts {
		contents[part] = ""
	}
	for _, pin := range t.Files {
		contents["file "+pin.Path] = pin.SHA256
	}
	return contents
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

func (t Trust) terms(file *File) (Terms, []disk.Input, error) {
	terms := Terms{Parts: file.Loosening(), Files: []Pin{}}
	var inputs []disk.Input
	for _, rel := range namedPaths(file, t.repo) {
		input, err := readPinned(t.repo.Abs(rel))
		if err != nil {
			return Terms{}, nil, fmt.Errorf("%s, which the policy's commands name, cannot be pinned: %w", rel, err)
		}
		inputs = append(inputs, input)
		if content, found := input.Content(); found {
			terms.Files = append(terms.Files, Pin{rel, t.digest(content)})
		}
	}
	return terms, inputs, nil
}

// applyTrust sets whether a repository's layer is trusted, and returns the files that the answer depends on.
func (l Loader) applyTrust(layer *Layer, repo *gitx.Repo) ([]disk.Input, error) {
	if len(layer.Loosening()) == 0 {
		return nil, nil
	}
	if l.Engines.Digest == nil {
		return nil, call.ErrNeedsEngine
	}
	layer.Trusted = false
	if l.Home == "" {
		return nil, nil
	}
	trust := l.Trust(repo)
	// Taken before the versions are read: if the record changes in between, the snapshot is stale and not wrong.
	record, err := disk.ReadInput(trust.record().Path)
	if err != nil {
		return nil, err
	}
	if _, found := record.Content(); !found {
		return []disk.Input{record}, nil
	}
	versions, err := trust.Versions()
	if err != nil {
		return nil, err
	}
	terms, inputs, err := trust.terms(layer.File)
	if err != nil {
		// The zero input has the next call try again.
		return []disk.Input{{}}, nil //nolint:nilerr // the layer stays untrusted, and 'policy trust' says why
	}
	layer.Trusted = slices.ContainsFunc(versions, func(v Version) bool { return v.Equal(terms) })
	if layer.Trusted {
		for _, pin := range terms.Files {
			layer.Pinned = append(layer.Pinned, pinnedFiles(repo.Abs(pin.Path))...)
		}
	}
	return append(inputs, record), nil
}
