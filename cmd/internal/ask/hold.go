package ask

import (
	"context"
	"errors"
	"fmt"
	"os"

	"gitvow/card"
	"gitvow/card/phone"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/ask/presence"
	"gitvow/cmd/internal/process"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

// hold puts a client's own prompt about a call on the phone while the person is away.
func hold(g *gate.Gate, c call.Call) agents.Reply {
	// A client ends the hook when the person refuses in its own prompt, and the notification must still be withdrawn.
	ctx, stop := process.UntilStopped(context.Background())
	defer stop()
	action, err := awaitTap(ctx, g, c)
	reply := agents.Reply{Action: action}
	if action == verdict.Deny {
		reply.Reason = "The person denied this on their phone. " + agents.DoNotRetry
	}
	if err != nil {
		reply.Notice = "gitvow: " + plain.Text(err.Error())
	}
	return reply
}

// awaitTap returns Allow, Deny, or NoOpinion to leave the call to the client's prompt.
func awaitTap(ctx context.Context, g *gate.Gate, c call.Call) (verdict.Action, error) {
	line, ok, err := OpenLine(g)
	if !ok || !line.desk.Away(ctx) {
		return verdict.NoOpinion, err
	}
	// A client lets the hook run on after a Yes in its own prompt, and a terminal shows keys only in steps of seconds.
	noted := session.Of(g.Home, c.Session).Prompts().At(c.Essence())
	inClient, _, _ := noted.Load() // without it, the hold still ends by itself
	_ = noted.Delete()             // it is about this prompt alone
	parent := os.Getppid()
	prompt := heldPrompt{new(Memory), func() bool { return os.Getppid() == parent && !inClient.Agreed() }}

	s := scene.Of(c, g.Home)
	v, err := g.Judge(ctx, s)
	if err != nil || v.Action == verdict.Deny { // the call or the policy has changed since it passed the gate
		return verdict.NoOpinion, err
	}
	var offer []gate.Grant
	if agents.Of(c.Agent).AllowSkipsPrompt { // otherwise no grant could spare the next one
		offer = g.Offer(s, v)
	}
	var asking []verdict.Match
	if v.Action == verdict.Confirm {
		asking = v.Deciding()
	}
	q := newRequest(s, asking).question(prompt).withScene(s, offer)
	q.id = "prompt " + q.Card.Items[0].Key()
	q, err = line.ask(ctx, q, c.Time.Add(2*line.hold), Waiter{}) // so the hold runs out first
	leftToPrompt := errors.Is(err, phone.ErrUnanswered) || errors.Is(err, presence.ErrBack) || errors.Is(err, errAtDesk)
	overtaken := ctx.Err() != nil || !prompt.waits()
	switch {
	case leftToPrompt, overtaken:
		line.withdraw(q)
		return verdict.NoOpinion, nil
	case err != nil:
		return verdict.NoOpinion, fmt.Errorf("this could not be asked on your phone: %w", err)
	case q.Card.Items[0].Reply.Choice == findings.Accept:
		return verdict.Allow, grant(g, c, q, offer)
	}
	return verdict.Deny, nil
}

// heldPrompt keeps an answer for as long as the client waits for it.
type heldPrompt struct {
	*Memory
	waits func() bool
}

func (p heldPrompt) answer(item card.Item) (findings.Answer, error) {
	if !p.waits() {
		return findings.Answer{}, ErrGone
	}
	return p.Memory.answer(item)
}
