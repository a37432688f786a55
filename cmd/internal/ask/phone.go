package ask

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gitvow/card"
	"gitvow/card/phone"
	"gitvow/cmd/internal/ask/presence"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/gate"
)

var (
	errAtDesk     = errors.New("the person is at their desk")
	errReplaced   = errors.New("the phone was removed or set up again")
	errFinished   = errors.New("the card needs no more answers")
	errElsewhere  = errors.New("a part of the card was answered in another way")
	errCannotWait = errors.New("the asker can wait no longer")
)

// StillOnPhone reports that the asker can wait no longer, but the question can. Asking again takes the answers.
type StillOnPhone struct{ until time.Time }

func (StillOnPhone) Error() string { return "the question is still on the phone" }

// Left is how much longer it stays there.
func (s StillOnPhone) Left() time.Duration { return time.Until(s.until).Round(time.Second) }

// Line is a person's phone, and the desk at which they may be instead. It only ever adds a way to answer.
// With a person at their desk or a server that fails, a question is left where it would have been.
type Line struct {
	phone phone.Phone
	desk  presence.Desk
	hold  time.Duration // how long a question stays on the phone
	home  string
}

// OpenLine returns the line of the gate's user, or false if they have no phone. It contacts nobody.
func OpenLine(g *gate.Gate) (Line, bool, error) {
	p, found, err := phone.Load(g.Home)
	if !found {
		return Line{}, false, err
	}
	own, err := g.Policy(nil)
	if err != nil {
		return Line{}, false, err
	}
	return Line{p, presence.Of(g.Home, own.Approvals.AwayAfter), own.Approvals.Hold, g.Home}, true, nil
}

// ask takes the answers tapped since the question was last asked and, while the person is away, sends
// the rest and waits for them until a limit. It returns the question with its answers, and nil if that
// is finished. The question leaves the phone, unless it is StillOnPhone, ctx ends or the server is down.
func (l Line) ask(ctx context.Context, q Question, limit time.Time, w Waiter) (Question, error) {
	diffs, done := q.diffs()
	defer done()
	e := &exchange{Line: l, question: q, batch: l.batch(q), diffs: diffs}
	taps, err := e.batch.collect(ctx)
	state := e.refresh()
	if err != nil && state == nil {
		return e.question, err // a tap may be waiting there
	}
	err = e.take(taps...)
	for err == nil {
		if err = e.wait(ctx, limit, w); errors.Is(err, errElsewhere) { // the next change takes its place
			err = e.refresh()
		}
	}
	if ctx.Err() != nil {
		return e.question, ctx.Err()
	}
	finished := errors.Is(e.refresh(), errFinished) // by another way, perhaps
	switch {
	case e.failed != nil:
		err = e.failed
	case finished:
		err = nil
	case errors.Is(err, errCannotWait):
		return e.question, StillOnPhone{e.batch.until()}
	}
	l.withdraw(q)
	return e.question, err
}

// wants reports whether a question is on the phone, or belongs there.
func (l Line) wants(ctx context.Context, q Question) bool {
	return len(l.batch(q).Tickets) > 0 || l.desk.Away(ctx)
}

// withdraw takes a question off the phone.
func (l Line) withdraw(q Question) {
	_ = l.batch(q).drop(func(phone.Ticket) bool { return true }) // one that stays fits only its own item, and lapses
}

// exchange is a question on its way through the phone.
type exchange struct {
	Line
	question Question
	batch    *batch
	diffs    card.Diffs
	failed   error // why a tap could not be kept
}

// refresh learns of the answers that came by other ways. It returns errFinished if no more are needed.
func (e *exchange) refresh() error {
	if e.question.Card.OfCalls() && e.question.Card.Finished() { // a call has one answer, and ours was it
		return errFinished
	}
	current, err := e.question.current()
	if err != nil {
		return err
	}
	e.question = current
	if current.Card.Finished() {
		return errFinished
	}
	return nil
}

// take keeps the taps that are the first answer to something on the card, and returns as refresh does.
func (e *exchange) take(taps ...phone.Tap) error {
	if err := e.refresh(); err != nil && !errors.Is(err, errFinished) {
		return err
	}
	c := e.question.Card
	for _, tap := range taps {
		c = c.With(tap.Answer.Reply(), openKeys(c)[tap.Ticket.About]...)
	}
	e.question, e.failed = e.question.take(c, findings.ViaPhone)
	if e.failed != nil {
		return e.failed
	}
	return e.refresh()
}

// wait returns why it has stopped waiting.
func (e *exchange) wait(ctx context.Context, limit time.Time, w Waiter) error {
	if !e.desk.Away(ctx) {
		return errAtDesk
	}
	asked := e.question // the desk is watched from another goroutine, which must not share e's
	ctx, cancel := e.desk.UntilBack(ctx, func() error {
		if now, _, _ := phone.Load(e.home); now != e.phone {
			return errReplaced
		}
		now, err := asked.current()
		switch {
		case err != nil:
			return err
		case now.Card.Finished():
			return ErrGone
		case notByPhone(now) > notByPhone(asked):
			return errElsewhere
		}
		return nil
	})
	defer cancel()
	if err := e.send(ctx); err != nil { // even if other hooks have used up the asker's time
		return cmp.Or(context.Cause(ctx), err)
	}
	until, cause := e.batch.until(), phone.ErrUnanswered
	if limit.Before(until) {
		until, cause = limit, errCannotWait
	}
	waiting, stop := context.WithDeadlineCause(ctx, until, cause)
	defer stop()
	w.say("the person is away; waiting for the answers to %s on their phone...", unanswered(asked))
	replies, err := e.phone.Listen(waiting)
	for err == nil {
		var tap phone.Tap
		tap, err = replies.Next(e.batch.Tickets...)
		if err == nil {
			err = e.take(tap)
		}
		if err == nil {
			err = e.send(ctx)
		}
	}
	return cmp.Or(context.Cause(waiting), err)
}

// notByPhone counts the answers that came in other ways.
func notByPhone(q Question) int {
	return len(lists.Where(q.Answers(), func(a findings.Answer) bool { return a.Via != findings.ViaPhone }))
}

// openKeys returns the items that a tap can answer, by the key of an open change or of one of its files.
func openKeys(c card.Card) map[string][]int {
	keys := map[string][]int{}
	for _, g := range c.OpenGroups() {
		keys[g.Key()] = g.Indexes()
		for n, item := range g.Items {
			keys[item.Key()] = []int{g.First + n}
		}
	}
	return keys
}

// send makes the phone show one open change, and nothing else: on an iPhone, a notification replaces the
// buttons of those before it. A change that is too long for a message goes file by file.
func (e *exchange) send(ctx context.Context) error {
	c := e.question.Card
	open := openKeys(c)
	err := e.batch.drop(func(t phone.Ticket) bool { return len(open[t.About]) == 0 })
	groups := c.OpenGroups()
	if len(e.batch.Tickets) > 0 {
		return nil
	}
	if err != nil || len(groups) == 0 {
		return err
	}
	g := groups[0]
	m, whole := e.phone.Item(c, g, e.diffs)
	if !whole && len(g.Items) > 1 {
		g = g.Slice(0, 1)
		m, _ = e.phone.Item(c, g, e.diffs)
	}
	return e.batch.send(ctx, g.Key(), m)
}
