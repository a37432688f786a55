package signals

import "gitvow/gitx"

// cache keeps the blobs read lately, since in a history one commit's old version is the next one's new.
type cache struct {
	newer, older map[gitx.ObjectID]*content
	size         int // of the newer ones
}

func (c *cache) get(blob gitx.ObjectID) *content {
	if known := c.newer[blob]; known != nil {
		return known
	}
	known := c.older[blob]
	if known != nil {
		c.put(blob, known)
	}
	return known
}

func (c *cache) put(blob gitx.ObjectID, read *content) {
	const generation, overhead = 4 << 20, 200
	if c.newer == nil || c.size > generation {
		c.older, c.newer, c.size = c.newer, map[gitx.ObjectID]*content{}, 0
	}
	c.newer[blob] = read
	c.size += len(read.text) + overhead
}
