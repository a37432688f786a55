package gitx

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// ObjectID is the hexadecimal name of a commit, tree or blob. Empty means none.
type ObjectID string

// Mode is a tree entry's file mode. Zero means that the file is absent.
type Mode uint32

// The modes that git records.
const (
	ModeFile       Mode = 0o100644
	ModeExecutable Mode = 0o100755
	ModeSymlink    Mode = 0o120000
	ModeSubmodule  Mode = 0o160000
)

// Entry is one version of a file. The zero Entry is an absent file. For a
// submodule, Blob names a commit that this repository does not hold.
type Entry struct {
	Mode Mode     `json:"mode,omitempty"`
	Blob ObjectID `json:"blob,omitempty"`
}

// Exists reports whether the file is present in this version.
func (e Entry) Exists() bool { return e.Mode != 0 }

// Change is what happens to one path. A rename is a deletion and an addition.
type Change struct {
	Path string `json:"path"`
	Old  Entry  `json:"old"`
	New  Entry  `json:"new"`
}

// Paths returns each change's path.
func Paths(changes []Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// readChanges reads the records of "--raw -z --no-abbrev --no-renames" for as long as they come.
func readChanges(in *bufio.Reader) ([]Change, error) {
	var changes []Change
	for {
		next, err := in.Peek(1)
		startsOther := err == nil && next[0] != ':'
		ended := errors.Is(err, io.EOF) || startsOther
		if ended {
			return changes, nil
		}
		header, err := readField(in)
		if err != nil {
			return nil, err
		}
		fields := strings.Fields(header[1:])
		if len(fields) != 5 {
			return nil, fmt.Errorf("unexpected diff record %q from git", header)
		}
		path, err := readField(in)
		if err != nil {
			return nil, err
		}
		changes = append(changes, Change{Path: path, Old: entry(fields[0], fields[2]), New: entry(fields[1], fields[3])})
	}
}

// readField reads one NUL-terminated field.
func readField(in *bufio.Reader) (string, error) {
	field, err := in.ReadString(0)
	return strings.TrimSuffix(field, "\x00"), err
}

func entry(mode, blob string) Entry {
	bits, _ := strconv.ParseUint(mode, 8, 32)
	if bits == 0 {
		return Entry{}
	}
	return Entry{Mode: Mode(bits), Blob: ObjectID(blob)}
}
