package providers

import (
	"slices"
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for command, want := range map[string][]string{
		"./.gitvow/routes":           {"./.gitvow/routes"},
		" python3\t check.py\r\n":    {"python3", "check.py"},
		`sh -c 'echo "a b"'`:         {"sh", "-c", `echo "a b"`},
		`p "a \"b\" \\ \n \$"`:       {"p", `a "b" \ \n \$`},
		`p a\ b 'c\' "" d'e'"f"`:     {"p", "a b", `c\`, "", "def"},
		"p $HOME ~ *.go a|b; #c `d`": {"p", "$HOME", "~", "*.go", "a|b;", "#c", "`d`"},
		"prüfe 'é è'":                {"prüfe", "é è"},
	} {
		if got, err := Split(command); err != nil || !slices.Equal(got, want) {
			t.Errorf("Split(%q) = %q, %v; want %q", command, got, err, want)
		}
	}
	for command, want := range map[string]string{
		"": "no program", "  ": "no program", `'' x`: "no program",
		`p 'a`: "never closed", `p "a\"`: "never closed", `p \`: "backslash",
	} {
		if _, err := Split(command); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Split(%q) fails with %v; want %q", command, err, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(`sh -c 'echo "a b"' c\ d`)
	f.Fuzz(func(t *testing.T, command string) {
		words, err := Split(command)
		if err != nil {
			return
		}
		var quoted []string
		for _, word := range words {
			quoted = append(quoted, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
		}
		if again, err := Split(strings.Join(quoted, " ")); err != nil || !slices.Equal(again, words) {
			t.Errorf("%q, quoted again, splits into %q, %v", words, again, err)
		}
	})
}
