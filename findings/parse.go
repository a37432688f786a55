package findings

import (
	"path"
	"slices"
	"strings"

	"gitvow/findings/plain"
)

// Parts is what a finding's text says of the finding.
type Parts struct {
	Kind    Kind // empty for a text that gitvow would not write
	Subject string
	// Paths holds each way to read a repository-relative path out of the text, the likeliest first.
	// There can be several, since a path may hold " in " and the Python gitvow escapes nothing.
	Paths []string
}

// wordings are how the texts begin, and what comes before their path.
var wordings = []struct {
	prefix, beforePath string
	kind               Kind
}{
	{"edit ", "edit ", KindEdit},
	{"route ", " in ", KindRoute},
	{"remove route ", " from ", KindRouteRemoval},
	{"review ", " in ", KindReview},
	{"run ", "", KindCommand},
	{"skip ", "", KindUnchecked},
}

// Parse takes a finding's text apart.
func Parse(text string) Parts {
	const longest = 16 << 10 // a path of 4 kB, all of it escaped
	for _, wording := range wordings {
		// The space after the verb is escaped before a path that begins with "by".
		if rest, escaped := strings.CutPrefix(text, strings.TrimSpace(wording.prefix)+"%20"); escaped {
			text = wording.prefix + rest
		}
		subject, found := strings.CutPrefix(text, wording.prefix)
		if !found {
			continue
		}
		parts := Parts{Kind: wording.kind, Subject: subject}
		if wording.beforePath != "" && len(text) <= longest {
			parts.Paths = pathsAfter(wording.beforePath, text, wording.kind)
		}
		return parts
	}
	return Parts{}
}

func pathsAfter(lead, text string, kind Kind) []string {
	text = strings.ReplaceAll(text, strings.TrimRight(lead, " ")+"%20", lead)
	var paths []string
	for _, rest, found := strings.Cut(text, lead); found; _, rest, found = strings.Cut(rest, lead) {
		paths = append(paths, Unescape(rest), rest)
		if kind == KindEdit {
			file, _, _ := strings.Cut(rest, " (") // the Python gitvow's "edit a.go (drift)"
			paths = append(paths, file)
			break
		}
	}
	return slices.DeleteFunc(slices.Compact(paths), path.IsAbs)
}

// Path returns the file that the text most likely names, or "".
func (p Parts) Path() string { return p.PathAmong(func(string) bool { return true }) }

// PathAmong returns which of some known files the text names, or "".
func (p Parts) PathAmong(known func(path string) bool) string {
	if at := slices.IndexFunc(p.Paths, known); at >= 0 {
		return p.Paths[at]
	}
	return ""
}

// Unescape undoes Escape. It leaves a text that was never escaped, such as the Python gitvow's, as it is.
func Unescape(text string) string {
	if decoded, wellFormed := plain.Unpercent(text); wellFormed {
		return decoded
	}
	return text
}
