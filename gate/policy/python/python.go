// Package python gives regular expressions the meaning that Python's re gives them.
//
// An expression runs on Go's linear-time engine wherever that means the same, and
// otherwise on a backtracking one, under a time limit.
package python

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2"
	syntax2 "github.com/dlclark/regexp2/syntax"

	"gitvow/gate/policy/pattern"
)

// Timeout bounds one search on the backtracking engine.
const Timeout = 500 * time.Millisecond

// Compile checks an expression and prepares it for searching.
func Compile(expression string) (pattern.Regexp, error) { return CompileIn("", expression, "") }

// CompileIn is Compile for an expression that must stand between two others, which hold no capturing group.
func CompileIn(before, expression, after string) (pattern.Regexp, error) {
	t, err := translate(expression)
	if err != nil {
		return pattern.Regexp{}, err
	}
	if _, err := syntax2.Parse(t.backtracking, 0); err != nil {
		if _, linearErr := syntax.Parse(t.linear, syntax.Perl); linearErr != nil || t.approximate {
			return pattern.Regexp{}, cause(err)
		}
		t.backtracking = "" // Go's own dialect, such as \pL
	}
	var r pattern.Regexp
	linear := before + "(?:" + t.linear + ")" + after
	if tree, err := syntax.Parse(linear, syntax.Perl); err == nil {
		r.Needs = needsOf(tree)
		if !t.approximate {
			r.Linear = linear
		}
	}
	mayDisagree := t.sensitive || before+after != ""
	needsBoth := t.backtracking != "" && !t.posix && mayDisagree
	if r.Linear == "" || needsBoth {
		r.Backtracking = before + "(?:" + t.backtracking + ")" + after
	}
	return r, nil
}

// cause drops the translated expression from an error, since nobody wrote that.
func cause(err error) error {
	text, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
	return errors.New(text)
}

var compiled sync.Map // expression → *regexp2.Regexp

// Search is the pattern.Backtracker.
func Search(expression, text string) (pattern.Span, bool, error) {
	known, ok := compiled.Load(expression)
	if !ok {
		fresh, err := regexp2.Compile(expression, regexp2.None)
		if err != nil {
			return pattern.Span{}, false, cause(err)
		}
		fresh.MatchTimeout = Timeout
		known, _ = compiled.LoadOrStore(expression, fresh)
	}
	match, err := known.(*regexp2.Regexp).FindStringMatch(text)
	if err != nil { // its text quotes the whole input
		return pattern.Span{}, false, fmt.Errorf("its regular expression ran for more than %v", Timeout)
	}
	if match == nil {
		return pattern.Span{}, false, nil
	}
	start := byteOffset(text, match.Index)
	return pattern.Span{Start: start, End: start + byteOffset(text[start:], match.Length)}, true, nil
}

func byteOffset(text string, runes int) int {
	for offset := range text {
		if runes == 0 {
			return offset
		}
		runes--
	}
	return len(text)
}
