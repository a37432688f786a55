package gitx

import (
	"io/fs"
	"os"
	"runtime"
	"strings"
	"sync"
)

// Status is what a worktree holds that HEAD does not. Its paths are relative to the top.
type Status struct {
	// Dirty are the files that Dirty returns.
	Dirty []string
	// Ignored are the files and folders that an ignore pattern names. A folder ends in a slash.
	Ignored []string
	// PartlyStaged means that some file has been staged, and has changed since.
	PartlyStaged bool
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
			status.PartlyStaged = status.PartlyStaged || !strings.ContainsAny(record[:len("XY")], " ?")
		}
	}
	status.Infos = make(map[string]fs.FileInfo, len(status.Dirty))
	for i, info := range r.lstatAll(status.Dirty) {
		if info != nil {
			status.Infos[status.Dirty[i]] = info
		}
	}
	return status, r.unlessBare(err)
}

// lstatAll looks at many files on every core. The entry of one that is missing is nil.
func (r *Repo) lstatAll(files []string) []fs.FileInfo {
	const leastShare = 1000
	infos := make([]fs.FileInfo, len(files))
	share := max(leastShare, len(files)/runtime.GOMAXPROCS(0)+1)
	var running sync.WaitGroup
	for start := 0; start < len(files); start += share {
		running.Go(func() {
			for i := start; i < min(start+share, len(files)); i++ {
				infos[i], _ = os.Lstat(r.Root + "/" + files[i])
			}
		})
	}
	running.Wait()
	return infos
}

// Ignores reports whether git ignores a path and tracks nothing there.
func (r *Repo) Ignores(path string) bool {
	_, err := r.run("-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", "./"+path)
	return err == nil
}
