package disk

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"gitvow/gitx"
)

// There are three ways to tell that a file has changed. A stamp reads nothing.
// A fingerprint also sees that a rewritten file is the same. Only the content
// itself, from ReadInput, holds against someone who wants to hide a change.

// absent is the stamp and the fingerprint of a path that holds nothing.
const absent = "absent"

// Stamp returns a text that changes when the file that path leads to appears, goes, is written or changes its mode.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return absent
	}
	return StampOf(info)
}

// StampOf is the stamp of a file that has been looked at already.
func StampOf(info fs.FileInfo) string {
	size, written := strconv.FormatInt(info.Size(), 10), strconv.FormatInt(info.ModTime().UnixNano(), 10)
	return info.Mode().String() + " " + size + " " + written
}

// Fingerprint returns a text that changes when what git would record at path
// does. It goes by content, since a stash or a checkout rewrites files
// unchanged. A symlink, a large file or an unreadable one has only its stamp.
//
// Records of turns hold these texts, so their spelling is a stored format.
func Fingerprint(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return absent
	}
	return fingerprintOf(path, info, 1<<20)
}

// TargetFingerprint is Fingerprint for the file that a program would open at path. It follows symlinks,
// takes a folder for nothing, and reads no file that takes longer to hash than the program to run again.
func TargetFingerprint(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return absent
	}
	return fingerprintOf(path, info, 256<<10)
}

func fingerprintOf(path string, info fs.FileInfo, maxRead int64) string {
	if info.Mode().IsRegular() && info.Size() <= maxRead {
		if content, err := os.ReadFile(path); err == nil {
			return info.Mode().String() + " " + Name(string(content))
		}
	}
	return StampOf(info)
}

// Input is a path as it stood when a cached value was derived from it. The zero Input always counts as changed.
type Input struct {
	path string
	// state is the stamp, or the content of an input that was read.
	state  string
	kind   inputKind
	except []string // the names that a folder's content leaves out
}

type inputKind int

const (
	stamped inputKind = iota
	readNothing
	readFile
	readFolder
)

// StampInput returns an input that changes when the path's Stamp does.
func StampInput(path string) Input { return Input{path: path, state: Stamp(path)} }

// maxInput bounds the content of an input, in bytes.
const maxInput = 256 << 20

// ReadInput returns an input that holds a file's content, or that of FilesIn a folder.
func ReadInput(path string, except ...string) (Input, error) {
	info, err := os.Stat(path)
	switch {
	case os.IsPermission(err):
		return Input{}, err
	case err != nil:
		return Input{path: path, kind: readNothing}, nil //nolint:nilerr // any word may be tried as a path
	case !info.IsDir():
		content, err := gitx.ReadRegular(path, maxInput)
		return Input{path: path, state: content, kind: readFile}, err
	}
	var all strings.Builder
	for _, file := range FilesIn(path, except...) {
		content, err := gitx.ReadRegular(file, maxInput-int64(all.Len()))
		if err != nil {
			return Input{}, err
		}
		fmt.Fprintf(&all, "%q %d\n%s", filepath.Base(file), len(content), content)
	}
	return Input{path: path, state: all.String(), kind: readFolder, except: except}, nil
}

// Content returns what ReadInput read, and whether the path held anything.
// Trust is stored as a digest of it, so its spelling for a folder is a stored format.
func (in Input) Content() (content string, found bool) { return in.state, in.kind != readNothing }

func (in Input) changed() bool {
	if in.kind == stamped {
		return Stamp(in.path) != in.state
	}
	now, err := ReadInput(in.path, in.except...)
	return err != nil || now.kind != in.kind || now.state != in.state
}

// FilesIn returns the paths of the files directly in a folder, other than those with certain names.
func FilesIn(dir string, except ...string) []string {
	entries, _ := os.ReadDir(dir) // a folder that can no longer be listed has changed
	var files []string
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() && !slices.Contains(except, entry.Name()) {
			files = append(files, path)
		}
	}
	return files
}

// OwnStamp is what Fingerprint gives for a file that it does not read.
func OwnStamp(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return absent
	}
	return StampOf(info)
}
