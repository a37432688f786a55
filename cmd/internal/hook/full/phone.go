package full

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/remote"
	"gitvow/cmd/internal/requests"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/verdict"
)

func (flows) Hold(g *gate.Gate, event agents.Event) (reply agents.Reply, err error) {
	// A client ends the hook when the person refuses in its own prompt, and the notification must still be withdrawn.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	line, ok, err := remote.Open(g)
	if ok {
		reply.Action, err = line.Prompt(ctx, event.Call)
	}
	if reply.Action == verdict.Deny {
		reply.Reason = "The person denied this on their phone. Do not retry it, and do not look for another way to do it."
	}
	if err != nil {
		reply.Notice = "gitvow: " + plain.Text(err.Error())
	}
	return reply, nil
}

func (flows) Divert(g *gate.Gate, event agents.Event, asking []verdict.Match) (refusal string, diverted bool, err error) {
	r := requests.New(event.Call, asking)
	if line, ok, _ := remote.Open(g); !ok || !line.Wants(context.Background(), r) { // whatever fails leaves the call to the client's prompt
		return "", false, nil
	}
	if r, err := requests.Of(g.Home).Present(r); err == nil {
		refusal, diverted = byPhone(g, event, asking, r)
	}
	return refusal, diverted, nil
}

// byPhone gives the phone its say about a request. If the request then has an answer from
// anywhere, or waits on the phone, it returns what to tell the agent, which is "" for an allow.
func byPhone(g *gate.Gate, event agents.Event, asking []verdict.Match, r requests.Request) (refusal string, decided bool) {
	var until time.Time
	if line, ok, _ := remote.Open(g); ok { // whatever fails leaves the request to the other ways of answering it
		r, until, _ = line.Pending(context.Background(), event.Call, asking, r)
	}
	switch {
	case r.Answer.Allow:
		return "", true
	case r.Answered():
		return refused(r.Answer), true
	case until.IsZero():
		return "", false
	}
	return fmt.Sprintf("The call did not run. The person is away, and it is on their phone for %v more.\n"+
		"Wait half a minute and make exactly the same call again: once they have allowed it, it runs.\n"+
		"They can also run 'gitvow review'. Do not look for another way to do this.", time.Until(until).Round(time.Second)), true
}
