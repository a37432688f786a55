package hook

import (
	"context"
	"os"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/verdict"
)

// responder works out the reply to one event. Whatever can return
// call.ErrNeedsEngine comes before anything is changed.
type responder struct {
	event   agents.Event
	gate    *gate.Gate
	flows   Flows
	session session.Session
	// probe means that "gitvow status" is testing the hook, so the call stays out of the log.
	probe bool
}

func (r *run) respond(ctx context.Context) (agents.Reply, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return agents.Reply{}, err
	}
	return responder{
		event:   r.event,
		gate:    &gate.Gate{Home: home, Engines: r.Engines, Clients: agents.LazyFootprint(r.Getenv)},
		flows:   r.Flows,
		session: session.Of(home, r.event.Call.Session),
		probe:   r.Getenv(agents.ProbeVariable) != "",
	}.respond(ctx)
}

func (r responder) respond(ctx context.Context) (agents.Reply, error) {
	switch r.event.Moment {
	case agents.BeforeTool:
		return r.beforeTool(ctx)
	case agents.Permission:
		return r.permission()
	case agents.AfterTool:
		return r.afterTool()
	case agents.OwnDialog:
		if r.session.Stopped().Exists() {
			return r.flows.Ask(r.gate, r.event)
		}
	case agents.SessionStart, agents.TurnStart, agents.TurnEnd, agents.SessionEnd:
		return r.lifecycle()
	case agents.ConfigChange:
		if file := r.event.DisablesHooks; file != "" {
			return agents.Reply{Action: verdict.Deny, Reason: "gitvow keeps its hooks on for this session, although " +
				plain.Line(file) + " now switches all hooks off. If the person meant that, they can restart the client."}, nil
		}
	}
	return agents.Reply{}, nil
}
