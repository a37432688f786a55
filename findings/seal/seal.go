// Package seal ties an answer to one exact change of one file.
//
// A file's sum adds up a hash of every run of four lines and one of its mode,
// and a change's digest is the new sum minus the old. So a digest needs no diff
// algorithm, survives a rebase over changes elsewhere in the file, notices
// reordering, and adds up over commits to the digest of their squash.
//
// The hashes are permanent; docs/trailers.md specifies them.
package seal

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"io"
	"strconv"

	"gitvow/findings"
	"gitvow/gitx"
)

const (
	runLength = 4  // lines in a run
	keySize   = 16 // bytes of the path's hash that key every other hash
	lineSize  = 8  // bytes of a line's hash that stand for it in a run
)

// Measure returns a change with its digest. It streams both versions, so a
// file's size costs time but no memory.
func Measure(objects *gitx.Objects, change gitx.Change) (findings.Change, error) {
	return Sums{}.Measure(objects, change)
}

// Sums remembers the sum of each version of a file, since in a history one change's new version is the next one's old.
type Sums map[version]findings.Digest

type version struct {
	path  string
	entry gitx.Entry
}

// Measure is the function Measure, but reads no version twice.
func (sums Sums) Measure(objects *gitx.Objects, change gitx.Change) (findings.Change, error) {
	before, after := version{change.Path, change.Old}, version{change.Path, change.New}
	for _, v := range [2]version{before, after} {
		if _, known := sums[v]; known {
			continue
		}
		var sum findings.Digest
		err := objects.StreamEntry(v.entry, func(_ int64, content io.Reader) (err error) {
			sum, err = Sum(v.path, v.entry.Mode, content)
			return err
		})
		if err != nil {
			return findings.Change{}, fmt.Errorf("reading %s to seal it: %w", change.Path, err)
		}
		sums[v] = sum
	}
	return findings.Change{Change: change, Digest: sums[after] - sums[before]}, nil
}

// Sum returns the sum of one version of a file. An absent file's is zero.
func Sum(path string, mode gitx.Mode, content io.Reader) (findings.Digest, error) {
	if mode == 0 {
		return 0, nil
	}
	sum := hashOf(strconv.AppendUint(keyOf(path), uint64(mode), 8))
	err := hashRuns(path, content, func(run findings.Digest) { sum += run })
	return sum, err
}

func keyOf(path string) []byte {
	key := sha256.Sum256([]byte(path))
	return key[:keySize]
}

func hashOf(input []byte) findings.Digest {
	sum := sha256.Sum256(input)
	return findings.Digest(binary.BigEndian.Uint64(sum[:]))
}

// hashRuns gives each the hash of every run of lines, in order.
func hashRuns(path string, content io.Reader, each func(findings.Digest)) error {
	s := runHasher{line: sha256.New(), each: each}
	copy(s.run[:keySize], keyOf(path))
	if _, err := io.CopyBuffer(&s, content, make([]byte, bufferSize(content))); err != nil {
		return err
	}
	if s.inLine {
		s.endLine()
	}
	for range runLength - 1 {
		s.push(make([]byte, lineSize))
	}
	return nil
}

// bufferSize spares the thousands of small files of an audit a large buffer each.
func bufferSize(content io.Reader) int64 {
	const most = 32 << 10
	if limited, ok := content.(*io.LimitedReader); ok {
		return min(limited.N+1, most)
	}
	return most
}

// runHasher hashes the runs of the content written to it.
type runHasher struct {
	each    func(findings.Digest)
	run     [keySize + runLength*lineSize]byte // the key, then the latest lines; zeros are padding
	line    hash.Hash
	inLine  bool
	scratch [sha256.Size]byte
}

func (s *runHasher) Write(content []byte) (int, error) {
	for part := range bytes.Lines(content) {
		_, _ = s.line.Write(part) // hashes never fail
		s.inLine = true
		if part[len(part)-1] == '\n' {
			s.endLine()
		}
	}
	return len(content), nil
}

func (s *runHasher) endLine() {
	s.push(s.line.Sum(s.scratch[:0])[:lineSize])
	s.line.Reset()
	s.inLine = false
}

func (s *runHasher) push(line []byte) {
	lines := s.run[keySize:]
	copy(lines, lines[lineSize:])
	copy(lines[len(lines)-lineSize:], line)
	s.each(hashOf(s.run[:]))
}
