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
	"gitvow/cmd/internal/process"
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
	return plain.Join("\n", agents.Refused, plain.Line(note))
}

// Request leaves a call for the person to confirm, and returns what to tell the agent. That is
// "" if they have allowed it, which this uses up. For a client that can ask at its own terminal,
// it reports false unless the phone takes the call, so whatever fails leaves it to that prompt.
func Request(g *gate.Gate, event agents.Event, asking []verdict.Match) (refusal string, requested bool, err error) {
	ctx, s, client := context.Background(), scene.Of(event.Call, g.Home), event.Abilities()
	store, fresh := requestsOf(g.Home), newRequest(s, asking)
	line, hasPhone, _ := OpenLine(g) // one that cannot be used leaves the other ways of answering
	forPhone := client.Asks && hasPhone && line.wants(ctx, fresh.question(store))
	if client.Asks && !forPhone {
		return "", false, nil
	}
	r, err := store.present(fresh)
	if err == nil && hasPhone {
		offer := g.Offer(s, verdict.Verdict{Action: verdict.Confirm, Matches: asking})
		q, ended := line.ask(ctx, r.question(store).withScene(s, offer), time.Time{}, Waiter{})
		if still, is := errors.AsType[StillOnPhone](ended); is {
			return fmt.Sprintf("The call did not run. The person is away, and it is on their phone for %v more.\n"+
				"Wait half a minute and make exactly the same call again: once they have allowed it, it runs.\n"+
				"They can also run 'gitvow review'. %s", still.Left(), noOtherWay), true, nil
		}
		if ended == nil {
			_ = grant(g, s.Call, q, offer) // the call is still allowed once
		}
		if !r.answered() {
			r, err = store.present(fresh) // takes the answer, from the phone or from anywhere sooner
		}
	}
	switch {
	case r.Answer.Allow:
		return "", true, nil
	case r.answered():
		return refused(r.Answer.Note), true, nil
	case client.Asks:
		return "", false, nil
	case err != nil:
		return "", true, err
	}
	const waits = "The call did not run, and waits for the person. "
	const review = "'gitvow review' in a terminal of their own.\n"
	if client.QuestionTool == "" || event.Subagent || !dialog.Fits(r.question(store).Card) {
		refusal = waits + "Ask them to allow it with " + review + "Once they have, " + callAgain + ". " + noOtherWay
		return refusal, true, nil
	}
	refusal = waits + "Call the " + client.QuestionTool + " tool now, with any one question: " +
		"gitvow puts in the real one.\n" +
		"If you have no such tool, ask them to run " + review + "Once they allow it, " + callAgain + ". " + noOtherWay
	return refusal, true, session.Of(g.Home, event.Call.Session).Requested().Save(r.ID)
}

// grant records what an answer on the phone has allowed for the session.
func grant(g *gate.Gate, c call.Call, answered Question, offer []gate.Grant) error {
	if answered.Card.Items[0].Reply.Scope != card.ForSession {
		return nil
	}
	return session.AddGrants(g.Home, c, offer, time.Now())
}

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
