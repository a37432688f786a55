package ask

import (
	"context"
	"errors"
	"time"

	"gitvow/card/phone"
	"gitvow/card/terminal"
	"gitvow/cmd/internal/ask/presence"
	"gitvow/findings/plain"
	"gitvow/gate"
	"gitvow/gitx"
)

// LongestWait leaves a commit time to finish within the two minutes that a client gives a command.
const LongestWait = 90 * time.Second

var (
	// ErrNobody reports that no way led to a person.
	ErrNobody = errors.New("nobody to ask")
	// ErrLeft reports that a person was reached, and left the card unfinished.
	ErrLeft = errors.New("the person left the card unfinished")
)

// Waiter is a process, such as a commit, that waits while its question is asked.
type Waiter struct {
	Gate *gate.Gate
	// IsAgent means that it runs in an agent's shell. That may have a terminal too, but the agent types on it.
	IsAgent bool
	// Started is when an agent's client began to time the command, if that is known.
	Started time.Time
	Say     func(format string, args ...any)
}

func (w Waiter) say(format string, args ...any) {
	if w.Say != nil {
		w.Say(format, args...)
	}
}

func (w Waiter) deadline() time.Time {
	if !w.IsAgent || w.Started.IsZero() {
		return time.Now().Add(LongestWait)
	}
	return w.Started.Add(LongestWait)
}

func unanswered(q Question) string { return plain.Count(len(q.Card.Unanswered()), "finding") }

// Reach asks a person on their own terminal, or an agent's person on their phone, and failing that
// through "gitvow review --watch". It returns the question with their answers, and nil if they
// finished it. The error may also be ErrNobody, ErrLeft or StillOnPhone.
func (w Waiter) Reach(ctx context.Context, q Question) (Question, error) {
	first := w.atTerminal
	if w.IsAgent {
		first = w.atPhone
	}
	answered, err := first(ctx, q)
	if errors.Is(err, ErrNobody) {
		return w.atWatcher(ctx, q)
	}
	return answered, err
}

func (w Waiter) atTerminal(ctx context.Context, q Question) (Question, error) {
	tty, ok := terminal.OpenTTY()
	if !ok {
		return q, ErrNobody
	}
	defer tty.Close() //nolint:errcheck // the answers are kept by then
	q, err := q.AtTerminal(ctx, terminal.Options{In: tty.In, Out: tty.Out})
	if errors.Is(err, ErrNotKept) {
		w.say("your answers hold for this try only: %v", err)
	}
	switch {
	case errors.Is(err, terminal.ErrAborted), ctx.Err() != nil:
		return q, ErrLeft
	case errors.Is(err, ErrNotKept):
		return q, nil
	}
	return q, err
}

func (w Waiter) atPhone(ctx context.Context, q Question) (Question, error) {
	line, ok, err := OpenLine(w.Gate)
	if err != nil {
		w.say("the card cannot go to the phone: %s", plain.Text(err.Error()))
	}
	if !ok {
		return q, ErrNobody
	}
	if q, err = q.by(gitx.AgentsShell); err != nil {
		return q, err
	}
	answered, err := line.ask(ctx, q, w.deadline(), w)
	_, stillOnPhone := errors.AsType[StillOnPhone](err)
	switch {
	case err == nil, stillOnPhone, ctx.Err() != nil:
		return answered, err
	case errors.Is(err, presence.ErrBack):
		return answered, ErrLeft
	case errors.Is(err, phone.ErrUnanswered):
		w.say("nobody answered on the phone.")
	case !errors.Is(err, errAtDesk):
		w.say("the card could not be asked on the phone: %s", plain.Text(err.Error()))
	}
	if len(answered.Card.Unanswered()) < len(q.Card.Unanswered()) {
		return answered, ErrLeft
	}
	return answered, ErrNobody
}

func (w Waiter) atWatcher(ctx context.Context, q Question) (Question, error) {
	if !watched(q.repo) {
		return q, ErrNobody
	}
	w.say("waiting for the answers to %s in 'gitvow review --watch'...", unanswered(q))
	ctx, cancel := context.WithDeadline(ctx, w.deadline())
	defer cancel()
	for {
		gone := !watched(q.repo)
		current, err := q.current()
		if err != nil || current.Card.Finished() {
			return current, err
		}
		if gone || !pause(ctx) {
			return current, ErrLeft
		}
	}
}
