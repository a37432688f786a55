package hook

import (
	"errors"
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/gitx"
)

// afterTool passes on the person's notes.
// This is the one moment of a call at which every client takes words for the model.
func (r responder) afterTool() (agents.Reply, error) {
	reply, err := r.finishRunning()
	if err != nil {
		return reply, err
	}
	if r.event.Subagent {
		return reply, r.session.NoteSubagentCall()
	}
	reply.Context = strings.TrimSpace(reply.Context + "\n" + r.session.TakeNotes())
	return reply, nil
}

// finishRunning does what the call's BeforeTool left for it, which is nearly always nothing.
func (r responder) finishRunning() (agents.Reply, error) {
	running, found, err := r.running().Load()
	if !found {
		return agents.Reply{}, err
	}
	var notices []string
	for _, expected := range running.Commits {
		repo, err := gitx.Find(expected.Root)
		if err != nil {
			continue // the line removed its own scratch repository
		}
		notice, err := r.flows.AfterCommit(r.gate, repo, expected.Before)
		if err != nil {
			return agents.Reply{}, err
		}
		if notice != "" {
			notices = append(notices, notice)
		}
	}
	problems := []error{r.running().Delete()}
	for _, key := range running.Approves {
		problems = append(problems, r.session.Approved().At(key).Save(key))
	}
	notice := strings.Join(notices, "\n")
	return agents.Reply{Notice: notice, Context: notice}, errors.Join(problems...)
}
