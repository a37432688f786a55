package archive

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"slices"
	"testing"
	"testing/fstest"
)

// samples returns one tree as a zip file, a tar file and a gzipped one.
func samples(t testing.TB) [][]byte {
	tree := fstest.MapFS{"a/é b.txt": {Data: []byte("text")}, "top": {}}
	var zipped, plain, compressed bytes.Buffer
	z, p, c := zip.NewWriter(&zipped), tar.NewWriter(&plain), gzip.NewWriter(&compressed)
	err := errors.Join(z.AddFS(tree), z.Close(), p.AddFS(tree), p.Close())
	_, writeErr := c.Write(plain.Bytes())
	if err := errors.Join(err, writeErr, c.Close()); err != nil {
		t.Fatal(err)
	}
	return [][]byte{zipped.Bytes(), plain.Bytes(), compressed.Bytes()}
}

func TestFilesAreListedAndHalfAnArchiveIsNot(t *testing.T) {
	for _, sample := range samples(t) {
		names, err := list(bytes.NewReader(sample), int64(len(sample)))
		if err != nil || !slices.Equal(names, []string{"a/é b.txt", "top"}) {
			t.Errorf("%.4q holds %q (%v)", sample, names, err)
		}
		if names, err := list(bytes.NewReader(sample), int64(len(sample)/2-1)); err == nil {
			t.Errorf("half of %.4q holds %q", sample, names)
		}
	}
}

func FuzzList(f *testing.F) {
	for _, sample := range samples(f) {
		f.Add(sample)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if names, err := list(bytes.NewReader(data), int64(len(data))); err != nil && names != nil {
			t.Errorf("%q comes with %v", names, err)
		}
	})
}
