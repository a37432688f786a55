package policy

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"gitvow/findings/disk"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// snapshotPath is where the snapshot of the policy in dir is kept, out of any agent's reach.
func (l Loader) snapshotPath(dir string) string {
	return filepath.Join(disk.UserDir(l.Home), "snapshots", disk.Name(dir))
}

// snapshot caches a checked layer. Its inputs are the trust record and the pinned files.
func (l Loader) snapshot(name verdict.Layer, text text) disk.Cache[Layer] {
	return disk.Cache[Layer]{
		Path:   l.snapshotPath(filepath.Dir(text.path)),
		Key:    []string{snapshotFormat, build(), string(name), text.path, text.content},
		Layout: codeLayer,
	}
}

// sparseCache caches the policy that a sparse checkout leaves out, for as long as the index stays the same.
func (l Loader) sparseCache(repo *gitx.Repo) (cache disk.Cache[text], usable bool) {
	if l.Fresh || l.Home == "" {
		return cache, false
	}
	checksum, found := repo.IndexChecksum()
	return disk.Cache[text]{
		Path: l.snapshotPath(l.Dir(verdict.Repository, repo)) + ".sparse",
		// The checksum sees two writes within one tick of the clock, and the stamp an index without a checksum.
		Key: []string{"sparse 1", checksum, disk.Stamp(filepath.Join(repo.GitDir, "index"))},
		Layout: func(c *disk.Codec, t *text) {
			disk.Text(c, &t.path)
			disk.Text(c, &t.content)
		},
	}, found
}

var (
	buildOnce sync.Once
	buildID   string
)

// build identifies the full executable, which is this one or the one beside the
// small hook. Another build may read the same policy differently.
func build() string {
	buildOnce.Do(func() {
		self, _ := os.Executable() // without it, the format's version still tells releases apart
		dir, name := filepath.Split(self)
		full := dir + strings.Replace(name, "gitvow-hook", "gitvow", 1)
		buildID = full + " " + disk.Stamp(full)
	})
	return buildID
}
