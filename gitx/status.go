package gitx

import (
	"io/fs"
	"os"
	"strings"
)

// Status is what a worktree holds that HEAD does not. Its paths are relative to the top.
type Status struct {
	// Dirty are the files that Dirty returns.
	Dirty []string
	// Ignored are the files and folders that an ignore pattern names. A folder ends in a slash.
	Ignored []string
	// Infos holds what os.Lstat says of each of the Dirty files that is there.
	Infos map[string]fs.FileInfo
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
	status.Infos = make(map[string]fs.FileInfo, len(status.Dirty))
	for _, path := range status.Dirty {
		if info, err := os.Lstat(r.Root + "/" + path); err == nil {
			status.Infos[path] = info
		}
	}
	return status, err
}

// Ignores reports whether git ignores a path and tracks nothing there.
func (r *Repo) Ignores(path string) bool {
	_, err := r.run("-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", "./"+path)
	return err == nil
}
