package gitx

import (
	"strconv"
	"strings"
)

// Hit is a line that a search found.
type Hit struct {
	Path string
	Line int
	Text string
}

// Grep searches text files for a POSIX extended regular expression: those in
// the index if staged is set, else those in the worktree that are not ignored.
func (r *Repo) Grep(pattern string, staged bool) ([]Hit, error) {
	where := "--untracked"
	if staged {
		where = "--cached"
	}
	out, err := r.query("grep", where, "--no-recurse-submodules", "--no-color", "--no-column",
		"-I", "-n", "-z", "-E", "-e", pattern)
	var hits []Hit
	for rest := out; rest != ""; {
		var hit Hit
		var line string
		hit.Path, rest, _ = strings.Cut(rest, "\x00")
		line, rest, _ = strings.Cut(rest, "\x00")
		hit.Text, rest, _ = strings.Cut(rest, "\n")
		hit.Line, _ = strconv.Atoi(line)
		hits = append(hits, hit)
	}
	return hits, err
}
