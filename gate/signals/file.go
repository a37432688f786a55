package signals

import (
	"strings"

	"gitvow/gate/signals/code"
	"gitvow/gitx"
	"gitvow/gitx/patch"
)

const (
	// largestFile is the most bytes of a version that are read.
	largestFile = 2 << 20
	// minifiedLine is the average length of line from which a file counts as minified.
	minifiedLine = 500
	// largestChange is the most lines, added and removed, of a definition or a manifest that are read.
	largestChange = 3000
	tooMuch       = "too many of its lines change"
)

// file is one path's change.
type file struct {
	path     string
	old, new *version // for a file that moved here, old has the path that it came from
	movedTo  *file    // for the path that a file left
	commit   *commit

	lines   *lineChanges
	nearby  []*version // where guards may be defined
	hunks   []patch.Hunk
	outside *bool // notOurCode, once known
}

// version is one side of a change. Its content is read when it is first needed.
type version struct {
	path   string
	entry  gitx.Entry
	exists bool
	commit *commit

	loaded *content
}

// content is a blob, and what has been worked out from it.
type content struct {
	text     string
	problem  string         // why there is no text
	pointer  *patch.Pointer // what it is, if it only stands for content in Git LFS
	source   *code.Source
	manifest *manifest
}

func (v *version) content() *content {
	if v.loaded == nil {
		v.loaded = &content{}
		if v.exists {
			v.loaded = v.commit.load(v.entry)
		}
	}
	return v.loaded
}

// text returns the content, which is empty for a file that is absent or unreadable.
func (v *version) text() string { return v.content().text }

// source returns the content as statements. It has none if the language is unknown.
func (v *version) source() *code.Source {
	c, language := v.content(), code.LanguageOf(v.path)
	if c.source == nil || c.source.Language != language {
		c.source = v.parse(language)
	}
	return c.source
}

// parse starts from the other side of the version's change, if that has been parsed.
func (v *version) parse(language *code.Language) *code.Source {
	if v.commit != nil && v.commit.byPath[v.path] != nil {
		f := v.commit.byPath[v.path]
		for _, other := range []*content{f.old.loaded, f.new.loaded} {
			if other != nil && other.source != nil && other.source.Language == language {
				return other.source.Reparse(v.text())
			}
		}
	}
	return code.Parse(language, v.text())
}

func (c *commit) load(entry gitx.Entry) *content {
	if entry.Mode == gitx.ModeSymlink || entry.Mode == gitx.ModeSubmodule {
		return &content{problem: "it is a link or a submodule"}
	}
	r := c.reader
	r.orderFrom(entry.Blob)
	if known, found := r.contents.get(entry.Blob); found {
		return known
	}
	loaded, err := r.read(entry)
	if err != nil {
		c.err = err
		return &content{}
	}
	r.contents.put(entry.Blob, &loaded, len(loaded.text))
	return &loaded
}

func contentOf(blob string) *content {
	const sniffed, smallest = 8000, 10_000 // git looks as far for a NUL
	if pointer, is := patch.PointerIn(blob); is {
		return &content{problem: behindPointer, pointer: &pointer}
	}
	switch {
	case strings.Contains(blob[:min(len(blob), sniffed)], "\x00"):
		return &content{problem: "it is not text"}
	case len(blob) > smallest && len(blob) > minifiedLine*(strings.Count(blob, "\n")+1):
		return &content{problem: "it is minified"}
	}
	return &content{text: strings.ReplaceAll(strings.TrimPrefix(blob, "\ufeff"), "\r\n", "\n")}
}

// unreadable says why the change cannot be read, or returns "".
func (f *file) unreadable() string {
	if problem := f.new.content().problem; problem != "" {
		return problem
	}
	return f.old.content().problem
}

// line is one line of a version, without the white space at its ends.
type line struct {
	text   string
	number int
}

type lineChanges struct{ removed, added []line }

// removed returns the lines that the new version has fewer of, wherever they stand.
func (f *file) removed() []line { return f.compare().removed }

// added returns the lines that the new version has more of, wherever they stand.
func (f *file) added() []line { return f.compare().added }

func (f *file) changesTooMuch() bool { return len(f.added())+len(f.removed()) > largestChange }

// unnamedChange stands for all that a change too large to be read may hold.
func (f *file) unnamedChange() []signal {
	return []signal{{title: "changes too many lines to be read", key: "unread " + string(f.new.entry.Blob)}}
}

func lineCount(text string) (count int) {
	for range strings.Lines(text) {
		count++
	}
	return count
}

// compare needs no diff algorithm, and is quick enough to say which files are worth parsing.
func (f *file) compare() *lineChanges {
	if f.lines != nil {
		return f.lines
	}
	before, after := f.old.text(), f.new.text()
	start := strings.LastIndexByte(before[:code.CommonPrefix(before, after)], '\n') + 1
	first := 1 + strings.Count(before[:start], "\n")
	before, after = before[start:], after[start:]
	if _, same, found := strings.Cut(before[len(before)-code.CommonSuffix(before, after):], "\n"); found {
		before, after = before[:len(before)-len(same)], after[:len(after)-len(same)]
	}
	f.lines = &lineChanges{}
	text := func(l line) string { return l.text }
	f.lines.removed, f.lines.added = code.Differences(linesOf(before, first), linesOf(after, first), text)
	return f.lines
}

// linesOf returns the lines that are not blank.
func linesOf(text string, first int) []line {
	lines := make([]line, 0, strings.Count(text, "\n")+1)
	for raw := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(raw); trimmed != "" {
			lines = append(lines, line{trimmed, first})
		}
		first++
	}
	return lines
}

// whereItStood returns the line of the new version that has the place of one of the old.
// In a deleted file that is the old line itself.
func (f *file) whereItStood(oldLine int) int {
	if !f.new.exists {
		return oldLine
	}
	if f.hunks == nil {
		f.hunks = patch.Between(f.old.text(), f.new.text()).Hunks
	}
	shift := 0
	for _, hunk := range f.hunks {
		for _, l := range hunk {
			if l.Op == patch.Remove && l.Old == oldLine {
				return min(l.New+1, max(lineCount(f.new.text()), 1))
			}
			if l.Old <= oldLine && l.Op == patch.Keep {
				shift = l.New - l.Old
			}
		}
	}
	return oldLine + shift
}
