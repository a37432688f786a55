package gitx

import (
	"bufio"
	"encoding/binary"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// indexed is what the index remembers of a file as it was when it was added.
type indexed struct {
	modified time.Time
	size     uint32
}

// Clean returns those of some files, by their paths from the top, whose content the index holds. In doubt it leaves
// a file out. It starts git only for a file that has its old size and a time that proves nothing.
func (r *Repo) Clean(files map[string]fs.FileInfo) map[string]bool {
	entries, written := r.readIndexed(files)
	clean := map[string]bool{}
	var doubtful []string
	for path, entry := range entries {
		switch info := files[path]; {
		case int64(entry.size) != info.Size():
		case entry.modified.Equal(info.ModTime()) && entry.modified.Before(written):
			clean[path] = true
		default:
			doubtful = append(doubtful, path)
		}
	}
	if len(doubtful) == 0 {
		return clean
	}
	changed, err := r.list("\x00", "-c", "core.fsmonitor=false", "ls-files", "-z", "--modified")
	for _, path := range doubtful {
		clean[path] = err == nil
	}
	for _, path := range changed {
		delete(clean, path)
	}
	return clean
}

// readIndexed returns the index's ordinary entries for some files, and when the index was written.
func (r *Repo) readIndexed(files map[string]fs.FileInfo) (map[string]indexed, time.Time) {
	file, err := os.Open(filepath.Join(r.GitDir, "index"))
	if err != nil {
		return nil, time.Time{}
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || len(files) == 0 {
		return nil, time.Time{}
	}
	for _, hashSize := range []int{20, 32} { // the index does not say which it uses
		index := indexReader{in: bufio.NewReaderSize(file, 16<<10), hashSize: hashSize}
		if entries, understood := index.find(files); understood {
			return entries, info.ModTime()
		}
		if _, err := file.Seek(0, 0); err != nil {
			break
		}
	}
	return nil, time.Time{}
}

func (x *indexReader) find(files map[string]fs.FileInfo) (entries map[string]indexed, understood bool) {
	const headerSize, statSize = 12, 40
	const special = 0xf000 // assumed unchanged, left out of a sparse checkout, only intended, or in conflict
	header, err := x.in.Peek(headerSize)
	if err != nil || string(header[:4]) != "DIRC" {
		return nil, false
	}
	number := binary.BigEndian.Uint32
	x.version = number(header[4:])
	count := number(header[8:])
	_, _ = x.in.Discard(headerSize) // it has been peeked
	last := slices.Max(slices.Collect(maps.Keys(files)))
	entries = map[string]indexed{}
	for ; count > 0 && string(x.name) <= last; count-- {
		fixed, err := x.in.Peek(statSize + x.hashSize + 2)
		if err != nil {
			return nil, false
		}
		entry := indexed{time.Unix(int64(number(fixed[8:])), int64(number(fixed[12:]))), number(fixed[36:])}
		ordinary := binary.BigEndian.Uint16(fixed[statSize+x.hashSize:])&special == 0
		if !x.next() {
			return nil, false
		}
		if ordinary && files[string(x.name)] != nil {
			entries[string(x.name)] = entry
		}
	}
	return entries, true
}
