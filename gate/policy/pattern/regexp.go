package pattern

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"gitvow/gate/call"
)

// Regexp is a regular expression with Python's meaning, as package python prepares it.
// The zero Regexp is no pattern.
type Regexp struct {
	// Linear is the expression for Go's engine; empty if that engine cannot run it.
	Linear string
	// Backtracking is the expression for the backtracking engine. It is set when
	// Linear is not, or when Linear has Python's meaning only on plain ASCII text.
	Backtracking string
	// Needs is what any matching text holds.
	Needs Needs
}

// Needs is groups of folded words. A text can match only if it holds a word from every group.
type Needs string

// The separators within Needs.
const (
	groupEnd = "\x00"
	wordEnd  = "\x01"
)

// NeedsOf returns the Needs of groups of words, to be tried in order.
func NeedsOf(groups [][]string) Needs {
	var joined []string
	for _, group := range groups {
		unusable := func(word string) bool { return word == "" || strings.ContainsAny(word, groupEnd+wordEnd) }
		if !slices.ContainsFunc(group, unusable) {
			joined = append(joined, fold(strings.Join(group, wordEnd)))
		}
	}
	return Needs(strings.Join(slices.Compact(joined), groupEnd))
}

// MetBy reports whether a text could match.
func (n Needs) MetBy(text *Text) bool {
	for rest := string(n); rest != ""; {
		var group string
		group, rest, _ = strings.Cut(rest, groupEnd)
		found := false
		for group != "" && !found {
			var word string
			word, group, _ = strings.Cut(group, wordEnd)
			found = strings.Contains(text.folded(), word)
		}
		if !found {
			return false
		}
	}
	return true
}

// Span is the bytes of a text that matched.
type Span struct{ Start, End int }

// Backtracker searches text with a Regexp's Backtracking form. It fails if that takes too long.
type Backtracker func(expression, text string) (Span, bool, error)

// IsSet reports whether there is a pattern.
func (r Regexp) IsSet() bool { return r.Linear != "" || r.Backtracking != "" }

func (r Regexp) needsBacktracking(text *Text) bool {
	if r.Backtracking == "" {
		return false
	}
	return r.Linear == "" || !text.plain()
}

// Find returns the first match in text. If that takes the backtracking engine
// and backtrack is nil, the error is call.ErrNeedsEngine.
func (r Regexp) Find(text *Text, backtrack Backtracker) (Span, bool, error) {
	if !r.Needs.MetBy(text) {
		return Span{}, false, nil
	}
	if r.needsBacktracking(text) {
		if backtrack == nil {
			return Span{}, false, call.ErrNeedsEngine
		}
		return backtrack(r.Backtracking, text.Value)
	}
	expression, err := compile(r.Linear)
	if err != nil {
		return Span{}, false, err
	}
	at := expression.FindStringIndex(text.Value)
	if at == nil {
		return Span{}, false, nil
	}
	return Span{at[0], at[1]}, true, nil
}

var compiled sync.Map // expression → *regexp.Regexp

func compile(source string) (*regexp.Regexp, error) {
	if known, ok := compiled.Load(source); ok {
		return known.(*regexp.Regexp), nil
	}
	expression, err := regexp.Compile(source)
	if err == nil {
		compiled.Store(source, expression)
	}
	return expression, err
}
