package signals

import (
	"sync"

	"gitvow/gitx"
)

// cache keeps something of the blobs used lately, since in a history one commit's old version is the next one's new.
// It holds two generations, and drops the older when the newer has filled its room.
type cache[T any] struct {
	room         int // in bytes of text
	newer, older map[gitx.ObjectID]sized[T]
	size         int // of the newer ones
}

// overhead is what an entry counts for, beside its text.
const overhead = 200

type sized[T any] struct {
	value T
	size  int
}

func (c *cache[T]) get(blob gitx.ObjectID) (T, bool) {
	known, found := c.newer[blob]
	if found {
		return known.value, true
	}
	known, found = c.older[blob]
	if found {
		c.put(blob, known.value, known.size)
	}
	return known.value, found
}

// take is get, and leaves nothing behind.
func (c *cache[T]) take(blob gitx.ObjectID) (T, bool) {
	value, found := c.get(blob)
	if found {
		c.size -= c.newer[blob].size + overhead
		delete(c.newer, blob)
		delete(c.older, blob)
	}
	return value, found
}

func (c *cache[T]) put(blob gitx.ObjectID, value T, size int) {
	if c.newer == nil || c.size > c.room {
		c.older, c.newer, c.size = c.newer, map[gitx.ObjectID]sized[T]{}, 0
	}
	c.newer[blob] = sized[T]{value, size}
	c.size += size + overhead
}

// memo keeps what is worked out from short texts alone, such as paths. It is safe for concurrent use.
type memo[T any] struct {
	mu    sync.Mutex
	known map[string]T
}

func (m *memo[T]) get(text string, work func(text string) T) T {
	const mostKept = 50_000
	m.mu.Lock()
	value, isKnown := m.known[text]
	m.mu.Unlock()
	if isKnown {
		return value
	}
	value = work(text)
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil || len(m.known) == mostKept {
		m.known = map[string]T{}
	}
	m.known[text] = value
	return value
}

// result names one thing that is worked out from a blob at a path.
type result struct{ what, path string }

// results are what remember has kept of one blob. One reader at a time has them, so they need no lock.
type results map[result]any

// remember does some work on a version once, for as long as the library keeps its results.
// The work may depend only on the version's path and text, and nobody may change what it returns.
func remember[T any](v *version, what string, work func() T) T {
	if v.text() == "" || v.entry.Blob == "" {
		return work()
	}
	kept, key := v.commit.reader.borrow(v.entry.Blob, len(v.text())), result{what, v.path}
	if known, found := kept[key]; found {
		return known.(T)
	}
	worked := work()
	kept[key] = worked
	return worked
}

// borrow takes the results of a blob of some size out of the library, until giveBack.
func (r *Reader) borrow(blob gitx.ObjectID, size int) results {
	if held, isHeld := r.borrowed[blob]; isHeld {
		return held.value
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	kept, found := r.results.take(blob)
	if !found {
		kept = results{}
	}
	r.borrowed[blob] = sized[results]{kept, size}
	return kept
}

// giveBack ends the reading of a commit. The next change to one of its files may fall to another reader.
func (r *Reader) giveBack() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for blob, held := range r.borrowed {
		r.results.put(blob, held.value, held.size)
	}
	clear(r.borrowed)
}
