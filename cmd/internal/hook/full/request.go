package full

import (
	"errors"
	"strings"

	"gitvow/card"
	"gitvow/card/question"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/hook"
	"gitvow/cmd/internal/requests"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/verdict"
)

const again = "make exactly the same call again, and it runs once"

func (flows) Request(g *gate.Gate, event agents.Event, asking []verdict.Match) (refusal string, err error) {
	r, err := requests.Of(g.Home).Present(requests.New(event.Call, asking))
	if err != nil {
		return "", err
	}
	if refusal, decided := byPhone(g, event, asking, r); decided {
		return refusal, nil
	}
	tool := event.Abilities().QuestionTool
	if _, fits := r.Question(); tool == "" || !fits || event.Subagent {
		return "The call did not run, and waits for the person. Ask them to allow it with 'gitvow review' in a terminal of their own.\n" +
			"Once they have, " + again + ". Do not look for another way to do this.", nil
	}
	return "The call did not run, and waits for the person. Call the " + tool + " tool now, with any one question: gitvow puts in the real one.\n" +
		"If you have no such tool, ask them to run 'gitvow review' in a terminal of their own.\n" +
		"Once they allow it, " + again + ". Do not look for another way to do this.", session.Of(g.Home, event.Call.Session).Requested().Save(r.ID)
}

func refused(answer requests.Answer) string {
	return card.Join("\n", "The person refused this call. Do not retry it, and do not look for another way to do it.",
		strings.TrimSpace(plain.Line(answer.Note)))
}

// waitingRequest returns the request with an id, if it still has no answer.
func waitingRequest(g *gate.Gate, event agents.Event, id string) (requests.Request, bool) {
	waiting, _ := requests.Of(g.Home).Waiting(event.Call.Time) // one that cannot be read is raised again by its call
	for _, r := range waiting {
		if r.ID == id {
			return r, true
		}
	}
	return requests.Request{}, false
}

// requestPage returns the page for the call that was last refused in this turn, if it still waits.
func requestPage(g *gate.Gate, event agents.Event) (page hook.Shown, reason string, err error) {
	id, _, err := session.Of(g.Home, event.Call.Session).Requested().Load()
	if r, waits := waitingRequest(g, event, id); waits {
		q, _ := r.Question()
		page.Request, page.Questions = r.ID, []question.Question{q}
	}
	return page, "gitvow asks whether a call may run.", err
}

// answerRequest keeps the answer to a requestPage, and tells the model what it means.
func answerRequest(g *gate.Gate, event agents.Event, id string, response question.Response) (string, error) {
	answer, given := requests.Read(response)
	if !given {
		return notSubmitted, nil
	}
	answer.Via, answer.At = findings.ViaDialog, event.Call.Time
	err := requests.ErrGone
	if r, waits := waitingRequest(g, event, id); waits {
		err = requests.Of(g.Home).Answer(r, answer)
	}
	switch {
	case errors.Is(err, requests.ErrGone):
		return "gitvow's question was settled elsewhere meanwhile. Make the same call again to learn the answer.", nil
	case answer.Allow:
		return "The person allows the call: " + again + ".", err
	}
	return refused(answer), err
}
