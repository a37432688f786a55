package remote

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"gitvow/card/phone"
	"gitvow/cmd/internal/session"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

var errOvertaken = errors.New("the client no longer waits for an answer")

// Prompt holds a client's own prompt about a call while the person is away,
// and returns their answer: Allow, Deny, or NoOpinion to leave it to the prompt.
func (l Line) Prompt(ctx context.Context, c call.Call) (verdict.Action, error) {
	if !l.Desk.Away(ctx) {
		return verdict.NoOpinion, nil
	}
	// A client lets the hook run on after a Yes in its own prompt. The call's AfterTool then takes the mark away.
	mark, parent := session.Of(l.gate.Home, c.Session).Held().At(c.Essence()), os.Getppid()
	if err := mark.Save(c.Time); err != nil {
		return verdict.NoOpinion, err
	}
	defer mark.Delete() //nolint:errcheck // a mark that nobody watches does nothing
	over := func() error {
		if !mark.Exists() || os.Getppid() != parent {
			return errOvertaken
		}
		return nil
	}
	ctx, cancel := l.UntilBack(ctx, over)
	defer cancel()

	s := scene.Of(c, l.gate.Home)
	v, err := l.gate.Judge(ctx, s)
	if err != nil || v.Action == verdict.Deny { // the call or the policy has changed since it passed the gate
		return verdict.NoOpinion, err
	}
	var offer []gate.Grant
	if c.Agent != call.Codex { // no reply before the tool spares Codex's own prompt, so a grant could not
		offer = l.gate.Offer(s, v)
	}
	answer, err := l.Phone.Ask(ctx, phone.Request(s, v, offer), c.Time.Add(l.Hold))
	switch {
	case errors.Is(err, phone.ErrUnanswered), answer == "" && ctx.Err() != nil, over() != nil:
		return verdict.NoOpinion, nil
	case err != nil:
		return verdict.NoOpinion, fmt.Errorf("this could not be asked on your phone: %w", err)
	}
	return l.obey(c, answer, offer)
}

// obey records what an answer grants. If that fails, the call is still allowed once.
func (l Line) obey(c call.Call, answer phone.Answer, offer []gate.Grant) (verdict.Action, error) {
	switch answer {
	case phone.AllowOnce:
		return verdict.Allow, nil
	case phone.AllowForSession:
		return verdict.Allow, session.AddGrants(l.gate.Home, c, offer, time.Now())
	}
	return verdict.Deny, nil
}
