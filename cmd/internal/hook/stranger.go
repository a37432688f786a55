package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/gate/verdict"
)

const unknownClient = `gitvow does not know this client, which runs the hooks that were installed for %s.
It will check the commands and files that it can make out in each call, and may miss some.
Agent: tell the person this now, then make the same call again. It was stopped only so that they hear it, once.
If the client is one of gitvow's, 'gitvow install --agent NAME' gives it hooks of its own.`

// beforeStrangersTool refuses the first call of an unknown client's session, since a
// refusal is the only message that every client passes on. It judges the rest as well as it can.
func (r responder) beforeStrangersTool(ctx context.Context) (agents.Reply, error) {
	told, host := r.session.Stranger(), r.event.StrangerTo.Title
	if told.Exists() {
		return r.answerCall(ctx)
	}
	sighting := session.Sighting{HooksOf: host, At: r.event.Call.Time}
	warning := fmt.Sprintf(unknownClient, host)
	if errors.Join(session.LastStranger(r.gate.Home).Save(sighting), told.Save(sighting)) != nil {
		reply, err := r.answerCall(ctx) // every call would be the first
		reply.Notice, _, _ = strings.Cut(warning, "\n")
		return reply, err
	}
	return agents.Reply{Action: verdict.Deny, Reason: warning}, nil
}
