package audit

import (
	"context"
	"slices"

	"gitvow/cmd/internal/lists"
)

// mostToFollow bounds the changes that are read again against later versions of their files.
// A quarter has fewer, and an audit of years would otherwise take several times as long.
const mostToFollow = 500

// findEnds finds the landing that undid each change, if one did. Exceptions are followed first, then the newest.
func (h historian) findEnds(ctx context.Context, items []*Item) error {
	r := h.newReader()
	defer r.close()
	settled := func(item *Item) bool { return item.Status.Settled() }
	followed := 0
	for _, item := range slices.Concat(slices.DeleteFunc(slices.Clone(items), settled), lists.Where(items, settled)) {
		life := h.history.Lives[item]
		if item.Undone {
			life.Ended = life.Landed
			continue
		}
		later := h.line.editsFrom(life.Landed.number+1, item.Change.Path)
		if len(later) == 0 || !item.exact() {
			continue
		}
		// Deleting a new file may be moving it, which only reading can tell.
		mayHaveMoved := !item.Change.Old.Exists() && item.Finding.ByContent()
		end := slices.IndexFunc(later, func(e edit) bool { return e.New == item.Change.Old })
		if end < 0 || mayHaveMoved {
			end = len(later)
		}
		switch {
		case end == 0:
		case followed == mostToFollow:
			h.history.Unread++
		default:
			followed++
			h.judgeUnder(life.Era)
			var err error
			if end, err = r.firstWithout(ctx, item, later[:end]); err != nil {
				return err
			}
		}
		if end < len(later) {
			life.Ended = later[end].landing
		}
	}
	return nil
}

// firstWithout returns the index of the first edit after which an item's change is gone, or else their number.
func (r *reader) firstWithout(ctx context.Context, item *Item, edits []edit) (int, error) {
	measured, err := r.measure(item.Change)
	if err != nil {
		return 0, err
	}
	for i, e := range edits {
		other, err := r.measure(e.Change)
		if err != nil {
			return 0, err
		}
		// The opposite digest is a revert's. A file that goes altogether may have moved.
		reverts := measured.Digest != 0 && other.Digest == -measured.Digest
		if reverts && e.New.Exists() {
			edits = edits[:i]
			break
		}
	}
	if !item.Finding.ByContent() {
		return len(edits), nil
	}
	// Most changes last, so the latest version is tried first. Only then is the end sought, by halves.
	low, end := 0, len(edits)
	for at := end - 1; low < end; at = (low + end) / 2 {
		gone, err := r.goneBy(ctx, item, edits[at].landing.Commit, edits[at].New)
		if err != nil {
			return 0, err
		}
		if gone {
			end = at
		} else {
			low = at + 1
		}
	}
	return end, nil
}
