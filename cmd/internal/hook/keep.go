package hook

import (
	"cmp"
	"slices"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/findings/plain"
	"gitvow/gate/journal"
	"gitvow/gate/keep"
	"gitvow/gate/rules"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// keep copies what a call is about to destroy. If it cannot, the person is asked, whatever has allowed the call.
func (r responder) keep(s *scene.Scene, v verdict.Verdict) verdict.Verdict {
	if v.Stakes.Empty() || r.probe {
		return v
	}
	err := keep.Of(r.gate.Home).Keep(v.Stakes, func() keep.Origin {
		const longestCall = 300
		project := scene.Resolve(s.Call.Dir)
		if s.Repo != nil {
			project = s.Repo.Root
		}
		origin := OriginOf(r.session, r.event, project)
		origin.Call = plain.Clip(cmp.Or(journal.CommandOf(s), s.Call.Tool), longestCall)
		return origin
	})
	if err == nil {
		return v
	}
	m := rules.CannotKeep(s, err)
	if p, err := r.gate.Policy(s.Repo); err == nil && !rules.InForce(p, m.Rule, m.Action) {
		return v
	}
	v.Action, v.Matches = verdict.Confirm, slices.Insert(slices.Clip(v.Matches), 0, m)
	return v
}

// OriginOf returns the origin of the copies that are made at an event.
func OriginOf(s session.Session, event agents.Event, project string) keep.Origin {
	began, _, _ := s.Turn().Load() // without it, the session counts as one turn
	return keep.Origin{
		Agent: string(event.Call.Agent), Session: event.Call.Session, Turn: began, Project: project,
		At: time.Now().UTC(),
	}
}
