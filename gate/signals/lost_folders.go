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

// lacksFolderOf reports whether a pattern such as apps/web/** can match nothing: apps exists, but has no web before the
// commit or after it.
func (c *commit) lacksFolderOf(pattern string) bool {
	fixed := pattern[:strings.IndexAny(pattern+"*", "*?+[!")]
	dir := path.Dir(fixed)
	if path.Dir(dir) == "." {
		return false
	}
	siblings := c.list(path.Dir(dir))
	isIt := func(entry gitx.TreeEntry) bool { return entry.Name == path.Base(dir) }
	isWithin := func(f *file) bool { return strings.HasPrefix(f.path, dir+"/") }
	return len(siblings) > 0 && !slices.ContainsFunc(siblings, isIt) && !slices.ContainsFunc(c.files, isWithin)
}

// followsMove reports whether a setting goes from a folder that the commit empties to the one that its files move to.
func (c *commit) followsMove(old, now fact) bool {
	from, to := ciValueOf(old), ciValueOf(now)
	goesThere := func(f *file) bool {
		below, isWithin := strings.CutPrefix(f.path, from+"/")
		return isWithin && f.movedAway() && f.movedTo.path == path.Join(to, below)
	}
	return slices.ContainsFunc(c.files, goesThere) && c.loses(from)
}

// createsFolder reports whether the commit makes a folder, or a submodule, of some name and moves nothing into it.
func (c *commit) createsFolder(name string) bool {
	isCreated := false
	for _, f := range c.files {
		above, _, isWithin := strings.Cut("/"+f.path+"/", "/"+name+"/")
		isFile := path.Base(f.path) == path.Base(name) && f.new.entry.Mode != gitx.ModeSubmodule
		if !isWithin || isFile {
			continue
		}
		if f.old.exists || len(c.list(path.Join(".", above, name))) > 0 {
			return false
		}
		isCreated = true
	}
	return isCreated
}
