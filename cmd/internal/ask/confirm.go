package ask

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gitvow/card"
	"gitvow/card/dialog"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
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
	if client.QuestionTool == "" || event.Subagent != nil || !dialog.Fits(r.question(store).Card) {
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
