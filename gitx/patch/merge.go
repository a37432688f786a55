package patch

import (
	"slices"
	"strings"
)

// replacement puts text in place of some lines of a base.
type replacement struct {
	from, to int // bytes of the base
	text     string
}

// MergeApart merges two versions of a text whose changes from its base are the same
// or have an unchanged line between them. It reports false for any others, and may where lines repeat or move.
func MergeApart(base, ours, theirs string) (string, bool) {
	anchors := anchorsOf(base)
	all := slices.Concat(replacements(base, ours, anchors), replacements(base, theirs, anchors))
	slices.SortStableFunc(all, func(a, b replacement) int { return a.from - b.from })
	var merged strings.Builder
	done := 0
	for i, r := range slices.Compact(all) {
		if i > 0 && r.from <= done {
			return "", false
		}
		merged.WriteString(base[done:r.from])
		merged.WriteString(r.text)
		done = r.to
	}
	merged.WriteString(base[done:])
	return merged.String(), true
}

// anchorsOf returns where each line of a text begins, or -1 for one that it has more than once.
func anchorsOf(text string) map[string]int {
	anchors, at := make(map[string]int, strings.Count(text, "\n")), 0
	for line := range strings.Lines(text) {
		if _, isRepeated := anchors[line]; isRepeated {
			anchors[line] = -1
		} else {
			anchors[line] = at
		}
		at += len(line)
	}
	return anchors
}

// replacements turn a base into a version. Each runs up to the next line that the base has only once, which finds
// nearly the shortest ones in a small part of a differ's time.
func replacements(base, version string, anchors map[string]int) (all []replacement) {
	for from, start := 0, 0; from < len(base) || start < len(version); {
		if line := firstLine(base[from:]); line == firstLine(version[start:]) {
			from, start = from+len(line), start+len(line)
			continue
		}
		to, end := len(base), start
		for line := range strings.Lines(version[start:]) {
			if at, isKnown := anchors[line]; isKnown && at >= from && resumes(base[at:], version[end:], at-from) {
				to = at
				break
			}
			end += len(line)
		}
		for line := lastLine(base[from:to]); line != "" && line == lastLine(version[start:end]); {
			to, end = to-len(line), end-len(line)
			line = lastLine(base[from:to])
		}
		all = append(all, replacement{from, to, version[start:end]})
		from, start = to, end
	}
	return all
}

// resumes reports whether two texts that begin with the same line go on alike for long enough to be worth passing over
// some bytes of the base. A line that has only moved is not.
func resumes(base, version string, passed int) bool {
	const near, enough = 200, 120
	return passed <= near || strings.HasPrefix(version, base[:min(len(base), enough)])
}

func firstLine(text string) string {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return text[:end+1]
	}
	return text
}

func lastLine(text string) string {
	return text[strings.LastIndexByte(text[:max(len(text)-1, 0)], '\n')+1:]
}
