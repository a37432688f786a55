package signals

import (
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"sync"

	"gitvow/gitx"
)

// forgeLanding matches the message that a forge gives to a pull request's merge or squash.
var forgeLanding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A(Merge pull request |Merged (PR|in) |.*\(#\d+\)\n)|\nSee merge request `)
})

// isDraftMigration reports whether a migration that the parent has is its branch's own, which no database has run.
// The default branch cannot be asked, since an audit must later reach the same result. The nearest commit that a
// forge landed stands for it, and without one nothing is a draft.
func (f *file) isDraftMigration() bool {
	const longestBranch = 100
	c := f.commit
	has := func(id gitx.ObjectID) bool {
		entry, err := c.reader.trees.Entry(id, f.old.path)
		_, treeless := c.reader.trees.List(id, "")
		return entry.Exists() || err != nil || treeless != nil
	}
	id := c.parent
	for range longestBranch {
		parents, message := c.readCommit(id)
		if forgeLanding().MatchString(message + "\n") {
			return !has(id)
		}
		isMergedIn := len(parents) > 1 && has(parents[1])
		if len(parents) == 0 || isMergedIn {
			return false
		}
		id = parents[0]
	}
	return false
}

// readCommit returns nothing for a commit that is not in this clone.
func (c *commit) readCommit(id gitx.ObjectID) (parents []gitx.ObjectID, message string) {
	object, err := c.reader.objects.Read(string(id), largestFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, gitx.ErrTooLarge) {
		c.err = err
	}
	headers, message, _ := strings.Cut(string(object), "\n\n")
	for header := range strings.SplitSeq(headers, "\n") {
		if parent, isParent := strings.CutPrefix(header, "parent "); isParent {
			parents = append(parents, gitx.ObjectID(parent))
		}
	}
	return parents, message
}
