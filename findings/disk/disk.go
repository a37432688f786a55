// Package disk keeps gitvow's state in files that are private to the user (or a repository's users) and
// are replaced whole or not at all, so that a crash leaves nothing half written.
// A File is a record, whose loss is an error, and a Cache can be derived again.
// It is also the one place that tells whether a file has changed.
package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"gitvow/gitx"
)

// noHome stands in for a home that is not known. Nothing is there, and MakeDir keeps it so.
const noHome = string(filepath.Separator) + "no-home"

// UserDir is the folder of a user's policy and state. For an empty home it is one that holds nothing and takes
// nothing, since a relative .gitvow would be the repository's own.
func UserDir(home string) string { return filepath.Join(cmp.Or(home, noHome), ".gitvow") }

// StoreName is the folder of a repository's state, in its git directory.
const StoreName = "gitvow"

// PhoneName is the file, in UserDir, of the phone's settings and secret.
const PhoneName = "phone.json"

// PhoneFile is that file's path.
func PhoneFile(home string) string { return filepath.Join(UserDir(home), PhoneName) }

// Durability says what a write must survive.
type Durability bool

const (
	// Quick writes survive the death of the process. They suit what can be derived again.
	Quick Durability = false
	// Durable writes also survive a power cut. They suit what a person has answered.
	Durable Durability = true
)

// WriteFile replaces path with a private file, creating private folders above it.
func WriteFile(path string, data []byte, durability Durability) error {
	return Replace(path, data, 0o600, durability)
}

// Replace is WriteFile for a file whose permissions are not gitvow's to choose.
func Replace(path string, data []byte, perm fs.FileMode, durability Durability) error {
	dir := filepath.Dir(path)
	var temp *os.File
	err := InDir(dir, func() (err error) {
		temp, err = os.CreateTemp(dir, tempPrefix)
		return err
	})
	if err != nil {
		return err
	}
	Share(temp.Name())
	_, err = temp.Write(data)
	if err == nil && perm != 0o600 {
		err = temp.Chmod(perm)
	}
	if err == nil && durability == Durable {
		err = temp.Sync()
	}
	err = errors.Join(err, temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name()) // the write's own error says more
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: failed.Op, Path: path, Err: failed.Err} // nobody knows the temporary name
	}
	return err
}

// InDir calls create, which makes a file in dir. The folder nearly always
// exists, so it is made, private, only if create finds it missing.
func InDir(dir string, create func() error) error {
	err := create()
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := MakeDir(dir); err != nil {
		return err
	}
	return create()
}

// MakeDir makes a private folder, and those above it.
func MakeDir(dir string) error {
	if strings.HasPrefix(dir, UserDir("")) {
		return errors.New("there is no home folder in which to keep this; set HOME")
	}
	var missing []string
	for above := dir; !Exists(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
		missing = append(missing, above)
	}
	err := os.MkdirAll(dir, 0o700)
	for _, made := range missing {
		Share(made)
	}
	return err
}

// Locked runs do while it alone holds dir's lock. The system releases the lock
// when its holder dies, so none is ever left behind. It is not reentrant.
func Locked(dir string, do func() error) error {
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := InDir(dir, lock.Lock); err != nil {
		return fmt.Errorf("locking %s: %w", dir, err)
	}
	Share(lock.Path())
	return errors.Join(do(), lock.Unlock())
}

// Exists reports whether anything is at path, a dangling symlink included.
func Exists(path string) bool {
	_, err := gitx.Lstat(path)
	return err == nil
}

// Remove deletes a file that may already be gone.
func Remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
