package hook

import (
	"gitvow/cmd/internal/agents"
	"gitvow/findings/disk"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// permission leaves the prompt to the client unless the user has a phone. An
// allow for the question tool would let it go on with nobody having answered.
func (r responder) permission() (agents.Reply, error) {
	if r.event.Call.Kind == call.Question || !r.hasPhone() {
		return agents.Reply{}, nil
	}
	return r.flows.Ask(r.gate, r.event)
}

func (r responder) hasPhone() bool {
	return !r.probe && disk.Exists(disk.PhoneFile(r.gate.Home))
}

// request makes a pending request of a confirm that the client's own prompt would not bring to the person.
// One that is requested and not refused has been allowed.
func (r responder) request(v verdict.Verdict) (refusal string, requested bool, err error) {
	mayGoToPhone := v.Action == verdict.Confirm && !agents.Of(r.event.Call.Agent).HoldsPrompts() && r.hasPhone()
	if r.cannotAsk(v) || mayGoToPhone {
		return r.flows.Request(r.gate, r.event, v.Deciding())
	}
	return "", false, nil
}

// notePrompt lets the hook that may hold this call's prompt for the phone see when it is answered in the client.
func (r responder) notePrompt() {
	if r.event.Transcript != "" && agents.Of(r.event.Call.Agent).HoldsPrompts() && r.hasPhone() {
		_ = r.session.Prompts().At(r.event.Call.Essence()).Save(agents.PromptAt(r.event)) // the hold also ends by itself
	}
}

// granted counts the session's grants. They are held against one call, so a tool that makes more gets none.
func (r responder) granted(s *scene.Scene, v verdict.Verdict) verdict.Verdict {
	if len(r.event.Also) > 0 {
		return v
	}
	return r.gate.Granted(s, v, r.session.Grants())
}
