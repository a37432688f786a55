package full

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/card/dialog"
	"gitvow/card/question"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/cards"
	"gitvow/cmd/internal/commit"
	"gitvow/cmd/internal/hook"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// stopped returns the card that waits in the worktree at path, if one does.
func stopped(g *gate.Gate, path, id string) (commit.Flow, card.Card, bool, error) {
	repo, err := gitx.Find(path)
	if err != nil {
		return commit.Flow{}, card.Card{}, false, nil //nolint:nilerr // no repository, so no card
	}
	flow := commit.Flow{Gate: g, Repo: repo, Session: id}
	c, waiting, err := flow.Stopped()
	return flow, c, waiting && !c.Stopped() && len(c.Unanswered()) > 0, err
}

func (flows) Ask(g *gate.Gate, event agents.Event) (agents.Reply, error) {
	state := session.Of(g.Home, event.Call.Session)
	root, _, err := state.Stopped().Load()
	if err != nil {
		return agents.Reply{}, err
	}
	flow, c, waiting, err := stopped(g, cmp.Or(root, event.Call.Dir), event.Call.Session)
	if !waiting || err != nil {
		return agents.Reply{}, err
	}
	objects := flow.Repo.Objects()
	defer objects.Close()
	page := agents.Dialog{Nonce: "gitvow-" + rand.Text(), Questions: dialog.Page(c, cards.Diffs(objects))}
	reply := agents.Reply{Action: verdict.Confirm, Reason: "gitvow records these answers in the commit, as " + plain.Line(c.By) + ".", Dialog: &page}
	return reply, hook.DialogOf(state).Save(hook.Shown{Dialog: page, CallID: event.ID, Worktree: flow.Repo.Root})
}

func (flows) Answered(g *gate.Gate, event agents.Event) (agents.Reply, error) {
	file := hook.DialogOf(session.Of(g.Home, event.Call.Session))
	shown, found, err := file.Load()
	if !found || shown.CallID != event.ID {
		return agents.Reply{}, err
	}
	if err := file.Delete(); err != nil { // a page counts once
		return agents.Reply{}, err
	}
	if event.Answered == nil || !sameDialog(shown.Dialog, event.Answered.Dialog) {
		return agents.Reply{Context: "gitvow recorded no answers: the person did not submit its questions. " +
			"The commit is still waiting for them; tell them so, and ask again when they are back."}, nil
	}
	flow, c, waiting, err := stopped(g, shown.Worktree, event.Call.Session)
	if !waiting || err != nil {
		return agents.Reply{Context: "gitvow's card was settled elsewhere meanwhile. Run the same commit again."}, err
	}
	c = dialog.Read(c, shown.Questions, event.Answered.Responses)
	return agents.Reply{Context: nextStep(c, event.Call.Tool)}, flow.Answer(c, findings.ViaDialog)
}

// sameDialog reports whether the client showed our page. Another hook may have rewritten it.
func sameDialog(ours, shown agents.Dialog) bool {
	return ours.Nonce == shown.Nonce && slices.EqualFunc(ours.Questions, shown.Questions, func(a, b question.Question) bool {
		return a.Text == b.Text && slices.Equal(a.Options, b.Options)
	})
}

// nextStep tells the model what the answers mean for it.
func nextStep(c card.Card, tool string) string {
	if c.Stopped() {
		lines := []string{"The person stopped this commit. Do not retry it as it is; deal with this first:"}
		for _, item := range c.Items {
			if c.Stops(item, item.Reply.Choice) {
				lines = append(lines, "- "+item.Title()+": "+card.Describe(item.Reply))
			}
		}
		return strings.Join(lines, "\n")
	}
	if left := len(c.Unanswered()); left > 0 {
		return fmt.Sprintf("gitvow's card still has %s without an answer. Call %s again with any one question, and gitvow puts in the next page.",
			plain.Count(left, "finding"), tool)
	}
	return "gitvow has the person's answers. Run the same commit again; gitvow adds the trailers itself."
}
