package audit

import (
	"gitvow/findings"
	"gitvow/findings/trailer"
	"gitvow/gitx"
)

// commitItems gathers the items of one commit.
type commitItems struct {
	commit    *Commit
	changes   []gitx.Change
	merges    map[string]*mergeSides // by path
	isRevisit bool                   // it changes nothing, and only answers for earlier commits

	items  []*Item
	byText map[string]*Item
	byPath map[string]gitx.Change
}

func (c *commitItems) add(finding *findings.Finding, change gitx.Change) *Item {
	if c.byText == nil {
		c.byText = map[string]*Item{}
	}
	item := &Item{Commit: c.commit, Finding: finding, Change: change, merge: c.merges[change.Path]}
	c.items, c.byText[finding.Text] = append(c.items, item), item
	return item
}

func (c *commitItems) change(path string) (gitx.Change, bool) {
	if c.byPath == nil {
		c.byPath = make(map[string]gitx.Change, len(c.changes))
		for _, change := range c.changes {
			c.byPath[change.Path] = change
		}
	}
	change, found := c.byPath[path]
	return change, found
}

// about returns the item that one of the commit's own decisions concerns. A
// finding that only its trailer knows of, such as a command or a provider's,
// becomes an item here. There is none if the commit does not change its file.
func (c *commitItems) about(d *Decision) *Item {
	// The Python gitvow escapes nothing.
	for _, text := range [...]string{d.Finding, findings.Escape(d.Finding)} {
		if item := c.byText[text]; item != nil {
			return item
		}
	}
	parts := findings.Parse(d.Finding)
	finding := &findings.Finding{Text: d.Finding, Kind: parts.Kind, Subject: parts.Subject}
	for _, path := range parts.Paths {
		if change, found := c.change(path); found {
			finding.Path = path
			return c.add(finding, change)
		}
	}
	namesFile := parts.Path() != "" && parts.Kind != findings.KindReview
	revisits := c.isRevisit && trailer.Answered(d.Choice)
	if namesFile || revisits || d.Answer().Change.Digest != 0 {
		return nil
	}
	return c.add(finding, gitx.Change{})
}
