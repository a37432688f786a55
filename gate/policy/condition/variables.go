package condition

import (
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"cel.dev/cel-go/cel"
	"github.com/tidwall/gjson"

	"gitvow/gate/call"
	"gitvow/gate/policy"
)

type variable struct {
	name    string
	celType *cel.Type
	group   policy.Variables
	value   func(*policy.Facts) any
}

var variables = sync.OnceValue(func() []variable {
	return []variable{
		{"kind", cel.StringType, 0, func(f *policy.Facts) any { return string(f.Kind) }},
		{"tool", cel.StringType, policy.UsesCall, func(f *policy.Facts) any { return f.Tool }},
		{"command", cel.StringType, policy.UsesCall, func(f *policy.Facts) any { return f.Command }},
		{"argv", cel.ListType(cel.StringType), policy.UsesCall, func(f *policy.Facts) any { return f.Argv }},
		{"path", cel.StringType, policy.UsesPath, func(f *policy.Facts) any { return f.Path }},
		{"input", cel.MapType(cel.StringType, cel.DynType), policy.UsesCall, input},
		{"cwd", cel.StringType, policy.UsesCall, func(f *policy.Facts) any { return f.Dir }},
		{"repo", cel.StringType, policy.UsesWorktree, func(f *policy.Facts) any { return f.Repo }},
		{"branch", cel.StringType, policy.UsesWorktree, func(f *policy.Facts) any { return f.Branch() }},
		{"agent", cel.StringType, policy.UsesCall, func(f *policy.Facts) any { return string(f.Agent) }},
		{"risk", cel.StringType, policy.UsesCall, func(f *policy.Facts) any { return f.Risk() }},
		{"hour", cel.IntType, policy.UsesCall, func(f *policy.Facts) any { return f.Time.Local().Hour() }},
		{"weekday", cel.IntType, policy.UsesCall, func(f *policy.Facts) any { return int(f.Time.Local().Weekday()) }},
	}
})

// Names returns what a condition may refer to, beyond CEL's own functions.
func Names() []string {
	var names []string
	for _, v := range variables() {
		names = append(names, v.name)
	}
	return append(names, "has_word")
}

type parsedInput struct {
	text   call.JSON
	fields map[string]any
}

// lastInput spares a line of many commands the parsing of its input for each.
var lastInput atomic.Pointer[parsedInput]

func input(f *policy.Facts) any {
	last := lastInput.Load()
	if last == nil || last.text != f.Input {
		last = &parsedInput{text: f.Input}
		last.fields, _ = gjson.Parse(string(f.Input)).Value().(map[string]any) // anything but an object has no fields
		lastInput.Store(last)
	}
	return last.fields
}

// bindings has CEL work out each variable when a condition first reads it.
func bindings(facts *policy.Facts) map[string]any {
	lazy := make(map[string]any, len(variables()))
	for _, v := range variables() {
		lazy[v.name] = func() any { return v.value(facts) }
	}
	return lazy
}

// hasWord reports whether text holds word, in any case, with no letter, digit or underscore beside it.
func hasWord(text, word string) bool {
	text, word = strings.ToLower(text), strings.ToLower(word)
	inWord := func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; word != ""; {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		at += from
		if !inWord(utf8.DecodeLastRuneInString(text[:at])) && !inWord(utf8.DecodeRuneInString(text[at+len(word):])) {
			return true
		}
		from = at + 1
	}
	return false
}
