package ledger

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// A sweep reads no more than this, to keep the end of a turn quick. The commit reads the rest.
const (
	mostSwept    = 200
	largestSwept = 2 << 20
)

// attribute puts changed files on the ledger, other than those that an unfinished merge or pick brought in.
func (l Ledger) attribute(p *policy.Policy, session string, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	progress, err := l.repo.Progress()
	if err != nil {
		return err
	}
	paths, err = l.notBroughtIn(progress, paths)
	if err != nil {
		return err
	}
	if len(paths) <= mostSwept {
		err = l.Touch(paths...)
	} else {
		var open []findings.Finding
		open, err = l.store.Open()
		err = errors.Join(err, l.touchCrowd(paths))
		paths = lists.Where(paths, lists.SetOf(findings.Paths(open)).Has)
	}
	paths = lists.Where(paths, func(path string) bool {
		info, err := os.Lstat(l.repo.Abs(path))
		return err != nil || info.Size() <= largestSwept
	})
	if err != nil || len(paths) == 0 {
		return err
	}
	return l.sweep(p, session, progress.Head, paths)
}

// notBroughtIn returns those of the files that differ from what an unfinished merge or pick made of them.
func (l Ledger) notBroughtIn(progress gitx.Progress, paths []string) ([]string, error) {
	for _, source := range progress.Sources() {
		differing, err := l.repo.Standing(source, paths)
		if err != nil {
			return nil, err
		}
		paths = lists.Where(paths, lists.SetOf(gitx.Paths(differing)).Has)
	}
	return paths, nil
}

// sweep reads the changes to some files, and keeps their findings and traces.
func (l Ledger) sweep(p *policy.Policy, session string, head gitx.ObjectID, paths []string) error {
	repo, discard, err := l.repo.AsideForNow()
	if err != nil {
		return err
	}
	defer discard()
	all, err := repo.Standing(head, paths)
	if err != nil {
		return err
	}
	objects := repo.Offline().Objects()
	defer objects.Close()
	wanted := lists.SetOf(paths)
	changes := gate.Changes{Parent: head, Beside: all, Content: objects}
	changes.Files = lists.Where(all, func(c gitx.Change) bool { return wanted[c.Path] })
	if l.signals != nil {
		changes.Signals = l.signals(objects)
	}
	found, err := gate.Find(context.Background(), p, changes)
	if err != nil {
		return err
	}
	for i := range found {
		found[i].Session = session
	}
	return errors.Join(l.Record(found...), l.trace(objects, changes.Files), l.closeHarmless(p, changes.Files, found))
}

// closeHarmless closes the open findings about edits that some changes, read afresh, no longer raise.
// Their files stay an agent's.
func (l Ledger) closeHarmless(p *policy.Policy, changes []gitx.Change, found []findings.Finding) error {
	open, err := l.store.Open()
	if err != nil {
		return err
	}
	harmless := slices.DeleteFunc(Unconfirmed(open, changes, found), ByCall(p))
	if err := l.Touch(findings.Paths(harmless)...); err != nil {
		return err
	}
	return l.store.Close(findings.Texts(harmless)...)
}

// Unconfirmed returns those of the open findings that are about an edit among some changes, and were not found in it.
func Unconfirmed(open []findings.Finding, changes []gitx.Change, found []findings.Finding) []findings.Finding {
	held, derived := lists.SetOf(gitx.Paths(changes)), lists.SetOf(findings.Texts(found))
	return lists.Where(open, func(f findings.Finding) bool {
		return f.Kind == findings.KindEdit && held[f.Path] && !derived[f.Text]
	})
}

// ByCall returns a test for the findings that content cannot refute, because someone
// wrote their rule, and it may also look at the call: its tool, its input or the hour.
func ByCall(p *policy.Policy) func(findings.Finding) bool {
	rules := lists.Set{}
	for _, layer := range p.Layers {
		for _, rule := range layer.Rules {
			rules[rule.Name] = rules[rule.Name] || layer.InForce(rule.Name, rule.Action)
		}
	}
	return func(f findings.Finding) bool { return rules[f.Rule] && len(f.Signals) == 0 }
}

func (l Ledger) standingDir() string { return disk.PerUser(filepath.Join(l.store.Dir, "standing")) }

// ForCard returns the worktree with a place of its own for the content of
// uncommitted files, which a card reads for as long as it is open.
func (l Ledger) ForCard() (*gitx.Repo, error) {
	if err := disk.MakeDir(l.store.Dir); err != nil {
		return nil, err
	}
	repo, err := l.repo.Aside(l.standingDir())
	return repo, errors.Join(err, os.Chtimes(l.standingDir(), time.Time{}, time.Now()))
}

// clearStanding deletes what ForCard has kept, once no card can need it.
func (l Ledger) clearStanding() error {
	if time.Since(writtenAt(l.standingDir())) < longestTurn {
		return nil
	}
	return os.RemoveAll(l.standingDir())
}
