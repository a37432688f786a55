package gitx

import (
	"os"
	"strconv"
	"strings"
)

// in returns the repository as seen from a folder in it, for pathspecs that are relative to that folder.
func (r *Repo) in(dir string) *Repo {
	inside := *r
	inside.Root = dir
	return &inside
}

// list returns the items that git prints, each ended by separator.
func (r *Repo) list(separator string, args ...string) ([]string, error) {
	out, err := r.run(args...)
	if err != nil || len(out) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(out), separator), separator), nil
}

// Uncommitted returns the tracked files that differ from HEAD, among pathspecs relative to dir.
// It leaves out those that have only been deleted.
func (r *Repo) Uncommitted(dir string, pathspecs []string) ([]string, error) {
	args := []string{"-c", "core.fsmonitor=false", "status", "--porcelain", "-z", "--untracked-files=no",
		"--no-renames", "--ignore-submodules=untracked", "--"}
	entries, err := r.in(dir).list("\x00", append(args, pathspecs...)...)
	var files []string
	for _, entry := range entries {
		path := entry[len("XY "):]
		_, statErr := os.Lstat(r.Abs(path))
		if strings.TrimSpace(entry[:len("XY")]) != "D" || statErr == nil {
			files = append(files, path)
		}
	}
	return files, err
}

// CleanRequest describes a git clean.
type CleanRequest struct {
	Dir          string   // where it runs
	Paths        []string // its pathspecs
	Keep         []string // -e
	Folders      bool     // -d
	Ignored      bool     // -x
	OnlyIgnored  bool     // -X
	Repositories bool     // -f twice
}

// Untracked returns what a git clean would delete, relative to where it runs, and deletes nothing.
func (r *Repo) Untracked(q CleanRequest) ([]string, error) {
	args := []string{"-c", "core.fsmonitor=false", "-c", "core.quotePath=true", "clean", "--dry-run"}
	options := map[string]bool{"-d": q.Folders, "-x": q.Ignored, "-X": q.OnlyIgnored, "-ff": q.Repositories}
	for option, given := range options {
		if given {
			args = append(args, option)
		}
	}
	for _, pattern := range q.Keep {
		args = append(args, "--exclude="+pattern)
	}
	out, err := r.in(q.Dir).runWith([]string{"LC_ALL=C"}, "", append(append(args, "--"), q.Paths...)...)
	var deleted []string
	for line := range strings.Lines(string(out)) {
		name, removed := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "Would remove ")
		if unquoted, err := strconv.Unquote(name); err == nil && name[0] == '"' {
			name = unquoted
		}
		if removed {
			deleted = append(deleted, name)
		}
	}
	return deleted, err
}

// Absent returns the files that a revision has and the index lacks, among pathspecs relative to dir.
// Checking them out overwrites whatever is in their way.
func (r *Repo) Absent(revision, dir string, pathspecs []string) ([]string, error) {
	args := []string{"-c", "core.fsmonitor=false", "diff-index", "--cached", "--name-only", "--no-renames", "-z",
		"--diff-filter=D", "--end-of-options", revision, "--"}
	return r.in(dir).list("\x00", append(args, pathspecs...)...)
}

// Beyond returns the subjects of the commits that HEAD has and a revision lacks.
func (r *Repo) Beyond(revision string) ([]string, error) {
	return r.list("\n", "log", "--no-show-signature", "--format=%s", "--end-of-options", revision+"..HEAD", "--")
}
