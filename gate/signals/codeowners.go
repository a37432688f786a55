package signals

import (
	"slices"
	"strings"

	"gitvow/gate/signals/code"
)

// ownersEntry is a line of CODEOWNERS: a pattern, or the heading of one of GitLab's sections.
type ownersEntry struct {
	pattern, owners string
	line            int
}

func (e ownersEntry) String() string { return e.pattern + " " + e.owners }

func readCodeOwners(f *file) reading {
	if f.changesTooMuch() {
		return f.opaque(tooMuch)
	}
	before, after := ownersEntries(f.old), ownersEntries(f.new)
	facts := func(entries []ownersEntry) (all []fact) {
		for _, e := range entries {
			all = append(all, fact{e.String(), e.line})
		}
		return chained(all) // the last pattern that matches counts
	}
	read := between(facts(before), facts(after))
	removed := code.Without(before, after, ownersEntry.String)
	for _, e := range code.Without(after, before, ownersEntry.String) {
		title := "gives " + e.pattern + " to " + e.owners
		i := slices.IndexFunc(removed, func(old ownersEntry) bool { return old.pattern == e.pattern })
		if i >= 0 {
			title = ownersChange(removed[i], e)
			removed = slices.Delete(removed, i, i+1)
		}
		read.signals = append(read.signals, signal{title, e.line, e.pattern})
	}
	for _, e := range removed {
		title := "removes the entry " + e.pattern + ", which named " + e.owners
		read.signals = append(read.signals, signal{title, f.whereItStood(e.line), e.pattern})
	}
	return read
}

// ownersChange names only those who gain or lose a pattern.
func ownersChange(old, now ownersEntry) string {
	only := func(e, other ownersEntry) string {
		others := strings.Fields(other.owners)
		isShared := func(owner string) bool { return slices.Contains(others, owner) }
		return strings.Join(slices.DeleteFunc(strings.Fields(e.owners), isShared), " ")
	}
	switch gain, loss := only(now, old), only(old, now); {
	case gain == "" && loss == "":
		return "changes the entry " + now.pattern
	case gain == "":
		return "takes " + now.pattern + " from " + loss
	case loss == "":
		return "also gives " + now.pattern + " to " + gain
	default:
		return "gives " + now.pattern + " to " + gain + ", in place of " + loss
	}
}

func ownersEntries(v *version) (entries []ownersEntry) {
	const space = "\x00" // stands for one that is part of a pattern
	for _, l := range linesOf(v.text(), 1) {
		if l.text[0] == '#' {
			continue
		}
		text := strings.ReplaceAll(l.text, `\ `, `\`+space)
		if end := strings.LastIndexByte(text, ']'); end > 0 && strings.ContainsAny(text[:1], "[^") {
			text = strings.ReplaceAll(text[:end], " ", space) + text[end:]
		}
		words := strings.Fields(text)
		// GitLab reads the owners in a comment too.
		owners := slices.DeleteFunc(words[1:], func(word string) bool { return !strings.Contains(word, "@") })
		slices.Sort(owners)
		entry := ownersEntry{strings.ReplaceAll(words[0], space, " "), strings.Join(owners, " "), l.number}
		if before, _, hasComment := strings.Cut(text, " #"); hasComment && strings.Count(before, "@") < strings.Count(text, "@") {
			entry.owners = strings.Join(strings.Fields(text)[1:], " ") // and GitHub does not
		}
		if entry.owners == "" {
			entry.owners = "no named owner"
		}
		entries = append(entries, entry)
	}
	return entries
}
