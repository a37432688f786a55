package code

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestReparseGivesWhatParseDoes(t *testing.T) {
	plainLines := []string{"a = 1\n", "def f\n", "  b(c)\n", "    return d\n", "end\n", "# e\n", "// g\n", "\n"}
	pieces := []string{
		"\n", "\n", " ", "\t", "x", "else", "r", "(", ")", "{", "}", "[", "]", ",", ".", "=", ":", "+", "/",
		`\`, "\\\n",
		`"`, "'", "`", `"""`, "/*", "*/", "#", "#{", "<<~A", "<<<A", "A", "\nA\n", "=begin", "\n=end", "throws",
	}
	piece := rapid.OneOf(rapid.SampledFrom(plainLines), rapid.SampledFrom(pieces))
	rapid.Check(t, func(t *rapid.T) {
		for _, language := range slices.Concat(Applications, others) {
			parts := rapid.SliceOfN(piece, 10, 40).Draw(t, "parts")
			source := Parse(language, strings.Join(parts, ""))
			for range 5 {
				from := rapid.IntRange(0, len(parts)).Draw(t, "from")
				to := rapid.IntRange(from, min(from+2, len(parts))).Draw(t, "to")
				parts = slices.Replace(parts, from, to, rapid.SliceOfN(piece, 0, 2).Draw(t, "edit")...)
				text := strings.Join(parts, "")
				got, want := source.Reparse(text), Parse(language, text)
				if !reflect.DeepEqual(got.Statements, want.Statements) || !slices.Equal(got.Comments, want.Comments) {
					t.Fatalf("%s: %q is read otherwise", language.Name, text)
				}
				source = got
			}
		}
	})
}
