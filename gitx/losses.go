package gitx

import "strings"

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
func (r *Repo) Uncommitted(dir string, pathspecs []string) ([]string, error) {
	args := []string{"-c", "core.fsmonitor=false", "status", "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--"}
	entries, err := r.in(dir).list("\x00", append(args, pathspecs...)...)
	for i, entry := range entries {
		entries[i] = entry[len("XY "):]
	}
	return entries, err
}

// CleanRequest describes a git clean.
type CleanRequest struct {
	Dir         string   // where it runs
	Paths       []string // its pathspecs
	Keep        []string // -e
	Folders     bool     // -d
	Ignored     bool     // -x
	OnlyIgnored bool     // -X
}

// Untracked returns what a git clean would delete, and deletes nothing.
func (r *Repo) Untracked(q CleanRequest) ([]string, error) {
	args := []string{"-c", "core.fsmonitor=false", "ls-files", "-z", "--others", "--directory"}
	if !q.Ignored {
		args = append(args, "--exclude-standard")
	}
	if q.OnlyIgnored {
		args = append(args, "--ignored")
	}
	for _, pattern := range q.Keep {
		args = append(args, "--exclude="+pattern)
	}
	all, err := r.in(q.Dir).list("\x00", append(append(args, "--"), q.Paths...)...)
	var deleted []string
	for _, name := range all {
		if q.Folders || len(q.Paths) > 0 || !strings.HasSuffix(name, "/") {
			deleted = append(deleted, name)
		}
	}
	return deleted, err
}

// OnlyOn returns the subjects of the commits that these branches hold and no other branch, tag or remote does.
func (r *Repo) OnlyOn(branches []string) ([]string, error) {
	args := []string{"log", "--no-show-signature", "--format=%s"}
	others := []string{"--not"}
	for _, branch := range branches {
		branch = strings.TrimPrefix(branch, "refs/heads/")
		args, others = append(args, "refs/heads/"+branch), append(others, "--exclude="+branch)
	}
	return r.list("\n", append(append(args, others...), "--branches", "--tags", "--remotes", "--")...)
}

// Beyond returns the subjects of the commits that HEAD has and a revision lacks.
func (r *Repo) Beyond(revision string) ([]string, error) {
	return r.list("\n", "log", "--no-show-signature", "--format=%s", "--end-of-options", revision+"..HEAD", "--")
}

// Stashes returns the stash, newest first, as "stash@{0}: message".
func (r *Repo) Stashes() ([]string, error) { return r.list("\n", "stash", "list", "--format=%gd: %gs") }
