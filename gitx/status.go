package gitx

import "strings"

// Status is what a worktree holds that HEAD does not. Its paths are relative to the top.
type Status struct {
	// Dirty are the files that Dirty returns.
	Dirty []string
	// Ignored are the files and folders that an ignore pattern names. A folder ends in a slash.
	Ignored []string
}

// Status reads the whole worktree once. It does not look inside ignored folders.
func (r *Repo) Status() (Status, error) {
	out, err := r.run("status", "--porcelain", "-z", "--untracked-files=all", "--ignored=matching", "--no-renames",
		"--ignore-submodules=dirty")
	var status Status
	for _, record := range splitNUL(out) {
		path := record[len("XY "):]
		if record[0] == '!' {
			status.Ignored = append(status.Ignored, path)
		} else if !strings.HasSuffix(path, "/") {
			status.Dirty = append(status.Dirty, path)
		}
	}
	return status, err
}

// Ignores reports whether git ignores a path and tracks nothing there.
func (r *Repo) Ignores(path string) bool {
	_, err := r.run("-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", "./"+path)
	return err == nil
}
