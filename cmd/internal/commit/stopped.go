package commit

import (
	"errors"
	"slices"
	"time"

	"gitvow/card"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// stop is the card of a commit that is waiting or was stopped. There is one for
// each agent session and one for the person. Its replies live in the store.
type stop struct {
	Card card.Card     `json:"card"`
	Root string        `json:"root"`
	Head gitx.ObjectID `json:"head,omitempty"`
	At   time.Time     `json:"at"`
	// ByAgent tells a person's stop from that of an agent whose shell does not name its session.
	ByAgent bool `json:"by_agent,omitempty"`
	// Providers names those that were allowed to run.
	Providers []string `json:"providers,omitempty"`
}

func providerNames(p *policy.Policy) []string {
	var names []string
	for _, provider := range p.Providers() {
		names = append(names, provider.Name)
	}
	return names
}

const stopsFolder = "stopped"

func (f Flow) stops() disk.Table[stop] { return table[stop](f, stopsFolder) }

func (f Flow) saveStop(s stop) error {
	return disk.Locked(f.store().Dir, func() error { return f.stops().At(s.Card.Session).Save(s) })
}

// withdraw takes the findings that a commit has settled off the stopped cards.
func (f Flow) withdraw(settled lists.Set) error {
	return disk.Locked(f.store().Dir, func() error {
		stops, err := f.stops().All()
		for _, s := range stops {
			left := lists.Where(s.Card.Items, func(it card.Item) bool { return !settled[it.Finding.Text] })
			if file := f.stops().At(s.Card.Session); len(left) == 0 || s.Card.Session == f.Session {
				err = errors.Join(err, file.Delete())
			} else if len(left) < len(s.Card.Items) {
				s.Card.Items = left
				err = errors.Join(err, file.Save(s))
			}
		}
		return errors.Join(err, f.stops().Expire(time.Now().Add(-findings.Retention)))
	})
}

// cardOf returns the card for items. It leaves out what is only observed or was
// settled about some other form of the change, and asks afresh about whatever was refused before since.
func (f Flow) cardOf(items []item, p *policy.Policy, since time.Time) (card.Card, error) {
	var shown []card.Item
	for _, it := range items {
		if _, answered := it.exact(); answered || !it.settled() {
			shown = append(shown, it.Holding(it.standing(strict(p), since)))
		}
	}
	c, err := card.Build(f.Repo, shown)
	c.Strict = strict(p)
	return c, err
}

// standing returns the answer that a card put up at since shows for the item, or the zero Answer.
func (it item) standing(strict bool, since time.Time) findings.Answer {
	answer, _ := it.exact()
	if it.stoppedBy(answer, strict) && answer.At.Before(since) {
		return findings.Answer{}
	}
	return answer
}

// Stopped returns the card of the commit that stopped last, with the replies so
// far. A card lapses when one of its changes is no longer there to commit.
func (f Flow) Stopped() (card.Card, bool, error) {
	stops, err := f.stops().All()
	if err != nil {
		return card.Card{}, false, err
	}
	slices.SortFunc(stops, func(a, b stop) int { return b.At.Compare(a.At) })
	for _, s := range stops {
		if f.Session != "" && (!s.ByAgent || s.Card.Session != "" && s.Card.Session != f.Session) {
			continue
		}
		stands, err := f.stands(s)
		if err != nil {
			return card.Card{}, false, err
		}
		if stands {
			c, _, err := f.current(s)
			if err == nil {
				c, err = f.forUser(c)
			}
			return c, err == nil, err
		}
	}
	return card.Card{}, false, nil
}

// forUser names a stopped card after whoever now answers it. The shell in which
// it stopped may have given git another identity, or hidden the user's.
func (f Flow) forUser(c card.Card) (card.Card, error) {
	user, err := f.Repo.User()
	c.By = findings.Who(user)
	return c, err
}

// current returns a stop's card with the replies so far, and the answers that hold them.
func (f Flow) current(s stop) (card.Card, []findings.Answer, error) {
	c := s.Card
	c.Items = slices.Clone(c.Items)
	var answers []findings.Answer
	for i, shown := range c.Items {
		said, err := f.store().AnswersTo(shown.Finding)
		if err != nil {
			return c, nil, err
		}
		answer := item{Item: shown, said: said}.standing(c.Strict, s.At)
		if c.Items[i] = shown.Holding(answer); answer.Choice != "" {
			answers = append(answers, answer)
		}
	}
	return c, answers, nil
}

// stands reports whether each change on a stop's card is still to be committed, from the index or the worktree.
func (f Flow) stands(s stop) (bool, error) {
	if s.Card.Branch != f.Repo.Branch() || f.trustChanged(s) {
		return false, nil
	}
	missing := lists.Where(s.Card.Items, func(it card.Item) bool { return it.Change.Path != "" })
	if len(missing) == 0 {
		return true, nil
	}
	var paths []string
	for _, it := range missing {
		paths = append(paths, it.Change.Path)
	}
	if head, _ := f.Repo.CommitID("HEAD"); head != s.Head { // none before the first commit
		dirty, err := f.Repo.Dirty(paths...)
		if uncommitted := lists.SetOf(dirty); slices.ContainsFunc(paths, func(path string) bool { return !uncommitted[path] }) {
			return false, err
		}
	}
	files, err := f.Repo.Staged("")
	if missing = absentFrom(files, missing); err != nil || len(missing) == 0 {
		return err == nil, err
	}
	files, err = f.Repo.Standing("", paths)
	return err == nil && len(absentFrom(files, missing)) == 0, err
}

// trustChanged reports whether a card tells of a provider that did not run, and others would run now.
func (f Flow) trustChanged(s stop) bool {
	if !slices.ContainsFunc(s.Card.Items, func(it card.Item) bool { return it.Finding.Kind == findings.KindUnchecked }) {
		return false
	}
	p, err := f.Gate.Policy(f.Repo)
	return err == nil && !slices.Equal(providerNames(p), s.Providers)
}

func absentFrom(files []gitx.Change, items []card.Item) []card.Item {
	versions := make(map[string]gitx.Entry, len(files))
	for _, file := range files {
		versions[file.Path] = file.New
	}
	return lists.Where(items, func(it card.Item) bool { return versions[it.Change.Path] != it.Change.New })
}
