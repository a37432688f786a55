package gitx

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxLinks ends a symlink loop where the kernel would.
const maxLinks = 40

// Resolve returns the file that opening an absolute path would reach. Unlike
// filepath.EvalSymlinks it accepts a path that does not exist yet, and follows a
// dangling symlink to the file that a write would create. Do not clean the path
// first: "link/.." is the parent of the link's target.
func Resolve(path string) string {
	done, rest := splitRoot(path)
	for links := 0; rest != ""; {
		var name string
		name, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(done, name)
		target, err := unlessForeign(next, os.Readlink)
		if errors.Is(err, fs.ErrNotExist) {
			done, rest = belowMissing(next, rest)
			continue
		}
		if err != nil || links == maxLinks {
			done = next
			continue
		}
		links++
		if filepath.IsAbs(target) {
			done, target = splitRoot(target)
		}
		rest = filepath.ToSlash(target) + "/" + rest
	}
	return done
}

// belowMissing follows rest from a folder that does not exist, where no link can be, until it ends or climbs out.
func belowMissing(missing, rest string) (done, left string) {
	left = rest
	for depth := 1; depth > 0 && left != ""; {
		var name string
		switch name, left, _ = strings.Cut(left, "/"); name {
		case "..":
			depth--
		case "", ".":
		default:
			depth++
		}
	}
	return filepath.Join(missing, rest[:len(rest)-len(left)]), left
}

func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), strings.TrimLeft(filepath.ToSlash(path[len(volume):]), "/")
}
