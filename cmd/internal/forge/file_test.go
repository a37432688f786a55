package forge_test

import (
	"slices"
	"strings"
	"testing"

	"gitvow/cmd/internal/forge"
)

func reviewsIn(text string) ([]forge.Review, error) {
	pulls, err := forge.Read(strings.NewReader(text))
	var reviews []forge.Review
	for _, pull := range pulls {
		reviews = append(reviews, pull.Reviews...)
	}
	return reviews, err
}

func TestReadReviews(t *testing.T) {
	const one = `{"login": "bo", "commit": "ABC1234", "time": "2026-01-02T15:04:05Z"}`
	const github = `{"user": {"login": "bo"}, "commit_id": "abc1234", "submitted_at": "2026-01-02T15:04:05Z", "state": "APPROVED"}`
	for _, text := range []string{
		"[" + one + "]", "\ufeff" + one + "\r\n", "[][" + github + `, {"user": {"login": "x"}, "state": "COMMENTED"}]`,
		"[[], [" + github + "]]", `{"approvals": [` + one + "]}", `{"login": "bo", "commit": "abc1234", "time": 1780000000}`,
		`{"reviews": [{"author": {"login": "bo"}, "commit": {"oid": "abc1234"}, "submittedAt": "2026-01-02", "state": "APPROVED"}]}`,
	} {
		got, err := reviewsIn(text)
		if err != nil || len(got) != 1 || got[0].Login != "bo" || got[0].Commit != "abc1234" || got[0].At.Year() != 2026 || got[0].State != forge.Approved {
			t.Errorf("%s is read as %+v, error %v", text, got, err)
		}
	}
	for _, text := range []string{"bo abc1234", `{"message": "Not Found"}`, `[{"login": "bo"}]`, "[" + one, strings.Replace(one, "2026", "soon", 1)} {
		if got, err := reviewsIn(text); err == nil {
			t.Errorf("%s is read as %+v", text, got)
		}
	}
}

func FuzzReadReviews(f *testing.F) {
	f.Add(`[{"login": "bo", "commit": "abc1234", "time": "2026-01-02T15:04:05Z"}] {"state": "dismissed"} null`)
	f.Fuzz(func(t *testing.T, text string) {
		reviews, _ := reviewsIn(text)
		if slices.ContainsFunc(reviews, func(r forge.Review) bool { return r.Login == "" }) {
			t.Errorf("a review by nobody in %+v", reviews)
		}
	})
}

func TestReadFiles(t *testing.T) {
	file := strings.ReplaceAll(`{"version": 1, "pull_requests": [{
		"number": 7, "base": "ID", "head": "ID", "commits": ["ID"], "merged_at": "2026-01-05T00:00:00Z", "reviews": [
			{"login": "bo", "commit": "ID", "time": "2026-01-02T00:00:00Z", "state": "approved"},
			{"login": "Chen", "commit": "ID", "time": "2026-01-03T00:00:00Z", "state": "changes_requested"},
			{"login": "chen", "commit": "ID", "time": "2026-01-02T00:00:00Z", "state": "approved"},
			{"login": "dee", "commit": "ID", "time": "2026-01-06T00:00:00Z", "state": "approved"}
	]}]}`, "ID", strings.Repeat("a", 40))
	pulls, err := forge.Read(strings.NewReader(file + file))
	if err != nil || len(pulls) != 2 {
		t.Fatalf("two files give %d pull requests, error %v", len(pulls), err)
	}
	if got := pulls[0].Approvals(); len(got) != 1 || got[0].Login != "bo" {
		t.Errorf("the approvals that stood at the merge are %+v, want bo's", got)
	}
	for old, bad := range map[string]string{
		`"version": 1`: `"version": 2`, `"number": 7`: `"number": 0`, `"base": "`: `"base": "--`, `"bo"`: `""`, `[{`: `[null, {`,
	} {
		if _, err := forge.Read(strings.NewReader(strings.Replace(file, old, bad, 1))); err == nil {
			t.Errorf("a file with %s is read", bad)
		}
	}
}
