package commit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gitvow/card"
	"gitvow/card/phone"
	"gitvow/cmd/internal/lists"
	"gitvow/cmd/internal/presence"
	"gitvow/cmd/internal/remote"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// mostOnPhone is how many findings are on the phone at once. Each answer makes room for the next.
const mostOnPhone = 10

var (
	errStillOnPhone = errors.New("the commit can wait no longer, but the card can")
	errAtDesk       = errors.New("the person is at their desk")
)

// phoneCard is a card on its way through the phone.
type phoneCard struct {
	*try
	card  card.Card
	line  remote.Line
	batch *remote.Batch
}

func (t *try) batch(line remote.Line) *remote.Batch { return line.Batch("card " + t.Repo.Root) }

// about binds a notification to one exact change, or to one run of a command.
func about(it card.Item) string {
	if it.Finding.Kind == findings.KindCommand {
		return fmt.Sprintf("%q %d", it.Finding.Text, it.Finding.Raised.UnixNano())
	}
	return fmt.Sprintf("%q %v", it.Finding.Text, it.Change)
}

// atPhone takes the answers tapped since the last try, and waits for the rest while the person is away.
func (t *try) atPhone(ctx context.Context, c card.Card) ([]findings.Answer, error) {
	if t.Agent == nil {
		return nil, errNobody
	}
	line, ok, err := remote.Open(t.Gate)
	if err != nil {
		t.say("the card cannot go to the phone: %s", plain.Text(err.Error()))
	}
	if !ok {
		return nil, errNobody
	}
	user, err := t.Repo.OwnUser() // this is the agent's shell, and the answers are the person's
	if err != nil {
		return nil, err
	}
	c.By = findings.Who(user)
	p := phoneCard{t, c, line, t.batch(line)}
	ended := p.ask(ctx)
	now, answers, err := p.now()
	switch {
	case err != nil || ctx.Err() != nil:
		return nil, errors.Join(err, ctx.Err())
	case errors.Is(ended, errStillOnPhone) && !finished(now):
		return nil, t.stop("%s", p.keepWaiting(now))
	}
	_ = p.batch.Close(p.batch.Tickets...) // a ticket that stays fits only this very change, and lapses
	switch {
	case finished(now):
		return answers, nil
	case errors.Is(ended, phone.ErrUnanswered):
		t.say("nobody answered on the phone.")
	case errors.Is(ended, presence.ErrBack):
		return answers, errLeft
	case !errors.Is(ended, errAtDesk):
		t.say("the card could not be asked on the phone: %s", plain.Text(ended.Error()))
	}
	if len(now.Unanswered()) < len(c.Unanswered()) {
		return answers, errLeft
	}
	return nil, errNobody
}

func (p phoneCard) now() (card.Card, []findings.Answer, error) {
	return p.current(stop{Card: p.card, At: p.putUpAt})
}

// over returns errOvertaken once the card needs no more answers, from wherever they came.
func (p phoneCard) over() error {
	now, _, err := p.now()
	if err == nil && finished(now) {
		return errOvertaken
	}
	return err
}

// ask returns why it has stopped asking.
func (p phoneCard) ask(ctx context.Context) error {
	taps, err := p.batch.Collect(ctx)
	if err = errors.Join(err, p.take(taps...), p.over()); err != nil {
		return err
	}
	if !p.line.Desk.Away(ctx) {
		return errAtDesk
	}
	ctx, cancel := p.line.UntilBack(ctx, p.over)
	defer cancel()
	until, cause := p.batch.Until(), phone.ErrUnanswered
	if limit := p.deadline(); limit.Before(until) {
		until, cause = limit, errStillOnPhone
	}
	// Other hooks may have used up the commit's time, and the card must still go out.
	wait, stop := context.WithDeadlineCause(ctx, until, cause)
	defer stop()
	if err := p.send(ctx); err != nil {
		return err
	}
	p.say("the person is away; waiting for the answers to %s on their phone...", plain.Count(len(p.card.Unanswered()), "finding"))
	replies, err := p.line.Phone.Listen(wait)
	for err == nil {
		var tap phone.Tap
		if tap, err = replies.Next(p.batch.Tickets...); err == nil {
			err = p.next(ctx, tap)
		}
	}
	if wait.Err() != nil {
		return context.Cause(wait)
	}
	return err
}

func (p phoneCard) next(ctx context.Context, tap phone.Tap) error {
	if err := errors.Join(p.take(tap), p.batch.Close(tap.Ticket), p.over()); err != nil {
		return err
	}
	return p.send(ctx)
}

// take keeps the taps that are the first answer to something on the card.
func (p phoneCard) take(taps ...phone.Tap) error {
	now, _, err := p.now()
	if err != nil {
		return err
	}
	now = unanswered(now)
	for _, tap := range taps {
		if i := slices.IndexFunc(now.Items, func(it card.Item) bool { return about(it) == tap.Ticket.About }); i >= 0 {
			now = now.With(findings.Reply{Choice: findings.Choice(tap.Answer)}, i)
		}
	}
	return p.store().Keep(answersOn(now, findings.ViaPhone)...)
}

// send makes the phone show the first of the open findings, and nothing else. It fails only if it then shows none.
func (p phoneCard) send(ctx context.Context) error {
	now, _, err := p.now()
	if err == nil {
		err = dropBesides(p.batch, unanswered(now).Items)
	}
	for _, i := range now.Unanswered() {
		if err == nil && len(p.batch.Tickets) < mostOnPhone && !p.batch.Has(about(now.Items[i])) {
			err = p.batch.Send(ctx, about(now.Items[i]), phone.Finding(now, i, card.DiffsFrom(p.objects)))
		}
	}
	if len(p.batch.Tickets) > 0 {
		return nil
	}
	return err
}

func dropBesides(batch *remote.Batch, open []card.Item) error {
	wanted := lists.Set{}
	for _, it := range open {
		wanted[about(it)] = true
	}
	return batch.Drop(func(t phone.Ticket) bool { return !wanted[t.About] })
}

// clearPhone withdraws what an earlier try left on the phone, once a commit needs none of it.
func (t *try) clearPhone() {
	if len(t.unsettled()) > 0 {
		return
	}
	if line, ok, _ := remote.Open(t.Gate); ok { // atPhone tells of a phone that cannot be used
		_ = dropBesides(t.batch(line), nil) // a ticket that stays fits only its own change, and lapses
	}
}

func (p phoneCard) keepWaiting(now card.Card) string {
	left := time.Until(p.batch.Until()).Round(time.Second)
	return fmt.Sprintf("commit stopped for now. The person is away, and has %s to answer on their phone.\n"+
		"To go on waiting, %s: it takes the answers given meanwhile. Do not ask in any other way.\n"+
		"The card stays on the phone for %v more.", plain.Count(len(now.Unanswered()), "finding"), p.retry(), left)
}

func unanswered(c card.Card) card.Card {
	c.Items = lists.Where(c.Items, func(it card.Item) bool { return !it.Answered() })
	return c
}
