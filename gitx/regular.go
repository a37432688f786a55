package gitx

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"unsafe"
)

var errIrregular = errors.New("not a regular file")

// ReadRegular reads a whole file of at most limit bytes. A clone can make any
// path a link to a pipe or an endless device, so it neither waits to open nor reads anything else.
func ReadRegular(path string, limit int64) (string, error) {
	file, err := unlessForeign(path, func(path string) (*os.File, error) {
		return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	})
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errIrregular
	case info.Size() > limit:
		return "", fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
	}
	content := make([]byte, info.Size())
	if _, err := io.ReadFull(file, content); err != nil {
		return "", err
	}
	// Nothing else refers to the bytes, and touching fresh memory for a copy is a cost that every hook call would notice.
	return unsafe.String(unsafe.SliceData(content), len(content)), nil
}
