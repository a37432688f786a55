package gitx

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Tracked returns the first of some repository-relative paths that the index
// holds, or "", and whether a sparse checkout leaves it out of the worktree.
func (r *Repo) Tracked(paths ...string) (path string, sparse bool, err error) {
	out, err := r.run(append([]string{"--literal-pathspecs", "ls-files", "-t", "-z", "--"}, paths...)...)
	first, _, _ := strings.Cut(string(out), "\x00")
	status, path, _ := strings.Cut(first, " ")
	return path, status == "S", err
}

// IndexChecksum returns the last bytes of the worktree's index, which are zeros under index.skipHash.
// It finds none if git would use another index.
func (r *Repo) IndexChecksum() (checksum string, found bool) {
	if r.inherits && os.Getenv("GIT_INDEX_FILE") != "" {
		return "", false
	}
	file, err := os.Open(filepath.Join(r.GitDir, "index"))
	if err != nil {
		return "", false
	}
	defer file.Close()
	var last [20]byte
	if _, err := file.Seek(-int64(len(last)), io.SeekEnd); err != nil {
		return "", false
	}
	_, err = io.ReadFull(file, last[:])
	return string(last[:]), err == nil
}

// MayTrack is a quick screen before asking git. It reports false only if the
// index holds no path that starts with prefix, a file name within folder, which
// is at the top and ends in a slash. It reads no further than where such a path
// would sort, and answers true about an index that it does not understand.
func (r *Repo) MayTrack(folder, prefix string) bool {
	file, err := os.Open(filepath.Join(r.GitDir, "index"))
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	for _, hashSize := range []int{20, 32} { // the index does not say which it uses
		index := indexReader{in: bufio.NewReaderSize(file, 8<<10), hashSize: hashSize}
		if found, understood := index.mentions(folder, prefix); understood {
			return found
		}
		if _, err := file.Seek(0, 0); err != nil {
			break
		}
	}
	return true
}

// indexReader reads the names in an index, as gitformat-index(5) lays them out.
type indexReader struct {
	in       *bufio.Reader
	hashSize int
	version  uint32
	name     []byte
}

func (x *indexReader) mentions(folder, prefix string) (found, understood bool) {
	const headerSize = 12
	header, err := x.in.Peek(headerSize)
	if err != nil || string(header[:4]) != "DIRC" {
		return false, false
	}
	x.version = binary.BigEndian.Uint32(header[4:])
	count := binary.BigEndian.Uint32(header[8:])
	_, _ = x.in.Discard(headerSize) // it has been peeked
	for range count {
		if !x.next() {
			return false, false
		}
		// A split index leaves names empty, and a sparse one lists the folder alone.
		if len(x.name) == 0 || string(x.name) == folder || bytes.HasPrefix(x.name, []byte(prefix)) {
			return true, true
		}
		if string(x.name) > prefix {
			break
		}
	}
	// In a small index the extensions are at hand too. They show a split index, and a staged removal from folder.
	rest, _ := x.in.Peek(x.in.Buffered())
	split := bytes.Contains(rest, []byte("link\x00\x00"))
	stagedRemoval := bytes.Contains(rest, []byte(strings.TrimSuffix(folder, "/")+"\x00-1 "))
	return split || stagedRemoval, true
}

// next reads one entry's name, and reports whether the entry made sense.
func (x *indexReader) next() bool {
	const statSize, extended, lengthMask = 40, 0x4000, 0xfff
	size := statSize + x.hashSize + 2
	fixed, err := x.in.Peek(size)
	if err != nil {
		return false
	}
	flags := binary.BigEndian.Uint16(fixed[size-2:])
	if flags&extended != 0 {
		size += 2
	}
	_, _ = x.in.Discard(size) // the next read fails if this did
	kept := 0
	if x.version == 4 {
		dropped, err := x.in.ReadByte()
		kept = len(x.name) - int(dropped)
		if err != nil || dropped >= 0x80 || kept < 0 {
			return false
		}
	}
	suffix, err := x.in.ReadSlice(0)
	if err != nil {
		return false
	}
	x.name = append(x.name[:kept], suffix[:len(suffix)-1]...)
	if x.version != 4 {
		_, _ = x.in.Discard(-(size + len(suffix)) & 7) // entries are padded to eight bytes
	}
	// With the wrong hash size, the flags and the first name's length are zero or noise.
	return len(x.name) == int(flags&lengthMask)
}
