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
// or have an unchanged line between them. It reports false for any others.
func MergeApart(base, ours, theirs string) (string, bool) {
	all := slices.Concat(replacements(base, ours), replacements(base, theirs))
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

func replacements(base, version string) []replacement {
	var all []replacement
	inBase, inVersion := 0, 0 // bytes read
	start := -1               // of the current replacement in the version
	for _, line := range compare(base, version) {
		if line.Op != Add {
			inBase += len(line.Text)
		}
		if line.Op != Remove {
			inVersion += len(line.Text)
		}
		switch {
		case line.Op == Keep:
			start = -1
			continue
		case start < 0 && line.Op == Add:
			all, start = append(all, replacement{from: inBase}), inVersion-len(line.Text)
		case start < 0:
			all, start = append(all, replacement{from: inBase - len(line.Text)}), inVersion
		}
		all[len(all)-1].to, all[len(all)-1].text = inBase, version[start:inVersion]
	}
	return all
}
