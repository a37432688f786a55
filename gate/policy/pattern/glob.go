// Package pattern matches a policy's globs and regular expressions against text.
//
// Its values are plain data that a snapshot can hold, and matching compiles
// only an expression whose required words are all in the text.
package pattern

import (
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Glob is a pattern with *, ?, [set] and {one,other}. The empty Glob is no pattern.
type Glob string

// Valid reports whether the glob's brackets and braces are closed.
func (g Glob) Valid() bool { return doublestar.ValidatePattern(string(g)) }

// MaxAlternatives bounds the spellings that a glob's braces stand for, since matching may try every one.
const MaxAlternatives = 10_000

// Alternatives returns how many spellings the glob's braces stand for, up to just past the limit.
func (g Glob) Alternatives() int {
	type group struct{ earlier, current int } // spellings of the choices before the last comma, and of the one after
	open := []group{{0, 1}}
	for i := 0; i < len(g); i++ {
		switch top := len(open) - 1; {
		case g[i] == '\\':
			i++
		case g[i] == '{':
			open = append(open, group{0, 1})
		case g[i] == ',' && top > 0:
			open[top] = group{min(open[top].earlier+open[top].current, MaxAlternatives+1), 1}
		case g[i] == '}' && top > 0:
			open[top-1].current = min(open[top-1].current*(open[top].earlier+open[top].current), MaxAlternatives+1)
			open = open[:top]
		}
	}
	return open[0].current
}

// Literal reports whether the glob matches only itself.
func (g Glob) Literal() bool { return !strings.ContainsAny(string(g), `*?[{\`) }

// Escape returns the glob that matches only a text.
func Escape(text string) Glob {
	var escaped strings.Builder
	for i := range len(text) {
		if strings.IndexByte(`*?[]{}\`, text[i]) >= 0 {
			escaped.WriteByte('\\')
		}
		escaped.WriteByte(text[i])
	}
	return Glob(escaped.String())
}

// Absolute reports whether the glob starts at the root or the home.
func (g Glob) Absolute() bool {
	return strings.HasPrefix(string(g), "/") || strings.HasPrefix(string(g), "~/") || filepath.IsAbs(string(g))
}

// MatchPath matches a slash-separated path: * stays within one folder and ** crosses any number.
func (g Glob) MatchPath(path string) bool { return doublestar.MatchUnvalidated(string(g), path) }

// Match matches text in which a slash is a character like any other, so that * crosses it.
func (g Glob) Match(text *Text) bool {
	return doublestar.MatchUnvalidated(flatten(string(g)), text.flat())
}

// flatten hides slashes from doublestar behind a byte that no command or tool name holds.
func flatten(s string) string { return strings.ReplaceAll(s, "/", "\x00") }

// JoinsCommands reports whether text holds an operator that stands between two simple commands.
func JoinsCommands(text string) bool {
	return strings.ContainsAny(text, "|;") || strings.Contains(text, "&&")
}
