package providers

import (
	"regexp"
	"slices"
	"testing"
)

func TestRoutes(t *testing.T) {
	for text, want := range map[string][]string{
		`get("/v2/refunds"); get('/a'); get("/a")`:    {"/a", "/v2/refunds"},
		"fetch(`/users/${id}/x`) '/p/:id/*' \"/mix'":  {"/mix", "/p/:id/*", "/users/${id}/x"},
		`"/" "//cdn/x" "/app.js" "/a b" "a/b" "/open`: nil,
		`"/v1.2/users" "/dir.d/" "/é" "/q?x=1"`:       {"/dir.d/", "/v1.2/users"},
	} {
		if got := routesIn(text); !slices.Equal(got, want) {
			t.Errorf("routesIn(%q) = %q; want %q", text, got, want)
		}
	}
}

func FuzzRoutes(f *testing.F) {
	quoted := regexp.MustCompile("[\"'`](/[-A-Za-z0-9_./{}:*$]*)[\"'`]")
	f.Add(`"/a"/b" '/c.d' "/e f" "/g"`)
	f.Fuzz(func(t *testing.T, text string) {
		var want []string
		for _, match := range quoted.FindAllStringSubmatch(text, -1) {
			if isRoute(match[1]) {
				want = append(want, match[1])
			}
		}
		slices.Sort(want)
		if got := routesIn(text); !slices.Equal(got, slices.Compact(want)) {
			t.Errorf("routesIn(%q) = %q; want %q", text, got, want)
		}
	})
}
