package protection

import (
	"strings"
	"testing"
)

// A phrase on a line that Mentions passes over would never be found.
func TestEveryPhraseIsMentioned(t *testing.T) {
	for _, row := range phrases {
		for run := range strings.SplitSeq(row.runs, ",") {
			if line := strings.ReplaceAll(run, " ", ""); !Mentions(line) {
				t.Errorf("%s is not mentioned", line)
			}
		}
	}
}

func TestSenseOfNames(t *testing.T) {
	for name, want := range map[string]sense{
		"SSLVerify":        tls | verifies,
		"http_only":        cookieFlag,
		"APP_REQUIRE_AUTH": prefix | demands | authentication,
		"skipAuthBanner":   negates | authentication | state,
		"author":           other,
		"bitrateLimit":     prefix | other,
	} {
		if got := senseOf(name); got != want {
			t.Errorf("%s: got %b, want %b", name, got, want)
		}
	}
}
