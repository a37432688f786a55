package signals

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
)

// lockFormat is one sort of lock file. They are searched as text, since parsing one takes longer than a commit may.
type lockFormat struct {
	names     argv.Names // in lower case
	ecosystem Ecosystem
	// entries are how it writes a package that one of the repository's own asks for, or is, with * for the name.
	// One that is only needed by another was chosen by nobody.
	entries []string
}

var lockFormats = []lockFormat{
	{"package-lock.json npm-shrinkwrap.json", "npm", []string{`"name": "*"`}},
	{"yarn.lock", "npm", []string{"\n\"*@workspace:"}},
	{"pnpm-lock.yaml", "npm", []string{"\n      *:\n        specifier:", "\n      '*':\n        specifier:"}},
	{"bun.lock", "npm", []string{"\n        \"*\": \"", `["*@workspace:`}},
	{"uv.lock", "python", []string{`{ name = "*", specifier`, `{ name = "*", editable`}},
	{"poetry.lock pdm.lock pylock.toml pipfile.lock", "python", nil},
	{"gemfile.lock gems.locked", "ruby", []string{"\n  * (", "\n  *\n"}},
	{"cargo.lock", "cargo", nil},
	{"composer.lock", "composer", nil},
	{"gradle.lockfile", "maven", nil},
}

func lockFormatOf(file string) *lockFormat {
	for i := range lockFormats {
		if named(file, lockFormats[i].names) {
			return &lockFormats[i]
		}
	}
	return nil
}

// holds reports whether a version of the lock file has a chosen package, or anything from a source.
func (l *lockFormat) holds(v *version, d Dependency) bool {
	if d.Role == Direct && d.Source == "" {
		return slices.ContainsFunc(l.entries, func(entry string) bool {
			listed := remember(v, entry, func() string { // often only the first few of a very large file's lines
				_, ending, _ := strings.Cut(entry, "*")
				at := strings.LastIndex(v.text(), ending)
				if at < 0 {
					return ""
				}
				return v.text()[:at+len(ending)]
			})
			return strings.Contains(listed, strings.Replace(entry, "*", d.Name, 1))
		})
	}
	_, sources := v.dependencies()
	hasSource := slices.ContainsFunc(sources, func(known Dependency) bool { return known.Source == d.Source })
	return d.Role == Resolved && hasSource
}

// readLock finds the sources other than the usual registry that packages are fetched from.
func readLock(m *manifest) {
	text, seen := m.text(), map[string]bool{}
	for at, line, counted := 0, 1, 0; ; {
		found := strings.Index(text[at:], "://")
		if found < 0 {
			return
		}
		const longest = 300 // of what stands before an address
		found += at
		before := text[max(at, found-longest):found]
		before = before[strings.LastIndexByte(before, '\n')+1:]
		scheme := before[strings.LastIndexAny(before, "\"' @")+1:]
		at = len(text)
		if length := strings.IndexAny(text[found:], "\"' ,}\n"); length >= 0 {
			at = found + length
		}
		source := depSource(scheme + text[found:at])
		if source == "" || seen[source] || !fetchesFrom(m, before, text[max(0, found-longest):found], source) {
			continue
		}
		line, counted, seen[source] = line+strings.Count(text[counted:found], "\n"), found, true
		m.add(Dependency{Role: Resolved, Name: "index", Source: source, Line: line})
	}
}

// fetchesFrom tells a download's address from a home page, by the start of its line and the lines above.
func fetchesFrom(m *manifest, before, above, source string) bool {
	if m.ecosystem == "composer" { // every package has a repository of its own on a forge, and Packagist vouches for it
		opened := above[:max(strings.LastIndex(above, `": {`), 0)]
		isDownload := strings.HasSuffix(opened, `"dist`) || strings.HasSuffix(opened, `"source`)
		onForge := strings.Contains(source, "/") || source == "api.github.com"
		isOpen := !strings.Contains(above[len(opened):], "}")
		return isDownload && isOpen && !onForge && strings.Contains(before, `"url"`)
	}
	const keys argv.Names = "resolved resolution tarball remote source registry url git"
	words := strings.FieldsFunc(before, func(r rune) bool { return strings.ContainsRune(" \t\"':={", r) })
	if m.ecosystem == "npm" && slices.Contains(words, "url") {
		return false
	}
	isBunEntry := named(m.path, "bun.lock") && strings.Contains(before, `["`)
	return isBunEntry || slices.ContainsFunc(words[:min(len(words), 1)], keys.Has)
}
