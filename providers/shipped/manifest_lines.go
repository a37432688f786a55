package shipped

import (
	"regexp"
	"strings"
	"sync"
)

// lazy compiles a pattern at its first use, so that no other command pays for it.
func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// parseGoMod leaves out indirect requirements, which nobody chose.
func parseGoMod(text string) ([]dependency, error) {
	var found []dependency
	block, spaced := "", strings.NewReplacer(`"`, "", "(", " ( ")
	for i, line := range strings.Split(text, "\n") {
		code, comment, _ := strings.Cut(line, "//")
		words := strings.Fields(spaced.Replace(code))
		verb := block
		if block == "" && len(words) > 0 {
			verb, words = words[0], words[1:]
		}
		switch {
		case len(words) == 0:
		case words[0] == "(" && len(words) == 1:
			block = verb
		case words[0] == ")":
			block = ""
		case verb == "require" && len(words) == 2 && !strings.HasPrefix(strings.TrimSpace(comment), "indirect"):
			found = append(found, dependency{name: words[0], version: words[1], section: verb, line: i + 1})
		case verb == "replace":
			_, target, _ := strings.Cut(strings.Join(words, " "), "=> ")
			source, version, _ := strings.Cut(target, " ")
			if source != words[0] && !isLocal(source) {
				found = append(found, dependency{name: words[0], source: source, version: version, section: verb, line: i + 1})
			}
		}
	}
	return found, nil
}

// isLocal reports whether a source is a relative path, and so the team's own code.
func isLocal(source string) bool { return strings.HasPrefix(source, ".") }

var (
	pipComment     = lazy(`(^|\s)#.*`)
	pipIndex       = lazy(`^(?:-i|-f|--index-url|--extra-index-url|--find-links)[=\s]*(\S+)`)
	pipURL         = lazy(`^(?:(?:-e|--editable)[=\s]*)?([a-z+]+://\S+)`)
	pipRequirement = lazy(`^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*(?:@\s*(\S+)|([<>=!~(][^;\\]*?))?\s*(?:$|[;\\]|--)`)
	pipSeparators  = lazy(`[-_.]+`)
	pinnedRevision = lazy(`@[^/:]*$`)
)

func parseRequirements(text string) ([]dependency, error) {
	var found []dependency
	for i, line := range strings.Split(text, "\n") {
		if d, ok := parseRequirement(pipComment().ReplaceAllString(line, "")); ok {
			d.line = i + 1
			found = append(found, d)
		}
	}
	return found, nil
}

// parseRequirement reads a PEP 508 requirement, or one of pip's lines that names a place to download from.
func parseRequirement(text string) (dependency, bool) {
	text = strings.TrimSpace(text)
	if m := pipIndex().FindStringSubmatch(text); m != nil {
		return dependency{name: "index", source: m[1]}, !isLocal(m[1])
	}
	if m := pipURL().FindStringSubmatch(text); m != nil {
		source := unpinned(m[1])
		return dependency{name: strings.TrimSuffix(source[strings.LastIndexByte(source, '/')+1:], ".git"), source: source}, true
	}
	m := pipRequirement().FindStringSubmatch(text)
	if m == nil {
		return dependency{}, false
	}
	return dependency{name: pythonName(m[1]), source: unpinned(m[2]), version: m[3]}, true
}

// pythonName is the spelling under which an index knows a package (PEP 503).
func pythonName(name string) string {
	return strings.ToLower(pipSeparators().ReplaceAllString(name, "-"))
}

// unpinned drops the revision from a source, where it plays the part of a version.
func unpinned(source string) string {
	source, _, _ = strings.Cut(source, "#")
	return pinnedRevision().ReplaceAllString(source, "")
}

var (
	gemLine   = lazy(`^\s*gem[\s(]+["']([^"']+)["'](?:\s*,\s*["']([^"']+)["'])?`)
	gemOption = lazy(`\b(git|github|source|path)(?::|\s*=>)\s*["']([^"']+)["']`)
)

func parseGemfile(text string) ([]dependency, error) {
	var found []dependency
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		m := gemLine().FindStringSubmatch(lines[i])
		if m == nil {
			continue
		}
		d, first := dependency{name: m[1], version: m[2], line: i + 1}, i
		for i+1 < len(lines) && strings.HasSuffix(strings.TrimSpace(lines[i]), ",") && !gemLine().MatchString(lines[i+1]) {
			i++
		}
		if option := gemOption().FindStringSubmatch(strings.Join(lines[first:i+1], " ")); option != nil {
			if option[1] == "path" {
				continue
			}
			d.source = option[2]
		}
		found = append(found, d)
	}
	return found, nil
}
