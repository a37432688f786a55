package remote

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"gitvow/card/phone"
	"gitvow/findings/disk"
)

// remembered is how long ntfy keeps a reply unless it is told otherwise.
const remembered = 12 * time.Hour

// sent is a batch as it is stored.
type sent struct {
	Key     string         `json:"key"`
	Tickets []phone.Ticket `json:"tickets"`
}

func batches(home string) disk.Table[sent] {
	return disk.Table[sent]{Dir: filepath.Join(disk.UserDir(home), "phoned")}
}

// Batch is notifications that outlive the process that sent them, so that a
// later one can collect their answers. A ticket leaves it when it is answered.
type Batch struct {
	line Line
	sent
}

// Batch returns the batch with a key, which may be empty.
func (l Line) Batch(key string) *Batch {
	held, _, _ := batches(l.gate.Home).At(key).Load() // what cannot be read is asked again
	held.Key = key
	return &Batch{l, held}
}

func (b *Batch) save() error {
	file := batches(b.line.gate.Home).At(b.Key)
	if len(b.Tickets) == 0 {
		return file.Delete()
	}
	return file.Save(b.sent)
}

// Has reports whether a question is on the phone.
func (b *Batch) Has(about string) bool {
	return slices.ContainsFunc(b.Tickets, func(t phone.Ticket) bool { return t.About == about })
}

// Until is when the first of the batch's questions lapses, or when one sent now would.
func (b *Batch) Until() time.Time {
	if len(b.Tickets) == 0 {
		return time.Now().Add(b.line.Hold)
	}
	return b.Tickets[0].Until
}

// Send puts a question on the phone.
func (b *Batch) Send(ctx context.Context, about string, m phone.Message) error {
	ticket := m.Ticket(about, time.Now().Add(b.line.Hold))
	b.Tickets = append(b.Tickets, ticket)
	_ = batches(b.line.gate.Home).Expire(time.Now().Add(-remembered)) // it is tried again at the next send
	err := b.save()
	if err == nil {
		err = b.line.Phone.Send(ctx, ticket, m)
	}
	if err != nil {
		_ = b.Close(ticket) // the first error says more
	}
	return err
}

// Drop withdraws the questions that pass a test. Its error means that their tokens may still work.
func (b *Batch) Drop(test func(phone.Ticket) bool) error {
	dropped := slices.DeleteFunc(slices.Clone(b.Tickets), func(t phone.Ticket) bool { return !test(t) })
	if len(dropped) == 0 {
		return nil
	}
	b.Tickets = slices.DeleteFunc(b.Tickets, test)
	err := b.save()
	_ = b.line.Phone.Withdraw(dropped...) // one that stays on the phone is dead
	return err
}

// Close withdraws some questions.
func (b *Batch) Close(tickets ...phone.Ticket) error {
	closed := slices.Clone(tickets)
	return b.Drop(func(t phone.Ticket) bool {
		return slices.ContainsFunc(closed, func(other phone.Ticket) bool { return other.ID == t.ID })
	})
}

// Collect returns the answers given while nobody listened, and withdraws the questions that are answered or have lapsed.
func (b *Batch) Collect(ctx context.Context) ([]phone.Tap, error) {
	if len(b.Tickets) == 0 {
		return nil, nil
	}
	taps, err := b.line.Phone.Collect(ctx, b.Tickets...)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	if err := b.Drop(func(t phone.Ticket) bool { return now.After(t.Until) || tapped(t, taps) }); err != nil {
		return nil, err
	}
	return taps, nil
}

func tapped(t phone.Ticket, taps []phone.Tap) bool {
	return slices.ContainsFunc(taps, func(tap phone.Tap) bool { return tap.Ticket.ID == t.ID })
}

// Recall takes every batch off the phone, for a person who is back. The answers that they have given can still be collected.
func (l Line) Recall(ctx context.Context) error {
	all, unread := batches(l.gate.Home).All()
	var tickets []phone.Ticket
	for _, held := range all {
		tickets = append(tickets, held.Tickets...)
	}
	if len(tickets) == 0 {
		return unread
	}
	taps, err := l.Phone.Collect(ctx, tickets...)
	problems := []error{unread, err}
	for _, held := range all {
		held.Tickets = slices.DeleteFunc(held.Tickets, func(t phone.Ticket) bool { return !tapped(t, taps) })
		problems = append(problems, (&Batch{l, held}).save())
	}
	if err == nil {
		problems = append(problems, l.Phone.Withdraw(tickets...))
	}
	return errors.Join(problems...)
}
