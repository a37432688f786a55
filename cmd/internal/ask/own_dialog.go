package ask

import (
	"context"
	"crypto/rand"
	"errors"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/gate"
	"gitvow/gitx"
)

const (
	cardShown = "gitvow has since shown its card to the person, so they need not run 'gitvow review'.\n"
	cardLeft  = "gitvow showed its card, and the person closed it without an answer. " +
		"Tell them that the commit waits for them; running it again brings the card back."
)

// ownDialog takes the card of a commit that has just stopped through a client that needs no model to show it.
// Each event brings the answers to one page and gets the next, until the reply says what the model is to be told.
func ownDialog(g *gate.Gate, event agents.Event) (agents.Reply, error) {
	state, client := session.Of(g.Home, event.Call.Session), event.Abilities()
	q, waits, err := justStopped(g, event.Call.Session)
	if err != nil || !waits || client.PageSize == 0 {
		return agents.Reply{}, err
	}
	file := shownPageOf(state)
	end := func(words string) (agents.Reply, error) { // the card comes up once for each stop
		return agents.Reply{Context: words}, errors.Join(file.Delete(), state.Stopped().Delete())
	}

	if event.Responses == nil {
		line, hasPhone, _ := OpenLine(g)
		// A dialog would keep the agent from the retry that collects an answer from the phone.
		away := hasPhone && line.desk.Away(context.Background())
		if away || q.Card.Finished() {
			return end("")
		}
	} else {
		shown, _, err := file.Load()
		if err != nil {
			return agents.Reply{}, err
		}
		responses, submitted := event.Responses(shown.Dialog)
		if !submitted {
			return end(cardLeft)
		}
		if q, err = q.read(shown.Questions, responses, state); err != nil {
			return agents.Reply{}, err
		}
		if q.Card.Finished() {
			return end(cardShown + q.nextStep(""))
		}
	}
	page := shownPage{Dialog: agents.Dialog{Nonce: rand.Text(), Questions: q.page(client, state)}}
	return agents.Reply{Dialog: &page.Dialog}, file.Save(page)
}

// justStopped returns the card of the session's commit that stopped last, unless that has been dealt with.
func justStopped(g *gate.Gate, id string) (q Question, waits bool, err error) {
	root, stopped, err := session.Of(g.Home, id).Stopped().Load()
	if !stopped {
		return q, false, err
	}
	repo, found := gitx.At(root)
	if !found {
		return q, false, nil
	}
	return Worktree{g, repo}.latest(id, func(Stop) bool { return true })
}
