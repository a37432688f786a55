package python

import (
	"testing"

	"gitvow/gate/policy/pattern"
)

// searches are expressions with a text that Python's re.search finds them in, and one that it does not.
var searches = [][3]string{
	{`\bmake\s+nuke\b`, "make  nuke", "make nukeé"},
	{`(?i)drop\s+(table|index)`, "DROP\u00a0Index", "drop view"},
	{`push(?!.*--dry-run)`, "push x", "push --dry-run"},
	{`(?<!no-)force`, "--force", "--no-force"},
	{`(?<=sudo )rm`, "sudo rm", "rm"},
	{`(a|b)x\1`, "bxb", "axb"},
	{`(?P<q>['"])(x)(?P=q)\2`, `"x"x`, `"x'x`},
	{`end\Z`, "end", "end\n"},
	{`end$`, "end\n", "end\n\n"},
	{`^a{,2}b`, "aab", "aaab"},
	{`a{x}`, "a{x}", "a"},
	{`^a++b`, "aab", "b"},
	{`(?:ab)*+ab|z`, "z", "abab"},
	{`(?>a+)a|z`, "z", "aa"},
	{"(?x) git \\s+ push  # comment\n [ ]-f", "git push -f", "git push-f"},
	{`\u00e9\U0001F600`, "é😀", "e😀"},
	{`^\w+\d$`, "é٣", "é-"},
	{`[]a[]x`, "[x", "bx"},
	{`[^]]x`, "ax", "]x"},
	{`a\_b\-\/`, "a_b-/", "ab"},
	{`(?i:sk)y`, "ſKy", "skY"},
	{`(<)?a(?(1)>|$)`, "<a>", "<ab"},
	{`a(?#note)b`, "ab", "a b"},
}

func TestSearchMeansWhatPythonMeans(t *testing.T) {
	for _, search := range searches {
		r, err := Compile(search[0])
		if err != nil {
			t.Errorf("%s: %v", search[0], err)
			continue
		}
		for i, text := range search[1:] {
			if _, found, err := r.Find(pattern.NewText(text), Search); err != nil || found != (i == 0) {
				t.Errorf("%s in %q: %t, %v (%+v)", search[0], text, found, err, r)
			}
		}
	}
}

func TestCompileRefuses(t *testing.T) {
	for _, expression := range []string{`(`, `a)`, `[a`, `a\`, `*a`, `(?P=none)`, `\2`, `(?<`, `[z-a]`} {
		if _, err := Compile(expression); err == nil {
			t.Errorf("%s compiled", expression)
		}
	}
}

func TestTextWithoutTheRequiredWordsNeedsNoEngine(t *testing.T) {
	r, err := Compile(`\b(kubectl|helm)\s+delete(?! pod)`)
	if _, found, findErr := r.Find(pattern.NewText("kubectl get pods"), nil); err != nil || findErr != nil || found {
		t.Errorf("%t, %v, %v", found, err, findErr)
	}
}

// FuzzCompile checks that the required words never hide a match.
func FuzzCompile(f *testing.F) {
	for _, search := range searches {
		f.Add(search[0], search[1])
	}
	f.Fuzz(func(t *testing.T, expression, text string) {
		r, err := Compile(expression)
		if err != nil {
			return
		}
		_, screened, screenedErr := r.Find(pattern.NewText(text), Search)
		r.Needs = ""
		if _, found, err := r.Find(pattern.NewText(text), Search); err == nil && screenedErr == nil && found != screened {
			t.Errorf("%q in %q: %t, but %t with its required words", expression, text, found, screened)
		}
	})
}
