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

var lfsPointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(
		`\Aversion https://git-lfs\.github\.com/spec/v1\noid sha256:([0-9a-f]{64})\nsize (\d{1,18})\n\z`)
})

// IsPointer reports whether a text only stands for content that Git LFS keeps.
func IsPointer(text string) bool {
	return strings.HasPrefix(text, "version ") && lfsPointer().MatchString(text)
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
	pointer := lfsPointer().FindStringSubmatch(v.text)
	if pointer == nil {
		return v, InGit
	}
	file, err := objects.LargeFile(pointer[1])
	if err != nil {
		return v, NotFetched
	}
	defer file.Close()
	size, _ := strconv.ParseInt(pointer[2], 10, 64) // the pattern admits only numbers that fit
	hash := sha256.New()
	large, err := readVersion(size, io.TeeReader(file, hash))
	genuine := large.content == TooLarge || hex.EncodeToString(hash.Sum(nil)) == pointer[1]
	if err != nil || !genuine {
		return v, NotFetched
	}
	return large, InLFS
}
