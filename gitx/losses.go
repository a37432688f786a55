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

// UncommittedFile is a tracked file that differs from HEAD.
type UncommittedFile struct {
	Path string
	// Staged is the index's version, unless that is HEAD's, in conflict, or a submodule.
	Staged Entry
	// ChangedSince means that the worktree's version is not the index's.
	ChangedSince bool
}

// Uncommitted returns the tracked files that differ from HEAD, among pathspecs relative to dir.
// It leaves out those that have only been deleted.
func (r *Repo) Uncommitted(dir string, pathspecs []string) ([]UncommittedFile, error) {
	args := []string{"-c", "core.fsmonitor=false", "status", "--porcelain=v2", "-z", "--untracked-files=no",
		"--no-renames", "--ignore-submodules=untracked", "--"}
	records, err := r.in(dir).list("\x00", append(args, pathspecs...)...)
	var files []UncommittedFile
	for _, record := range records {
		const ordinaryFields, conflictFields = 9, 11
		if strings.HasPrefix(record, "u ") {
			files = append(files, UncommittedFile{Path: strings.SplitN(record, " ", conflictFields)[conflictFields-1]})
		}
		if !strings.HasPrefix(record, "1 ") {
			continue
		}
		fields := strings.SplitN(record, " ", ordinaryFields)
		status, staged := fields[1], entry(fields[4], fields[7])
		file := UncommittedFile{Path: fields[8], ChangedSince: status[1] != '.'}
		if status[0] != '.' && staged.Mode != ModeSubmodule {
			file.Staged = staged
		}
		if _, statErr := os.Lstat(r.Abs(file.Path)); strings.Trim(status, ".") != "D" || statErr == nil {
			files = append(files, file)
		}
	}
	return files, err
}

// Stage puts a content in the index as it is, and leaves the worktree alone.
func (r *Repo) Stage(path string, mode Mode, content string) error {
	blob, err := r.runWith(nil, content, "hash-object", "-w", "--no-filters", "--stdin")
	if err != nil {
		return err
	}
	record := strconv.FormatUint(uint64(mode), 8) + "," + strings.TrimSpace(string(blob)) + "," + path
	_, err = r.run("update-index", "--add", "--cacheinfo", record)
	return err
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
