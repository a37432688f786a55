package signals

import (
	"slices"
	"strings"
	"sync"

	"gitvow/gate/signals/protection"
	"gitvow/gate/signals/rust"
)

// readSpellings finds the added lines that weaken a protection by themselves.
func readSpellings(f *file) []signal {
	var found []signal
	counts := map[*protection.Spelling]bool{}
	secretsTold := sync.OnceValue(func() []signal { return f.signals(&secrets) })
	for _, l := range f.added() {
		spelling := protection.SpellingOf(l.text)
		if spelling == nil || isCommentLine(l.text) {
			continue
		}
		if _, isKnown := counts[spelling]; !isKnown {
			counts[spelling] = spelling.Follows(textsOf(f.removed())) && !f.commit.protections().Had(spelling)
		}
		if !counts[spelling] || slices.ContainsFunc(secretsTold(), func(s signal) bool { return s.line == l.number }) {
			continue
		}
		if len(found) > mostTold {
			break
		}
		if named(f.path, "*.rs") && rust.InTest(f.new.source(), l.number) {
			continue
		}
		shown := quote(spelling.Shown(l.text))
		s := signal{title: spelling.Verb + ": " + shown, line: l.number}
		if isProgram(f.path) && spelling.IsInString(l.text, l.number, f.new.source()) {
			s.key, s.title = s.title, "adds "+shown
		}
		found = append(found, s)
	}
	return found
}

// readBounds finds the limits and lifetimes that now protect less.
func readBounds(f *file) []signal {
	const mostBounds = 50 // since each is sought among all the changed lines
	var found []signal
	compared := 0
	for _, old := range f.removed() {
		was, isBound := protection.BoundOf(old.text)
		if !isBound || isCommentLine(old.text) {
			continue
		}
		if compared == mostBounds {
			break
		}
		compared++
		for _, l := range f.addedNear(old) {
			now, _ := protection.BoundOf(l.text)
			if title := now.Loosening(was); title != "" {
				found = append(found, signal{title: title, line: l.number})
				break
			}
		}
	}
	return found
}

// addedNear returns the added lines that begin as a removed one does, and stand about where it stood.
func (f *file) addedNear(old line) (near []line) {
	const furthest = 12
	stood := sync.OnceValue(func() int { return f.whereItStood(old.number) })
	for _, l := range f.added() {
		if l.text[0] == old.text[0] && max(l.number-stood(), stood()-l.number) <= furthest {
			near = append(near, l)
		}
	}
	return near
}

// readLaxerLines finds the lines that give way to a laxer twin.
func readLaxerLines(f *file) (found []signal) {
	const mostCompared = 50 // since each is compared with every added line
	compared := 0
	for _, old := range f.removed() {
		if compared == mostCompared {
			break
		}
		laxer := protection.LaxerThan(old.text)
		if laxer == nil || isCommentLine(old.text) {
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
	for _, l := range f.removed() {
		name, _, assigns := strings.Cut(l.text, " = ")
		isSetting := assigns && name == strings.ToUpper(name) && !strings.Contains(name, " ")
		if !isSetting || !protection.MentionsRateLimit(name) || f.commit.protections().AddsRateLimit() {
			continue
		}
		if len(found) > mostTold {
			break
		}
		if !strings.Contains(f.new.text(), name) {
			found = append(found, signal{title: "removes the setting " + quote(name), line: f.whereItStood(l.number)})
		}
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
