package signals

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// pageScript matches the host of a script that a page loads from elsewhere, and on a package's CDN the package.
var pageScript = sync.OnceValue(func() *regexp.Regexp {
	const packages = `(?:unpkg\.com|esm\.sh|cdn\.jsdelivr\.net/(?:npm|gh/[\w.-]+)|cdnjs\.cloudflare\.com/ajax/libs)`
	return regexp.MustCompile(`<script\b[^>]*\bsrc=["'](?:https?:)?//(` + packages + `/(?:@[\w.-]+/)?[\w.-]+|[\w.-]+)`)
})

func isPage(file string) bool {
	return named(file, "*.html *.erb *.twig *.blade.php *.cshtml *.razor *.jinja *.j2 *.gohtml "+
		"*.hbs *.ejs") && !isTest(file) && !inFolder(file, ".superdesign mockups")
}

// readPageScripts names the scripts from other sites that neither the page nor those beside it loaded before.
func readPageScripts(f *file) (found []signal) {
	if !slices.ContainsFunc(f.added(), func(l line) bool { return strings.Contains(l.text, "src=") }) || f.notOurCode() {
		return nil
	}
	pages := f.earlierNeighbours(isPage)
	text, seen := f.new.text(), map[string]bool{}
	lines := docLines{text: text}
	for _, at := range pageScript().FindAllStringSubmatchIndex(text, -1) {
		source := text[at[2]:at[3]]
		loads := func(v *version) bool { return strings.Contains(v.text(), "//"+source) }
		isKnown := len(found) < mostLookedUp && slices.ContainsFunc(pages, loads)
		if !seen[source] && !isKnown {
			found = append(found, signal{title: "loads a script from " + source, line: lines.at(at[2])})
		}
		seen[source] = true
	}
	return found
}
