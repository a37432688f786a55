package ledger

import (
	"errors"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/disk"
	"gitvow/gate/policy"
)

// A subagent has a turn of its own, since it may work between its parent's turns or in another worktree.

func (l Ledger) turnOf(session string, subagent agents.Subagent) disk.File[turn] {
	return l.turns().At(session + "\x00" + subagent.ID)
}

// Watches reports whether a subagent's turn has begun.
func (l Ledger) Watches(session string, subagent agents.Subagent) bool {
	return l.turnOf(session, subagent).Exists()
}

// BeginSubagent is BeginTurn for a subagent. During its parent's turn, it starts from what that one found.
func (l Ledger) BeginSubagent(session string, subagent agents.Subagent) error {
	t, _, err := l.turns().At(session).Load()
	if err != nil {
		return err
	}
	if !t.Running {
		t.Files, err = l.found()
		if err != nil {
			return err
		}
	}
	t.Running, t.Session, t.Began, t.Subagent = true, session, time.Now().UTC(), &subagent
	return l.turnOf(session, subagent).Save(t)
}

// EndSubagents records what a session's subagents have changed, unless they outlast an event of that session.
// It reports whether any does.
func (l Ledger) EndSubagents(p *policy.Policy, event agents.Event) (someLeft bool, err error) {
	turns, err := l.running()
	if err != nil {
		return true, err
	}
	var over []turn
	for _, t := range turns {
		switch {
		case t.Subagent == nil || t.Session != event.Call.Session:
		case t.Subagent.Outlasts(event):
			someLeft = true
		default:
			over = append(over, t)
		}
	}
	if err := l.catchUp(p, over); err != nil {
		return true, err
	}
	for _, t := range over {
		err = errors.Join(err, l.turnOf(t.Session, *t.Subagent).Delete())
	}
	return someLeft, err
}

// latest returns the last moment at which a turn that has not ended can have changed a file.
func (t turn) latest() time.Time {
	if t.Subagent != nil {
		if activity, since := t.Subagent.Activity(); activity == agents.Resting {
			return since
		}
	}
	return t.Began.Add(longestTurn)
}
