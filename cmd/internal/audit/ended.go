package audit

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"gitvow/cmd/internal/lists"
	"gitvow/gitx"
)

// mostToFollow bounds the changes that are read again against later versions of their files.
// A quarter has fewer, and an audit of years would otherwise take several times as long.
const mostToFollow = 500

// trail is a change, and the later edits of its file that may have undone it.
type trail struct {
	item  *Item
	life  *Life
	edits []edit
}

// findEnds finds the landing that undid each change, if one did. Exceptions are followed first, then the newest.
func (h historian) findEnds(ctx context.Context, items []*Item) error {
	settled := func(item *Item) bool { return item.Status.Settled() }
	byPath, followed := map[string][]trail{}, 0
	for _, item := range slices.Concat(slices.DeleteFunc(slices.Clone(items), settled), lists.Where(items, settled)) {
		life, path := h.history.Lives[item], item.Change.Path
		if item.Undone {
			life.Ended = life.Landed
			continue
		}
		later := h.line.editsFrom(life.Landed.number+1, path)
		if len(later) == 0 || !item.exact() {
			continue
		}
		// Deleting a new file may be moving it, which only reading can tell.
		mayHaveMoved := !item.Change.Old.Exists() && item.Finding.ByContent()
		returns := slices.IndexFunc(later, func(e edit) bool { return e.New == item.Change.Old })
		if returns >= 0 && !mayHaveMoved {
			life.Ended, later = later[returns].landing, later[:returns]
		}
		switch {
		case len(later) == 0:
		case followed == mostToFollow:
			h.history.Unread++
		default:
			followed++
			byPath[path] = append(byPath[path], trail{item, life, later})
		}
	}

	// One file's trails go to one reader, since they pass through the same versions.
	files := make(chan []trail, len(byPath))
	mostFirst := func(a, b []trail) int { return len(b) - len(a) } // so that no reader is left with a long one
	for _, trails := range slices.SortedFunc(maps.Values(byPath), mostFirst) {
		files <- trails
	}
	close(files)
	defer collectLess()()
	failures := make([]error, readers())
	var running sync.WaitGroup
	for i := range failures {
		running.Go(func() { failures[i] = h.follow(ctx, files) })
	}
	running.Wait()
	return errors.Join(failures...)
}

// follow ends the lives of the changes that it finds undone.
func (h historian) follow(ctx context.Context, files <-chan []trail) (err error) {
	defer guard(&err)
	a := newAuditor(h.repo, h.Request) // its own, since each trail has its era's policy
	a.unreachable, a.library = h.unreachable, h.library
	defer a.close()
	r := a.newReader()
	defer r.close()
	sizes := h.repo.Offline().Sizes()
	defer sizes.Close()
	for trails := range files {
		for _, t := range trails {
			a.Policy = t.life.Era.Policy
			end, err := r.firstWithout(ctx, sizes, t.item, t.edits)
			if err != nil {
				return err
			}
			if end < len(t.edits) {
				t.life.Ended = t.edits[end].landing
			}
		}
	}
	return nil
}

// firstWithout returns the index of the first edit after which an item's change is gone, or else their number.
func (r *reader) firstWithout(ctx context.Context, sizes *gitx.Sizes, item *Item, edits []edit) (int, error) {
	for i, e := range edits {
		reverts, err := r.reverts(sizes, e.Change, item.Change)
		if err != nil {
			return 0, err
		}
		if reverts {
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

// reverts reports whether a later change has the opposite digest of an earlier one.
// It then takes away as many bytes as that added, which is far quicker to learn.
func (r *reader) reverts(sizes *gitx.Sizes, later, earlier gitx.Change) (bool, error) {
	if !later.New.Exists() { // a file that goes altogether may have moved
		return false, nil
	}
	grew, knowsEarlier := sizes.Growth(earlier)
	grows, knowsLater := sizes.Growth(later)
	if knowsEarlier && knowsLater && grows != -grew {
		return false, nil
	}
	first, err := r.measure(earlier)
	if err != nil {
		return false, err
	}
	second, err := r.measure(later)
	return first.Digest != 0 && second.Digest == -first.Digest, err
}
