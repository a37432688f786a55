// Package patch reads the content of changes, in process: the hunks that a
// card shows, the unified diff that a provider gets, and who owns a path.
//
// Hunks, when there are any, turn the old content into the new exactly. They
// ignore .gitattributes, so nothing in a repository can hide a text change.
package patch

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/go-git/go-git/v5/utils/binary"

	"gitvow/gitx"
)

// The largest version of a file that is compared line by line. The differ
// numbers distinct lines with code points, of which there are about 1.1 million.
const (
	MaxBytes = 16 << 20
	MaxLines = 500_000
)

// Content says whether a change has lines to show.
type Content int

// The kinds of content, from the most showable to the least.
const (
	Text Content = iota
	Binary
	TooLarge
)

// Diff is one change with its content. The zero Diff is no change.
type Diff struct {
	gitx.Change
	Content          Content
	Storage          Storage
	OldSize, NewSize int64 // in bytes
	Added, Removed   int   // in lines
	Hunks            []Hunk
}

// Of compares the two versions of a file. A symlink's content is its target, and
// a submodule's is the line "Subproject commit <id>".
func Of(objects *gitx.Objects, change gitx.Change) (Diff, error) {
	before, after, err := versions(objects, change)
	if err != nil {
		return Diff{}, err
	}
	return compareVersions(change, before, after), nil
}

// version is one side of a change.
type version struct {
	content Content
	size    int64
	text    string
}

// versions reads both sides of a change. They are empty if the content is the same.
func versions(objects *gitx.Objects, change gitx.Change) (before, after version, err error) {
	if change.Old.Blob == change.New.Blob {
		return before, after, nil
	}
	if before, err = read(objects, change.Old); err != nil {
		return before, after, fmt.Errorf("reading the old %s: %w", change.Path, err)
	}
	if after, err = read(objects, change.New); err != nil {
		return before, after, fmt.Errorf("reading the new %s: %w", change.Path, err)
	}
	return before, after, nil
}

func compareVersions(change gitx.Change, before, after version) Diff {
	d := Diff{Content: max(before.content, after.content)}
	if d.Content == Text && before.text != after.text {
		d = Between(before.text, after.text)
	}
	d.Change, d.OldSize, d.NewSize = change, before.size, after.size
	return d
}

func read(objects *gitx.Objects, entry gitx.Entry) (v version, err error) {
	err = objects.StreamEntry(entry, func(size int64, in io.Reader) (err error) {
		v, err = readVersion(size, in)
		return err
	})
	return v, err
}

func readVersion(size int64, in io.Reader) (version, error) {
	if size > MaxBytes {
		return version{content: TooLarge, size: size}, nil
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(in, data); err != nil {
		return version{}, err
	}
	isBinary, err := binary.IsBinary(bytes.NewReader(data))
	if isBinary {
		return version{content: Binary, size: size}, err
	}
	return version{size: size, text: string(data)}, err
}

// Between compares two texts.
func Between(before, after string) Diff {
	d := Diff{OldSize: int64(len(before)), NewSize: int64(len(after))}
	if strings.Count(before, "\n") > MaxLines || strings.Count(after, "\n") > MaxLines {
		d.Content = TooLarge
		return d
	}
	lines := compare(before, after)
	for _, line := range lines {
		switch line.Op {
		case Add:
			d.Added++
		case Remove:
			d.Removed++
		}
	}
	d.Hunks = hunks(lines)
	return d
}
