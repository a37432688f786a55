package gitx

import (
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
		target, err := os.Readlink(next)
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

func splitRoot(path string) (root, rest string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), strings.TrimLeft(filepath.ToSlash(path[len(volume):]), "/")
}
