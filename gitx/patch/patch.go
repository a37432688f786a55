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
	OldSize, NewSize int64 // in bytes
	Added, Removed   int   // in lines
	Hunks            []Hunk
}

// Of compares the two versions of a file. A symlink's content is its target, and
// a submodule's is the line "Subproject commit <id>".
func Of(objects *gitx.Objects, change gitx.Change) (Diff, error) {
	if change.Old.Blob == change.New.Blob {
		return Diff{Change: change}, nil
	}
	before, err := read(objects, change.Old)
	if err != nil {
		return Diff{}, fmt.Errorf("reading the old %s: %w", change.Path, err)
	}
	after, err := read(objects, change.New)
	if err != nil {
		return Diff{}, fmt.Errorf("reading the new %s: %w", change.Path, err)
	}
	d := Diff{Content: max(before.content, after.content)}
	if d.Content == Text {
		d = Between(before.text, after.text)
	}
	d.Change, d.OldSize, d.NewSize = change, before.size, after.size
	return d, nil
}

// version is one side of a change.
type version struct {
	content Content
	size    int64
	text    string
}

func read(objects *gitx.Objects, entry gitx.Entry) (v version, err error) {
	err = objects.StreamEntry(entry, func(size int64, in io.Reader) error {
		v.size = size
		if size > MaxBytes {
			v.content = TooLarge
			return nil
		}
		data := make([]byte, size)
		if _, err := io.ReadFull(in, data); err != nil {
			return err
		}
		isBinary, err := binary.IsBinary(bytes.NewReader(data))
		if isBinary {
			v.content = Binary
		} else {
			v.text = string(data)
		}
		return err
	})
	return v, err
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
