package ask

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gitvow/card"
	"gitvow/card/dialog"
	"gitvow/findings"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func requestFor(c call.Call, asking []verdict.Match) request {
	return newRequest(scene.Replayed(c, "/nowhere"), asking)
}

func say(s requests, r request, choice findings.Choice, at time.Time) error {
	given := findings.Answer{Decision: findings.Decision{Reply: findings.Reply{Choice: choice}}, At: at}
	return s.keep([]card.Item{r.item().Holding(given)})
}

func push(at time.Time) request {
	return requestFor(call.Call{Session: "s", Dir: "/p", Time: at, Kind: call.Shell, Tool: "Bash", Command: "git push"}, []verdict.Match{{Rule: "push"}})
}

func present(t *testing.T, s requests, r request) request {
	t.Helper()
	r, err := s.present(r)
	if err != nil {
		t.Error(err)
	}
	return r
}

func allowed(t *testing.T) (requests, request) {
	t.Helper()
	s := requestsOf(t.TempDir())
	r := present(t, s, push(noon))
	if err := say(s, r, findings.Accept, noon); err != nil {
		t.Fatal(err)
	}
	return s, r
}

func TestOneOfManyRetriesPasses(t *testing.T) {
	s, _ := allowed(t)
	var passed atomic.Int32
	var retries sync.WaitGroup
	for range 16 {
		retries.Go(func() {
			if present(t, s, push(noon.Add(time.Minute))).Answer.Allow {
				passed.Add(1)
			}
		})
	}
	if retries.Wait(); passed.Load() != 1 {
		t.Errorf("%d passed", passed.Load())
	}
}

func TestExpiry(t *testing.T) {
	s, _ := allowed(t)
	late := noon.Add(lifetime + time.Second)
	r := present(t, s, push(late))
	if r.answered() {
		t.Error("an old approval passed")
	}
	later := late.Add(lifetime + time.Second)
	if waiting, _ := s.waiting(later); len(waiting) != 0 || !errors.Is(say(s, r, findings.Accept, later), ErrGone) {
		t.Error("an old request still waits")
	}
}

func TestAnAnswerCountsForItsOwnRequest(t *testing.T) {
	s, first := allowed(t)
	if err := say(s, first, findings.SendBack, noon); !errors.Is(err, ErrGone) {
		t.Errorf("a second answer: %v", err)
	}
	present(t, s, push(noon.Add(time.Second)))
	present(t, s, push(noon.Add(time.Minute)))
	if err := say(s, first, findings.Accept, noon.Add(time.Minute)); !errors.Is(err, ErrGone) {
		t.Errorf("an answer to the earlier request: %v", err)
	}
}

func TestIdentity(t *testing.T) {
	id := func(input call.JSON, part string) string {
		return requestFor(call.Call{Dir: "/p", Kind: call.MCP, Tool: "mcp__db__run", Input: input}, []verdict.Match{{Rule: "r", Part: part}}).ID
	}
	base := id(`{"a":1,"password":"x y"}`, "")
	if base != id(`{ "password": "x y", "a": 1 }`, "") {
		t.Error("the order of arguments matters")
	}
	if base == id(`{"a":1,"password":"x  y"}`, "") || base == id(`{"a":1,"password":"x y"}`, "another") {
		t.Error("different calls are one request")
	}
}

func TestTextStaysText(t *testing.T) {
	r := requestFor(call.Call{Kind: call.Shell, Command: "x \x1b[2J\nWhy: harmless"}, nil)
	if body := card.Text(r.question(nil).Card); strings.Contains(body, "\x1b") || !strings.Contains(body, "|   Why: harmless") {
		t.Errorf("got %q", body)
	}
	long := requestFor(call.Call{Kind: call.Shell, Command: strings.Repeat("x", maxText+1)}, nil)
	if dialog.Fits(long.question(nil).Card) || !long.Cut {
		t.Error("a call that cannot be shown whole was offered as a question")
	}
}
