package signals

import "gitvow/gitx"

// cache keeps the blobs read lately, since in a history one commit's old version is the next one's new.
type cache struct {
	newer, older map[gitx.ObjectID]*cached
	size         int // of the newer ones
}

// cached is a blob, and what remember has kept of it.
type cached struct {
	*content
	results map[result]any
}

// result names one thing that is worked out from a blob at a path.
type result struct{ what, path string }

func (c *cache) get(blob gitx.ObjectID) *content {
	if known := c.newer[blob]; known != nil {
		return known.content
	}
	known := c.older[blob]
	if known == nil {
		return nil
	}
	c.keep(blob, known)
	return known.content
}

func (c *cache) put(blob gitx.ObjectID, read *content) { c.keep(blob, &cached{content: read}) }

func (c *cache) keep(blob gitx.ObjectID, one *cached) {
	const generation, overhead = 4 << 20, 200
	if c.newer == nil || c.size > generation {
		c.older, c.newer, c.size = c.newer, map[gitx.ObjectID]*cached{}, 0
	}
	c.newer[blob] = one
	c.size += len(one.text) + overhead
}

// remember does some work on a version once, for as long as its blob is cached.
// The work may depend only on the version's path and text, and nobody may change what it returns.
func remember[T any](v *version, what string, work func() T) T {
	if v.text() == "" || v.entry.Blob == "" {
		return work()
	}
	texts := &v.commit.reader.texts
	if texts.get(v.entry.Blob) == nil {
		texts.put(v.entry.Blob, v.content())
	}
	one, key := texts.newer[v.entry.Blob], result{what, v.path}
	if known, found := one.results[key]; found {
		return known.(T)
	}
	if one.results == nil {
		one.results = map[result]any{}
	}
	worked := work()
	one.results[key] = worked
	return worked
}
