// Package session is what gitvow remembers about one agent session between
// hook calls, in ~/.gitvow/sessions.
package session

import (
	"path/filepath"

	"gitvow/findings/disk"
)

// Session is one agent session's folder.
type Session struct {
	dir string
}

// Of returns a session's state. Nothing is created until something is kept.
func Of(home, id string) Session {
	return Session{filepath.Join(disk.UserDir(home), "sessions", disk.Name(id))}
}

// Stopped holds the top of the worktree in which the session's commit last
// stopped for a card, which need not be the one that the session works in.
func (s Session) Stopped() disk.File[string] {
	return disk.File[string]{Path: filepath.Join(s.dir, "stopped.json")}
}
