package signals

import (
	"slices"
	"strings"

	"gitvow/gate/signals/protection"
)

// readSpellings finds the added lines that weaken a protection by themselves.
func readSpellings(f *file) []signal {
	var found []signal
	for _, l := range f.added() {
		spelling := protection.SpellingOf(l.text)
		if spelling == nil || isCommentLine(l.text) || !spelling.Follows(textsOf(f.removed())) {
			continue
		}
		hadIt := func(other *file) bool { // so it has only moved, or been respelt
			return mayProtect(other.path) && slices.ContainsFunc(textsOf(other.removed()), spelling.In)
		}
		isToldAsSecret := slices.ContainsFunc(f.signals(&secrets), func(s signal) bool { return s.line == l.number })
		if !isToldAsSecret && !slices.ContainsFunc(f.commit.files, hadIt) {
			found = append(found, signal{title: spelling.Verb + ": " + quote(spelling.Shown(l.text)), line: l.number})
		}
	}
	return found
}

// readBounds finds the limits and lifetimes that now protect less.
func readBounds(f *file) []signal {
	const mostBounds = 50 // since each is compared with every added line
	var found []signal
	compared := 0
	for _, old := range f.removed() {
		was, isBound := protection.BoundOf(old.text)
		if !isBound || isCommentLine(old.text) || compared == mostBounds {
			continue
		}
		compared++
		for _, l := range f.added() {
			if l.text[0] != old.text[0] {
				continue
			}
			now, _ := protection.BoundOf(l.text)
			if title := now.Loosening(was); title != "" && f.takesPlaceOf(l, old) {
				found = append(found, signal{title: title, line: l.number})
				break
			}
		}
	}
	return found
}

// takesPlaceOf reports whether an added line stands about where a removed one stood.
func (f *file) takesPlaceOf(now, old line) bool {
	const furthest = 12
	distance := now.number - f.whereItStood(old.number)
	return max(distance, -distance) <= furthest
}

// readLaxerLines finds the lines that give way to a laxer twin.
func readLaxerLines(f *file) (found []signal) {
	const mostCompared = 50 // since each is compared with every added line
	compared := 0
	for _, old := range f.removed() {
		laxer := protection.LaxerThan(old.text)
		if laxer == nil || isCommentLine(old.text) || compared == mostCompared {
			continue
		}
		compared++
		if slices.ContainsFunc(f.removed(), func(l line) bool { return laxer(l.text) != "" }) {
			continue // it had the laxer line too
		}
		for _, l := range f.added() {
			s := signal{title: laxer(l.text), line: l.number}
			if s.title != "" && !isCommentLine(l.text) && !slices.Contains(found, s) {
				found = append(found, s)
				break
			}
		}
	}
	return found
}

// readLostLimits finds the rate limits that go from an application's settings, while the commit sets no other.
func readLostLimits(f *file) (found []signal) {
	holdsSettings := named(f.path, "settings.* config.*") || inFolder(f.path, "settings")
	if !f.new.exists || !holdsSettings {
		return nil
	}
	speaksOfLimits := func(other *file) bool {
		return mayProtect(other.path) && slices.ContainsFunc(textsOf(other.added()), protection.MentionsRateLimit)
	}
	for _, l := range f.removed() {
		name, _, assigns := strings.Cut(l.text, " = ")
		isSetting := assigns && name == strings.ToUpper(name) && !strings.Contains(name, " ")
		if isSetting && protection.MentionsRateLimit(name) && !strings.Contains(f.new.text(), name) {
			found = append(found, signal{title: "removes the setting " + quote(name), line: f.whereItStood(l.number)})
		}
	}
	if len(found) == 0 || slices.ContainsFunc(f.commit.files, speaksOfLimits) {
		return nil
	}
	return found
}

func isCommentLine(text string) bool {
	return strings.ContainsAny(text[:1], "#*") || strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*")
}

func textsOf(lines []line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return texts
}
