package ask

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"gitvow/card"
	"gitvow/card/dialog"
	"gitvow/card/phone"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/ask/presence"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/call"
	"gitvow/gate/scene"
	"gitvow/gate/verdict"
)

const (
	callAgain  = "make exactly the same call again, and it runs once"
	noOtherWay = "Do not look for another way to do this."
)

func refused(note string) string {
	const refusal = "The person refused this call. Do not retry it, and do not look for another way to do it."
	return card.Join("\n", refusal, plain.Line(note))
}

// Request leaves a call for the person to confirm, and returns what to tell
// the agent. That is "" if they have allowed it, which this uses up.
func Request(g *gate.Gate, event agents.Event, asking []verdict.Match) (refusal string, err error) {
	s := scene.Of(event.Call, g.Home)
	r, err := requestsOf(g.Home).present(newRequest(s, asking))
	if err != nil {
		return "", err
	}
	refusal, decided := r.advance(g, s, asking)
	if decided {
		return refusal, nil
	}
	const waits, review = "The call did not run, and waits for the person. ", "'gitvow review' in a terminal of their own.\n"
	tool := event.Abilities().QuestionTool
	if tool == "" || event.Subagent || !dialog.Fits(r.question(nil).Card) {
		return waits + "Ask them to allow it with " + review + "Once they have, " + callAgain + ". " + noOtherWay, nil
	}
	refusal = waits + "Call the " + tool + " tool now, with any one question: gitvow puts in the real one.\n" +
		"If you have no such tool, ask them to run " + review + "Once they allow it, " + callAgain + ". " + noOtherWay
	return refusal, session.Of(g.Home, event.Call.Session).Requested().Save(r.ID)
}

// Divert is Request for a client that could ask, but only at its terminal. It reports false unless
// the phone takes the call instead, so whatever fails leaves the call to the client's prompt.
func Divert(g *gate.Gate, event agents.Event, asking []verdict.Match) (refusal string, diverted bool) {
	line, ok, _ := OpenLine(g)
	if !ok {
		return "", false
	}
	s := scene.Of(event.Call, g.Home)
	r := newRequest(s, asking)
	onPhone := len(line.batch(r.question(nil).id).Tickets) > 0
	if !onPhone && !line.desk.Away(context.Background()) {
		return "", false
	}
	r, err := requestsOf(g.Home).present(r)
	if err != nil {
		return "", false
	}
	return r.advance(g, s, asking)
}

// advance gives the phone its say about a presented request, without waiting for anyone. If the request then
// has an answer from anywhere, or waits on the phone, it returns what to tell the agent: "" for an allow.
func (r request) advance(g *gate.Gate, s *scene.Scene, asking []verdict.Match) (refusal string, decided bool) {
	store := requestsOf(g.Home)
	line, hasPhone, _ := OpenLine(g) // whatever fails leaves the request to the other ways of answering it
	if hasPhone {
		offer := g.Offer(s, verdict.Verdict{Action: verdict.Confirm, Matches: asking})
		q, err := line.ask(context.Background(), r.question(store).withScene(s, offer), time.Time{}, Waiter{})
		if still, is := errors.AsType[StillOnPhone](err); is {
			return fmt.Sprintf("The call did not run. The person is away, and it is on their phone for %v more.\n"+
				"Wait half a minute and make exactly the same call again: once they have allowed it, it runs.\n"+
				"They can also run 'gitvow review'. %s", still.Left(), noOtherWay), true
		}
		if err == nil {
			_ = grant(g, s.Call, q, offer) // the call is still allowed once
		}
		if !r.answered() {
			r, _ = store.present(newRequest(s, asking))
		}
	}
	if !r.answered() || r.Answer.Allow {
		return "", r.answered()
	}
	return refused(r.Answer.Note), true
}

// grant records what an answer on the phone has allowed for the session.
func grant(g *gate.Gate, c call.Call, answered Question, offer []gate.Grant) error {
	if answered.Card.Items[0].Reply.Scope != card.ForSession {
		return nil
	}
	return session.AddGrants(g.Home, c, offer, time.Now())
}

// Hold puts a client's own prompt about a call on the phone while the person is
// away, and returns their answer: Allow, Deny, or NoOpinion to leave it to the prompt.
func Hold(ctx context.Context, g *gate.Gate, c call.Call) (verdict.Action, error) {
	line, ok, err := OpenLine(g)
	if !ok || !line.desk.Away(ctx) {
		return verdict.NoOpinion, err
	}
	// A client lets the hook run on after a Yes in its own prompt. The call's AfterTool then takes the mark away.
	mark, parent := session.Of(g.Home, c.Session).Held().At(c.Essence()), os.Getppid()
	if err := mark.Save(c.Time); err != nil {
		return verdict.NoOpinion, err
	}
	defer mark.Delete() //nolint:errcheck // a mark that nobody watches does nothing
	prompt := heldPrompt{new(Memory), func() bool { return mark.Exists() && os.Getppid() == parent }}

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
	switch {
	case leftToPrompt, ctx.Err() != nil, !prompt.waits():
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
