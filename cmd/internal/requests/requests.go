// Package requests keeps the calls that wait for a person, in ~/.gitvow/requests.
//
// A client that would run a call on "ask", or hang, gets a refusal instead, and
// the call is left here. An approval lets through that exact call, in the same
// directory and session and against the same rules, once. Only a call that the
// gate has just judged a confirm is ever presented, so no approval lifts a deny.
package requests

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// Lifetime is how long a request waits for its answer, and then the answer for the call.
const Lifetime = time.Hour

// Request is one refused call. It holds no secret: ID binds it to the call, and the rest is redacted for display.
type Request struct {
	ID      string     `json:"id"`
	Agent   call.Agent `json:"agent"`
	Session string     `json:"session"`
	Dir     string     `json:"dir"`
	Kind    call.Kind  `json:"kind"`
	Tool    string     `json:"tool"`
	// Text is what the call would do: the shell line, the edit or the arguments.
	Text string `json:"text"`
	// Cut means that Text is only the start.
	Cut     bool            `json:"cut,omitempty"`
	Matches []verdict.Match `json:"matches"` // the rules that ask
	Raised  time.Time       `json:"raised"`
	Answer  Answer          `json:"answer,omitzero"`
}

// Answer is what a person said to a request. The zero Answer is none yet.
type Answer struct {
	Allow bool         `json:"allow"`
	Note  string       `json:"note,omitempty"` // for the agent
	Via   findings.Via `json:"via"`
	At    time.Time    `json:"at"`
}

// New returns the request for a call and the rules that want it confirmed.
func New(c call.Call, asking []verdict.Match) Request {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q %q %q %q\n", c.Agent, c.Session, gitx.Resolve(c.Dir), c.Essence())
	for _, m := range asking { // a line that runs a script asks afresh once the script does something else
		fmt.Fprintf(hash, "%q %q\n", m.Rule, m.Part)
	}
	r := Request{
		ID: fmt.Sprintf("%x", hash.Sum(nil)), Agent: c.Agent, Session: c.Session, Dir: c.Dir, Kind: c.Kind, Tool: c.Tool,
		Matches: redacted(asking), Raised: c.Time.UTC(),
	}
	r.Text, r.Cut = textOf(c)
	return r
}

// Answered reports whether a person has answered.
func (r Request) Answered() bool { return !r.Answer.At.IsZero() }

func (r Request) expired(now time.Time) bool {
	since := r.Raised
	if r.Answered() {
		since = r.Answer.At
	}
	return now.Sub(since).Abs() > Lifetime // a clock that was set back must not keep it alive
}

// Store is a user's requests.
type Store struct {
	table disk.Table[Request]
}

// Of returns the store in a home. Nothing is created until something is kept.
func Of(home string) Store {
	return Store{disk.Table[Request]{Dir: filepath.Join(disk.UserDir(home), "requests"), Durability: disk.Durable}}
}

// Present puts a call's request in the store, unless it is there, and returns it as it
// stands. If it is Answered, this uses the answer up: of any number of callers, one gets it.
func (s Store) Present(r Request) (Request, error) {
	err := disk.Locked(s.table.Dir, func() error {
		file := s.table.At(r.ID)
		held, found, err := file.Load()
		if _, damaged := errors.AsType[*disk.DamagedError](err); err != nil && !damaged { // damage only loses a question
			return err
		}
		if !found || held.ID != r.ID || held.expired(r.Raised) {
			return errors.Join(file.Save(r), s.table.Expire(r.Raised.Add(-2*Lifetime)))
		}
		if r = held; r.Answered() {
			return file.Delete()
		}
		return nil
	})
	if err != nil {
		return Request{}, err
	}
	return r, nil
}

// Waiting returns the requests that have no answer, oldest first. With an error, they are the ones that could be read.
func (s Store) Waiting(now time.Time) ([]Request, error) {
	all, err := s.table.All()
	all = slices.DeleteFunc(all, func(r Request) bool { return r.Answered() || r.expired(now) })
	slices.SortFunc(all, func(a, b Request) int { return a.Raised.Compare(b.Raised) })
	return all, err
}

// Waits reports whether a request still has no answer.
func (s Store) Waits(r Request, now time.Time) bool {
	held, found, _ := s.table.At(r.ID).Load() // one that cannot be read cannot be answered
	return found && held.ID == r.ID && held.Raised.Equal(r.Raised) && !held.Answered() && !held.expired(now)
}

// ErrGone reports an answer that came too late.
var ErrGone = errors.New("that request was answered elsewhere or has expired")

// Answer keeps a person's answer. The first one wins, and none carries over to a later request for the same call.
func (s Store) Answer(r Request, answer Answer) error {
	return disk.Locked(s.table.Dir, func() error {
		if !s.Waits(r, answer.At) {
			return ErrGone
		}
		r.Answer = answer
		return s.table.At(r.ID).Save(r)
	})
}
