package policy

import (
	"strings"

	"gitvow/findings/disk"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// sparseMemo keeps the policy that a sparse checkout leaves out, for as long as
// the index stays the same. The zero sparseMemo keeps nothing.
type sparseMemo struct{ file, index string }

func (l Loader) sparseMemo(repo *gitx.Repo) sparseMemo {
	if l.Fresh || l.Home == "" {
		return sparseMemo{}
	}
	return sparseMemo{l.snapshotPath(l.Dir(verdict.Repository, repo)) + ".sparse", repo.IndexStamp()}
}

func (m sparseMemo) recall() (text, bool) {
	data, _ := gitx.ReadRegular(m.file, 2*MaxSize) // without it, git is asked
	fields := strings.Split(data, "\x00")
	if m.index == "" || len(fields) != 4 || fields[0] != m.index {
		return text{}, false
	}
	return text{fields[1], fields[2]}, true
}

// keep ends each field with a NUL, so that a file cut short is not taken for a shorter policy.
func (m sparseMemo) keep(indexed text) {
	if m.index != "" {
		_ = disk.WriteFile(m.file, []byte(m.index+"\x00"+indexed.path+"\x00"+indexed.content+"\x00"), disk.Quick) // as above
	}
}
