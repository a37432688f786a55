// Package keep holds copies of what agents destroy, and brings them back.
//
// Copies are made before a call that is seen to delete or overwrite, and at the start of each turn for the programs
// that cannot be read. They lie under the user's folder, by content. A copy is listed only once it is whole, so a
// process may be killed at any point, and whatever changes the store holds its lock.
package keep

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"gitvow/findings/disk"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

// Retention is how long a copy lasts.
const Retention = 30 * 24 * time.Hour

// Limits bound the store and the work of filling it. Sizes are in bytes.
type Limits struct {
	Store     int64
	Call      int64
	CallFiles int
	TurnFile  int64 // one file at the start of a turn
	Turn      int64 // all of a worktree's files at the start of a turn
	Time      time.Duration
	// Typed is the size up to which a copy never makes room, since a person may have typed it during a turn.
	Typed int64
	// The start of a turn may take all of Time over its first TurnFirst files, and only TurnTime over the rest.
	TurnFirst int
	TurnTime  time.Duration
}

// Store is one user's copies.
type Store struct {
	Dir    string
	Limits Limits
}

// Folder is the store's name in the user's folder.
const Folder = "kept"

// Of returns a user's store. Nothing is created until something is kept.
func Of(home string) Store {
	return Store{filepath.Join(disk.UserDir(home), Folder), Limits{
		Store: 5 << 30, Call: 1 << 30, CallFiles: 50_000, TurnFile: 32 << 20, Turn: 512 << 20, Time: 10 * time.Second,
		Typed: 256 << 10, TurnFirst: 1000, TurnTime: time.Second,
	}}
}

// Stakes are what a call may destroy.
type Stakes struct {
	Layout  paths.Layout
	Targets []Target
	Tips    []Tip
	Staged  []Staged
}

// Empty reports whether nothing is at stake.
func (s Stakes) Empty() bool { return len(s.Targets)+len(s.Tips)+len(s.Staged) == 0 }

// With returns the stakes of two calls together.
func (s Stakes) With(other Stakes) Stakes {
	if s.Empty() {
		return other
	}
	s.Targets, s.Tips = slices.Concat(s.Targets, other.Targets), slices.Concat(s.Tips, other.Tips)
	s.Staged = slices.Concat(s.Staged, other.Staged)
	return s
}

// Target is a path that a call deletes or overwrites.
type Target struct {
	// Path is absolute. Its last part is not followed if it is a symlink.
	Path string
	// Glob means that Path is a pattern, in which "/**/" stands for any folders.
	Glob bool
	// Tree means that what a folder holds goes too.
	Tree bool
	// From, if set, is copied over Path, so that only the files which it also holds are lost.
	From string
	// Edited means that the file is changed in place, which seldom loses anything.
	Edited bool
	// Surely means that the file is kept even if git's index has it, or it looks like a tool's output.
	Surely bool
	// Perhaps means that any file in this folder may be overwritten, or none. Only the nearest are kept.
	Perhaps bool
}

// Tip is a branch or a stash that a call deletes.
type Tip struct {
	Repo *gitx.Repo
	gitx.Tip
	Persons bool
}

// Origin says when and why copies were made.
type Origin struct {
	Agent   string    `json:"agent,omitempty"` // empty for what went between turns, or a restore overwrote
	Session string    `json:"session,omitempty"`
	Turn    time.Time `json:"turn,omitzero"` // when it began, if the client said
	Project string    `json:"project"`
	// Call is the call, redacted. It is empty for the copies from the start of a turn.
	Call string    `json:"call,omitempty"`
	At   time.Time `json:"at"`
}

// Copy is one file, symlink, folder, staged version, branch or stash as it was.
type Copy struct {
	// Path is absolute. For a branch or a stash it is the repository's Main.
	Path     string      `json:"path"`
	Mode     fs.FileMode `json:"mode,omitempty"`
	Size     int64       `json:"size,omitempty"`
	Modified int64       `json:"modified,omitempty"` // in nanoseconds since 1970
	// Object names a file's content, a symlink's target or a tip's pack.
	Object string `json:"object,omitempty"`
	// Database marks a SQLite file, which is whole only with exactly its Journals beside it.
	Database bool      `json:"database,omitempty"`
	Journals []Copy    `json:"journals,omitempty"`
	Tip      *gitx.Tip `json:"tip,omitempty"`
	// StagedIn is the top of the worktree whose index had this version, if it is not of the file itself.
	StagedIn string `json:"staged_in,omitempty"`
	// Persons means that it may hold a person's work.
	Persons bool `json:"persons,omitempty"`
	// Edited marks an earlier version of something that was not destroyed, but edited, moved or committed.
	Edited bool `json:"edited,omitempty"`
	// Guessed marks a file that a call may have left alone. The end of the turn settles that.
	Guessed bool `json:"guessed,omitempty"`
}

func copyOf(path string, info fs.FileInfo) Copy {
	c := Copy{Path: path, Mode: info.Mode(), Modified: info.ModTime().UnixNano()}
	if !info.IsDir() {
		c.Size = info.Size()
	}
	return c
}

// keepable reports whether a mode is that of a file or a symlink, and not a folder, a socket or a device.
func keepable(mode fs.FileMode) bool { return mode.IsRegular() || mode&fs.ModeSymlink != 0 }

// Size writes a number of bytes for a person.
func Size(bytes int64) string {
	if bytes < 1<<10 {
		return fmt.Sprintf("%d B", bytes)
	}
	size, unit := float64(bytes)/(1<<10), 0
	for ; size >= 1<<10 && unit < 3; unit++ {
		size /= 1 << 10
	}
	return fmt.Sprintf("%.1f %ciB", size, "KMGT"[unit])
}
