package ledger

import (
	"errors"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gate/policy"
)

// longestTurn is how long a turn that never ended can still change files. Its client may have been killed.
const longestTurn = 12 * time.Hour

// turn is the uncommitted work that was there before an agent's turn.
type turn struct {
	// Files maps each file that differed from HEAD to a fingerprint of it.
	Files map[string]string `json:"files"`
	// Running says that the turn has begun and has not ended.
	Running bool      `json:"running,omitempty"`
	Session string    `json:"session,omitempty"`
	Began   time.Time `json:"began,omitzero"`
	// Subagent is the one whose turn it is, or nil for the session's own.
	Subagent *agents.Subagent `json:"subagent,omitempty"`
}

func (l Ledger) turns() disk.Table[turn] { return table[turn](l, "turns") }

// BeginSession notes the uncommitted work as it is, unless the session is in the middle of a turn.
func (l Ledger) BeginSession(session string) error {
	earlier, _, err := l.turns().At(session).Load()
	if err != nil || earlier.Running {
		return err
	}
	expireErr := l.turns().Expire(time.Now().Add(-findings.Retention))
	return errors.Join(expireErr, l.expireSleepers(), l.note(session, turn{}))
}

// BeginTurn notes the uncommitted work as it is, so that EndTurn does not take a person's for the agent's.
func (l Ledger) BeginTurn(p *policy.Policy, session string) error {
	if err := l.EndSession(p, session); err != nil {
		return err
	}
	return l.note(session, turn{Running: true, Session: session, Began: time.Now().UTC()})
}

// EndSession ends a turn that was interrupted, and so never had its own EndTurn.
func (l Ledger) EndSession(p *policy.Policy, session string) error {
	type withoutFiles struct { // which may be very many
		Running bool `json:"running"`
	}
	earlier, _, err := disk.File[withoutFiles]{Path: l.turns().At(session).Path}.Load()
	if err != nil || !earlier.Running {
		return err
	}
	return l.EndTurn(p, session)
}

// EndTurn records the files that have changed since BeginTurn, by whatever means.
func (l Ledger) EndTurn(p *policy.Policy, session string) error {
	before, _, err := l.turns().At(session).Load()
	if err != nil {
		return err
	}
	now, err := l.look()
	if err != nil {
		return err
	}
	files, changed := l.fingerprints(now.dirty, before)
	if err := errors.Join(l.attribute(p, session, changed), l.dropAnnounced(session)); err != nil {
		return err
	}
	saveErr := l.turns().At(session).Save(turn{Files: files})
	return errors.Join(saveErr, l.tidy(now.entries, now.dirty), l.clearStanding())
}

// running returns the turns that have not ended.
func (l Ledger) running() ([]turn, error) {
	turns, err := l.turns().All()
	return lists.Where(turns, func(t turn) bool { return t.Running && !t.Began.IsZero() }), err
}

// soFar is fingerprints for a turn that has not ended. It leaves out what changed too late to be that turn's.
func (l Ledger) soFar(dirty []string, t turn) (files map[string]string, changed []string) {
	latest := t.latest()
	files, changed = l.fingerprints(dirty, t)
	return files, lists.Where(changed, func(path string) bool { return !lastTouched(l.repo.Abs(path)).After(latest) })
}

// CatchUp records what the turns that have not ended have changed so far.
// A client tells no hook when a turn is interrupted, and the person may commit next.
func (l Ledger) CatchUp(p *policy.Policy) error {
	turns, err := l.running()
	if err != nil {
		return err
	}
	return l.catchUp(p, turns)
}

func (l Ledger) catchUp(p *policy.Policy, turns []turn) error {
	if len(turns) == 0 {
		return nil
	}
	now, err := l.look()
	if err != nil {
		return err
	}
	for _, t := range turns {
		files, changed := l.soFar(now.dirty, t)
		err = errors.Join(err, l.attribute(p, t.Session, changed))
		switch {
		case time.Since(t.Began) <= longestTurn:
		case t.Subagent != nil:
			err = errors.Join(err, l.turnOf(t.Session, *t.Subagent).Delete())
		default:
			err = errors.Join(err, l.turns().At(t.Session).Save(turn{Files: files}))
		}
	}
	return err
}

// Current is Read with the files that CatchUp would add. It writes nothing, so it works where .git is read-only.
func (l Ledger) Current() (Entries, error) {
	entries, readErr := l.Read()
	turns, turnsErr := l.running()
	if err := errors.Join(readErr, turnsErr); err != nil || len(turns) == 0 {
		return entries, err
	}
	dirty, dirtyErr := l.dirty()
	progress, progressErr := l.repo.Progress()
	if err := errors.Join(dirtyErr, progressErr); err != nil {
		return entries, err
	}
	var paths []string
	for _, t := range turns {
		_, changed := l.soFar(dirty, t)
		paths = append(paths, changed...)
	}
	paths, err := l.notBroughtIn(progress, paths)
	entries.Touched, entries.awake = append(entries.Touched, paths...), lists.SetOf(paths)
	return entries, err
}

// worktree is the uncommitted work at one moment.
type worktree struct {
	dirty   []string
	entries Entries
}

// look also notes which of the agents' changes the worktree no longer holds.
func (l Ledger) look() (worktree, error) {
	dirty, dirtyErr := l.dirty()
	entries, readErr := l.Live()
	if err := errors.Join(dirtyErr, readErr); err != nil {
		return worktree{}, err
	}
	return worktree{dirty, entries}, l.noteUndone(entries, dirty)
}

// fingerprints returns one for each uncommitted file, and the files that differ from how a turn found them.
// Among very many, a file is known by its size and time, so that none need be read.
func (l Ledger) fingerprints(dirty []string, before turn) (files map[string]string, changed []string) {
	const mostRead = 1000
	files = make(map[string]string, len(dirty))
	for _, path := range dirty {
		one, other := l.fingerprint, l.stamp
		if len(dirty) > mostRead {
			one, other = other, one
		}
		files[path] = one(path)
		// The turn may have begun when there were more files, or fewer.
		was, known := before.Files[path]
		same := was == files[path]
		if known && !same {
			same = was == other(path)
		}
		if !same {
			changed = append(changed, path)
		}
	}
	return files, changed
}

func (l Ledger) fingerprint(path string) string { return disk.Fingerprint(l.repo.Abs(path)) }

func (l Ledger) stamp(path string) string {
	if info, known := l.infos[path]; known {
		return disk.StampOf(info)
	}
	return disk.OwnStamp(l.repo.Abs(path))
}

// note keeps the uncommitted work as it is, as what a session's turn finds.
func (l Ledger) note(session string, t turn) (err error) {
	t.Files, err = l.found()
	if err != nil {
		return err
	}
	return l.turns().At(session).Save(t)
}

// found returns the Files of a turn that begins now.
func (l Ledger) found() (map[string]string, error) {
	now, err := l.look()
	if err != nil {
		return nil, err
	}
	files, _ := l.fingerprints(now.dirty, turn{})
	return files, nil
}
