//go:build unix

package disk

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// access is a git directory's owner, group and mode. The store in it is for all who can write there, and no others.
type access struct {
	user, group int
	mode        fs.FileMode
}

func accessOf(info fs.FileInfo) access {
	stat := info.Sys().(*syscall.Stat_t)
	return access{int(stat.Uid), int(stat.Gid), info.Mode().Perm()}
}

// sharing returns the access of the git directory whose store holds path, unless that is this user's alone.
func sharing(path string) (access, bool) {
	at := strings.LastIndex(path+"/", "/"+StoreName+"/")
	if at <= 0 {
		return access{}, false
	}
	info, err := os.Stat(path[:at])
	if err != nil {
		return access{}, false
	}
	a := accessOf(info)
	private := a.user == os.Geteuid() && a.mode&0o022 == 0
	return a, !private && Exists(filepath.Join(path[:at], "HEAD"))
}

// give opens one of this user's files or folders to those who share a git directory, and reports whether it had to.
// What the system refuses is left as it is: the user at hand can still work.
func (a access) give(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || accessOf(info).user != os.Geteuid() {
		return false
	}
	has := accessOf(info)
	wanted := access{has.user, a.group, has.mode}
	if has.user == 0 {
		wanted.user = a.user
	}
	for _, shift := range []int{3, 6} { // the group, and everyone
		if a.mode&(0o200>>shift) != 0 {
			wanted.mode |= has.mode & 0o700 >> shift
		}
	}
	if wanted == has {
		return false
	}
	_ = file.Chown(wanted.user, wanted.group)
	_ = file.Chmod(wanted.mode)
	return true
}

// Share lets the other users of a repository use a new file or folder in its store. Elsewhere it does nothing.
func Share(path string) {
	if a, shared := sharing(path); shared {
		a.give(path)
	}
}

// shareAll is Share for a whole store that was made before its repository was shared.
func shareAll(dir string) {
	a, shared := sharing(dir)
	if !shared || !a.give(dir) {
		return
	}
	_ = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, _ error) error { // what cannot be read is another user's
		a.give(path)
		return nil
	})
}

// PerUser returns a name for what stays private in a store: path for the repository's owner, and another for others.
func PerUser(path string) string {
	if a, shared := sharing(path); shared && a.user != os.Geteuid() {
		return path + "-" + strconv.Itoa(os.Geteuid())
	}
	return path
}
