package signals

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"gitvow/gitx"
)

// namesLostFolder reports whether a text names a folder of the application's code that the commit moves or removes.
// What checked that code has no reason to stay as it was.
func (c *commit) namesLostFolder(text string) bool {
	separates := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
	}
	for word := range strings.FieldsFuncSeq(text, separates) {
		names := func(dir string) bool { return strings.Contains("/"+word+"/", "/"+path.Base(dir)+"/") }
		if slices.ContainsFunc(c.lostFolders(), names) {
			return true
		}
	}
	return false
}

// lostFolders returns the outermost of those that held application code, and of which the commit leaves nothing.
func (c *commit) lostFolders() []string {
	if c.lost != nil {
		return c.lost
	}
	c.lost = []string{}
	tried := map[string]bool{}
	for _, f := range c.files {
		if f.new.exists || !isApplication(f.path) {
			continue
		}
		for end, r := range f.path {
			dir := f.path[:end]
			if r != '/' {
				continue
			}
			if _, known := tried[dir]; !known {
				tried[dir] = c.loses(dir)
				if tried[dir] {
					c.lost = append(c.lost, dir)
				}
			}
			if tried[dir] {
				break
			}
		}
	}
	return c.lost
}

// loses reports whether the commit takes every file out of one of its parent's folders.
func (c *commit) loses(dir string) bool {
	return !slices.ContainsFunc(c.list(dir), func(entry gitx.TreeEntry) bool {
		inner := path.Join(dir, entry.Name)
		if entry.IsDir() {
			return !c.loses(inner)
		}
		return c.byPath[inner] == nil || c.byPath[inner].new.exists
	})
}
