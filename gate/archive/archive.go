// Package archive lists the files in an archive, and unpacks nothing.
package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"syscall"
	"time"

	"gitvow/gitx"
)

// The limits on one archive.
const (
	maxFiles = 100_000
	maxTime  = 2 * time.Second
)

var errTooMany = errors.New("the archive holds too many files")

// List returns the names of what is no folder in a zip file, or in a tar file that is plain or compressed by gzip or
// bzip2. It fails for any other file, and past its limits.
func List(path string) ([]string, error) {
	info, err := gitx.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errors.ErrUnsupported
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return list(file, info.Size())
}

func list(file io.ReaderAt, size int64) ([]string, error) {
	start := make([]byte, 4)
	if _, err := file.ReadAt(start, 0); err != nil {
		return nil, err
	}
	limited, cancel := context.WithTimeout(context.Background(), maxTime)
	defer cancel()
	content := io.NewSectionReader(file, 0, size)
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return listZip(content)
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		plain, err := gzip.NewReader(content)
		if err != nil {
			return nil, err
		}
		return listTar(hurried{limited, plain})
	case bytes.HasPrefix(start, []byte("BZh")):
		return listTar(hurried{limited, bzip2.NewReader(content)})
	}
	return listTar(content) // which seeks past each file
}

// hurried fails once its time is up, even within one endless file.
type hurried struct {
	limit context.Context
	from  io.Reader
}

func (h hurried) Read(into []byte) (int, error) {
	if err := h.limit.Err(); err != nil {
		return 0, err
	}
	return h.from.Read(into)
}

func listZip(content *io.SectionReader) ([]string, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, err
	}
	if len(archive.File) > maxFiles {
		return nil, errTooMany
	}
	var names []string
	for _, file := range archive.File {
		if !file.Mode().IsDir() {
			names = append(names, file.Name)
		}
	}
	return names, nil
}

func listTar(content io.Reader) ([]string, error) {
	archive := tar.NewReader(content)
	var names []string
	for range maxFiles + 1 {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return names, nil
		}
		if err != nil {
			return nil, err
		}
		if header.Typeflag != tar.TypeDir && header.Typeflag != tar.TypeXGlobalHeader {
			names = append(names, header.Name)
		}
	}
	return nil, errTooMany
}
