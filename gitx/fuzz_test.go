package gitx

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzLog(f *testing.F) {
	f.Add("Subject\n\n:100644 body\n", "a b\n:c")
	f.Fuzz(func(t *testing.T, message, path string) {
		read := func(log string) (commits []*Commit) {
			_ = readLog(bufio.NewReader(strings.NewReader(log)), true, func(c *Commit) bool { commits = append(commits, c); return true })
			return commits
		}
		read(message) // as a damaged log, which may fail but not crash
		if strings.Contains(message+path, "\x00") {
			return
		}
		record := "c 1 p\nAna\na@x\nBo\nb@x\n" + message + "\x00\n:100644 100644 a b M\x00" + path + "\x00"
		commits := read(record + record)
		if len(commits) != 2 || commits[1].Message != message || len(commits[0].Changes) != 1 || commits[0].Changes[0].Path != path {
			t.Errorf("got %+v", commits)
		}
	})
}

func FuzzResolve(f *testing.F) {
	f.Add("missing/./deeper//../../link/../x")
	dir := Resolve(f.TempDir())
	if err := os.Symlink(filepath.Join(dir, "far", "target"), filepath.Join(dir, "link")); err != nil {
		f.Skip("symlinks are not available")
	}
	f.Fuzz(func(t *testing.T, path string) {
		direct := Resolve(dir + "/link/" + path)
		if detour := Resolve(dir + "/no/such/../../link/" + path); detour != direct || direct != filepath.Clean(direct) {
			t.Errorf("got %q and %q", direct, detour)
		}
	})
}
