package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"gitvow/findings/disk"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

// edit is gitvow's part of a file that is not gitvow's.
type edit struct {
	path string
	part string      // tells apart several edits of one file
	perm fs.FileMode // of a file that has to be created
	// add returns the content with the part in it, once.
	add func(content []byte) ([]byte, error)
	// strip returns the content without the part: the same bytes if it was not
	// there, and none if nothing else was.
	strip func(content []byte) ([]byte, error)
}

// receipt says that an edit was made on this machine, and what strip cannot give back.
type receipt struct {
	// Folder is the topmost folder that was created for the file.
	Folder string `json:"folder,omitempty"`
	// Original replaces a stripped file whose SHA-256 is Stripped. It is kept only
	// where the two differ, since settings may hold secrets.
	Original []byte `json:"original,omitempty"`
	Stripped string `json:"stripped,omitempty"`
}

func (r *run) receipt(e edit) disk.File[receipt] {
	return disk.Table[receipt]{Dir: filepath.Join(r.stateDir(), "edits")}.At(gitx.Resolve(e.path) + "\x00" + e.part)
}

// apply makes an edit, and reports whether the file had to change.
func (r *run) apply(e edit) (changed bool, err error) {
	before, exists, err := read(e.path)
	if err != nil {
		return false, err
	}
	after, err := e.add(before)
	if err != nil || bytes.Equal(after, before) {
		return false, err
	}
	if stripped, err := e.strip(before); err == nil && bytes.Equal(stripped, before) {
		kept := receipt{Folder: firstMissing(filepath.Dir(e.path))}
		back, _ := e.strip(after)
		restores := len(back) > 0 && bytes.Equal(back, before)
		if exists && !restores {
			kept.Original, kept.Stripped = before, digest(back)
		}
		if err := r.receipt(e).Save(kept); err != nil {
			return false, err
		}
	}
	return true, write(e.path, after, e.perm)
}

// pending reports whether making an edit would change its file.
func (e edit) pending() (bool, error) {
	content, _, err := read(e.path)
	if err != nil {
		return false, err
	}
	wanted, err := e.add(content)
	return err == nil && !bytes.Equal(wanted, content), err
}

// applied reports whether any of an edit is in its file.
func (e edit) applied() (bool, error) {
	content, _, err := read(e.path)
	if err != nil {
		return false, err
	}
	stripped, err := e.strip(content)
	return err == nil && !bytes.Equal(stripped, content), err
}

// undo takes an edit out again, and reports whether it was there.
func (r *run) undo(e edit) (changed bool, err error) {
	before, _, err := read(e.path)
	if err != nil {
		return false, err
	}
	after, err := e.strip(before)
	if err != nil {
		return false, err
	}
	kept, _, _ := r.receipt(e).Load() // without a receipt, stripping still removes all that is ours
	changed = !bytes.Equal(after, before)
	switch {
	case !changed:
	case kept.Stripped == digest(after):
		err = write(e.path, kept.Original, e.perm)
	case len(after) > 0:
		err = write(e.path, after, e.perm)
	default:
		err = os.Remove(gitx.Resolve(e.path))
	}
	if err != nil {
		return false, err
	}
	removeEmpty(filepath.Dir(e.path), kept.Folder)
	return changed, r.receipt(e).Delete()
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// read takes a device for no file: Claude Code's sandbox puts one in the place of each missing file or folder
// that the agent must not create.
func read(path string) (content []byte, exists bool, err error) {
	if info, err := os.Stat(path); err == nil && info.Mode()&fs.ModeDevice != 0 {
		return nil, false, nil
	}
	content, err = os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, false, nil
	}
	return content, err == nil, err
}

// write replaces a file whole, keeping its permissions and any symlink that leads to it.
func write(path string, content []byte, perm fs.FileMode) error {
	path = gitx.Resolve(path)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return errors.New(path + " is not a regular file")
		}
		perm = info.Mode().Perm()
	} else if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return disk.Replace(path, content, perm, disk.Durable)
}

// firstMissing returns the topmost folder that creating dir would create, or "".
func firstMissing(dir string) (missing string) {
	for ; dir != missing && !disk.Exists(dir); dir = filepath.Dir(dir) {
		missing = dir
	}
	return missing
}

// removeEmpty removes dir and the folders above it, up to top, while they are empty.
func removeEmpty(dir, top string) {
	for ; paths.Within(dir, top); dir = filepath.Dir(dir) {
		if err := os.Remove(dir); err != nil {
			return
		}
	}
}

// blockEdit keeps fixed text in a file. place joins it to content that lacks it.
func blockEdit(path, block string, place func(content []byte) ([]byte, error)) edit {
	return edit{
		path: path, part: block, perm: 0o644,
		add: func(content []byte) ([]byte, error) {
			if bytes.Contains(content, []byte(block)) {
				return content, nil
			}
			return place(content)
		},
		strip: func(content []byte) ([]byte, error) { return bytes.ReplaceAll(content, []byte(block), nil), nil },
	}
}

// appendBlock returns content with block on lines of its own at the end.
func appendBlock(content []byte, block string) []byte {
	if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
		block = "\n" + block
	}
	return append(bytes.Clone(content), block...)
}
