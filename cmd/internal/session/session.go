// Package session is what gitvow remembers about one agent session between
// hook calls, in ~/.gitvow/sessions. Losing it costs only a repeated question.
package session

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/disk"
)

// idleLimit is how long a session that never said goodbye is remembered after its last change.
const idleLimit = 7 * 24 * time.Hour

// Session is one agent session's folder.
type Session struct {
	dir string
}

func folder(home string) string { return filepath.Join(disk.UserDir(home), "sessions") }

// Of returns a session's state. Nothing is created until something is kept.
func Of(home, id string) Session {
	return Session{filepath.Join(folder(home), disk.Name(id))}
}

// Unnamed returns the state that is left by the shells of agents that do not say which session they belong to.
func Unnamed(home string) Session { return Of(home, "") }

// Path returns the place of a record that another package keeps for the session.
func (s Session) Path(name string) string { return filepath.Join(s.dir, name) }

// Requested holds the id of the pending request that the agent was last told to put to the person.
func (s Session) Requested() disk.File[string] {
	return disk.File[string]{Path: s.Path("requested.json")}
}

// Attended exists while the agent hook knows of a person at the client, which the agent's shell may not show.
func (s Session) Attended() disk.File[bool] {
	return disk.File[bool]{Path: s.Path("attended.json")}
}

// Turn holds when the session's latest turn began or, if it is over, ended.
func (s Session) Turn() disk.File[time.Time] { return disk.File[time.Time]{Path: s.Path("turn.json")} }

// Worktrees holds, under itself as key, the top of each worktree other than its own where the session raised a finding.
func (s Session) Worktrees() disk.Table[string] {
	return disk.Table[string]{Dir: s.Path("worktrees")}
}

// Visited holds, under itself as key, the top of each worktree in which the session or one of its turns began or ended.
func (s Session) Visited() disk.Table[string] {
	return disk.Table[string]{Dir: s.Path("visited")}
}

// Delegated holds, under itself as key, the top of each worktree in which a subagent's turn is running.
func (s Session) Delegated() disk.Table[string] {
	return disk.Table[string]{Dir: s.Path("delegated")}
}

// Approved holds, under itself as key, each ask-once question that the person has said yes to.
func (s Session) Approved() disk.Table[string] {
	return disk.Table[string]{Dir: s.Path("approved")}
}

// Prompts holds, by their essence, this turn's calls whose prompts may go to the phone.
// The client's event about a prompt does not say which call it is for.
func (s Session) Prompts() disk.Table[agents.Prompt] {
	return disk.Table[agents.Prompt]{Dir: s.Path("prompts")}
}

// Terminal is where the shell of a client that keeps one between calls has been left.
type Terminal struct {
	Dir string `json:"dir"`
	// Before is where it still is if the call MovedBy did not run. It is empty once that is known.
	Before  string `json:"before,omitempty"`
	MovedBy string `json:"moved_by,omitempty"`
}

// Terminal exists once a line has changed the shell's directory.
func (s Session) Terminal() disk.File[Terminal] {
	return disk.File[Terminal]{Path: s.Path("terminal.json")}
}

// Sighting is a call from a client that gitvow does not know.
type Sighting struct {
	HooksOf string    `json:"hooks_of"` // the client whose hook file it ran
	At      time.Time `json:"at"`
}

// Stranger exists once the session's person has been told that gitvow does not know their client.
func (s Session) Stranger() disk.File[Sighting] {
	return disk.File[Sighting]{Path: s.Path("stranger.json")}
}

// LastStranger is the latest of all sessions' Stranger. It is forgotten as a session is.
func LastStranger(home string) disk.File[Sighting] { return Of(home, "last stranger").Stranger() }

// All returns the sessions that are remembered.
func All(home string) ([]Session, error) {
	entries, err := os.ReadDir(folder(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var all []Session
	for _, entry := range entries {
		if entry.IsDir() {
			all = append(all, Session{filepath.Join(folder(home), entry.Name())})
		}
	}
	return all, err
}

// End forgets the session.
func (s Session) End() error { return os.RemoveAll(s.dir) }

// Prune forgets the sessions that have been idle for a week, and what killed writers left in the user's folder.
func Prune(home string, now time.Time) error {
	disk.Sweep(disk.UserDir(home), now)
	all, err := All(home)
	problems := []error{err}
	for _, s := range all {
		if info, err := os.Stat(s.dir); err == nil && now.Sub(info.ModTime()) > idleLimit {
			problems = append(problems, s.End())
		}
	}
	return errors.Join(problems...)
}
