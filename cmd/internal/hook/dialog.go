package hook

import (
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/findings/disk"
	"gitvow/gate/call"
)

// Shown is a page of the card that is up in the client's dialog.
type Shown struct {
	agents.Dialog
	CallID   string `json:"call_id"`
	Worktree string `json:"worktree"`
}

// DialogOf holds the page that a session is showing.
func DialogOf(s session.Session) disk.File[Shown] {
	return disk.File[Shown]{Path: s.Path("dialog.json")}
}

// asksForCard reports whether a call to the question tool is meant for the
// card: a commit has stopped in this turn, or the agent names gitvow. Any other
// question is the agent's own, even while an abandoned card lies unanswered.
func (r responder) asksForCard() bool {
	return r.event.Call.Kind == call.Question && !r.event.Subagent &&
		(r.session.Stopped().Exists() || strings.Contains(strings.ToLower(string(r.event.Call.Input)), "gitvow"))
}
