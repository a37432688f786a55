package source

import (
	"slices"
	"strings"

	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
)

// pathGlobs is one glob, or a list. Only in a list does ! exclude: alone it is part of a name.
type pathGlobs struct {
	single glob
	listed []listedGlob // not nil if a list was written
}

func (p *pathGlobs) set(written string) error { return p.single.set(written) }

type listedGlob struct {
	glob     glob
	excludes bool
}

func (l *listedGlob) set(written string) error {
	written, l.excludes = strings.CutPrefix(strings.TrimSpace(written), "!")
	return l.glob.set(written)
}

// String returns the globs as they were written.
func (p pathGlobs) String() string {
	var all []string
	for _, entry := range p.entries() {
		if entry.excludes {
			entry.glob = "!" + entry.glob
		}
		all = append(all, string(entry.glob))
	}
	return strings.Join(all, ", ")
}

func (p pathGlobs) entries() []listedGlob {
	if p.single != "" {
		return []listedGlob{{glob: p.single}}
	}
	return p.listed
}

func (p pathGlobs) reduce(line int) (policy.Paths, error) {
	var paths policy.Paths
	if p.listed != nil && len(p.listed) == 0 {
		return paths, fault(line, "give it a glob or remove it", `"path" is an empty list`)
	}
	for _, entry := range p.entries() {
		if entry.excludes {
			paths.Exclude = append(paths.Exclude, pathGlob(entry.glob))
		} else {
			paths.Include = append(paths.Include, pathGlob(entry.glob))
		}
	}
	if len(paths.Exclude) > 0 && !paths.IsSet() {
		paths.Include = []pattern.Glob{"**"}
	}
	if slices.ContainsFunc(paths.Include, func(g pattern.Glob) bool { return g.Absolute() != paths.Absolute() }) {
		return paths, fault(line, "write a rule for each sort", `"path" lists both absolute and relative globs`)
	}
	return paths, nil
}

// pathGlob reads "a/" as all that is below a.
func pathGlob(written glob) pattern.Glob {
	if strings.HasSuffix(string(written), "/") {
		written += "**"
	}
	return pattern.Glob(written)
}

// exact reads each glob from the repository's top, which "./" may stand for.
func exact(paths policy.Paths) policy.Paths {
	fromTop := func(globs []pattern.Glob) (all []pattern.Glob) {
		for _, glob := range globs {
			all = append(all, pattern.Glob(strings.TrimPrefix(string(glob), "./")))
		}
		return all
	}
	return policy.Paths{Include: fromTop(paths.Include), Exclude: fromTop(paths.Exclude)}
}

// loneExclusions notes each path that looks like an exclusion and is none.
func loneExclusions(rules []globRule) (notes []policy.Note) {
	for _, rule := range rules {
		if strings.HasPrefix(string(rule.Match.Path.single), "!") {
			const why = `a ! excludes only in a list, such as ["!docs/**"]`
			notes = append(notes, policy.Note{Line: rule.line, Key: `the ! of "path"`, Text: why})
		}
	}
	return notes
}
