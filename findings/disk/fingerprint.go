package disk

import (
	"fmt"
	"io/fs"
	"os"
)

// absent is the fingerprint of a path that holds nothing.
const absent = "absent"

// maxFingerprinted is the size, in bytes, above which reading a file costs more than a needless "changed" does.
const maxFingerprinted = 1 << 20

// Fingerprint returns a text that changes when what git would record at path
// does. It goes by content, since a stash or a checkout rewrites files
// unchanged. A symlink, a large file or an unreadable one goes by size and time.
//
// Records of turns hold these texts, so their spelling is a stored format.
func Fingerprint(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return absent
	}
	if info.Mode().IsRegular() && info.Size() <= maxFingerprinted {
		if content, err := os.ReadFile(path); err == nil {
			return info.Mode().String() + " " + Name(string(content))
		}
	}
	return stampOf(info)
}

func stampOf(info fs.FileInfo) string {
	return fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
}
