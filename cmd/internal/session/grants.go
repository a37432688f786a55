package session

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"gitvow/findings/disk"
	"gitvow/gate"
	"gitvow/gate/call"
)

// Grant is what a person has allowed for the rest of a session, and the session that holds it.
type Grant struct {
	ID string `json:"id"`
	gate.Grant
	Agent   call.Agent `json:"agent"`
	Session string     `json:"session"`
	Dir     string     `json:"dir"` // of the call that it was given for
	At      time.Time  `json:"at"`
}

func (s Session) grants() disk.File[[]Grant] {
	return disk.File[[]Grant]{Path: s.Path("grants.json"), Durability: disk.Durable}
}

// Grants returns a session's grants. Any that cannot be read allow nothing.
func (s Session) Grants() []gate.Grant {
	held, _, _ := s.grants().Load()
	var grants []gate.Grant
	for _, given := range held {
		grants = append(grants, given.Grant)
	}
	return grants
}

// AddGrants gives grants to the session that made a call.
func AddGrants(home string, c call.Call, grants []gate.Grant, now time.Time) error {
	const idLength = 8
	return updateGrants(Of(home, c.Session), func(held []Grant) []Grant {
		for _, grant := range grants {
			if !slices.ContainsFunc(held, func(given Grant) bool { return given.Equal(grant) }) {
				id := disk.Name(grant.String() + "\n" + c.Session)[:idLength]
				held = append(held, Grant{id, grant, c.Agent, c.Session, c.Dir, now.UTC()})
			}
		}
		return held
	})
}

// RevokeGrant takes a grant back.
func RevokeGrant(home string, revoked Grant) error {
	return updateGrants(Of(home, revoked.Session), func(held []Grant) []Grant {
		return slices.DeleteFunc(held, func(given Grant) bool { return given.ID == revoked.ID })
	})
}

func updateGrants(s Session, change func([]Grant) []Grant) error {
	f := s.grants()
	return disk.Locked(filepath.Dir(f.Path), func() error {
		held, _, err := f.Load()
		if err != nil {
			return err
		}
		held = change(held)
		if len(held) == 0 {
			return f.Delete()
		}
		return f.Save(held)
	})
}

// AllGrants returns every session's grants that can be read, oldest first, and the errors of the others.
func AllGrants(home string) ([]Grant, error) {
	sessions, err := All(home)
	all, problems := []Grant{}, []error{err}
	for _, s := range sessions {
		held, _, err := s.grants().Load()
		all, problems = append(all, held...), append(problems, err)
	}
	slices.SortStableFunc(all, func(a, b Grant) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Session, b.Session))
	})
	return all, errors.Join(problems...)
}
