package ledger

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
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
}

func (l Ledger) turns() disk.Table[turn] { return table[turn](l, "turns") }

// BeginSession notes the uncommitted work as it is, unless the session is in the middle of a turn.
func (l Ledger) BeginSession(p *policy.Policy, session string) error {
	earlier, _, err := l.turns().At(session).Load()
	if err != nil || earlier.Running {
		return err
	}
	files, err := l.fingerprints(p)
	if err != nil {
		return err
	}
	expireErr := l.turns().Expire(time.Now().Add(-findings.Retention))
	return errors.Join(expireErr, l.turns().At(session).Save(turn{Files: files}))
}

// BeginTurn notes the uncommitted work as it is, so that EndTurn does not take a person's for the agent's.
func (l Ledger) BeginTurn(p *policy.Policy, session string) error {
	if err := l.EndSession(p, session); err != nil {
		return err
	}
	files, err := l.fingerprints(p)
	if err != nil {
		return err
	}
	return l.turns().At(session).Save(turn{Files: files, Running: true, Session: session, Began: time.Now().UTC()})
}

// EndSession ends a turn that was interrupted, and so never had its own EndTurn.
func (l Ledger) EndSession(p *policy.Policy, session string) error {
	earlier, _, err := l.turns().At(session).Load()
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
	files, err := l.fingerprints(p)
	if err != nil {
		return err
	}
	if err := errors.Join(l.attribute(p, session, before.changedIn(files)), l.dropAnnounced(session)); err != nil {
		return err
	}
	return l.turns().At(session).Save(turn{Files: files})
}

// CatchUp records what the turns that have not ended have changed so far.
// A client tells no hook when a turn is interrupted, and the person may commit next.
func (l Ledger) CatchUp(p *policy.Policy) error {
	turns, err := l.turns().All()
	if err != nil {
		return err
	}
	turns = lists.Where(turns, func(t turn) bool { return t.Running && !t.Began.IsZero() })
	if len(turns) == 0 {
		return nil
	}
	files, err := l.fingerprints(p)
	if err != nil {
		return err
	}
	for _, t := range turns {
		latest := t.Began.Add(longestTurn)
		inTime := func(path string) bool { return lastTouched(l.repo.Abs(path)).Before(latest) }
		changed := lists.Where(t.changedIn(files), inTime)
		err = errors.Join(err, l.attribute(p, t.Session, changed))
		if time.Now().After(latest) {
			err = errors.Join(err, l.turns().At(t.Session).Save(turn{Files: files}))
		}
	}
	return err
}

// changedIn returns the files whose fingerprints are not those from before the turn.
func (t turn) changedIn(files map[string]string) []string {
	return lists.Where(slices.Sorted(maps.Keys(files)), func(path string) bool { return files[path] != t.Files[path] })
}

// attribute puts changed files on the ledger, other than those that an unfinished merge or pick brought in.
func (l Ledger) attribute(p *policy.Policy, session string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	progress, err := l.repo.Progress()
	if err != nil {
		return err
	}
	for _, source := range progress.Sources() {
		differing, err := l.repo.Standing(source, paths)
		if err != nil {
			return err
		}
		paths = lists.Where(paths, lists.SetOf(gitx.Paths(differing)).Has)
	}
	if p.HasProviders() { // they are asked at the commit
		if err := l.Touch(paths...); err != nil {
			return err
		}
	}
	flagged := lists.Where(paths, func(path string) bool { return gate.Flags(p, path) })
	if len(flagged) == 0 {
		return nil
	}
	changes, err := l.repo.Standing(progress.Head, flagged)
	if err != nil {
		return err
	}
	wanted := lists.SetOf(flagged)
	changes = lists.Where(changes, func(c gitx.Change) bool { return wanted[c.Path] })
	objects := l.repo.Objects()
	defer objects.Close()
	found, err := gate.Find(context.Background(), p, gate.Changes{Parent: progress.Head, Files: changes, Content: objects})
	for i := range found {
		found[i].Session = session
	}
	return errors.Join(err, l.Record(found...), l.trace(objects, changes))
}

// fingerprints returns one for each uncommitted file that may hold a finding.
// It also notes which of the agents' changes the worktree no longer holds.
func (l Ledger) fingerprints(p *policy.Policy) (map[string]string, error) {
	dirty, dirtyErr := l.repo.Dirty()
	entries, readErr := l.Read()
	if err := errors.Join(dirtyErr, readErr); err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, path := range dirty {
		if gate.MayFind(p, path) {
			files[path] = disk.Fingerprint(l.repo.Abs(path))
		}
	}
	return files, l.NoteUndone(entries, dirty)
}
