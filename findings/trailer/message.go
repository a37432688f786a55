package trailer

import (
	"slices"
	"strings"
)

const (
	scissors   = " ------------------------ >8 ------------------------"
	conflicts  = "# Conflicts:"
	signOff    = "Signed-off-by:"
	sessionKey = Prefix + "Session:"
	// autoMarks are the characters among which core.commentChar=auto chooses.
	autoMarks = "#;@!$%^&|:"
)

// Message is the content of a message file.
type Message struct {
	// body is where a trailer of ours would count. tail is what git appends to it:
	// comments, and the diff below the scissors line.
	body, tail []string
	comment    string // what starts a line that git will drop; empty if it drops none
}

// Given reads a message that no editor will open, in which every line is content.
func Given(text string) Message { return Message{body: split(text)} }

// Edited reads a message that passes through an editor. comment is git's
// setting for what starts a comment, which may be empty or "auto".
func Edited(text, comment string) Message {
	lines := split(text)
	m := Message{comment: commentMark(lines, comment)}
	end := slices.IndexFunc(lines, func(line string) bool {
		return strings.TrimSuffix(line, "\r") == m.comment+scissors
	})
	if end < 0 {
		end = len(lines)
	}
	ignored := func(line string) bool { return blank(line) || m.isComment(line) }
	for end > 0 && ignored(lines[end-1]) {
		end--
	}
	m.body, m.tail = lines[:end], lines[end:]
	return m
}

func split(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// commentMark returns what starts a comment. When git has chosen by itself, its own lines show the choice.
func commentMark(lines []string, setting string) string {
	if setting == "" {
		return "#"
	}
	if !strings.EqualFold(setting, "auto") {
		return setting
	}
	for _, line := range lines {
		if mark, found := strings.CutSuffix(line, scissors); found && len(mark) == 1 {
			return mark
		}
	}
	for _, line := range slices.Backward(lines) {
		if len(line) == 1 && strings.Contains(autoMarks, line) {
			return line
		}
	}
	for mark := range strings.SplitSeq(autoMarks, "") {
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, mark) }) {
			return mark
		}
	}
	return "#"
}

// blank knows only git's white space.
func blank(line string) bool { return strings.Trim(line, " \t\r") == "" }

func (m Message) isComment(line string) bool {
	return m.comment != "" && strings.HasPrefix(line, m.comment)
}

// String returns the file's content.
func (m Message) String() string {
	lines := slices.Concat(m.body, m.tail)
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

// Entries returns the decisions in the message.
func (m Message) Entries() []Entry { return m.record().Entries }

func (m Message) record() Record { return Parse(strings.Join(m.body, "\n")) }

// Decisions returns the first line of whatever reads as a decision, without its indentation.
func (m Message) Decisions() []string {
	var lines []string
	for _, entry := range m.Entries() {
		lines = append(lines, strings.TrimSpace(m.body[entry.Lines.Start]))
	}
	return lines
}

// Sessions returns the agent sessions that the message names.
func (m Message) Sessions() []string {
	var sessions []string
	for _, line := range m.body {
		if session := sessionIn(line); session != "" {
			sessions = append(sessions, session)
		}
	}
	return sessions
}

// Agent returns the client that the message names, or "".
func (m Message) Agent() string { return m.record().Agent }

func namesAgent(line string) bool { return strings.Contains(line, keyAgent) && Parse(line).Agent != "" }

func sessionIn(line string) string {
	if !strings.Contains(line, sessionKey) {
		return ""
	}
	return Parse(line).Session
}

// Written returns what git looks at when it refuses an empty message or an
// untouched template: the lines other than comments, blanks, sign-offs and gitvow's.
func (m Message) Written() []string {
	theirs, _ := m.separate()
	var written []string
	for _, line := range theirs {
		if !blank(line) && !m.isComment(line) && !strings.HasPrefix(line, signOff) {
			written = append(written, strings.TrimSpace(line))
		}
	}
	return written
}

// separate divides the body into the author's lines and gitvow's. A paragraph
// that was all gitvow's leaves no gap behind.
func (m Message) separate() (theirs, ours []string) {
	record := m.record()
	spans := record.Strays
	for _, entry := range record.Entries {
		spans = append(spans, entry.Lines, entry.SealLines, entry.SeenLines, entry.ReworksLines)
	}
	isOurs := make([]bool, len(m.body))
	for _, span := range spans {
		for i := span.Start; i < span.End; i++ {
			isOurs[i] = true
		}
	}
	for i, line := range m.body {
		switch {
		case isOurs[i] || sessionIn(line) != "" || namesAgent(line) || PosesAsAnswer(line):
			isOurs[i], ours = true, append(ours, line)
		case blank(line) && i > 0 && isOurs[i-1] && len(theirs) > 0 && blank(theirs[len(theirs)-1]):
		default:
			theirs = append(theirs, line)
		}
	}
	return theirs, ours
}

// With returns the message with exactly these session, agent, decision and seal lines.
// One that has them already, in any order, is left as it is.
func (m Message) With(lines []string) Message {
	theirs, ours := m.separate()
	if slices.Equal(slices.Sorted(slices.Values(ours)), slices.Sorted(slices.Values(lines))) {
		return m
	}
	// Taking a line out can join its neighbours into a trailer that was not there before.
	for len(ours) > 0 {
		m.body = theirs
		theirs, ours = m.separate()
	}
	end := endOfText(theirs)
	above, below := theirs[:end:end], theirs[end:]
	if len(lines) > 0 && !endsInTrailers(above) {
		above = append(above, "")
	}
	// commitlint wants a sign-off to be the last line.
	at := len(above)
	for at > 0 && strings.HasPrefix(above[at-1], signOff) {
		at--
	}
	m.body = slices.Concat(above[:at], lines, above[at:], below)
	return m
}

// endOfText returns the line at which git stops looking for trailers, even without an editor.
func endOfText(lines []string) int {
	end := slices.IndexFunc(lines, func(line string) bool { return line == "#"+scissors })
	if end < 0 {
		end = len(lines)
	}
	if list := slices.Index(lines[:end], conflicts); list > 0 && !slices.ContainsFunc(lines[list:end], isText) {
		end = list
	}
	for end > 0 && blank(lines[end-1]) {
		end--
	}
	return end
}

func isText(line string) bool { return !blank(line) && !strings.HasPrefix(line, "#") }

// endsInTrailers reports whether the last paragraph, which must not be the first, is a block to join.
func endsInTrailers(lines []string) bool {
	start := len(lines)
	for start > 0 && !blank(lines[start-1]) {
		start--
	}
	if !slices.ContainsFunc(lines[:start], func(line string) bool { return !blank(line) }) || !isTrailer(lines[start]) {
		return false
	}
	return !slices.ContainsFunc(lines[start:], func(line string) bool {
		return !isTrailer(line) && line[0] != ' ' && line[0] != '\t'
	})
}

func isTrailer(line string) bool {
	key, _, found := strings.Cut(line, ":")
	const keyCharacters = "-0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	hasKey := found && key != "" && strings.Trim(key, keyCharacters) == ""
	return hasKey || strings.HasPrefix(line, "(cherry picked from commit ")
}
