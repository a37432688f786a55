package disk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write gives every file the same time, as someone hiding a change would.
func write(t testing.TB, path, content string) {
	t.Helper()
	must(t, WriteFile(path, []byte(content), Quick))
	must(t, os.Chtimes(path, time.Unix(1, 2), time.Unix(1, 2)))
}

func TestWhatEachTestNotices(t *testing.T) {
	cases := []struct {
		name                     string
		change                   func(path string)
		stamp, fingerprint, read bool
	}{
		{"nothing", func(string) {}, false, false, false},
		{"touched", func(path string) { must(t, os.Chtimes(path, time.Now(), time.Now())) }, true, false, false},
		{"same size and time", func(path string) { write(t, path, "two") }, false, true, true},
		{"made executable", func(path string) { must(t, os.Chmod(path, 0o700)) }, true, true, false},
		{"deleted", func(path string) { must(t, os.Remove(path)) }, true, true, true},
	}
	for _, c := range cases {
		path := filepath.Join(t.TempDir(), "file")
		write(t, path, "one")
		must(t, os.Symlink(path, path+".link"))
		byStamp, byContent := listCache(t), listCache(t)
		input, err := ReadInput(path)
		must(t, err)
		byStamp.Save(nil, StampInput(path))
		byContent.Save(nil, input)
		fingerprint, program := Fingerprint(path), TargetFingerprint(path+".link")

		c.change(path)
		_, stampHit := byStamp.Load()
		_, contentHit := byContent.Load()
		got := [...]bool{!stampHit, Fingerprint(path) != fingerprint, TargetFingerprint(path+".link") != program, !contentHit}
		if want := [...]bool{c.stamp, c.fingerprint, c.fingerprint, c.read}; got != want {
			t.Errorf("%s: noticed by %v, want %v", c.name, got, want)
		}
	}
}

func TestInputsOfNothingAndOfFolders(t *testing.T) {
	path, cache := filepath.Join(t.TempDir(), "tool"), listCache(t)
	hitsAfter := func(change func()) bool {
		input, err := ReadInput(path, "skipped")
		must(t, err)
		cache.Save(nil, input)
		change()
		_, hit := cache.Load()
		return hit
	}
	if hitsAfter(func() { must(t, os.Mkdir(path, 0o700)) }) {
		t.Error("a new, empty folder went unnoticed")
	}
	if hitsAfter(func() { write(t, filepath.Join(path, "a"), "") }) {
		t.Error("a new file in the folder went unnoticed")
	}
	if !hitsAfter(func() { write(t, filepath.Join(path, "skipped"), "x") }) {
		t.Error("a file that is left out counts")
	}
	cache.Save(nil, Input{})
	if _, hit := cache.Load(); hit {
		t.Error("the zero input counts as unchanged")
	}
}

// Turn records hold fingerprints, and trust holds digests of content.
func TestStoredSpellings(t *testing.T) {
	dir := t.TempDir()
	large := filepath.Join(dir, "below", "large")
	write(t, filepath.Join(dir, "a"), "")
	write(t, filepath.Join(dir, "b"), "two\n")
	write(t, large, strings.Repeat("x", 1<<20+1))
	folder, err := ReadInput(dir)
	must(t, err)
	content, _ := folder.Content()
	for _, c := range [][2]string{
		{Fingerprint(filepath.Join(dir, "a")), "-rw------- 6c62272e07bb014262b821756295c58d"},
		{Fingerprint(large), "-rw------- 1048577 1000000002"},
		{Fingerprint(filepath.Join(dir, "none")), "absent"},
		{content, "\"a\" 0\n\"b\" 4\ntwo\n"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
