package trailer

import (
	"slices"
	"strings"
)

// line is one line of a message.
type line struct {
	text    string // without indentation, and without a bullet in front of a key
	key     string // "Gitvow-Open:", if the line starts a gitvow trailer
	indent  int
	columns int
}

const whiteSpace = " \t\r"

func splitLines(message string) []line {
	lines := make([]line, 0, strings.Count(message, "\n")+1)
	for raw := range strings.SplitSeq(message, "\n") {
		raw = strings.TrimRight(raw, whiteSpace)
		l := line{text: strings.TrimLeft(raw, whiteSpace), columns: width(raw)}
		l.indent = len(raw) - len(l.text)
		if text := withoutBullet(l.text); strings.HasPrefix(text, Prefix) && isKey(firstWord(text)) {
			l.text, l.key = text, firstWord(text)
		}
		lines = append(lines, l)
	}
	return lines
}

func withoutBullet(text string) string {
	for len(text) > 1 && strings.IndexByte("*-+", text[0]) >= 0 && strings.IndexByte(" \t", text[1]) >= 0 {
		text = strings.TrimLeft(text[1:], whiteSpace)
	}
	return text
}

func firstWord(text string) string {
	if end := strings.IndexAny(text, whiteSpace); end >= 0 {
		return text[:end]
	}
	return text
}

func (l line) words() []string {
	return strings.FieldsFunc(l.text, func(r rune) bool { return r == ' ' || r == '\t' || r == '\r' })
}

// unsealed returns a decision that has no seal to say where it ends. A further
// line belongs to it if it is indented or was evidently wrapped, unless that
// would spoil a decision that is whole without it.
func (p *parser) unsealed(d pending) Entry {
	entry := p.entry(d.choice, Span{d.reach.Start, d.reach.Start + 1})
	for end := d.reach.Start + 2; end <= d.reach.End; end++ {
		indented := p.lines[end-1].indent > p.lines[d.reach.Start].indent
		if !indented && !wrapped(entry, p.lines[end-2], p.lines[end-1]) {
			break
		}
		longer := p.entry(d.choice, Span{d.reach.Start, end})
		if entry.By != "" && longer.By != entry.By {
			break
		}
		entry = longer
	}
	return entry
}

// wrapped reports whether next holds what did not fit on last, the final line of entry.
func wrapped(entry Entry, last, next line) bool {
	word := firstWord(next.text)
	if last.columns+1+width(word) <= wrapColumn {
		return false
	}
	words := last.words()
	if entry.Reason == "" &&
		slices.Contains([]string{last.key, "edit", "run", "route", "in", "from", "@", "by"}, words[len(words)-1]) {
		return true
	}
	spelledAsKey := word < "a" || strings.Contains(word, "-")
	startsTrailer := isKey(word) && spelledAsKey
	startsSomething := startsTrailer || withoutBullet(next.text) != next.text || strings.HasPrefix(word, "<!--") ||
		strings.HasPrefix(word, "---") || strings.HasPrefix(next.text, "(cherry picked from")
	wasNotWrapped := last.columns > wrapColumn && len(words) > 1
	if startsSomething || wasNotWrapped {
		return false
	}
	// Nothing marks the end of a finding that nobody answered, so it must look unfinished.
	return Answered(entry.Choice) || next.text == word ||
		strings.Count(entry.Finding, "(") > strings.Count(entry.Finding, ")") ||
		slices.Contains([]string{"in", "from", "@"}, word) || word[0] == '('
}

// PosesAsAnswer reports whether git, which ignores the case of a trailer's key, takes a line for part of an answer.
func PosesAsAnswer(line string) bool {
	key, _, found := strings.Cut(line, ":")
	if !found || len(key) <= len(Prefix) || !strings.EqualFold(key[:len(Prefix)], Prefix) {
		return false
	}
	key = strings.TrimRight(key, whiteSpace) + ":"
	for _, known := range decisionKeys {
		if strings.EqualFold(key, known.key) {
			return true
		}
	}
	return strings.EqualFold(key, keySeal) || strings.EqualFold(key, keySeen) || strings.EqualFold(key, keyReworks)
}
