package signals

import (
	"slices"

	"gitvow/gitx"
)

// expected is what a reader knows of the commits that it will read next.
type expected struct {
	blobs   []gitx.ObjectID // in the order in which they will be read
	places  map[gitx.ObjectID]int
	ordered int // how many of them have been asked for
	// attributesIn gives, for a commit, a later one that has the same .gitattributes.
	attributesIn map[gitx.ObjectID]gitx.ObjectID
}

// Expect says which commits will be read next, newest first, so that git can send their blobs ahead.
func (r *Reader) Expect(commits []*gitx.Commit) {
	e := expected{places: map[gitx.ObjectID]int{}, attributesIn: map[gitx.ObjectID]gitx.ObjectID{}}
	for _, c := range commits {
		keepsAttributes := len(c.Parents) == 1
		for _, change := range c.Changes {
			keepsAttributes = keepsAttributes && change.Path != attributesFile
			if slices.Contains(r.routeOf(change.Path).kinds, &secrets) { // the kind that reads most files
				e.add(change.New)
				e.add(change.Old)
			}
		}
		if keepsAttributes {
			e.attributesIn[c.Parent()] = e.withSameAttributes(c.ID)
		}
	}
	r.expected = e
}

func (e *expected) add(entry gitx.Entry) {
	_, isListed := e.places[entry.Blob]
	isFile := entry.Mode == gitx.ModeFile || entry.Mode == gitx.ModeExecutable
	if isFile && !isListed {
		e.places[entry.Blob], e.blobs = len(e.blobs), append(e.blobs, entry.Blob)
	}
}

// withSameAttributes returns the commit in which to look up another's .gitattributes. Most share one look-up.
func (e *expected) withSameAttributes(commit gitx.ObjectID) gitx.ObjectID {
	if later, known := e.attributesIn[commit]; known {
		return later
	}
	return commit
}

// orderFrom keeps git some blobs ahead of one that is about to be read, so that it works while they are.
func (r *Reader) orderFrom(blob gitx.ObjectID) {
	const lead, furthest = gitx.MostAtOnce / 2, 8 * gitx.MostAtOnce
	e := &r.expected
	at, isExpected := e.places[blob]
	if !isExpected || at > e.ordered+furthest {
		return
	}
	for e.ordered < min(at+lead, len(e.blobs)) {
		var lacking []gitx.ObjectID
		for ; e.ordered < len(e.blobs) && len(lacking) < gitx.MostAtOnce; e.ordered++ {
			if _, isKnown := r.known(e.blobs[e.ordered]); !isKnown {
				lacking = append(lacking, e.blobs[e.ordered])
			}
		}
		r.order(lacking)
	}
}
