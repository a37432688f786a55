package hook

import (
	"errors"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
	"gitvow/gate/call"
	"gitvow/gate/verdict"
	"gitvow/gitx"
)

// A client's own work for each hook is most of what gitvow costs, so an ordinary call has no hook after it.
// What is left to do about a call is done at the session's next event, whichever that is.

// afterTool handles the question tool, and any other call of a client that cannot be told to leave those out.
func (r responder) afterTool() (agents.Reply, error) {
	r.settleTerminal()
	if r.event.Call.Kind == call.Question && disk.Exists(r.session.Dialog()) {
		return r.flows.Ask(r.gate, r.event)
	}
	if agents.Of(r.event.Call.Agent).LateAfterTool { // news would miss the model's next move
		return agents.Reply{}, r.noteRan()
	}
	notice, err := r.missedCards()
	if err != nil {
		return agents.Reply{}, err
	}
	return r.withNews(agents.Reply{}, notice), r.noteRan()
}

// lifecycle handles the start and end of sessions and turns.
func (r responder) lifecycle() (agents.Reply, error) {
	// A turn that was interrupted has no end, and the person may have committed since.
	interrupted := func(c session.Commit) bool { return r.event.Moment == agents.TurnStart && !c.BySubagent }
	if err := r.session.ForgetCommits(interrupted); err != nil {
		return agents.Reply{}, err
	}
	notice, err := r.missedCards()
	if err != nil {
		return agents.Reply{}, err
	}
	reply, err := r.flows.Lifecycle(r.gate, r.event)
	reply.Notice = plain.Join("\n", notice, reply.Notice)
	if err != nil {
		return reply, err
	}
	// A subagent in the background works on when its parent's turn ends.
	over := func(c session.Commit) bool { return r.event.Moment == agents.TurnStart || !c.BySubagent }
	return reply, r.session.ForgetCommits(over)
}

// missedCards looks at the commits that the session's calls have made since it last looked, which are nearly
// always none, and returns a notice of any that went in without its card.
func (r responder) missedCards() (notice string, err error) {
	expected, _ := r.session.Committing().All() // verify finds what an unreadable one would have
	for _, commit := range expected {
		repo, err := gitx.Find(commit.Root)
		if err != nil {
			continue // the line removed its own scratch repository
		}
		if latest, err := repo.LatestMove(); err != nil || latest == commit.Before {
			continue // the call has failed, or is still running
		}
		missed, err := r.flows.AfterCommit(r.gate, repo, commit.Before)
		if errors.Is(err, call.ErrNeedsEngine) {
			return "", err
		}
		if err != nil { // no reason to refuse the next call
			missed = "gitvow could not check the last commit: " + plain.Text(err.Error())
		}
		notice = plain.Join("\n", notice, missed)
		_ = r.session.Committing().At(commit.Root).Delete() // at worst the person is told twice
	}
	return notice, nil
}

// withNews adds a notice to the reply about a call, and the notes that the person has left for the agent.
func (r responder) withNews(reply agents.Reply, notice string) agents.Reply {
	reply.Notice = plain.Join("\n", reply.Notice, notice)
	var notes string
	if r.event.Subagent == nil && reply.Dialog == nil {
		notes = r.session.TakeNotes()
	}
	reply.Context = plain.Join("\n", reply.Context, notice, notes)
	return reply
}

// refuseForNotes returns a refusal that carries the person's notes, if
// there are any and the client has no other way to tell its model before a call.
func (r responder) refuseForNotes() (reply agents.Reply, refused bool) {
	deaf := agents.Of(r.event.Call.Agent).DeafBeforeTool || r.event.StrangerTo != nil
	if !deaf || r.event.Subagent != nil || r.event.Call.Kind == call.Question {
		return reply, false
	}
	notes := r.session.TakeNotes()
	const again = "This call was held back only to tell you that. Make it again if you still need it."
	return agents.Reply{Action: verdict.Deny, Reason: plain.Join("\n", notes, again)}, notes != ""
}
