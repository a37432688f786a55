package card

import (
	"slices"

	"gitvow/gitx"
)

// Move is a file's way from one path to another. Both ends have the same one.
type Move struct {
	From string     `json:"from"`
	To   string     `json:"to"`
	Old  gitx.Entry `json:"old"`
	New  gitx.Entry `json:"new"`
}

// Moved reports whether the item's path is one end of a move.
func (i Item) Moved() bool { return i.Move.To != "" }

// Paths returns the item's path or, for a move, both of its ends.
func (i Item) Paths() []string {
	if i.Moved() {
		return []string{i.Move.From, i.Move.To}
	}
	return []string{i.Change.Path}
}

// ComesOrGoes reports whether the item's file is added or deleted, and so may be an end of a move.
func (i Item) ComesOrGoes() bool { return i.Change.Old.Exists() != i.Change.New.Exists() }

// MoveFinder returns, for the path that each of a commit's files left, the one that it went to.
type MoveFinder func(*gitx.Objects, []gitx.Change) map[string]string

// PairMoves tells those of one commit's items that are an end of a move where the other end is.
// That may have no finding, so it takes all of the commit's changes.
func PairMoves(items []Item, objects *gitx.Objects, changes []gitx.Change, find MoveFinder) {
	if !slices.ContainsFunc(items, Item.ComesOrGoes) {
		return
	}
	byPath := make(map[string]gitx.Change, len(changes))
	for _, change := range slices.Backward(changes) { // the first of a path counts
		byPath[change.Path] = change
	}
	moves := map[string]Move{}
	for from, to := range find(objects, changes) {
		move := Move{From: from, To: to, Old: byPath[from].Old, New: byPath[to].New}
		moves[from], moves[to] = move, move
	}
	for i, item := range items {
		items[i].Move = moves[item.Change.Path]
	}
}
