package gitx

import (
	"cmp"
	"os"
	"path/filepath"
)

// LargeFile opens the content that Git LFS keeps in this clone under a SHA-256 in hexadecimal. It fetches nothing.
func (o *Objects) LargeFile(sum string) (*os.File, error) {
	storage, err := o.repo.Config("lfs.storage")
	if err != nil {
		return nil, err
	}
	path := filepath.Join(pointedTo(o.repo.CommonDir, cmp.Or(storage, "lfs")), "objects", sum[:2], sum[2:4], sum)
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, os.ErrNotExist
	}
	return os.Open(path)
}
