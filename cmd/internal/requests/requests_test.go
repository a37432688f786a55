package requests

import (
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gitvow/gate/call"
	"gitvow/gate/verdict"
)

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func push(at time.Time) Request {
	return New(call.Call{Session: "s", Dir: "/p", Time: at, Kind: call.Shell, Tool: "Bash", Command: "git push"}, []verdict.Match{{Rule: "push"}})
}

func present(t *testing.T, s Store, r Request) Request {
	t.Helper()
	r, err := s.Present(r)
	if err != nil {
		t.Error(err)
	}
	return r
}

func allowed(t *testing.T) (Store, Request) {
	t.Helper()
	s := Of(t.TempDir())
	r := present(t, s, push(noon))
	if err := s.Answer(r, Answer{Allow: true, At: noon}); err != nil {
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
	late := noon.Add(Lifetime + time.Second)
	r := present(t, s, push(late))
	if r.Answered() {
		t.Error("an old approval passed")
	}
	later := late.Add(Lifetime + time.Second)
	if waiting, _ := s.Waiting(later); len(waiting) != 0 || !errors.Is(s.Answer(r, Answer{Allow: true, At: later}), ErrGone) {
		t.Error("an old request still waits")
	}
}

func TestAnAnswerCountsForItsOwnRequest(t *testing.T) {
	s, first := allowed(t)
	if err := s.Answer(first, Answer{At: noon}); !errors.Is(err, ErrGone) {
		t.Errorf("a second answer: %v", err)
	}
	present(t, s, push(noon.Add(time.Second)))
	present(t, s, push(noon.Add(time.Minute)))
	if err := s.Answer(first, Answer{Allow: true, At: noon.Add(time.Minute)}); !errors.Is(err, ErrGone) {
		t.Errorf("an answer to the earlier request: %v", err)
	}
}

func TestIdentity(t *testing.T) {
	id := func(input call.JSON, part string) string {
		return New(call.Call{Dir: "/p", Kind: call.MCP, Tool: "mcp__db__run", Input: input}, []verdict.Match{{Rule: "r", Part: part}}).ID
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
	r := New(call.Call{Kind: call.Shell, Command: "x \x1b[2J\nWhy: harmless"}, nil)
	if body := r.Body(); strings.Contains(body, "\x1b") || !strings.Contains(body, "| Why: harmless") {
		t.Errorf("got %q", body)
	}
	long := New(call.Call{Kind: call.Shell, Command: strings.Repeat("x", maxText+1)}, nil)
	if _, fits := long.Question(); fits || !long.Cut {
		t.Error("a call that cannot be shown whole was offered as a question")
	}
}
