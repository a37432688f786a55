package powershell

import (
	"slices"
	"testing"
)

func TestStatements(t *testing.T) {
	for code, want := range map[string][]string{
		"a 1; b\n\nc `\n 2":                        {"a 1", "b", "c `\n 2"},
		"a |\n b\n | c\nd":                         {"a |\n b\n | c", "d"},
		"if ($a) { b }\nelse { c } d":              {"if ($a) { b }\nelse { c }", "d"},
		"a @'\n'; b\n'@; c":                        {"a @'\n'; b\n'@", "c"},
		`a "$(b "; c")"; d`:                        {`a "$(b "; c")"`, "d"},
		"a b#c; d <# ; e #> # ; f":                 {"a b#c", "d"},
		`a 'b\'; c "d\"; e`:                        {`a 'b\'`, `c "d\"`, "e"},
		"a “b; c”; d":                              {"a “b; c”", "d"},
		"param([Alias('a)')]$b = 1)\n7z a; 1kb -1": {"7z a", "1kb -1"},
	} {
		script, err := Parse(code)
		var got []string
		for _, statement := range script.Body {
			got = append(got, statement.Source())
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q has %q (%v), want %q", code, got, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for code, want := range map[string]string{
		"a\nb 'c":     "line 2: expected the end of a string",
		"a\nif (b) c": "line 2: expected {",
		"a\n}":        "line 2: expected a statement",
		"a\nb < c":    `line 2: expected something other than "<", which is reserved`,
	} {
		if script, err := Parse(code); err == nil || err.Error() != want || len(script.Body) != 1 {
			t.Errorf("%q gives %d statements and %v, want 1 and %s", code, len(script.Body), err, want)
		}
	}
}

func FuzzQuote(f *testing.F) {
	f.Add("it's ‘$a’ `n \"b\"")
	f.Fuzz(func(t *testing.T, text string) {
		script, err := Parse(Quote(text))
		if err != nil || len(script.Body) != 1 {
			t.Fatalf("%s gives %v", Quote(text), err)
		}
		if text != "" && script.Quoted[0].Value != text {
			t.Errorf("%s has the value %q", Quote(text), script.Quoted[0].Value)
		}
	})
}
