package hook

import (
	"errors"
	"os"
	"strings"
	"time"

	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/session"
	"gitvow/findings/disk"
	"gitvow/gate/call"
)

// asksForCard reports whether a call to the question tool is meant for the
// card: a commit or a call has stopped in this turn, or the agent names gitvow. Any other
// question is the agent's own, even while an abandoned card lies unanswered.
func (r responder) asksForCard() bool {
	if r.event.Call.Kind != call.Question || r.event.Subagent != nil {
		return false
	}
	stopped := r.session.Stopped().Exists() || session.Unnamed(r.gate.Home).Stopped().Exists()
	return stopped || r.session.Requested().Exists() ||
		strings.Contains(strings.ToLower(string(r.event.Call.Input)), "gitvow")
}

// awaitAnswers holds a commit or a further page while the hook after the last page may still be reading it.
func (r responder) awaitAnswers() {
	if !agents.Of(r.event.Call.Agent).LateAfterTool {
		return
	}
	const patience, interval = 5 * time.Second, 20 * time.Millisecond // no hook follows a dialog that was cancelled
	for start := time.Now(); disk.Exists(r.session.Dialog()) && time.Since(start) < patience; {
		time.Sleep(interval)
	}
}

// notePresence leaves word for the git hooks of a person at the client whom their environment does not show.
func notePresence(s session.Session, event agents.Event) error {
	client := event.Abilities()
	present := event.Call.Session != "" && client.Person == agents.Present && !client.ShellKnows
	switch file := s.Attended(); {
	case present == file.Exists():
		return nil
	case present:
		return file.Save(true)
	default:
		return file.Delete()
	}
}

// BeginTurn forgets what the last turn left for its own later calls.
func BeginTurn(s session.Session, event agents.Event) error {
	return errors.Join(
		s.LeaveStops(event.Call.Dir), s.Requested().Delete(),
		os.RemoveAll(s.Path(judgedFolder)), os.RemoveAll(s.Prompts().Dir), notePresence(s, event),
	)
}
