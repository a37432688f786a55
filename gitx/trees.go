package gitx

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"
)

const modeTree Mode = 0o40000

// TreeEntry is one file or folder in a folder of a commit.
type TreeEntry struct {
	Name string
	Entry
}

// IsDir reports whether the entry is a folder.
func (e TreeEntry) IsDir() bool { return e.Mode == modeTree }

// Trees lists the folders of commits, and reads no folder twice while commits share it.
type Trees struct {
	objects *Objects
	known   map[ObjectID][]TreeEntry // by the id of a tree, or of the commit whose top it is
	entries int
}

// NewTrees returns a lister that reads through objects.
func NewTrees(objects *Objects) *Trees { return &Trees{objects: objects} }

// List returns what a folder of a commit holds. The top is "" or ".", and a missing folder is fs.ErrNotExist.
func (t *Trees) List(commit ObjectID, dir string) ([]TreeEntry, error) {
	if dir == "" || dir == "." {
		return t.read(commit)
	}
	siblings, err := t.List(commit, path.Dir(dir))
	if err != nil {
		return nil, err
	}
	name := path.Base(dir)
	for _, entry := range siblings {
		if entry.Name == name && entry.IsDir() {
			return t.read(entry.Blob)
		}
	}
	return nil, fmt.Errorf("folder %s: %w", dir, fs.ErrNotExist)
}

// read parses a tree object: for each entry, "MODE NAME", a NUL and the id's bytes.
func (t *Trees) read(id ObjectID) ([]TreeEntry, error) {
	const largest, mostKept = 64 << 20, 100_000
	if entries, known := t.known[id]; known {
		return entries, nil
	}
	content, err := t.objects.Read(string(id)+"^{tree}", largest)
	if err != nil {
		return nil, err
	}
	// The entries share two strings, one for their names and one for their ids.
	raw, digits, idSize := asText(content), hex.EncodeToString(content), len(id)/2
	const usualEntrySize = 32
	entries := make([]TreeEntry, 0, len(raw)/usualEntrySize)
	for rest := raw; rest != ""; rest = rest[idSize:] {
		var header string
		header, rest, _ = strings.Cut(rest, "\x00")
		mode, name, _ := strings.Cut(header, " ")
		bits, err := strconv.ParseUint(mode, 8, 32)
		if err != nil || len(rest) < idSize {
			return nil, fmt.Errorf("git's tree %s is malformed", id)
		}
		blob := digits[2*(len(raw)-len(rest)):][:2*idSize]
		entries = append(entries, TreeEntry{name, Entry{Mode(bits), ObjectID(blob)}})
	}
	if t.known == nil || t.entries > mostKept {
		t.known, t.entries = map[ObjectID][]TreeEntry{}, 0
	}
	t.known[id], t.entries = entries, t.entries+len(entries)
	return entries, nil
}

// Entry returns a commit's version of a file, which is absent too if the clone lacks its folder.
func (t *Trees) Entry(commit ObjectID, file string) (Entry, error) {
	siblings, err := t.List(commit, path.Dir(file))
	if errors.Is(err, fs.ErrNotExist) {
		return Entry{}, nil
	}
	for _, entry := range siblings {
		if entry.Name == path.Base(file) && !entry.IsDir() {
			return entry.Entry, nil
		}
	}
	return Entry{}, err
}
