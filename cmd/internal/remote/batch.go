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
	// Recalled is when the person came back. Only earlier taps count.
	Recalled time.Time `json:"recalled,omitzero"`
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
		b.Recalled = time.Time{}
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
	recalled, now := b.Recalled, time.Now()
	taps = slices.DeleteFunc(taps, func(tap phone.Tap) bool { return !recalled.IsZero() && tap.At.After(recalled) })
	if err := b.Drop(func(t phone.Ticket) bool {
		return !recalled.IsZero() || now.After(t.Until) || slices.ContainsFunc(taps, func(tap phone.Tap) bool { return tap.Ticket.ID == t.ID })
	}); err != nil {
		return nil, err
	}
	return taps, nil
}

// Recall takes every batch off the phone, for a person who is back. The answers that they have given can still be collected.
func (l Line) Recall() error {
	all, err := batches(l.gate.Home).All()
	problems := []error{err}
	var tickets []phone.Ticket
	for _, held := range all {
		if held.Recalled.IsZero() {
			held.Recalled, tickets = time.Now().UTC(), append(tickets, held.Tickets...)
			problems = append(problems, (&Batch{l, held}).save())
		}
	}
	return errors.Join(append(problems, l.Phone.Withdraw(tickets...))...)
}
