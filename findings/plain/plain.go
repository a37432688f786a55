// Package plain keeps other people's text from acting as anything but text.
//
// Paths, evidence and commit messages may hold escape sequences, bidirectional
// overrides and invisible characters. Each is replaced by its visible spelling,
// so that it can neither drive a terminal nor disguise what a person reads.
package plain

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Line returns s as one line of visible text.
func Line(s string) string { return escape(s, "") }

// Block is Line for text that keeps its newlines and tabs. The caller must set its lines apart from its own.
func Block(s string) string { return escape(strings.ReplaceAll(s, "\r\n", "\n"), "\n\t") }

// Text is Block within a message. Its later lines are indented, so that none can pass for a line of gitvow's.
func Text(s string) string { return strings.ReplaceAll(Block(s), "\n", "\n    ") }

// JSON spells the hidden characters that encoding/json lets through as escapes, which decode to the same text.
func JSON(encoded []byte) []byte {
	raw := func(r rune) bool { return r > '~' && Hidden(r) }
	if !bytes.ContainsFunc(encoded, raw) {
		return encoded
	}
	var out []byte
	for _, r := range string(encoded) {
		if !raw(r) {
			out = utf8.AppendRune(out, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}

// Encode returns a value as one line of JSON, in which "<", ">" and "&" can still be read.
func Encode[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// Hidden reports whether a character controls, reorders or hides text instead of showing as itself.
func Hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Cf, r) || r == '\u2028' || r == '\u2029'
}

func escape(s, keep string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, Hidden) {
		return s
	}
	var out strings.Builder
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case Hidden(r) && !strings.ContainsRune(keep, r):
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			out.WriteRune(r)
		}
		s = s[size:]
	}
	return out.String()
}

// Clip returns at most limit characters of s, the last being "…" if any were cut.
func Clip(s string, limit int) string {
	count, cut := 0, 0
	for i := range s {
		if count == limit {
			return s[:cut] + "…"
		}
		count, cut = count+1, i
	}
	return s
}

// Count returns n with a regular noun that agrees with it: "1 finding", "2 findings".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Ago says how long ago something happened.
func Ago(since time.Duration) string {
	switch {
	case since < time.Minute:
		return "just now"
	case since < time.Hour:
		return Count(int(since.Minutes()), "minute") + " ago"
	case since < 48*time.Hour:
		return Count(int(since.Hours()), "hour") + " ago"
	}
	return Count(int(since.Hours()/24), "day") + " ago"
}

// Brief is Clip, after each run of white space has become one space. Like Clip, it escapes nothing.
func Brief(s string, limit int) string { return Clip(strings.Join(strings.Fields(s), " "), limit) }

// Mentions reports whether s holds any of some parts, even inside a word.
func Mentions(s string, parts ...string) bool {
	const fewestParts, longestLine = 4, 160
	if len(parts) < fewestParts || len(s) > longestLine {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
	}
	// Every changed line of a history comes here. Noting its pairs of bytes, once, spares nearly all the searches.
	var pairs [256]bool
	for at := 1; at < len(s); at++ {
		pairs[pairAt(s, at)] = true
	}
	for _, part := range parts {
		mayHold := len(part) < 2
		if !mayHold {
			mayHold = pairs[pairAt(part, 1)] && pairs[pairAt(part, len(part)-1)]
		}
		if mayHold && strings.Contains(s, part) {
			return true
		}
	}
	return false
}

// pairAt returns a hash of the byte at a position and the one before it.
func pairAt(s string, at int) byte { return s[at-1]*27 + s[at] }

// Join joins those of some parts that are not empty.
func Join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), separator)
}

// Unpercent undoes percent-encoding, and reports whether each "%" began an escape. One that does not stays, as it
// does in editors and in Python, where net/url would decode nothing.
func Unpercent(text string) (decoded string, wellFormed bool) {
	pieces := strings.Split(text, "%")
	wellFormed = true
	for i := 1; i < len(pieces); i++ {
		piece := pieces[i]
		if escaped, _ := hex.DecodeString(piece[:min(2, len(piece))]); len(escaped) == 1 {
			pieces[i] = string(escaped) + piece[2:]
		} else {
			pieces[i], wellFormed = "%"+piece, false
		}
	}
	return strings.Join(pieces, ""), wellFormed
}
