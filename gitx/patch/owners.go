package patch

import (
	"errors"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"gitvow/gitx"
)

// ownersFiles are where GitHub and GitLab look, in an order that suits both.
var ownersFiles = [...]string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", gitLabFile}

const (
	gitLabFile     = ".gitlab/CODEOWNERS"
	maxOwnersBytes = 3 << 20 // GitHub ignores a larger file
)

// Owners is a CODEOWNERS file. The zero Owners names nobody.
type Owners struct {
	sections []ownersSection
}

type ownersSection struct {
	name  string
	rules []ownersRule
}

type ownersRule struct {
	globs   []string
	literal int // how many characters of the pattern are no star or slash
	exclude bool
	owners  []string
}

// ReadOwners reads the repository's CODEOWNERS. HEAD's counts, so that a change
// cannot name its own reviewer; the worktree's does until one is committed.
func ReadOwners(repo *gitx.Repo, objects *gitx.Objects) (Owners, error) {
	committed := func(path string) ([]byte, error) { return objects.Read("HEAD:"+path, maxOwnersBytes) }
	uncommitted := func(path string) ([]byte, error) {
		if info, err := os.Lstat(repo.Abs(path)); err != nil || !info.Mode().IsRegular() || info.Size() > maxOwnersBytes {
			return nil, fs.ErrNotExist
		}
		return os.ReadFile(repo.Abs(path))
	}
	for _, read := range []func(string) ([]byte, error){committed, uncommitted} {
		for _, path := range ownersFiles {
			text, err := read(path)
			if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, gitx.ErrTooLarge) {
				return ParseOwners(path, string(text)), err
			}
		}
	}
	return Owners{}, nil
}

var (
	// sectionHeading is GitLab's "^[Name][2] @default-owner".
	sectionHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^[ \t]*\^?\[([^\]\n]+)\]+(?:\[[^\]\n]*\])?(\s.*)?$`)
	})
	// ownersEntry is a pattern, in which a backslash escapes a space, and the rest of its line.
	ownersEntry = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((?:\\.|\S)+)(.*)`) })
)

// ParseOwners reads the CODEOWNERS text found at path. It follows GitLab's rules
// if the file is in .gitlab or has sections, and otherwise GitHub's. Like both, it
// skips what it cannot read.
func ParseOwners(path, text string) Owners {
	text = strings.TrimPrefix(text, "\ufeff")
	gitLab := path == gitLabFile || sectionHeading().MatchString(text)
	o := Owners{sections: []ownersSection{{}}}
	section := &o.sections[0]
	var defaults []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if heading := sectionHeading().FindStringSubmatch(line); heading != nil {
			section, defaults = o.section(heading[1]), ownerNames(heading[2])
			continue
		}
		entry := ownersEntry().FindStringSubmatch(line)
		if entry == nil || line[0] == '#' {
			continue
		}
		if !gitLab && invalidOnGitHub(entry[1]) {
			continue
		}
		if !gitLab { // GitLab reads the owners in a comment too
			entry[2], _, _ = strings.Cut(entry[2], "#")
		}
		pattern, exclude := strings.CutPrefix(entry[1], "!")
		rule := ownersRule{globs: ownersGlobs(pattern, gitLab), exclude: exclude, owners: ownerNames(entry[2])}
		rule.literal = len(pattern) - strings.Count(pattern, "*") - strings.Count(pattern, "/")
		if rule.owners == nil {
			rule.owners = defaults
		}
		section.rules = append(section.rules, rule)
	}
	return o
}

// invalidOnGitHub reports whether a pattern uses what GitHub leaves out of gitignore's syntax.
func invalidOnGitHub(pattern string) bool {
	return pattern[0] == '!' || strings.HasPrefix(pattern, `\#`) || strings.Count(pattern, "[") > strings.Count(pattern, `\[`)
}

// section finds or adds a section. Those whose names differ only in case are one.
func (o *Owners) section(name string) *ownersSection {
	i := slices.IndexFunc(o.sections, func(s ownersSection) bool { return strings.EqualFold(s.name, name) })
	if i < 0 {
		i, o.sections = len(o.sections), append(o.sections, ownersSection{name: name})
	}
	return &o.sections[i]
}

// ownerNames returns the users, teams and addresses in text.
func ownerNames(text string) (names []string) {
	for word := range strings.FieldsSeq(text) {
		if strings.Contains(word, "@") {
			names = append(names, word)
		}
	}
	return names
}

// ownersGlobs translates a pattern. It is not quite gitignore's: "docs/*" stops at the folder's own files.
func ownersGlobs(pattern string, gitLab bool) []string {
	glob, anchored := strings.CutPrefix(pattern, "/")
	glob, folder := strings.CutSuffix(glob, "/")
	if !gitLab {
		anchored = anchored || strings.Contains(glob, "/")
	} else if !folder && strings.HasSuffix(glob, "/**") {
		glob = strings.TrimSuffix(glob, "*") // Ruby's fnmatch descends only for "**/"
	}
	for c := range strings.SplitSeq("{}", "") {
		glob = strings.ReplaceAll(strings.ReplaceAll(glob, `\`+c, c), c, `\`+c)
	}
	if !anchored {
		glob = "**/" + glob
	}
	inside := strings.TrimPrefix(glob+"/**/*", "/")
	switch {
	case folder || glob == "":
		return []string{inside}
	case gitLab || strings.HasSuffix(glob, "/*"):
		return []string{glob}
	}
	return []string{glob, inside}
}

// Of returns the owners of a repository-relative path: those of the last rule that matches it in each
// section, unless the section excludes it. Those whose pattern spells out the most of the path come first.
func (o Owners) Of(path string) []string {
	rules := make([]ownersRule, len(o.sections))
	for i, section := range o.sections {
		rules[i] = section.ruleFor(path)
	}
	slices.SortStableFunc(rules, func(a, b ownersRule) int { return b.literal - a.literal })
	var all []string
	for _, rule := range rules {
		for _, owner := range rule.owners {
			if !slices.Contains(all, owner) {
				all = append(all, owner)
			}
		}
	}
	return all
}

func (s ownersSection) ruleFor(path string) (last ownersRule) {
	for _, rule := range s.rules {
		if !slices.ContainsFunc(rule.globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) }) {
			continue
		}
		if rule.exclude {
			return ownersRule{}
		}
		last = rule
	}
	return last
}
