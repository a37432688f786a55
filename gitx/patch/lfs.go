package patch

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"gitvow/gitx"
)

// Storage says where the content of a Diff comes from.
type Storage int

// The places, from the most showable to the least.
const (
	InGit      Storage = iota
	InLFS              // the Diff is of the content that Git LFS's pointers stand for
	NotFetched         // the Diff is of the pointers, because this clone lacks their content
)

// Pointer is what git has in place of a file that Git LFS keeps.
type Pointer struct {
	Sum  string // the content's SHA-256
	Size int64
}

// lfsPointer admits what Git LFS reads, which is more than it writes.
var lfsPointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\Aversion https?://(?:git-lfs\.github\.com|hawser\.github\.com|git-media\.io)/\S+\s+` +
		`(?:ext-\S+ \S+\s+)*oid sha256:([0-9a-f]{64})\s+(?:ext-\S+ \S+\s+)*size \+?(\d{1,18})\z`)
})

// PointerIn returns the pointer that a text is, if it is one.
func PointerIn(text string) (Pointer, bool) {
	const longest = 1024
	text = strings.TrimSpace(text)
	if len(text) > longest || !strings.HasPrefix(text, "version ") {
		return Pointer{}, false
	}
	parts := lfsPointer().FindStringSubmatch(text)
	if parts == nil {
		return Pointer{}, false
	}
	size, _ := strconv.ParseInt(parts[2], 10, 64) // the pattern admits only numbers that fit
	return Pointer{parts[1], size}, true
}

// Behind returns what a pointer stands for, if this clone has it and it is text.
func Behind(objects *gitx.Objects, pointer Pointer) (text string, found bool) {
	large, found := readLarge(objects, pointer)
	return large.text, found && large.content == Text
}

// ThroughLFS is Of for a person to read: where this clone has what Git LFS's pointers stand for, it compares that.
func ThroughLFS(objects *gitx.Objects, change gitx.Change) (Diff, error) {
	before, after, err := versions(objects, change)
	if err != nil {
		return Diff{}, err
	}
	largeBefore, oldStorage := behindPointer(objects, before)
	largeAfter, newStorage := behindPointer(objects, after)
	storage := max(oldStorage, newStorage)
	if storage == InLFS {
		before, after = largeBefore, largeAfter
	}
	d := compareVersions(change, before, after)
	d.Storage = storage
	return d, nil
}

// behindPointer returns what a version points to, or itself if it is no pointer.
func behindPointer(objects *gitx.Objects, v version) (version, Storage) {
	pointer, is := PointerIn(v.text)
	if !is {
		return v, InGit
	}
	large, found := readLarge(objects, pointer)
	if !found {
		return v, NotFetched
	}
	return large, InLFS
}

func readLarge(objects *gitx.Objects, pointer Pointer) (large version, found bool) {
	file, err := objects.LargeFile(pointer.Sum)
	if err != nil {
		return large, false
	}
	defer file.Close()
	hash := sha256.New()
	large, err = readVersion(pointer.Size, io.TeeReader(file, hash))
	genuine := large.content == TooLarge || hex.EncodeToString(hash.Sum(nil)) == pointer.Sum
	return large, err == nil && genuine
}
