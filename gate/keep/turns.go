package keep

import (
	"slices"
	"strings"
	"time"
)

// Item is a copy with its origin.
type Item struct {
	Origin
	Copy
}

// Turn is the copies from one turn of an agent, or from one restore, in the order in which they were made.
type Turn []Item

// Restore reports whether the copies are of what a restore overwrote.
func (t Turn) Restore() bool { return !t.OfAgent() && t[0].Call != "" }

// OfAgent reports whether the turn is an agent's, and not a restore or the time between two turns.
func (t Turn) OfAgent() bool { return t[0].Agent != "" }

// SameTurn reports whether two origins are in one turn.
func (o Origin) SameTurn(other Origin) bool { return o.turnKey() == other.turnKey() }

type turnKey struct {
	session string
	began   int64
}

func (o Origin) turnKey() turnKey { return turnKey{o.Session, o.Turn.UnixNano()} }

// Key is the same for all the versions of one thing.
func (c Copy) Key() string {
	if c.Tip != nil {
		return c.Path + "\x00" + c.Tip.Branch + "\x00" + string(c.Tip.Commit)
	}
	if c.StagedIn != "" {
		return c.Path + "\x00"
	}
	return c.Path
}

func (c Copy) version() string { return c.Key() + c.Mode.String() + strings.Join(c.objects(), " ") }

// Turns returns the copies by turn, the latest first. A turn lists each version once.
func (s Store) Turns() ([]Turn, error) {
	type version struct {
		turn    turnKey
		content string
	}
	all, err := s.batches(time.Time{})
	var turns []Turn
	turnAt, versionAt := map[turnKey]int{}, map[version]int{}
	for _, b := range all {
		for _, c := range b.Copies {
			if c.Guessed && s.State(c) == InPlace {
				continue
			}
			at, known := turnAt[b.turnKey()]
			if !known {
				at, turnAt[b.turnKey()], turns = len(turns), len(turns), append(turns, nil)
			}
			v := version{b.turnKey(), c.version()}
			if earlier, repeated := versionAt[v]; repeated {
				turns[at][earlier].Edited = turns[at][earlier].Edited && c.Edited
				continue
			}
			versionAt[v], turns[at] = len(turns[at]), append(turns[at], Item{b.Origin, c})
		}
	}
	slices.Reverse(turns)
	return turns, err
}

// Best picks one version of each thing from turns that are sorted latest first: the one that undoes its latest loss.
// Versions from before a mere edit count only for a thing that was never destroyed.
func Best(turns []Turn) []Item {
	var best []Item
	at := map[string]int{}
	for _, turn := range turns {
		for _, item := range turn {
			i, known := at[item.Key()]
			if !known {
				at[item.Key()], best = len(best), append(best, item)
			} else if item.betterThan(best[i]) {
				best[i] = item
			}
		}
	}
	// A staged version is out of date beside a later turn's version of the file.
	return slices.DeleteFunc(slices.Clone(best), func(item Item) bool {
		file, known := at[item.Path]
		return item.StagedIn != "" && known && best[file].Turn.After(item.Turn)
	})
}

// betterThan compares an item with one from a later turn, or from earlier in its own.
func (item Item) betterThan(other Item) bool {
	switch {
	case item.Edited != other.Edited:
		return other.Edited
	case !item.SameTurn(other.Origin):
		return false
	case item.Persons != other.Persons:
		return item.Persons
	case item.Call == "":
		return false // a call's copy has the edits that came before it
	}
	// The person's work is in the version before the first call, and the agent's in that before the last.
	return !item.Persons || other.Call == ""
}
