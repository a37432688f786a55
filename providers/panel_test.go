//go:build unix

package providers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gitvow/findings"
	"gitvow/gitx"
	"gitvow/gitx/gittest"
)

const sayYes = `echo '{"answer":"yes","evidence":["a","b","c","d","e"]}'`

// bench is a repository with one provider, whose requests are logged.
type bench struct {
	*gittest.Repo
	Panel
	t *testing.T
}

func newBench(t *testing.T, script string, questions ...Question) *bench {
	t.Helper()
	repo := gittest.New(t)
	b := &bench{repo, Panel{Repo: repo.Repo}, t}
	b.Providers = []Provider{{Name: "probe", Command: []string{"sh", "../probe.sh"}, Questions: questions}}
	b.script(script)
	return b
}

// script replaces the provider. It has the request in $request, and its members from field.
func (b *bench) script(body string) {
	gittest.WriteFile(b.t, filepath.Join(b.Home, "probe.sh"), `IFS= read -r request
printf '%s\n' "$request" >>"$HOME/requests"
field() { printf '%s' "$request" | sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"; }
`+body+"\n")
}

// requests returns what the provider has been sent since the last call, sorted.
func (b *bench) requests() []Request {
	log := filepath.Join(b.Home, "requests")
	data, _ := os.ReadFile(log)
	_ = os.Remove(log)
	var requests []Request
	for _, line := range slices.Sorted(strings.Lines(string(data))) {
		var request Request
		if err := json.Unmarshal([]byte(line), &request); err != nil {
			b.t.Fatal(err)
		}
		requests = append(requests, request)
	}
	return requests
}

func (b *bench) wantAsked(want ...string) {
	b.t.Helper()
	var got []string
	for _, request := range b.requests() {
		got = append(got, strings.TrimSpace(string(request.Question)+" "+request.Subject))
	}
	if !slices.Equal(got, want) {
		b.t.Errorf("asked %q; want %q", got, want)
	}
}

// change returns a change whose sides are in the object database only. "" is an absent side.
func (b *bench) change(path, before, after string) gitx.Change {
	entry := func(content string) gitx.Entry {
		if content == "" {
			return gitx.Entry{}
		}
		file := filepath.Join(b.Home, "blob")
		gittest.WriteFile(b.t, file, content)
		return gitx.Entry{Mode: gitx.ModeFile, Blob: gitx.ObjectID(b.Git("hash-object", "-w", file))}
	}
	return gitx.Change{Path: path, Old: entry(before), New: entry(after)}
}

func (b *bench) commit(changes ...gitx.Change) []findings.Finding {
	b.t.Helper()
	found, err := b.AskCommit(b.t.Context(), changes, func(_ *gitx.Objects, c gitx.Change) (string, error) { return "diff of " + c.Path, nil })
	if err != nil {
		b.t.Fatal(err)
	}
	return found
}

func wantTexts(t *testing.T, found []findings.Finding, want ...string) {
	t.Helper()
	var got []string
	for _, finding := range found {
		got = append(got, finding.Text)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("findings %q; want %q\n%+v", got, want, found)
	}
}

func TestEditAsksTheThreeQuestions(t *testing.T) {
	b := newBench(t, sayYes)
	found, failed := b.AskEdit(t.Context(), "Edit", "api/pay.go", `"/old" "/kept"`, `"/z" "/kept" "/a"`)
	wantTexts(t, found, "edit api/pay.go", "route /a in api/pay.go", "route /z in api/pay.go", "remove route /old from api/pay.go")
	if want := "provider probe: route_gate /a: a; b; c; d"; found[1].Reason != want || found[0].Kind != findings.KindGateFile || failed != nil {
		t.Errorf("got %+v, %v; want the reason %q", found, failed, want)
	}
	got := b.requests()[0]
	if got.Protocol != 1 || got.Subject != "api/pay.go" || got.Path != "api/pay.go" || got.Repo != b.Root || got.Tool != "Edit" {
		t.Errorf("request %+v", got)
	}
	if _, err := os.Stat(got.File); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the copy %q outlives the question: %v", got.File, err)
	}
}

func TestProviderSeesBothSidesAndNotTheWorkingCopy(t *testing.T) {
	b := newBench(t, `printf '{"answer":"yes","evidence":["%s","%s"]}' "$(cat "$(field old_file)")" "$(cat "$(field file)")"`, GateBearing)
	b.Write("a.go", "one two")
	edit, _ := b.AskEdit(t.Context(), "Edit", "a.go", "two", "three")
	write, _ := b.AskEdit(t.Context(), "Write", "a.go", "", "four")
	commit := b.commit(b.change("a.go", "committed", "staged"))
	got := slices.Concat(edit[0].Evidence, write[0].Evidence, commit[0].Evidence)
	if want := []string{"one two", "one three", "one two", "four", "committed", "staged"}; !slices.Equal(got, want) {
		t.Errorf("the provider saw %q; want %q", got, want)
	}
}

func TestCommitRoutes(t *testing.T) {
	b := newBench(t, sayYes, RouteGate, RouteCallers)
	found := b.commit(
		b.change("api.go", `"/old" "/kept"`, `"/kept" "/new"`),
		b.change("gone.go", `"/gone"`, ""),
		b.change("from.go", `"/moved"`, ""), b.change("to.go", "", `"/moved"`),
		b.change("image.png", "", "\x00\"/binary\""),
		b.change("huge.txt", "", strings.Repeat("x", MaxFileSize+1)),
	)
	wantTexts(t, found, "route /new in api.go", "remove route /old from api.go", "remove route /gone from gone.go",
		"route /moved in to.go", "skip unasked provider questions")
	if got := found[4].Evidence; !slices.Equal(got, []string{"huge.txt"}) {
		t.Errorf("unasked: %q", got)
	}
}

func TestReviewIsOneCallWithEveryDiff(t *testing.T) {
	b := newBench(t, `echo '{"findings":[
		{"path":"./a.go","line":3,"title":"key: found by scan","evidence":["first"]},
		{"path":"a.go","line":9,"title":"key: found by scan"},
		{"path":"elsewhere.go","title":"stale"}, {"title":"too big"}]}'`, ReviewChange)
	found := b.commit(b.change("a.go", "1", "2"), b.change("b.go", "", "3"), b.change("c.go", "4", ""))
	wantTexts(t, found, "review key%3A found%20by scan in a.go", "review stale in elsewhere.go", "review too big")
	if first := found[0]; first.Path != "a.go" || first.Line != 3 || !slices.Equal(first.Evidence, []string{"first", "also on line 9"}) {
		t.Errorf("merged finding %+v", first)
	}
	if found[1].Path != "" {
		t.Errorf("a finding about %s would wait for another commit", found[1].Path)
	}
	var got []string
	for _, request := range b.requests() {
		for _, c := range request.Changes {
			got = append(got, fmt.Sprintln(c.Status, c.Diff, c.OldFile != "", c.File != ""))
		}
	}
	if want := []string{"modified diff of a.go true true\n", "added diff of b.go false true\n", "deleted diff of c.go true false\n"}; !slices.Equal(got, want) {
		t.Errorf("changes %q; want %q", got, want)
	}
}

func TestCacheHoldsUntilContentProviderOrCommitChanges(t *testing.T) {
	b := newBench(t, sayYes)
	api := b.change("api.go", `"/old"`, `"/new"`)
	all := []string{"gate_bearing api.go", "route_callers /old", "route_gate /new"}
	first := b.commit(api)
	b.wantAsked(all...)
	if again := b.commit(api); fmt.Sprint(again) != fmt.Sprint(first) {
		t.Errorf("cached findings %v; want %v", again, first)
	}
	b.wantAsked()

	b.commit(api, b.change("client.go", "", "x"))
	b.wantAsked("gate_bearing client.go", "route_callers /old")
	b.commit(b.change("api.go", `"/old"`, `"/new" // changed`))
	b.wantAsked(all...)
	b.script(sayYes + " # version 2")
	b.commit(api)
	b.wantAsked(all...)
	if err := ClearCache(b.Panel.Repo); err != nil {
		t.Fatal(err)
	}
	b.commit(api)
	b.wantAsked(all...)

	for _, text := range []string{"one", "one", "two"} {
		b.AskEdit(t.Context(), "Write", "b.go", "", text)
	}
	b.wantAsked("gate_bearing b.go", "gate_bearing b.go")
}

func TestFailureIsNotCachedAndSparesOtherAnswers(t *testing.T) {
	b := newBench(t, `[ "$(field path)" = good.go ] || { echo boom >&2; exit 3; }; `+sayYes)
	changes := []gitx.Change{b.change("bad.go", "", "1"), b.change("good.go", "", "2"), b.change("worse.go", "", "3")}
	found := b.commit(changes...)
	wantTexts(t, found, "edit good.go", "skip provider probe")
	want := "provider probe, asked gate_bearing bad.go, failed (exit status 3) (and left 1 other question unanswered)"
	if found[1].Reason != want || !slices.Equal(found[1].Evidence, []string{"boom"}) {
		t.Errorf("got %+v; want %q", found[1], want)
	}
	b.requests()
	b.commit(changes...)
	b.wantAsked("gate_bearing bad.go", "gate_bearing worse.go")
}

func (b *bench) manyChanges() []gitx.Change {
	changes := slices.Repeat([]gitx.Change{b.change("", "", "x")}, 20)
	for i := range changes {
		changes[i].Path = fmt.Sprintf("%02d.go", i)
	}
	return changes
}

func TestProvidersRunTogetherUpToTheBound(t *testing.T) {
	// Each run waits until the bound is reached, and says yes if it sees more than that.
	b := newBench(t, fmt.Sprintf(`cd; mkdir -p running; : >running/$$
until [ -e full ] || [ $(ls running | wc -l) -ge %[1]d ]; do sleep 0.02; done; : >full
[ $(ls running | wc -l) -gt %[1]d ] && answer=yes || answer=no
rm running/$$; echo "{\"answer\":\"$answer\"}"`, concurrency()))
	wantTexts(t, b.commit(b.manyChanges()...))
}

func TestDeadlineLeavesOneFinding(t *testing.T) {
	b := newBench(t, "sleep 60")
	b.Deadline = 300 * time.Millisecond
	found := b.commit(b.manyChanges()...)
	wantTexts(t, found, "skip unasked provider questions")
	if got := found[0]; !strings.Contains(got.Reason, "20 questions for provider probe") || got.Evidence[7] != "and 13 more" {
		t.Errorf("got %+v", got)
	}
	if _, failed := b.AskEdit(t.Context(), "Write", "a.go", "", "x"); len(failed) != 1 || !strings.Contains(failed[0].Reason, "deadline of 300ms") {
		t.Errorf("an edit that ran out of time gives %v", failed)
	}
}

func TestHangingProviderIsNotWaitedForAgain(t *testing.T) {
	b := newBench(t, "sleep 60")
	b.Providers[0].Timeout = 200 * time.Millisecond
	wantTexts(t, b.commit(b.manyChanges()...), "skip provider probe")
	if asked := len(b.requests()); asked > concurrency() {
		t.Errorf("asked %d times", asked)
	}
}

func TestCancellationNeverReadsAsNoFindings(t *testing.T) {
	b := newBench(t, sayYes)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, failed := b.AskEdit(ctx, "Write", "a.go", "", "x"); len(failed) == 0 {
		t.Error("the edit passed unchecked")
	}
	if _, err := b.AskCommit(ctx, b.manyChanges(), nil); !errors.Is(err, context.Canceled) {
		t.Errorf("the commit gives %v", err)
	}
}
