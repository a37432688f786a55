package findings_test

import (
	"slices"
	"testing"

	"gitvow/findings"
)

func TestParseFindsThePath(t *testing.T) {
	paths := []string{"a.go", "by me: 100%", "x in y"}
	for text, want := range map[string]string{
		findings.Edit("by me: 100%").Text:               "by me: 100%",
		findings.Edit("old a.go").Text:                  "",
		findings.Route("/v1", "x in y").Text:            "x in y",
		findings.RouteRemoval("/v1", "a.go").Text:       "a.go",
		findings.Review("key in a test", "a.go").Text:   "a.go",
		findings.Command("x", "writes", "in a.go").Text: "",
		"edit a.go (drift)":                             "a.go",
	} {
		got := findings.Parse(text).PathAmong(func(path string) bool { return slices.Contains(paths, path) })
		if got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}
