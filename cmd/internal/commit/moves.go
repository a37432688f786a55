package commit

import (
	"slices"

	"gitvow/card"
	"gitvow/gate/signals"
	"gitvow/gitx"
)

// markMoves tells the items that are an end of a move where the other is, which may have no finding.
func markMoves(items []card.Item, objects *gitx.Objects, changes []gitx.Change) {
	comesOrGoes := func(it card.Item) bool { return it.Change.Old.Exists() != it.Change.New.Exists() }
	if !slices.ContainsFunc(items, comesOrGoes) {
		return
	}
	byPath := make(map[string]gitx.Change, len(changes))
	for _, change := range slices.Backward(changes) { // the first of a path counts
		byPath[change.Path] = change
	}
	moves := map[string]card.Move{}
	for from, to := range signals.Moves(objects, changes) {
		move := card.Move{From: from, To: to, Old: byPath[from].Old, New: byPath[to].New}
		moves[from], moves[to] = move, move
	}
	for i, it := range items {
		items[i].Move = moves[it.Change.Path]
	}
}
