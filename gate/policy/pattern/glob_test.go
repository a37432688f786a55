package pattern

import "testing"

func TestAlternatives(t *testing.T) {
	for glob, want := range map[Glob]int{"a,b": 1, "{a,b}/{c,d,e}": 6, "{a,{b,c}{d,e}}": 5, `\{a,b\}`: 1} {
		if got := glob.Alternatives(); got != want {
			t.Errorf("%s: got %d, want %d", glob, got, want)
		}
	}
}

func FuzzGlob(f *testing.F) {
	f.Add("{a,{b,c}}*[!}]", "ab/c")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		glob := Glob(pattern)
		if n := glob.Alternatives(); n < 1 || n > MaxAlternatives+1 {
			t.Fatalf("%d alternatives", n)
		} else if n > MaxAlternatives || !glob.Valid() {
			return
		}
		if matched := glob.MatchPath(text); glob.Literal() && pattern == text && !matched {
			t.Errorf("%q does not match itself", pattern)
		}
	})
}
