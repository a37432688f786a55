package keep

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"hash/crc64"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"gitvow/findings/disk"
)

// An object is named by the checksum and the size of its content. Linking a cryptographic hash would slow the start
// of every hook call, so a name proves nothing: two contents share an object only if their bytes are the same.

func (s Store) object(name string) string { return filepath.Join(s.Dir, "objects", name) }

func objectName(checksum uint64, size int64) string { return fmt.Sprintf("%016x-%d", checksum, size) }

// maskedPrefix starts the name of an object that has every bit flipped. That hides nothing from someone who looks for
// it, but a search of the whole home, by any program, finds no text of another project or of a deleted file there.
const maskedPrefix = "x"

func mask(content []byte) {
	for i := range content {
		content[i] = ^content[i]
	}
}

type unmasking struct{ io.ReadCloser }

func (u unmasking) Read(into []byte) (int, error) {
	n, err := u.ReadCloser.Read(into)
	mask(into[:n])
	return n, err
}

// openObject returns the content that an object stands for.
func (s Store) openObject(name string) (io.ReadCloser, error) {
	file, err := open(s.object(name), 0)
	if err != nil || !strings.HasPrefix(name, maskedPrefix) {
		return file, err
	}
	return unmasking{file}, nil
}

// onDisk is the room that a content takes.
func onDisk(size int64) int64 {
	const block = 4096
	return (size + block - 1) / block * block
}

// writer adds objects. It exists only under the store's lock.
type writer struct {
	Store
	used     int64 // by all objects
	deadline time.Time
	buffer   []byte
	added    []string
}

// write runs do with a writer. If it fails, the objects that it added are deleted.
func (s Store) write(do func(*writer) error) error {
	return disk.Locked(s.Dir, func() error {
		counter, err := os.OpenFile(filepath.Join(s.Dir, "size"), os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return err
		}
		defer counter.Close()
		w := &writer{Store: s, deadline: time.Now().Add(s.Limits.Time), buffer: make([]byte, 32<<10)}
		n, _ := counter.ReadAt(w.buffer[:countWidth], 0) // a short read does not parse
		if w.used, err = strconv.ParseInt(string(w.buffer[:n]), 10, 64); err != nil {
			w.used = s.measure()
		}
		// While the count is out of date it does not parse, so whoever follows a killed writer measures again.
		_, _ = counter.WriteAt([]byte("?"), 0) // a disk that is too full for this must still be freed by forgetting
		if err := do(w); err != nil {
			for _, name := range w.added {
				_ = os.Remove(s.object(name)) // the next pruning deletes what stays
			}
			return err
		}
		_, _ = counter.WriteAt(fmt.Appendf(nil, "%0*d", countWidth, w.used), 0) // as above
		return nil
	})
}

const countWidth = 16

// measure returns the room that all objects take.
func (s Store) measure() (used int64) {
	entries, _ := os.ReadDir(s.object("")) // there are none yet, or adding one will fail too
	for _, entry := range entries {
		used += onDisk(sizeIn(entry.Name()))
	}
	return used
}

func sizeIn(object string) int64 {
	_, text, _ := strings.Cut(strings.TrimRight(object, "+"), "-")
	size, _ := strconv.ParseInt(text, 10, 64) // an unfinished object has none
	return size
}

var errLate = errors.New("copying takes too long")

// put stores a content, and returns its object and its size.
func (w *writer) put(content io.Reader) (object string, size int64, err error) {
	if time.Now().After(w.deadline) {
		return "", 0, errLate
	}
	n, err := io.ReadFull(content, w.buffer)
	switch {
	case err == nil:
		return w.putLarge(io.MultiReader(bytes.NewReader(bytes.Clone(w.buffer)), content))
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		object, err = w.putSmall(w.buffer[:n])
	}
	return object, int64(n), err
}

// putSmall writes straight to the object, which halves the work. One that is left unfinished
// does no harm: no copy names it, and no content is found to be the same. It overwrites content.
func (w *writer) putSmall(content []byte) (object string, err error) {
	size := int64(len(content))
	checksum := crc64.Checksum(content, crc64.MakeTable(crc64.ECMA))
	for object = maskedPrefix + objectName(checksum, size); ; object += "+" {
		file, err := w.create(object, os.O_EXCL)
		if errors.Is(err, fs.ErrExist) {
			if w.holds(object, bytes.NewReader(content)) {
				return object, nil
			}
			continue
		}
		if err != nil {
			return "", err
		}
		w.used, w.added = w.used+onDisk(size), append(w.added, object)
		mask(content)
		_, err = file.Write(content)
		return object, cmp.Or(err, file.Close())
	}
}

func (w *writer) putLarge(content io.Reader) (object string, size int64, err error) {
	const draftName = ".tmp-object"
	draft := w.object(draftName)
	file, err := w.create(draftName, os.O_TRUNC)
	if err != nil {
		return "", 0, err
	}
	checksum, size, err := w.pour(file, content)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(draft) // the write's own error says more
		return "", 0, err
	}
	for object = maskedPrefix + objectName(checksum, size); disk.Exists(w.object(object)); object += "+" {
		if w.holdsDraft(object, draft) {
			return object, size, os.Remove(draft)
		}
	}
	w.used, w.added = w.used+onDisk(size), append(w.added, object)
	return object, size, os.Rename(draft, w.object(object))
}

func (w *writer) create(object string, flag int) (file *os.File, err error) {
	err = disk.InDir(w.object(""), func() (err error) {
		// Without O_NONBLOCK, the runtime spends four system calls on trying to poll the file.
		file, err = os.OpenFile(w.object(object), os.O_WRONLY|os.O_CREATE|syscall.O_NONBLOCK|flag, 0o600)
		return err
	})
	return file, err
}

func (w *writer) pour(to io.Writer, from io.Reader) (checksum uint64, size int64, err error) {
	table := crc64.MakeTable(crc64.ECMA)
	for time.Now().Before(w.deadline) {
		n, readErr := from.Read(w.buffer)
		checksum, size = crc64.Update(checksum, table, w.buffer[:n]), size+int64(n)
		if n > 0 {
			mask(w.buffer[:n])
			if _, err := to.Write(w.buffer[:n]); err != nil {
				return 0, 0, err
			}
		}
		if errors.Is(readErr, io.EOF) {
			return checksum, size, nil
		}
		if readErr != nil {
			return 0, 0, readErr
		}
	}
	return 0, 0, errLate
}

// open returns a file's content or a symlink's target. It does not wait on what has just become a pipe.
func open(path string, mode fs.FileMode) (io.ReadCloser, error) {
	if mode&fs.ModeSymlink == 0 {
		return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	}
	target, err := os.Readlink(path)
	return io.NopCloser(strings.NewReader(target)), err
}

func (s Store) holdsDraft(object, draft string) bool {
	file, err := os.Open(draft)
	if err != nil {
		return false
	}
	defer file.Close()
	return s.holds(object, unmasking{file})
}

// holds reports whether an object has exactly this content.
func (s Store) holds(object string, content io.Reader) bool {
	file, err := s.openObject(object)
	if err != nil {
		return false
	}
	defer file.Close()
	var ours, theirs [8 << 10]byte
	for {
		n, ourErr := io.ReadFull(file, ours[:])
		m, theirErr := io.ReadFull(content, theirs[:])
		if !bytes.Equal(ours[:n], theirs[:m]) {
			return false
		}
		if ourErr != nil || theirErr != nil {
			ended := errors.Is(ourErr, io.EOF) || errors.Is(ourErr, io.ErrUnexpectedEOF)
			return ended && errors.Is(theirErr, ourErr)
		}
	}
}

// read writes an object to out, and fails if it is not what was stored.
func (s Store) read(object string, out io.Writer) error {
	file, err := s.openObject(object)
	if err != nil {
		return err
	}
	defer file.Close()
	checksum := crc64.New(crc64.MakeTable(crc64.ECMA))
	size, err := io.Copy(io.MultiWriter(out, checksum), file)
	if err == nil && objectName(checksum.Sum64(), size) != strings.Trim(object, maskedPrefix+"+") {
		return fmt.Errorf("its copy, %s, is damaged", s.object(object))
	}
	return err
}

// Head returns the start of a copy's content.
func (s Store) Head(c Copy, limit int64) ([]byte, error) {
	content, err := s.openObject(c.Object)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(io.LimitReader(content, limit))
}

func head(path string, limit int64) ([]byte, error) {
	file, err := open(path, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}
