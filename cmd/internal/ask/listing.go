package ask

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/card"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gitx"
)

// List is all that waits for a person in a repository, or outside any.
// The worktree's own findings are numbered first, then those of the others, and last the calls.
type List struct {
	Worktree // whose Repo may be nil
	Findings Question
	// OfStop means that the Findings are those of a stopped commit.
	OfStop bool
	// Others has the findings of each other worktree that has any.
	Others []Question
	Calls  []Question
}

// Cards returns the card of each worktree, and one that holds all the calls.
func (l List) Cards() []card.Card {
	cards := []card.Card{l.Findings.Card}
	for _, q := range l.Others {
		cards = append(cards, q.Card)
	}
	var calls card.Card
	for _, q := range l.Calls {
		calls.Items = append(calls.Items, q.Card.Items...)
	}
	return append(cards, calls)
}

// Items returns what waits, in the order of its numbers.
func (l List) Items() (items []card.Item) {
	for _, c := range l.Cards() {
		items = append(items, c.Items...)
	}
	return items
}

// listing is what a person was last shown of a List, which is what their numbers mean.
type listing struct {
	Head  gitx.ObjectID `json:"head,omitempty"`
	Items []listed      `json:"items"`
}

type listed struct {
	Key     string     `json:"key"`
	Title   string     `json:"title"`
	Version gitx.Entry `json:"version,omitzero"` // of its file
	Decided bool       `json:"decided,omitempty"`
}

func (l List) listings() disk.Table[listing] {
	if l.Gate.Home == "" && l.Repo != nil {
		return disk.Table[listing]{Dir: filepath.Join(l.store().Dir, "listed")}
	}
	return disk.Table[listing]{Dir: filepath.Join(disk.UserDir(l.Gate.Home), "listed")}
}

func (l List) file() disk.File[listing] {
	if l.Repo == nil {
		return l.listings().At("")
	}
	return l.listings().At(l.Repo.Root)
}

func (l List) listing() listing {
	var now listing
	if l.Repo != nil {
		now.Head, _ = l.Repo.CommitID("HEAD") // none before the first commit
	}
	for _, item := range l.Items() {
		now.Items = append(now.Items, listed{Key: item.Key(), Title: item.Title(), Version: item.Change.New})
	}
	return now
}

// Shown notes that the person has been shown the list.
func (l List) Shown() error {
	if len(l.Items()) == 0 {
		return l.file().Delete()
	}
	return errors.Join(l.file().Save(l.listing()), l.listings().Expire(time.Now().Add(-findings.Retention)))
}

// lastShown returns the listing that the person's numbers mean, and whether they were shown it. One that
// they have decided in full ends with the next commit, after which a stopped commit's own numbers hold.
func (l List) lastShown() (listing, bool, error) {
	now := l.listing()
	last, found, err := l.file().Load()
	undecided := slices.ContainsFunc(last.Items, func(it listed) bool { return !it.Decided })
	done := !undecided && last.Head != now.Head
	if !found || done {
		return now, false, err
	}
	return last, true, nil
}

// All is the number that stands for every item.
const All = -1

// Decide gives a reply to the item that was last listed under a number, or to All that were listed, and returns
// the items with their answers. It refuses if what it would answer is no longer as the person saw it.
func (l List) Decide(number int, reply findings.Reply, name string) ([]card.Item, error) {
	last, shown, err := l.lastShown()
	if err != nil {
		return nil, err
	}
	chosen, err := l.choose(last, number)
	if err != nil {
		return nil, err
	}
	indexes, others := indexesOf(l.Findings, chosen), l.Others
	if number == All && !shown { // nobody means the findings of a worktree that they have not heard of
		others = nil
	}
	others = lists.Where(others, func(q Question) bool { return len(indexesOf(q, chosen)) > 0 })
	calls := lists.Where(l.Calls, func(q Question) bool { return chosen[q.Card.Items[0].Key()] })
	// While a stopped commit has open findings the person means those, and may not have seen a call.
	meansCommit := len(indexes) > 0 && l.OfStop && len(l.Findings.Card.Unanswered()) > 0
	if reply.Choice == findings.Refer && len(indexes)+len(others) == 0 {
		return nil, errors.New("a waiting call cannot be referred; accept or decline it")
	}
	if reply.Choice == findings.Refer || meansCommit {
		calls = nil
	}

	var decided []card.Item
	for _, q := range append([]Question{l.Findings}, others...) {
		answered, err := q.Decide(reply, name, indexesOf(q, chosen)...)
		if err != nil {
			return decided, err
		}
		for _, i := range indexesOf(q, chosen) {
			decided = append(decided, answered.Card.Items[i])
		}
	}
	for _, q := range calls {
		if q, err = q.Decide(reply, "", 0); err != nil {
			break
		}
		decided = append(decided, q.Card.Items[0])
	}
	// An answered call leaves the list, so the numbers must be held still even if nobody asked to see them.
	if shown || len(l.Calls) > len(calls) {
		err = errors.Join(err, l.file().Save(last.with(decided)))
	}
	return decided, err
}

func indexesOf(q Question, keys lists.Set) (indexes []int) {
	for i, item := range q.Card.Items {
		if keys[item.Key()] {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (last listing) with(decided []card.Item) listing {
	keys := keysOf(decided)
	for i, it := range last.Items {
		last.Items[i].Decided = it.Decided || keys[it.Key]
	}
	return last
}

func keysOf(items []card.Item) lists.Set { return lists.SetBy(items, card.Item.Key) }

// choose returns the keys that a number stands for.
func (l List) choose(last listing, number int) (lists.Set, error) {
	meant := last.Items
	switch {
	case len(l.Items()) == 0:
		return nil, errors.New("no open findings")
	case number > len(meant), number == 0:
		return nil, fmt.Errorf("no finding %d; the card has %s, which 'gitvow decisions' lists",
			number, plain.Count(len(meant), "finding"))
	case number != All:
		meant = meant[number-1 : number]
	}
	waiting, chosen := keysOf(l.Items()), lists.Set{}
	var gone, stale []listed
	for _, it := range meant {
		switch {
		case waiting[it.Key]:
			chosen[it.Key] = true
		case it.Decided:
			gone = append(gone, it)
		default:
			stale = append(stale, it)
		}
	}
	if len(stale) > 0 || len(chosen) == 0 {
		return nil, l.changedSince(last, append(stale, gone...))
	}
	return chosen, nil
}

// changedSince tells how the list differs from what the person saw. It does not count as showing
// them the list, or the next decide on the same line would answer for what they have not read.
func (l List) changedSince(last listing, stale []listed) error {
	const mostLines = 40
	diffs, done := l.Findings.diffs()
	defer done()
	items, known := l.Items(), lists.SetBy(last.Items, func(it listed) string { return it.Key })
	var lines []string
	for _, was := range stale {
		i := slices.IndexFunc(items, func(item card.Item) bool { return item.Call == nil && item.Title() == was.Title })
		if i < 0 {
			lines = append(lines, was.Title+": no longer on the card")
			continue
		}
		since := items[i]
		known[since.Key()] = true
		since.Change.Old, since.Move = was.Version, card.Move{}
		lines = append(lines, was.Title+": changed")
		for _, line := range since.Preview(diffs).Lines() {
			lines = append(lines, "  "+line)
		}
	}
	for _, item := range items {
		if !known[item.Key()] {
			lines = append(lines, item.Title()+": new")
		}
	}
	if len(lines) > mostLines {
		lines = append(lines[:mostLines], "... and "+plain.Count(len(lines)-mostLines, "more line"))
	}
	return fmt.Errorf("nothing was answered, because this is not what was last listed:\n  %s\n"+
		"Run 'gitvow decisions' to see what waits now", strings.Join(lines, "\n  "))
}
