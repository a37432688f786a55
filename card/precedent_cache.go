package card

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gitx"
)

const (
	format = "gitvow-precedent-1"
	// keptIndexes lets a person switch among a few distant branches at no cost.
	keptIndexes = 4
)

// shelf holds a repository's indexes, each named after the branch that last
// needed its own. They are a cache: one that cannot be read or written costs only time.
type shelf struct {
	dir, own string
	depth    string // names a shallow clone's edge, since deepening it changes every history
}

func shelfOf(repo *gitx.Repo, depth string) shelf {
	return shelf{dir: filepath.Join(findings.StoreOf(repo).SharedDir, "precedent"), own: disk.Name(repo.Branch()), depth: depth}
}

// names returns the indexes, this branch's own and then the newest first.
func (s shelf) names() []string {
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

func (s shelf) load() (*index, bool) {
	names := s.names()
	if len(names) == 0 {
		return nil, false
	}
	content, _ := os.ReadFile(filepath.Join(s.dir, names[0]))
	header, body, _ := bytes.Cut(content, []byte{'\n'})
	commits, lines, _ := bytes.Cut(body, []byte{'\n'})
	var ids []gitx.ObjectID
	for id := range strings.FieldsSeq(string(commits)) {
		ids = append(ids, gitx.ObjectID(id))
	}
	if string(header) != s.header(body) || len(ids) == 0 {
		return nil, false
	}
	return &index{tip: ids[0], unread: ids[1:], lines: lines}, true
}

func (s shelf) header(body []byte) string {
	return fmt.Sprintf("%s %s %08x", format, s.depth, crc32.ChecksumIEEE(body))
}

func (s shelf) save(x *index) {
	body := slices.Concat([]byte(string(x.tip)+" "+join(x.unread)+"\n"), x.lines)
	_ = disk.WriteFile(filepath.Join(s.dir, s.own), slices.Concat([]byte(s.header(body)+"\n"), body), disk.Quick)
	if names := s.names(); len(names) > keptIndexes {
		_ = disk.Remove(filepath.Join(s.dir, names[len(names)-1]))
	}
}

func join(ids []gitx.ObjectID) string {
	var text strings.Builder
	for _, id := range ids {
		text.WriteString(string(id) + " ")
	}
	return text.String()
}
