// Package alarms remembers the calls and changes that built-in rules have lately stopped, for a person to lift.
//
// An alarm is written when the call is judged, since its branch, cluster or script may have changed by
// the time that the person looks. It holds no secret, and losing it costs only a repeated refusal.
package alarms

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/journal"
	"gitvow/gate/policy"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

const (
	remembered = 7 * 24 * time.Hour
	// OnceLasts is how long a call that is allowed once has to come again.
	OnceLasts = time.Hour
	// MostOffered is how many a person is given to pick from, each with a digit.
	MostOffered = 9
	maxText     = 4 << 10
)

// Alarm is a call that built-in rules alone refused or asked about, or a change that one of them put on a card.
type Alarm struct {
	// Key stands for the call and its directory.
	Key     string          `json:"key"`
	Place   string          `json:"place"` // as policy.PlaceOf gives it
	Dir     string          `json:"dir"`
	At      time.Time       `json:"at"`
	Action  verdict.Action  `json:"action"`
	Text    string          `json:"text"`
	Matches []verdict.Match `json:"matches"`
	Ways    gate.Ways       `json:"ways"`
	// Files are those of a change, from the top of the repository.
	Files []string `json:"files,omitempty"`
	// Answered means that a person has since answered for that change, and that it no longer waits.
	Answered bool `json:"-"`
	// Unshown means that the change waits for its commit, so the person may not know of it.
	Unshown bool `json:"-"`
	// Once is when a person allowed the call once.
	Once time.Time `json:"once,omitzero"`
}

// Of returns the alarm for a ruling that is Liftable.
func Of(s *scene.Scene, r gate.Ruling) Alarm {
	c := s.Call
	a := Alarm{
		Key: disk.Name(scene.Resolve(c.Dir) + "\n" + c.Essence()), Place: policy.PlaceOf(s.Repo, c.Dir), Dir: c.Dir,
		At: c.Time.UTC(), Action: r.Action, Text: plain.Clip(textOf(s), maxText), Ways: r.Ways(),
	}
	for _, m := range r.Matches {
		if m.Layer == verdict.BuiltIn && m.Action >= verdict.Confirm {
			a.Matches = append(a.Matches, verdict.Match{
				Rule: m.Rule, Action: m.Action, Layer: m.Layer, Reason: redact.Text(m.Reason), Part: redact.Text(m.Part),
			})
		}
	}
	return a
}

// textOf leaves out of a call whatever the call log takes for a secret.
func textOf(s *scene.Scene) string {
	c := s.Call
	words := []string{c.Tool}
	for _, file := range c.Files {
		words = append(words, redact.Text(file.Path))
	}
	if c.Kind == call.MCP {
		input, _ := journal.InputOf(s)
		words = append(words, string(input))
	}
	return cmp.Or(strings.TrimSpace(journal.ShownCommandOf(s)), strings.Join(words, " "))
}

// same reports whether two alarms are about one call, with the same effect.
func (a Alarm) same(other Alarm) bool {
	return a.Text == other.Text && slices.Equal(a.Matches, other.Matches) &&
		slices.EqualFunc(a.Ways.Command, other.Ways.Command, policy.Exception.Same)
}

// Store is a user's alarms, in ~/.gitvow/alarms.
type Store struct{ table disk.Table[Alarm] }

// StoreOf returns the store of the user with this home.
func StoreOf(home string) Store {
	return Store{disk.Table[Alarm]{Dir: filepath.Join(disk.UserDir(home), "alarms")}}
}

// Raise remembers an alarm, in place of an earlier one for the same call.
func (s Store) Raise(a Alarm) error { return s.table.At(a.Key).Save(a) }

// Forget drops an alarm.
func (s Store) Forget(a Alarm) error { return s.table.At(a.Key).Delete() }

// AllowOnce lets the same call pass the next time that it comes.
func (s Store) AllowOnce(a Alarm, now time.Time) error {
	a.Once = now.UTC()
	return s.Raise(a)
}

// IsAllowedOnce reports whether a person has allowed an alarm's call, and it has not run since.
func (s Store) IsAllowedOnce(a Alarm) bool {
	held, found, _ := s.table.At(a.Key).Load() // damage allows nothing
	return found && held.same(a) && a.At.Sub(held.Once).Abs() < OnceLasts
}

// Spend is IsAllowedOnce, and uses that up: of any number of callers, one gets it.
func (s Store) Spend(a Alarm) (allowed bool) {
	err := disk.Locked(s.table.Dir, func() error {
		allowed = s.IsAllowedOnce(a)
		return s.Forget(a)
	})
	return allowed && err == nil
}

// Latest returns the alarms that are remembered, newest first.
func (s Store) Latest(now time.Time) []Alarm {
	all, _ := s.table.All() // a damaged one comes again with its call
	all = slices.DeleteFunc(all, func(a Alarm) bool { return now.Sub(a.At) > remembered })
	slices.SortFunc(all, func(a, b Alarm) int { return b.At.Compare(a.At) })
	return all
}

// Prune deletes the alarms that are no longer remembered.
func (s Store) Prune(now time.Time) error { return s.table.Expire(now.Add(-remembered)) }
