package shipped

import (
	"regexp"
	"slices"
	"testing"

	"gitvow/gitx/gittest"
	"gitvow/providers"
)

func TestRouteGate(t *testing.T) {
	const source = "app.get('/health', ok)\napp.post('/refunds', mustBeStaff, refund)\n"
	for _, c := range []struct {
		routes      Routes
		path, route string
		want        providers.Answer
	}{
		{Routes{}, "api.js", "/health", providers.Yes},
		{Routes{}, "api.js", "/refunds", providers.Yes},
		{Routes{}, "api.js", "/elsewhere", providers.No},
		{Routes{}, "api.test.js", "/health", providers.No},
		{Routes{}, "README.md", "/health", providers.No},
		{Routes{}, "Makefile", "/health", providers.No},
		{Routes{Public: []string{"/health/**"}}, "api.js", "/health", providers.No},
		{Routes{Filter: regexp.MustCompile("mustBe")}, "api.js", "/refunds", providers.No},
	} {
		request := providers.Request{Question: providers.RouteGate, Subject: c.route, Path: c.path, Copies: changed(t, c.path, "", source).Copies}
		if got, err := c.routes.Answer(request); err != nil || got.Answer != c.want {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}

func TestReviewFindsWhatRouteGateCannot(t *testing.T) {
	const before = `
	r.Get("/always-open", list)
	r.Get("/orders", requireAuth(list))
	r.Get("/users", requireAuth(list))`
	const after = `
	r.Get("/always-open", search)
	r.Get("/orders", list)
	r.Get("/users", requireAuth(list))
	r.Delete("/users", drop)
	r.Get("/left-to-route-gate", list)
	mux.HandleFunc("POST /refunds", refund)`
	response, err := Routes{}.Answer(providers.Request{Question: providers.ReviewChange, Changes: []providers.ChangedFile{changed(t, "api.go", before, after)}})
	var got []string
	for _, remark := range response.Remarks {
		got = append(got, remark.Title)
	}
	if want := []string{"unguarded route /orders", "unguarded route /users", "unguarded route POST /refunds"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestRouteCallers(t *testing.T) {
	repo := gittest.New(t)
	t.Chdir(repo.Root)
	repo.Write("staged.js", "fetch('/users/7/cards');\nfetch(`${base}/users/${id}?full=1`);\n")
	repo.Write("moved.js", `app.get("/users/:id", show)`)
	repo.Write("notes.md", "`/users/7`")
	repo.Git("add", ".")
	repo.Write("untracked.py", `requests.get("/users/7")`)
	for tool, want := range map[string][]string{
		"Edit":               {"still used at staged.js:2", "still used at untracked.py:1"},
		providers.CommitTool: {"still used at staged.js:2"},
	} {
		copies := changed(t, "api.js", `app.get("/users/:id", show)`, "").Copies
		got, err := Routes{}.Answer(providers.Request{Question: providers.RouteCallers, Subject: "/users/:id", Path: "api.js", Tool: tool, Copies: copies})
		if err != nil || !slices.Equal(got.Evidence, want) {
			t.Errorf("%s: got %q, %v; want %q", tool, got.Evidence, err, want)
		}
	}
}
