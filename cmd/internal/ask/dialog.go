package ask

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitvow/card"
	"gitvow/card/dialog"
	"gitvow/card/question"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/ask/presence"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// shownPage is a page of questions that is up in the client's dialog.
type shownPage struct {
	agents.Dialog
	CallID   string `json:"call_id"`
	Question string `json:"question"` // its id
}

func shownPageOf(s session.Session) disk.File[shownPage] {
	return disk.File[shownPage]{Path: s.Dialog()}
}

// tallyOf holds the replies to changes that the session's dialogs have not finished asking about.
func tallyOf(s session.Session) (dialog.Tally, disk.File[dialog.Tally]) {
	file := disk.File[dialog.Tally]{Path: s.Path("tally.json")}
	tally, _, err := file.Load()
	if err != nil || tally == nil { // what cannot be read is asked again
		tally = dialog.Tally{}
	}
	return tally, file
}

// page returns the next questions for a client's dialog.
func (q Question) page(client agents.Abilities, s session.Session) []question.Question {
	diffs, done := q.diffs()
	defer done()
	screen := dialog.Client{Previews: client.Previews, PageSize: client.PageSize}
	screen.Columns, screen.Rows = presence.Window()
	tally, _ := tallyOf(s)
	return dialog.Page(q.Card, diffs, screen, tally)
}

// read keeps the responses to a page.
func (q Question) read(asked []question.Question, responses []question.Response, s session.Session) (Question, error) {
	tally, file := tallyOf(s)
	replied := dialog.Read(q.Card, asked, responses, tally)
	if err := file.Save(tally); err != nil {
		return q, err
	}
	return q.take(replied, findings.ViaDialog)
}

// waitingIn returns the unfinished questions of an event's session: the call that was last
// refused in this turn, and the card of each worktree in which a commit of the session has stopped.
func waitingIn(g *gate.Gate, event agents.Event) ([]Question, error) {
	state := session.Of(g.Home, event.Call.Session)
	requested, _, err := state.Requested().Load()
	if err != nil {
		return nil, err
	}
	calls, _ := Calls(g.Home, nil) // one that cannot be read is raised again by its call
	waiting := slices.DeleteFunc(calls, func(q Question) bool { return q.Card.Items[0].Call.ID != requested })

	roots, err := state.StoppedIn()
	if err != nil {
		return nil, err
	}
	here, _ := gitx.Find(event.Call.Dir) // a session may work outside any repository
	seen := map[string]bool{}
	for _, dir := range append(roots, event.Call.Dir) {
		repo, err := gitx.Find(dir)
		if err != nil || seen[repo.Root] { // a worktree that is gone has no card
			continue
		}
		seen[repo.Root] = true
		q, found, err := Worktree{g, repo}.latest(event.Call.Session, func(Stop) bool { return true })
		if err != nil {
			return nil, err
		}
		if !found || q.Card.Finished() {
			continue
		}
		if here == nil || here.Root != repo.Root {
			for i, item := range q.Card.Items {
				q.Card.Items[i].Note = plain.Join("; ", "in the worktree "+q.Card.Repo, item.Note)
			}
		}
		waiting = append(waiting, q)
	}
	return waiting, nil
}

// Respond takes part in a client's own asking: it fills its question tool before that
// runs, reads the answers afterwards, and holds a permission prompt for the phone.
func Respond(g *gate.Gate, event agents.Event) (agents.Reply, error) {
	switch event.Moment {
	case agents.BeforeTool:
		return openDialog(g, event)
	case agents.OwnDialog:
		return ownDialog(g, event)
	case agents.AfterTool:
		next, err := closeDialog(g, event)
		return agents.Reply{Context: next}, err
	}
	return hold(g, event.Call), nil
}

// openDialog puts the next page of what waits in the session in place of the agent's question.
func openDialog(g *gate.Gate, event agents.Event) (agents.Reply, error) {
	client := event.Abilities()
	if client.PageSize == 0 {
		return agents.Reply{}, nil
	}
	state := session.Of(g.Home, event.Call.Session)
	waiting, err := waitingIn(g, event)
	if err != nil {
		return agents.Reply{}, err
	}
	if err := state.NoteStopsShown(); err != nil || len(waiting) == 0 {
		return agents.Reply{}, err
	}
	q := waiting[0]
	page := shownPage{agents.Dialog{Nonce: "gitvow-" + rand.Text(), Questions: q.page(client, state)}, event.ID, q.id}
	reason := "gitvow records these answers in the commit, as " + plain.Line(q.Card.By) + "."
	if q.Card.OfCalls() {
		reason = "gitvow asks whether a call may run."
	}
	return agents.Reply{Action: verdict.Confirm, Reason: reason, Dialog: &page.Dialog}, shownPageOf(state).Save(page)
}

const (
	notSubmitted = "gitvow recorded no answers: the person did not submit its questions. " +
		"It is still waiting for them; tell them so, and ask again when they are back."
	answeredElsewhere = "gitvow's question was settled elsewhere meanwhile. " +
		"Make the same call, or run the same commit again, to learn the answer."
)

// closeDialog keeps the answers to what openDialog put, and returns what to tell the model.
func closeDialog(g *gate.Gate, event agents.Event) (string, error) {
	state := session.Of(g.Home, event.Call.Session)
	file := shownPageOf(state)
	shown, found, err := file.Load()
	if !found || shown.CallID != event.ID || event.Responses == nil {
		return "", err
	}
	if err := file.Delete(); err != nil { // a page counts once
		return "", err
	}
	responses, submitted := event.Responses(shown.Dialog)
	if !submitted {
		return notSubmitted, nil
	}
	waiting, err := waitingIn(g, event)
	if err != nil {
		return "", err
	}
	outcome := answeredElsewhere
	if i := slices.IndexFunc(waiting, func(q Question) bool { return q.id == shown.Question }); i >= 0 {
		answered, err := waiting[i].read(shown.Questions, responses, state)
		if err == nil {
			outcome = answered.nextStep(event.Call.Tool)
		} else if !errors.Is(err, ErrGone) {
			return "", err
		}
		if !answered.Card.Finished() {
			return outcome, nil
		}
	}
	waiting, err = waitingIn(g, event) // worktrees share their answers, so one may have settled two cards
	if len(waiting) > 0 {
		outcome += fmt.Sprintf("\ngitvow also has %s waiting. "+
			"Call %s again with any one question, and gitvow puts in the next.",
			plain.Count(len(waiting), "other card"), event.Call.Tool)
	}
	return outcome, err
}

// nextStep tells the model what the answers mean for it.
func (q Question) nextStep(tool string) string {
	c, first := q.Card, q.Card.Items[0]
	switch {
	case c.OfCalls() && first.Reply.Choice == findings.Accept:
		return "The person allows the call: " + callAgain + "."
	case c.OfCalls() && first.Answered():
		return refused(first.Reply.Reason)
	case c.OfCalls():
		return notSubmitted
	}
	lines := []string{"About the commit in " + plain.Line(q.repo.Root) + ":"}
	switch {
	case c.Stopped():
		lines = append(lines, "The person stopped this commit. Do not retry it as it is; deal with this first:")
		for _, item := range c.Items {
			if c.Stops(item, item.Reply.Choice) {
				lines = append(lines, "- "+item.Title()+": "+card.Describe(item.Reply))
			}
		}
	case !c.Finished():
		lines = append(lines, fmt.Sprintf("gitvow's card still has %s without an answer. "+
			"Call %s again with any one question, and gitvow puts in the next page.", unanswered(q), tool))
	case c.Committed:
		return "gitvow has the person's answers. Run the same 'gitvow verify --ask' again, which records them."
	default:
		lines = append(lines, "gitvow has the person's answers. "+
			"Run the same commit again; gitvow adds the trailers itself.")
	}
	return strings.Join(lines, "\n")
}

// DialogStep tells a model how to show the person what waits in its session.
func DialogStep(tool string) string {
	return "Call the " + tool + " tool now, with any one question: gitvow puts in the real ones\n" +
		"and reads the answers itself."
}
