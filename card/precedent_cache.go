package card

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gitx"
)

// keptIndexes lets a person switch among a few distant branches at no cost.
const keptIndexes = 4

// indexCache holds a repository's indexes, each named after the branch that last needed its own.
type indexCache struct {
	dir string
	own string // the name for the current branch
	key []string
}

// indexCacheOf takes the edge of a shallow clone, since deepening it changes every history.
func indexCacheOf(repo *gitx.Repo, shallowEdge []gitx.ObjectID) indexCache {
	return indexCache{
		dir: filepath.Join(findings.StoreOf(repo).SharedDir, "precedent"),
		own: disk.Name(repo.Branch()),
		key: []string{"precedent 2", disk.Name(fmt.Sprint(shallowEdge))},
	}
}

func (s indexCache) file(name string) disk.Cache[index] {
	return disk.Cache[index]{Path: filepath.Join(s.dir, name), Key: s.key, Layout: func(c *disk.Codec, x *index) {
		disk.Text(c, &x.tip)
		disk.Texts(c, &x.unread)
		disk.Bytes(c, &x.lines)
	}}
}

// names returns the indexes, this branch's own and then the newest first.
func (s indexCache) names() []string {
	entries, _ := os.ReadDir(s.dir)
	var names []string
	rank := map[string]int64{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !strings.HasPrefix(entry.Name(), ".") {
			names, rank[entry.Name()] = append(names, entry.Name()), -info.ModTime().UnixNano()
		}
	}
	rank[s.own] = -1 << 63
	slices.SortFunc(names, func(a, b string) int { return cmp.Compare(rank[a], rank[b]) })
	return names
}

func (s indexCache) load() (*index, bool) {
	names := s.names()
	if len(names) == 0 {
		return nil, false
	}
	x, found := s.file(names[0]).Load()
	return &x, found
}

func (s indexCache) save(x *index) {
	s.file(s.own).Save(*x)
	if names := s.names(); len(names) > keptIndexes {
		_ = disk.Remove(filepath.Join(s.dir, names[len(names)-1])) // left behind, it costs only space
	}
}
