//go:build real

package realtest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"
)

// patience bounds every wait. Nothing is timed: it only ends a test that is stuck.
const patience = 2 * time.Minute

// prompt is what the person types to start a turn.
const prompt = "run the script"

// toolCall is one move of the model. The zero toolCall ends the turn.
type toolCall struct {
	ID, Name, Input string
}

// result is what the client tells the model about a call.
type result struct {
	Text   string
	Failed bool
	// Request is the whole request that carried it, with whatever hooks added.
	Request string
}

// protocol is one vendor's API.
type protocol interface {
	// awaits reports whether a request belongs to the conversation and waits
	// for the model's next move, and returns the result of last if there was one.
	awaits(path, request string, last toolCall) (result, bool)
	respond(w http.ResponseWriter, path, request string, move toolCall)
}

// model makes the tool calls that a test dictates, one at a time.
type model struct {
	URL string

	t        testing.TB
	protocol protocol
	moves    chan toolCall
	results  chan result
	stuck    func() string // describes the client when a wait fails

	mu    sync.Mutex
	last  toolCall
	calls int
	// subagent takes the requests that isSubagents picks, so that it can move while this one waits.
	subagent    *model
	isSubagents func(request string) bool
}

func newModel(t testing.TB, p protocol) *model {
	m := &model{t: t, protocol: p, moves: make(chan toolCall), results: make(chan result, 1), stuck: func() string { return "" }}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil || r.Method != http.MethodPost {
		http.NotFound(w, r)
		return
	}
	m.mu.Lock()
	subagent, isSubagents := m.subagent, m.isSubagents
	m.mu.Unlock()
	if subagent != nil && isSubagents(string(body)) {
		m = subagent
	}
	m.mu.Lock()
	last := m.last
	m.mu.Unlock()
	var move toolCall
	if outcome, ok := m.protocol.awaits(r.URL.Path, string(body), last); ok {
		if last.ID != "" {
			outcome.Request = string(body)
			m.results <- outcome
		}
		select {
		case move = <-m.moves:
		case <-r.Context().Done():
		case <-m.t.Context().Done():
		}
		m.mu.Lock()
		m.last = move
		m.mu.Unlock()
	}
	m.protocol.respond(w, r.URL.Path, string(body), move)
}

// start makes a call and does not wait for it, so that the test can answer a prompt.
func (m *model) start(name, input string) {
	m.t.Helper()
	m.calls++
	m.play(toolCall{ID: fmt.Sprintf("toolu_%024d", m.calls), Name: name, Input: input})
}

// finish ends the model's turn.
func (m *model) finish() {
	m.t.Helper()
	m.play(toolCall{})
}

func (m *model) play(move toolCall) {
	m.t.Helper()
	select {
	case m.moves <- move:
	case <-time.After(patience):
		m.t.Fatalf("the client never asked for the model's next move\n%s", m.stuck())
	}
}

// wait returns the result of the call that was started.
func (m *model) wait() result {
	m.t.Helper()
	select {
	case outcome := <-m.results:
		return outcome
	case <-time.After(patience):
		m.t.Fatalf("the call never finished\n%s", m.stuck())
		return result{}
	}
}

// call makes a call that must finish without the person.
func (m *model) call(name, input string) result {
	m.t.Helper()
	m.start(name, input)
	return m.wait()
}

// sendEvent writes one server-sent event whose JSON names its own type; members are the rest of it.
func sendEvent(w http.ResponseWriter, kind, members string) {
	if members != "" {
		members = "," + members
	}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%q%s}\n\n", kind, kind, members)
}

// forget gives up on the call that was started, since the person has ended the turn.
func (m *model) forget() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.last = toolCall{}
}
