package full

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"

	"gitvow/card"
	"gitvow/card/dialog"
	"gitvow/cmd/internal/agents"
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
	if event.Abilities().PageSize == 0 {
		return agents.Reply{}, nil
	}
	page, reason, err := requestPage(g, event)
	if page.Questions == nil && err == nil {
		page, reason, err = cardPage(g, event)
	}
	if page.Questions == nil || err != nil {
		return agents.Reply{}, err
	}
	page.Nonce, page.CallID = "gitvow-"+rand.Text(), event.ID
	reply := agents.Reply{Action: verdict.Confirm, Reason: reason, Dialog: &page.Dialog}
	return reply, hook.DialogOf(session.Of(g.Home, event.Call.Session)).Save(page)
}

// cardPage returns the next page of the stopped commit's card, if one waits.
func cardPage(g *gate.Gate, event agents.Event) (page hook.Shown, reason string, err error) {
	root, _, err := session.Of(g.Home, event.Call.Session).Stopped().Load()
	if err != nil {
		return page, "", err
	}
	flow, c, waiting, err := stopped(g, cmp.Or(root, event.Call.Dir), event.Call.Session)
	if !waiting || err != nil {
		return page, "", err
	}
	objects := flow.Repo.Objects()
	defer objects.Close()
	client, layout := event.Abilities(), dialog.PlainPage
	if client.Previews {
		layout = dialog.Page
	}
	questions := layout(c, card.DiffsFrom(objects))
	page.Worktree, page.Questions = flow.Repo.Root, questions[:min(len(questions), client.PageSize)]
	return page, "gitvow records these answers in the commit, as " + plain.Line(c.By) + ".", nil
}

const notSubmitted = "gitvow recorded no answers: the person did not submit its questions. " +
	"It is still waiting for them; tell them so, and ask again when they are back."

func (flows) Answered(g *gate.Gate, event agents.Event) (agents.Reply, error) {
	file := hook.DialogOf(session.Of(g.Home, event.Call.Session))
	shown, found, err := file.Load()
	if !found || shown.CallID != event.ID || event.Responses == nil {
		return agents.Reply{}, err
	}
	if err := file.Delete(); err != nil { // a page counts once
		return agents.Reply{}, err
	}
	responses, submitted := event.Responses(shown.Dialog)
	if !submitted {
		return agents.Reply{Context: notSubmitted}, nil
	}
	if shown.Request != "" {
		next, err := answerRequest(g, event, shown.Request, responses[0])
		return agents.Reply{Context: next}, err
	}
	flow, c, waiting, err := stopped(g, shown.Worktree, event.Call.Session)
	if !waiting || err != nil {
		return agents.Reply{Context: "gitvow's card was settled elsewhere meanwhile. Run the same commit again."}, err
	}
	c = dialog.Read(c, shown.Questions, responses)
	return agents.Reply{Context: nextStep(c, event.Call.Tool)}, flow.Answer(c, findings.ViaDialog)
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
