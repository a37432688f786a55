package audit

import (
	"net/url"
	"path"
	"slices"
	"strings"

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
	finding := findingOf(d.Finding)
	for _, path := range pathsIn(d.Finding) {
		if change, found := c.change(path); found {
			finding.Path = path
			return c.add(finding, change)
		}
	}
	aboutFile := finding.Path != "" && finding.Kind != findings.KindReview || d.Answer().Change.Digest != 0
	if aboutFile || c.isRevisit && trailer.Answered(d.Choice) {
		return nil
	}
	finding.Path = ""
	return c.add(finding, gitx.Change{})
}

// wordings are how the finding texts begin, and what comes before their path.
var wordings = []struct {
	prefix, beforePath string
	kind               findings.Kind
}{
	{"edit ", "edit ", findings.KindEdit},
	{"route ", " in ", findings.KindRoute},
	{"remove route ", " from ", findings.KindRouteRemoval},
	{"review ", " in ", findings.KindReview},
	{"run ", "", findings.KindCommand},
	{"skip ", "", findings.KindUnchecked},
}

// findingOf recovers what a finding's text says of it.
func findingOf(text string) *findings.Finding {
	finding := &findings.Finding{Text: text, Path: PathOf(text)}
	for _, wording := range wordings {
		if subject, found := strings.CutPrefix(text, wording.prefix); found {
			finding.Kind, finding.Subject = wording.kind, subject
		}
	}
	return finding
}

// PathOf returns the file that a finding's text most likely names, or "".
func PathOf(text string) string {
	if paths := pathsIn(text); len(paths) > 0 {
		return paths[0]
	}
	return ""
}

// pathsIn returns each way to read a repository-relative path out of a finding's text.
func pathsIn(text string) []string {
	const longest = 16 << 10 // a path of 4 kB, all of it escaped
	if len(text) > longest {
		return nil
	}
	var paths []string
	for _, wording := range wordings {
		if wording.beforePath == "" || !strings.HasPrefix(text, wording.prefix) {
			continue
		}
		for _, rest, found := strings.Cut(text, wording.beforePath); found; _, rest, found = strings.Cut(rest, wording.beforePath) {
			if decoded := unescaped(rest); decoded != rest {
				paths = append(paths, decoded)
			}
			paths = append(paths, rest)
			if wording.kind == findings.KindEdit {
				if file, _, described := strings.Cut(rest, " ("); described { // the Python gitvow's "edit a.go (drift)"
					paths = append(paths, file)
				}
				break
			}
		}
	}
	return slices.DeleteFunc(paths, path.IsAbs)
}

// unescaped returns a finding's text as the Python gitvow, which escapes nothing, would write it.
func unescaped(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// mentions reports whether any of a message's decisions could be about a path.
func mentions(record trailer.Record, path string) bool {
	return slices.ContainsFunc(record.Entries, func(e trailer.Entry) bool { return slices.Contains(pathsIn(e.Finding), path) })
}
