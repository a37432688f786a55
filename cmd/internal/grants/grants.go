// Package grants keeps what a person has allowed for the rest of an agent's
// session. It lives in the session's folder, and ends with it.
package grants

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"gitvow/cmd/internal/session"
	"gitvow/findings/disk"
	"gitvow/gate"
	"gitvow/gate/call"
)

// Given is a grant and the session that holds it.
type Given struct {
	ID string `json:"id"`
	gate.Grant
	Agent   call.Agent `json:"agent"`
	Session string     `json:"session"`
	Dir     string     `json:"dir"` // of the call that it was given for
	At      time.Time  `json:"at"`
}

func file(s session.Session) disk.File[[]Given] {
	return disk.File[[]Given]{Path: s.Path("grants.json"), Durability: disk.Durable}
}

// Of returns a session's grants. Any that cannot be read allow nothing.
func Of(s session.Session) []gate.Grant {
	held, _, _ := file(s).Load()
	var grants []gate.Grant
	for _, given := range held {
		grants = append(grants, given.Grant)
	}
	return grants
}

// Add gives grants to the session that made a call.
func Add(home string, c call.Call, grants []gate.Grant, now time.Time) error {
	const idLength = 8
	return update(session.Of(home, c.Session), func(held []Given) []Given {
		for _, grant := range grants {
			if !slices.ContainsFunc(held, func(given Given) bool { return given.Equal(grant) }) {
				id := disk.Name(grant.String() + "\n" + c.Session)[:idLength]
				held = append(held, Given{id, grant, c.Agent, c.Session, c.Dir, now.UTC()})
			}
		}
		return held
	})
}

// Revoke takes a grant back.
func Revoke(home string, revoked Given) error {
	return update(session.Of(home, revoked.Session), func(held []Given) []Given {
		return slices.DeleteFunc(held, func(given Given) bool { return given.ID == revoked.ID })
	})
}

func update(s session.Session, change func([]Given) []Given) error {
	f := file(s)
	return disk.Locked(filepath.Dir(f.Path), func() error {
		held, _, err := f.Load()
		if err != nil {
			return err
		}
		if held = change(held); len(held) == 0 {
			return f.Delete()
		}
		return f.Save(held)
	})
}

// All returns every session's grants that can be read, oldest first, and the errors of the others.
func All(home string) ([]Given, error) {
	sessions, err := session.All(home)
	all, problems := []Given{}, []error{err}
	for _, s := range sessions {
		held, _, err := file(s).Load()
		all, problems = append(all, held...), append(problems, err)
	}
	slices.SortStableFunc(all, func(a, b Given) int { return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Session, b.Session)) })
	return all, errors.Join(problems...)
}
