package gitx

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsPartial reports whether the repository is a partial clone, which fetches objects as they are needed.
func (r *Repo) IsPartial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack"))
	return slices.ContainsFunc(packs, func(pack os.DirEntry) bool { return filepath.Ext(pack.Name()) == ".promisor" })
}

// Offline returns the same worktree, in which an object that a partial clone lacks is missing and is not fetched.
func (r *Repo) Offline() *Repo {
	offline := *r
	offline.offline = true
	return &offline
}

// FetchBlobs gets whichever versions of some files a partial clone lacks, all in one request.
// Left to itself, git makes a request for each.
func (r *Repo) FetchBlobs(changes []Change) error {
	var blobs []string
	for _, change := range changes {
		for _, version := range []Entry{change.Old, change.New} {
			if version.Exists() && version.Mode != ModeSubmodule {
				blobs = append(blobs, string(version.Blob))
			}
		}
	}
	if len(blobs) == 0 {
		return nil
	}
	list := strings.Join(blobs, "\n") + "\n"
	// Offline, git says that an object is missing or else exits at it. Asking is far quicker than packing.
	found, err := r.Offline().runWith(nil, list, "cat-file", "--buffer", "--batch-check=%(objectname)")
	if err == nil && string(found) == list {
		return nil
	}
	// Before it packs objects, git fetches all that are missing. The pack itself is not needed.
	pack := r.command("pack-objects", "--stdout", "--quiet", "--window=0", "--compression=0")
	pack.Stdin = strings.NewReader(list)
	if pack.Run() != nil {
		return errors.New("this partial clone could not fetch the files that it lacks")
	}
	return nil
}
