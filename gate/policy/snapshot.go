package policy

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"gitvow/findings/disk"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// snapshot is a checked layer and everything that it was derived from. It is a
// cache: one that is missing, damaged or out of date is only ever made again.
type snapshot struct {
	build  string
	source string
	seen   []witness // the trust record and the pinned files
	layer  Layer
}

const maxSnapshot = 2 * maxPinned

// snapshotPath is where the snapshot of the policy in dir is kept, out of any agent's reach.
func (l Loader) snapshotPath(dir string) string {
	return filepath.Join(disk.UserDir(l.Home), "snapshots", disk.Name(dir))
}

func (l Loader) recall(name verdict.Layer, text text) (Layer, bool) {
	data, err := gitx.ReadRegular(l.snapshotPath(filepath.Dir(text.path)), maxSnapshot)
	if err != nil {
		return Layer{}, false
	}
	s, ok := decodeSnapshot(data)
	ok = ok && s.source == text.content && s.layer.Path == text.path && s.layer.Name == name && s.build == build() &&
		!slices.ContainsFunc(s.seen, func(w witness) bool { return !w.holds() })
	return s.layer, ok
}

func (l Loader) remember(layer Layer, text text, seen []witness) {
	data := encodeSnapshot(snapshot{build: build(), source: text.content, seen: seen, layer: layer})
	_ = disk.WriteFile(l.snapshotPath(filepath.Dir(text.path)), data, disk.Quick) // without it, verdicts are only slower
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
		buildID = dir + strings.Replace(name, "gitvow-hook", "gitvow", 1)
		if info, err := os.Stat(buildID); err == nil {
			buildID += " " + strconv.FormatInt(info.Size(), 10) + " " + strconv.FormatInt(info.ModTime().UnixNano(), 10)
		}
	})
	return buildID
}
