package code

import (
	"cmp"
	"slices"
	"strings"
)

// Reparse is Parse for another version of the source's text. It reads only what lies between the ends that they share.
func (s *Source) Reparse(text string) *Source {
	// In JavaScript, where a statement ends can depend on a bracket that closes far below.
	if len(s.Statements) == 0 || s.lookedAhead || s.Language == JavaScript {
		return Parse(s.Language, text)
	}
	before := s.Statements[0].text
	prefix := strings.LastIndexByte(before[:CommonPrefix(before, text)], '\n') + 1
	suffix := CommonSuffix(before[prefix:], text[prefix:])
	shift := int32(len(text) - len(before))

	// The part that is read runs from the first token of one statement to that of another, which it includes.
	head, tail := s.lastFresh(prefix), s.firstFresh(len(before)-suffix)
	from, until := Token{line: 1}, len(text)
	if head > 0 {
		from = s.Statements[head].Tokens[0]
	}
	if tail < len(s.Statements) {
		until = int(s.Statements[tail].Tokens[0].offset+shift) + 1
	}
	middle := lexPart(s.Language, text, from, until)
	lines, comments := split(s.Language, middle.tokens), middle.comments
	if tail < len(s.Statements) {
		was := s.Statements[tail].Tokens[0]
		if !middle.endsWith(lines, was, shift) {
			return Parse(s.Language, text)
		}
		move := mover{text, shift, lines[len(lines)-1].tokens[0].line - was.line}
		lines = move.lines(lines[:len(lines)-1], s.Statements[tail:])
		comments = move.tokens(comments, s.Comments[tokensBefore(s.Comments, was):])
	}
	kept := make([]line, head, head+len(lines))
	for i := range kept {
		kept[i] = line{s.Statements[i].Tokens, s.Statements[i].isFresh}
	}
	comments = slices.Concat(s.Comments[:tokensBefore(s.Comments, from)], comments)
	return newSource(s.Language, text, append(kept, lines...), comments, middle.lookedAhead)
}

// lastFresh returns the last fresh statement that begins before an offset, or else the first of all.
func (s *Source) lastFresh(offset int) int {
	at := s.statementsBefore(offset) - 1
	for at > 0 && !s.Statements[at].isFresh {
		at--
	}
	return max(at, 0)
}

// firstFresh returns the first fresh statement that begins after an offset, or else their number.
func (s *Source) firstFresh(offset int) int {
	at := s.statementsBefore(offset + 1)
	for at < len(s.Statements) && !s.Statements[at].isFresh {
		at++
	}
	return at
}

func (s *Source) statementsBefore(offset int) int {
	count, _ := slices.BinarySearchFunc(s.Statements, offset, func(one *Statement, offset int) int {
		return cmp.Compare(int(one.Tokens[0].offset), offset)
	})
	return count
}

func tokensBefore(tokens []Token, other Token) int {
	count, _ := slices.BinarySearchFunc(tokens, other, func(a, b Token) int { return cmp.Compare(a.offset, b.offset) })
	return count
}

// endsWith reports whether the last of a part's lines is fresh, and is just a token that another version has too.
// All that follows is then read alike in both.
func (part lexed) endsWith(lines []line, was Token, shift int32) bool {
	if len(lines) == 0 || part.lookedAhead {
		return false
	}
	last := lines[len(lines)-1]
	now := last.tokens[0]
	return last.isFresh && now.offset == was.offset+shift && now.indent == was.indent
}

// mover copies tokens to where they stand in another version.
type mover struct {
	text         string
	bytes, below int32
}

func (m mover) tokens(to, from []Token) []Token {
	to = append(to, from...)
	moved := to[len(to)-len(from):]
	for i := range moved {
		t := &moved[i]
		t.offset, t.line = t.offset+m.bytes, t.line+m.below
		t.Text = m.text[t.offset:][:len(t.Text)] // so that the other version's text can go
	}
	return to
}

func (m mover) lines(to []line, from []*Statement) []line {
	count := 0
	for _, s := range from {
		count += len(s.Tokens)
	}
	room, to := make([]Token, 0, count), slices.Grow(to, len(from))
	for _, s := range from {
		start := len(room)
		room = m.tokens(room, s.Tokens)
		to = append(to, line{slices.Clip(room[start:]), s.isFresh})
	}
	return to
}
