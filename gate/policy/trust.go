package policy

import (
	"cmp"
	"fmt"
	"maps"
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
	// PinsRuns is false in a version that pins only the files which its commands name, and so not a Makefile.
	PinsRuns bool `json:"pins_runs,omitempty"`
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
	table := disk.Table[trustRecord]{Dir: t.dir, Durability: disk.Durable}
	return recordOf(table, t.repo.CommonDir, func(r trustRecord) string { return r.Repository })
}

// recordOf returns a table's record for a folder. On a disk that ignores case, it may be under another spelling.
func recordOf[T any](table disk.Table[T], folder string, folderOf func(T) string) disk.File[T] {
	own := table.At(folder)
	if own.Exists() {
		return own
	}
	records, _ := table.All() // another folder's damaged record must not matter here
	for _, record := range records {
		if other := folderOf(record); SamePlace(other, folder) {
			return table.At(other)
		}
	}
	return own
}

// SamePlace reports whether two resolved paths are one folder, as they can be in different cases on some disks.
func SamePlace(a, b string) bool {
	if a == b || !strings.EqualFold(a, b) {
		return a == b
	}
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// Versions returns what has been trusted, oldest first.
func (t Trust) Versions() ([]Version, error) {
	record, _, err := t.record().Load()
	return record.Versions, err
}

// Grant trusts terms, from now on and beside the earlier versions.
func (t Trust) Grant(terms Terms, now time.Time) error {
	return disk.Locked(t.dir, func() error {
		file := t.record()
		record, _, err := file.Load()
		if err != nil {
			return err
		}
		versions := slices.DeleteFunc(record.Versions, func(v Version) bool { return v.Equal(terms) })
		versions = append(versions, Version{terms, now, true})
		return file.Save(trustRecord{cmp.Or(record.Repository, t.repo.CommonDir), versions[max(0, len(versions)-maxVersions):]})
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
	terms, pins := Terms{Parts: file.Loosening(), Files: []Pin{}}, t.pins()
	var paths []string
	for _, program := range file.programs() {
		paths = append(paths, pathsRun(program.command, t.repo)...)
	}
	slices.Sort(paths)
	for _, rel := range slices.Compact(paths) {
		digest, err := pins.of(rel)
		if err != nil {
			return Terms{}, fmt.Errorf("%s, which the policy's commands name, cannot be pinned: %w", rel, err)
		}
		if digest != "" {
			terms.Files = append(terms.Files, Pin{rel, digest})
		}
	}
	return terms, nil
}

func (t Trust) pins() *pins {
	return &pins{repo: t.repo, digest: t.digest, digests: map[string]string{}}
}

// Unpinned returns the files that a file's commands run and that trust has never pinned, as an older one may not.
func (t Trust) Unpinned(file *File) []string {
	versions, _ := t.Versions() // a record that cannot be read has already made the layer broken
	var unpinned []string
	for _, program := range file.programs() {
		if slices.ContainsFunc(versions, func(v Version) bool { return v.PinsRuns && v.has(program.part) }) {
			continue
		}
		named := namedPaths(program.command, t.repo)
		for _, rel := range pathsRun(program.command, t.repo) {
			if !slices.Contains(named, rel) && disk.Exists(t.repo.Abs(rel)) {
				unpinned = append(unpinned, rel)
			}
		}
	}
	return unpinned
}

func (t Terms) has(part string) bool { return slices.Contains(t.Parts, part) }

// trusts reports whether some version has a program with its files as they stand.
func (t Trust) trusts(versions []Version, p program, pins *pins) bool {
	run, named := pathsRun(p.command, t.repo), namedPaths(p.command, t.repo)
	// Once the person has seen what runs, a version that pins less no longer speaks for it.
	superseded := slices.ContainsFunc(versions, func(v Version) bool { return v.PinsRuns && v.has(p.part) }) &&
		!slices.Equal(run, named)
	return slices.ContainsFunc(versions, func(v Version) bool {
		paths := run
		if !v.PinsRuns && !superseded {
			paths = named
		}
		if !v.has(p.part) {
			return false
		}
		trusted := v.contents()
		return !slices.ContainsFunc(paths, func(rel string) bool {
			digest, err := pins.of(rel) // 'policy trust' says why one cannot be read
			return err != nil || digest != trusted["file "+rel]
		})
	})
}

// applyTrust sets which parts of a repository's layer are trusted, and returns the files that this depends on.
// Each part stands alone, so a change to one leaves the others in force.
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
	folder := disk.StampInput(trust.dir)
	record, err := disk.ReadInput(trust.record().Path)
	if err != nil {
		return nil, err
	}
	if _, found := record.Content(); !found {
		return []disk.Input{record, folder}, nil // it may come under another spelling
	}
	versions, err := trust.Versions()
	if err != nil {
		return nil, err
	}
	parts, pins := layer.Loosening(), trust.pins()
	granted := slices.DeleteFunc(slices.Clone(parts), func(part string) bool {
		return !slices.ContainsFunc(versions, func(v Version) bool { return v.has(part) })
	})
	for _, program := range layer.programs() {
		if !trust.trusts(versions, program, pins) {
			granted = slices.DeleteFunc(granted, func(part string) bool { return part == program.part })
			continue
		}
		for _, rel := range pathsRun(program.command, repo) {
			if digest, _ := pins.of(rel); digest != "" {
				layer.Pinned = append(layer.Pinned, pinnedFiles(repo.Abs(rel))...)
			}
		}
	}
	layer.Trusted, layer.large = len(granted) == len(parts), pins.large
	if !layer.Trusted {
		layer.Granted = granted
	}
	return append(pins.inputs, record), nil
}
