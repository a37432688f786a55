package commit

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// turn is the uncommitted work that was there before an agent's turn.
type turn struct {
	// Files maps each file that differed from HEAD to a fingerprint of it.
	Files map[string]string `json:"files"`
	// Running says that the turn has begun and has not been swept.
	Running bool `json:"running,omitempty"`
}

func (f Flow) turns() disk.Table[turn] { return table[turn](f, "turns") }

// BeginSession notes the uncommitted work as it is, unless the session is in the middle of a turn.
func (f Flow) BeginSession(session string) error {
	earlier, _, err := f.turns().At(session).Load()
	if err != nil || earlier.Running {
		return err
	}
	return errors.Join(f.mark(session, false), f.turns().Expire(time.Now().Add(-findings.Retention)))
}

// BeginTurn notes the uncommitted work as it is, so that Sweep does not take a person's for the agent's.
func (f Flow) BeginTurn(session string) error {
	if err := f.EndSession(session); err != nil {
		return err
	}
	return f.mark(session, true)
}

// EndSession sweeps a turn that was interrupted, and so never had its own Sweep.
func (f Flow) EndSession(session string) error {
	earlier, _, err := f.turns().At(session).Load()
	if err != nil || !earlier.Running {
		return err
	}
	return f.Sweep(session)
}

func (f Flow) mark(session string, running bool) error {
	p, err := f.Gate.Policy(f.Repo)
	if err != nil {
		return err
	}
	files, err := f.survey(p)
	if err != nil {
		return err
	}
	return f.turns().At(session).Save(turn{Files: files, Running: running})
}

// Sweep records the flagged files that have changed since BeginTurn, by whatever means.
func (f Flow) Sweep(session string) error {
	before, _, err := f.turns().At(session).Load()
	if err != nil {
		return err
	}
	p, err := f.Gate.Policy(f.Repo)
	if err != nil {
		return err
	}
	files, err := f.survey(p)
	if err != nil {
		return err
	}
	changed := where(slices.Sorted(maps.Keys(files)), func(path string) bool { return files[path] != before.Files[path] })
	if err := errors.Join(f.attribute(p, session, changed), f.dropAnnounced(session)); err != nil {
		return err
	}
	return f.turns().At(session).Save(turn{Files: files})
}

// attribute puts changed files on the ledger, other than those that an unfinished merge or pick brought in.
func (f Flow) attribute(p *policy.Policy, session string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	progress, err := f.Repo.Progress()
	if err != nil {
		return err
	}
	for _, source := range sources(progress, method{}) {
		differing, err := f.Repo.Standing(source, paths)
		if err != nil {
			return err
		}
		own := setOf(pathsOf(differing))
		paths = where(paths, func(path string) bool { return own[path] })
	}
	found := gate.PathFindings(p, changesTo(paths))
	for i := range found {
		found[i].Session = session
	}
	if p.HasProviders() {
		err = f.store().Touch(paths...)
	}
	return errors.Join(err, f.store().Record(found...), f.trace(progress.Head, filesOf(found)))
}

func filesOf(found []findings.Finding) []string {
	paths := make([]string, len(found))
	for i, finding := range found {
		paths[i] = finding.Path
	}
	return paths
}

func changesTo(paths []string) []gitx.Change {
	changes := make([]gitx.Change, len(paths))
	for i, path := range paths {
		changes[i].Path = path
	}
	return changes
}

// worthAsking returns the paths in which a rule or a provider could find something.
func worthAsking(p *policy.Policy, paths []string) []string {
	if p.HasProviders() {
		return paths
	}
	return filesOf(gate.PathFindings(p, changesTo(paths)))
}

// survey fingerprints the uncommitted work, and notes which of the agents' changes it no longer holds.
func (f Flow) survey(p *policy.Policy) (map[string]string, error) {
	dirty, dirtyErr := f.Repo.Dirty()
	l, ledgerErr := f.readLedger()
	if err := errors.Join(dirtyErr, ledgerErr); err != nil {
		return nil, err
	}
	files := map[string]string{}
	for _, path := range worthAsking(p, dirty) {
		files[path] = fingerprint(f.Repo.Abs(path))
	}
	return files, f.noteUndone(l, dirty)
}

// fingerprint goes by a file's content, since a stash or a checkout rewrites
// files unchanged. For what is too large or cannot be read, its time must do.
func fingerprint(path string) string {
	const largest = 1 << 20
	info, err := os.Lstat(path)
	if err != nil {
		return "absent"
	}
	if info.Mode().IsRegular() && info.Size() <= largest {
		if content, err := os.ReadFile(path); err == nil {
			return info.Mode().String() + " " + disk.Name(string(content))
		}
	}
	return fmt.Sprint(info.Mode(), info.Size(), info.ModTime().UnixNano())
}
