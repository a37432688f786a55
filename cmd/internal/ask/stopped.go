package ask

import (
	"errors"
	"path/filepath"
	"slices"
	"time"

	"gitvow/card"
	"gitvow/cmd/internal/lists"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gate"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// Worktree is where findings wait for a commit.
type Worktree struct {
	Gate *gate.Gate
	Repo *gitx.Repo
}

func (w Worktree) store() findings.Store { return findings.StoreOf(w.Repo) }

// Stop is the card of a commit that is waiting or was stopped. A worktree has one for each agent
// session and one for the person, and another for each that asks about history. Its answers live in the store.
type Stop struct {
	Card card.Card     `json:"card"`
	Root string        `json:"root"`
	Head gitx.ObjectID `json:"head,omitempty"`
	At   time.Time     `json:"at"`
	// ByAgent tells a person's stop from that of an agent whose shell does not name its session.
	ByAgent bool `json:"by_agent,omitempty"`
	// Providers names those that were allowed to run.
	Providers []string `json:"providers,omitempty"`
}

func (s Stop) key() string { return stopKey(s.Card) }

func stopKey(c card.Card) string {
	if c.Committed {
		return "history " + c.Session
	}
	return c.Session
}

// belongsTo reports whether a stop may be an agent session's own.
func (s Stop) belongsTo(session string) bool {
	sameOrUnnamed := s.Card.Session == session || s.Card.Session == ""
	return s.ByAgent && sameOrUnnamed
}

func stopsIn(repo *gitx.Repo) disk.Table[Stop] {
	return disk.Table[Stop]{Dir: filepath.Join(findings.StoreOf(repo).Dir, "stopped")}
}

func providerNames(p *policy.Policy) []string {
	var names []string
	for _, provider := range p.Providers() {
		names = append(names, provider.Name)
	}
	return names
}

func (w Worktree) question(c card.Card, since time.Time) Question {
	id := "card " + w.Repo.Root
	if c.Committed {
		id = "history " + w.Repo.Root
	}
	return Question{Card: c, id: id, keeper: storedAnswers{w, c, since}, repo: w.Repo}
}

// Question returns a card's question for the user, with its answers so far. Whatever
// was refused before since is asked afresh.
func (w Worktree) Question(c card.Card, since time.Time) (Question, error) {
	q, err := w.question(c, since).current()
	if err != nil {
		return q, err
	}
	return q.by(gitx.PersonsShell)
}

// PutUp leaves a commit's card where every way of answering finds it, and returns its question.
func (w Worktree) PutUp(s Stop, p *policy.Policy) (Question, error) {
	q, err := w.Question(s.Card, s.At)
	if err != nil {
		return q, err
	}
	if s.ByAgent { // a sandbox may forbid this, and the worktree's own record is enough there
		_ = session.Of(w.Gate.Home, s.Card.Session).NoteStop(w.Repo.Root)
	}
	s.Card, s.Root, s.Providers = q.Card, w.Repo.Root, providerNames(p)
	return q, disk.Locked(w.store().Dir, func() error { return stopsIn(w.Repo).At(s.key()).Save(s) })
}

// LastStop returns the one that a session's commit, or for "" the person's, last put up. It may be zero.
func (w Worktree) LastStop(session string) (Stop, error) {
	s, _, err := stopsIn(w.Repo).At(session).Load()
	return s, err
}

// ClearPhone withdraws what an earlier try at a commit has left on the phone.
func (w Worktree) ClearPhone() {
	if line, ok, _ := OpenLine(w.Gate); ok { // Reach tells of a phone that cannot be used
		line.withdraw(w.question(card.Card{}, time.Time{}))
	}
}

// Withdraw ends the stop of a session that has committed, and takes the findings that it settled off the others.
func (w Worktree) Withdraw(session string, settled lists.Set) error {
	stops := stopsIn(w.Repo)
	return disk.Locked(w.store().Dir, func() error {
		all, err := stops.All()
		for _, s := range all {
			file := stops.At(s.key())
			left := lists.Where(s.Card.Items, func(it card.Item) bool { return !settled[it.Finding.Text] })
			if len(left) == 0 || s.Card.Session == session {
				err = errors.Join(err, file.Delete())
			} else if len(left) < len(s.Card.Items) {
				s.Card.Items = left
				err = errors.Join(err, file.Save(s))
			}
		}
		return errors.Join(err, stops.Expire(time.Now().Add(-findings.Retention)))
	})
}

// Stopped returns the question of the commit that stopped last. With a session,
// it passes over the commits of the person and of other sessions.
func (w Worktree) Stopped(session string) (Question, bool, error) {
	return w.latest(session, func(s Stop) bool { return !s.Card.Committed })
}

func (w Worktree) latest(session string, wanted func(Stop) bool) (Question, bool, error) {
	stops, err := stopsIn(w.Repo).All()
	if err != nil {
		return Question{}, false, err
	}
	slices.SortFunc(stops, func(a, b Stop) int { return b.At.Compare(a.At) })
	for _, s := range stops {
		ofAnother := session != "" && !s.belongsTo(session)
		if ofAnother || !wanted(s) {
			continue
		}
		q, stands, err := w.reopen(s)
		if stands || err != nil {
			return q, stands, err
		}
	}
	return Question{}, false, nil
}

// reopen returns a stop's question, if it stands. That is named after whoever now answers
// it, since the shell in which it stopped may have given git another identity.
func (w Worktree) reopen(s Stop) (Question, bool, error) {
	s.Card.Items = w.unlifted(s.Card.Items)
	if stands, err := w.stands(s); !stands || len(s.Card.Items) == 0 {
		return Question{}, false, err
	}
	q, err := w.Question(s.Card, s.At)
	return q, err == nil, err
}

// unlifted leaves out the items whose rules the person has lifted since their card went up.
func (w Worktree) unlifted(items []card.Item) []card.Item {
	own := w.Gate.Loader().WithAllowed(&policy.Policy{}, w.Repo)
	return lists.Where(items, func(it card.Item) bool {
		return !it.Liftable || !own.ExceptsAll(it.Finding.Rules(), it.Paths())
	})
}

// stands reports whether each change on a stop's card is still to be committed, from the index or the worktree.
// One about history stands until the branch moves.
func (w Worktree) stands(s Stop) (bool, error) {
	if s.Card.Branch != w.Repo.Branch() || w.trustChanged(s) {
		return false, nil
	}
	head, _ := w.Repo.CommitID("HEAD") // none before the first commit
	if s.Card.Committed {
		return head == s.Head, nil
	}
	inFiles := lists.Where(s.Card.Items, func(it card.Item) bool { return it.Change.Path != "" })
	if len(inFiles) == 0 {
		return true, nil
	}
	var paths []string
	for _, it := range inFiles {
		paths = append(paths, it.Change.Path)
	}
	if head != s.Head {
		dirty, err := w.Repo.Dirty(paths...)
		uncommitted := lists.SetOf(dirty)
		if slices.ContainsFunc(paths, func(path string) bool { return !uncommitted[path] }) {
			return false, err
		}
	}
	staged, err := w.Repo.Staged("")
	unstaged := absentFrom(staged, inFiles)
	if err != nil || len(unstaged) == 0 {
		return err == nil, err
	}
	files, err := w.Repo.Standing("", paths)
	return err == nil && len(absentFrom(files, unstaged)) == 0, err
}

// trustChanged reports whether a card tells of a provider that did not run, and others would run now.
func (w Worktree) trustChanged(s Stop) bool {
	unchecked := func(it card.Item) bool { return it.Finding.Kind == findings.KindUnchecked }
	if !slices.ContainsFunc(s.Card.Items, unchecked) {
		return false
	}
	p, err := w.Gate.Policy(w.Repo)
	return err == nil && !slices.Equal(providerNames(p), s.Providers)
}

func absentFrom(files []gitx.Change, items []card.Item) []card.Item {
	versions := make(map[string]gitx.Entry, len(files))
	for _, file := range files {
		versions[file.Path] = file.New
	}
	return lists.Where(items, func(it card.Item) bool { return versions[it.Change.Path] != it.Change.New })
}
