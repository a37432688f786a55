package remote

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gitvow/card/phone"
	"gitvow/cmd/internal/requests"
	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

func (l Line) batchOf(r requests.Request) *Batch { return l.Batch("request " + r.ID) }

// Wants reports whether a request is on the phone, or belongs there.
func (l Line) Wants(ctx context.Context, r requests.Request) bool {
	return len(l.batchOf(r).Tickets) > 0 || l.Desk.Away(ctx)
}

// Pending takes a call's request one step further without waiting for anyone. If
// the person has tapped an answer, it returns the request with that answer, used up.
// If they are away, it makes sure that the request is on the phone, and returns until when.
func (l Line) Pending(ctx context.Context, c call.Call, asking []verdict.Match, r requests.Request) (_ requests.Request, until time.Time, err error) {
	batch := l.batchOf(r)
	if r.Answered() {
		return r, until, batch.Close(batch.Tickets...)
	}
	s, v := scene.Of(c, l.gate.Home), verdict.Verdict{Action: verdict.Confirm, Matches: asking}
	offer := l.gate.Offer(s, v)
	about := fmt.Sprintf("%s %d %s", r.ID, r.Raised.UnixNano(), gate.Describe(offer))
	if err := batch.Drop(func(t phone.Ticket) bool { return t.About != about }); err != nil {
		return r, until, err
	}
	taps, err := batch.Collect(ctx)
	switch {
	case err != nil:
		return r, until, err
	case len(taps) > 0:
		r, err = l.answer(c, r, taps[0].Answer, offer)
		return r, until, err
	case !l.Desk.Away(ctx):
		return r, until, batch.Close(batch.Tickets...)
	case !batch.Has(about):
		if err := batch.Send(ctx, about, phone.Request(s, v, offer)); err != nil {
			return r, until, err
		}
	}
	return r, batch.Until(), nil
}

// answer gives a request the phone's answer, unless another came first, and takes whichever it has.
func (l Line) answer(c call.Call, r requests.Request, answer phone.Answer, offer []gate.Grant) (requests.Request, error) {
	store := requests.Of(l.gate.Home)
	err := store.Answer(r, requests.Answer{Allow: answer != phone.Deny, Via: findings.ViaPhone, At: time.Now().UTC()})
	if err == nil {
		_, err = l.obey(c, answer, offer)
	} else if errors.Is(err, requests.ErrGone) {
		err = nil
	}
	r.Raised = c.Time.UTC()
	taken, takeErr := store.Present(r)
	if takeErr != nil {
		return r, takeErr
	}
	return taken, err
}
