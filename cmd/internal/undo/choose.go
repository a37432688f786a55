package undo

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"gitvow/findings/plain"
	"gitvow/gate/keep"
	"gitvow/gate/paths"
	"gitvow/gitx"
)

// Choice says which copies are meant.
type Choice struct {
	Project string
	// Main is the project's main worktree, under which its branches and stashes are kept.
	Main string
	// Everywhere takes in every project's copies.
	Everywhere bool
	// Names are paths, branches, or "stash". None means any.
	Names []string
	// Turn is the number of one turn, LastTurn, or zero for any.
	Turn int
}

// ErrNoCopy reports a name that no listed copy has.
var ErrNoCopy = errors.New("no copy is kept")

// LastTurn is the latest turn of an agent.
const LastTurn = -1

// Open returns the copies that a choice means, as seen from a resolved folder. Records that cannot be read
// are reported in unread, and spare the rest.
func Open(store keep.Store, dir string, choice Choice) (listing Listing, unread, err error) {
	targets := choice.targets(dir)
	inProject := func(origin keep.Origin, c keep.Copy) bool {
		here := origin.Project == choice.Project || paths.Within(c.Path, choice.Project)
		return choice.Everywhere || here || choice.sharesTip(c)
	}
	matched := make([]bool, len(targets))
	named := func(item keep.Item) bool {
		found := len(targets) == 0
		for i, target := range targets {
			if choice.names(target, item.Copy) {
				found, matched[i] = true, true
			}
		}
		return found
	}
	turns, unread := store.Turns()
	listing = Listing{Store: store, Dir: dir}
	number := 0
	for _, turn := range turns {
		numbered := Turn{}
		if slices.ContainsFunc(turn, func(item keep.Item) bool { return inProject(item.Origin, item.Copy) }) {
			number++
			numbered.Number = number
		} else if len(targets) == 0 || choice.Turn != 0 {
			continue
		}
		if choice.Turn == LastTurn && turn.OfAgent() {
			choice.Turn = number
		}
		if choice.Turn != 0 && choice.Turn != number {
			continue
		}
		numbered.folders = foldersOf(turn)
		numbered.Turn = slices.DeleteFunc(turn, func(item keep.Item) bool { return !named(item) })
		if len(numbered.Turn) > 0 {
			listing.Turns = append(listing.Turns, numbered)
		}
	}
	const hint = "'gitvow undo --list' shows what is"
	if choice.Turn > number {
		return listing, unread, fmt.Errorf("nothing is kept from a turn %d; %s", choice.Turn, hint)
	}
	if missing := slices.Index(matched, false); missing >= 0 {
		return listing, unread, fmt.Errorf("%w of %s; %s", ErrNoCopy, plain.Line(choice.Names[missing]), hint)
	}
	return listing, unread, nil
}

// target is a name as it was given, and as a path with and without a symlink at its end followed.
type target struct{ name, path, resolved string }

func (choice Choice) targets(dir string) []target {
	targets := make([]target, len(choice.Names))
	for i, name := range choice.Names {
		path := filepath.Clean(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		entry := filepath.Join(gitx.Resolve(filepath.Dir(path)), filepath.Base(path))
		targets[i] = target{name, entry, gitx.Resolve(path)}
	}
	return targets
}

// names reports whether a target means a copy.
func (choice Choice) names(target target, c keep.Copy) bool {
	if c.Tip == nil {
		return paths.Within(c.Path, target.path) || paths.Within(c.Path, target.resolved)
	}
	if c.Tip.Branch == "" {
		return choice.sharesTip(c) && target.name == "stash"
	}
	return choice.sharesTip(c) && target.name == c.Tip.Branch
}

// sharesTip reports whether a copy is a branch or a stash of the project's repository.
func (choice Choice) sharesTip(c keep.Copy) bool { return c.Tip != nil && c.Path == choice.Main }

func foldersOf(turn keep.Turn) map[string]keep.Copy {
	folders := map[string]keep.Copy{}
	for _, item := range turn {
		if item.Mode.IsDir() {
			folders[item.Path] = item.Copy
		}
	}
	return folders
}

// withFolders returns the copies of some items, and of the folders that
// went with them, so that a file from a private folder comes back into one.
func (l Listing) withFolders(items []keep.Item) []keep.Copy {
	var copies []keep.Copy
	taken := map[string]bool{}
	for _, item := range items {
		copies, taken[item.Key()] = append(copies, item.Copy), true
	}
	for _, turn := range l.Turns {
		for _, item := range items {
			if item.Tip != nil || !item.SameTurn(turn.Turn[0].Origin) {
				continue
			}
			for dir := filepath.Dir(item.Path); !taken[dir] && turn.folders[dir].Mode.IsDir(); dir = filepath.Dir(dir) {
				copies, taken[dir] = append(copies, turn.folders[dir]), true
			}
		}
	}
	return copies
}

// Wanted returns the versions that undo what the listing's turns destroyed, each from the latest turn to lose it.
func (l Listing) Wanted(choice Choice) []keep.Copy {
	var turns []keep.Turn
	for _, turn := range l.Turns {
		// Otherwise, restoring a file twice would take it back out.
		if !turn.Restore() || choice.Turn != 0 {
			turns = append(turns, turn.Turn)
		}
	}
	targets := choice.targets(l.Dir)
	return l.withFolders(slices.DeleteFunc(keep.Best(turns), func(item keep.Item) bool {
		// An edit is taken back only for a file that is asked for by its own name.
		byName := func(t target) bool { return item.Path == t.path || item.Path == t.resolved }
		return item.Edited && !slices.ContainsFunc(targets, byName)
	}))
}

// Forget deletes the listing's copies, and returns how many they were. Unless the choice
// is of one turn, the copies that are not listed yet, from the start of this turn, go too.
func (l Listing) Forget(choice Choice) (int, error) {
	listed := map[string][]keep.Origin{}
	for _, turn := range l.Turns {
		for _, item := range turn.Turn {
			listed[item.Key()] = append(listed[item.Key()], item.Origin)
		}
	}
	everything := choice.Everywhere && choice.Turn == 0 && len(choice.Names) == 0
	targets := choice.targets(l.Dir)
	return l.Store.Forget(func(origin keep.Origin, c keep.Copy) bool {
		if choice.Turn != 0 {
			return slices.ContainsFunc(listed[c.Key()], origin.SameTurn)
		}
		return everything || slices.ContainsFunc(targets, func(t target) bool { return choice.names(t, c) })
	})
}
