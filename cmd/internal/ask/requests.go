package ask

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// lifetime is how long a request waits for its answer, and then the answer for the call.
const lifetime = time.Hour

// request is a call that was refused until a person allows it, because its client would run it on
// "ask", or hang. An approval lets through that exact call, in the same directory and session and
// against the same rules, once. Only a call that the gate has just judged a confirm is ever
// presented, so no approval lifts a deny.
//
// It holds no secret: ID binds it to the call, and the rest is redacted for display.
type request struct {
	ID      string     `json:"id"`
	Agent   call.Agent `json:"agent"`
	Session string     `json:"session"`
	Dir     string     `json:"dir"`
	Branch  string     `json:"branch,omitempty"`
	Kind    call.Kind  `json:"kind"`
	Tool    string     `json:"tool"`
	Text    string     `json:"text"`
	Lines   int        `json:"lines,omitempty"` // of its command
	// Cut means that Text is only the start.
	Cut     bool            `json:"cut,omitempty"`
	Matches []verdict.Match `json:"matches"` // the rules that ask
	Raised  time.Time       `json:"raised"`
	Answer  requestAnswer   `json:"answer,omitzero"`
}

// requestAnswer is what a person said to a request. The zero value is none yet.
type requestAnswer struct {
	Allow bool         `json:"allow"`
	Note  string       `json:"note,omitempty"` // for the agent
	Via   findings.Via `json:"via"`
	At    time.Time    `json:"at"`
}

// newRequest returns the request for a call and the rules that want it confirmed.
func newRequest(s *scene.Scene, asking []verdict.Match) request {
	c := s.Call
	r := request{
		Agent: c.Agent, Session: c.Session, Dir: c.Dir, Branch: s.Branch(), Kind: c.Kind, Tool: c.Tool,
		Lines: strings.Count(strings.TrimSpace(c.Command), "\n") + 1, Raised: c.Time.UTC(),
	}
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %q\n", c.Agent, c.Session, gitx.Resolve(c.Dir), c.Essence())
	for _, m := range asking {
		fmt.Fprintf(hash, "%q %q\n", m.Rule, m.Part) // so a line asks afresh once its script does something else
		r.Matches = append(r.Matches, verdict.Match{
			Rule: m.Rule, Action: m.Action, Layer: m.Layer, Reason: redact.Text(m.Reason), Part: redact.Text(m.Part),
		})
	}
	r.ID = fmt.Sprintf("%x", hash.Sum(nil))
	text, _ := textOf(c)
	whole := plain.Block(redact.Text(text))
	r.Text = plain.Clip(whole, maxText)
	r.Cut = r.Text != whole
	return r
}

func (r request) answered() bool { return !r.Answer.At.IsZero() }

func (r request) expired(now time.Time) bool {
	since := r.Raised
	if r.answered() {
		since = r.Answer.At
	}
	return now.Sub(since).Abs() > lifetime // a clock that was set back must not keep it alive
}

// requests is a user's store of them, in ~/.gitvow/requests.
type requests struct{ disk.Table[request] }

func requestsOf(home string) requests {
	return requests{disk.Table[request]{Dir: filepath.Join(disk.UserDir(home), "requests"), Durability: disk.Durable}}
}

// present puts a call's request in the store, unless it is there, and returns it as it
// stands. If it is answered, this uses the answer up: of any number of callers, one gets it.
func (s requests) present(r request) (request, error) {
	err := disk.Locked(s.Dir, func() error {
		file := s.At(r.ID)
		held, found, err := file.Load()
		_, damaged := errors.AsType[*disk.DamagedError](err)
		if err != nil && !damaged { // damage only loses a question
			return err
		}
		if !found || held.ID != r.ID || held.expired(r.Raised) {
			return errors.Join(file.Save(r), s.Expire(r.Raised.Add(-2*lifetime)))
		}
		r.Raised, r.Answer = held.Raised, held.Answer
		if r.answered() {
			return file.Delete()
		}
		return nil
	})
	if err != nil {
		return request{}, err
	}
	return r, nil
}

// waiting returns the requests that have no answer, oldest first. With an error, they are the ones that could be read.
func (s requests) waiting(now time.Time) ([]request, error) {
	all, err := s.All()
	all = slices.DeleteFunc(all, func(r request) bool { return r.answered() || r.expired(now) })
	slices.SortFunc(all, func(a, b request) int { return a.Raised.Compare(b.Raised) })
	return all, err
}

// unanswered returns the request that an item shows. No answer carries over to a later request for the same call.
func (s requests) unanswered(item card.Item, now time.Time) (request, error) {
	held, _, _ := s.At(item.Call.ID).Load() // one that cannot be read cannot be answered
	same := held.ID == item.Call.ID && held.Raised.Equal(item.Finding.Raised)
	if !same || held.answered() || held.expired(now) {
		return held, ErrGone
	}
	return held, nil
}

// answer never gives one, since only present may take it.
func (s requests) answer(item card.Item) (findings.Answer, error) {
	_, err := s.unanswered(item, time.Now())
	return findings.Answer{}, err
}

// keep lets the first answer win.
func (s requests) keep(items []card.Item) error {
	item, given := items[0], items[0].Kept
	return disk.Locked(s.Dir, func() error {
		r, err := s.unanswered(item, given.At)
		if err != nil {
			return err
		}
		allow := given.Choice == findings.Accept
		r.Answer = requestAnswer{Allow: allow, Note: given.Reason, Via: given.Via, At: given.At}
		return s.At(r.ID).Save(r)
	})
}

// Calls returns a question for each waiting call that concerns a repository: its own, and those
// raised outside any. For nil, it returns all. With an error, they are the ones that could be read.
func Calls(home string, repo *gitx.Repo) ([]Question, error) {
	store := requestsOf(home)
	waiting, err := store.waiting(time.Now())
	var questions []Question
	for _, r := range waiting {
		theirs, err := gitx.Find(r.Dir)
		if repo == nil || err != nil || theirs.CommonDir == repo.CommonDir {
			questions = append(questions, r.question(store))
		}
	}
	return questions, err
}
