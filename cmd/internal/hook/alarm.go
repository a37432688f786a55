package hook

import (
	"context"
	"slices"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/alarms"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// rule judges a call, without the built-in rules if a person has allowed it once.
func (r responder) rule(ctx context.Context, s *scene.Scene) (gate.Ruling, error) {
	ruling, err := r.gate.Rule(ctx, s)
	if err != nil || !ruling.Liftable() {
		return ruling, err
	}
	store, alarm := alarms.StoreOf(r.gate.Home), alarms.Of(s, ruling)
	if !store.IsAllowedOnce(alarm) {
		return ruling, nil
	}
	if r.gate.Engines.Parse == nil { // once that is spent, it is too late to hand over
		return ruling, call.ErrNeedsEngine
	}
	if !store.Spend(alarm) {
		return ruling, nil
	}
	return r.gate.Excuse(ctx, s)
}

// withWayOut remembers a call that built-in rules have stopped, and tells the person how to stop that for good.
func (r responder) withWayOut(s *scene.Scene, ruling gate.Ruling, reply agents.Reply) agents.Reply {
	if reply.Action < verdict.Confirm || !ruling.Liftable() || r.probe {
		return reply
	}
	if alarms.StoreOf(r.gate.Home).Raise(alarms.Of(s, ruling)) != nil {
		return reply
	}
	if reply.Action == verdict.Deny {
		reply.Reason += "\nIf this is a false alarm, the person can lift it for good with 'gitvow allow'."
		if agents.Of(s.Call.Agent).ClipsRefusals {
			reply.Notice = "A false alarm? 'gitvow allow' in a terminal lifts it for good."
		}
	} else {
		reply.Reason += "\nTo stop being asked this, run 'gitvow allow' in a terminal."
	}
	return reply
}

// unsettled returns a line for the prompt about a push, if the branch would fail verify.
func (r responder) unsettled(ctx context.Context, s *scene.Scene, v verdict.Verdict) (string, error) {
	asksAboutPush := slices.ContainsFunc(v.Deciding(), func(m verdict.Match) bool {
		return m.Layer == verdict.BuiltIn && slices.Contains([]string{"push-branch", "push-protected", "push-with-lease"}, m.Rule)
	})
	if v.Action != verdict.Confirm || !asksAboutPush || s.Repo == nil || r.probe {
		return "", nil
	}
	return r.flows.Unsettled(ctx, r.gate, s.Repo)
}
