package ask

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"time"

	"gitvow/card/phone"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/disk"
)

// replyKept is how long ntfy keeps a reply unless it is told otherwise.
const replyKept = 12 * time.Hour

// sent is a batch as it is stored.
type sent struct {
	Key     string         `json:"key"`
	Tickets []phone.Ticket `json:"tickets"`
	// In is the folder that has the tickets, if this only points to them.
	In string `json:"in,omitempty"`
}

func batches(home string) disk.Table[sent] {
	return disk.Table[sent]{Dir: filepath.Join(disk.UserDir(home), "phoned")}
}

// batch is one question's notifications. They outlive the process that sent them, so that
// a later one can collect their answers. A ticket leaves it when it is answered.
type batch struct {
	line  Line
	table disk.Table[sent]
	sent
}

// batch returns a question's, which may be empty. A card's is kept in its
// repository, since an agent's sandbox lets a commit write there and not in the home.
func (l Line) batch(q Question) *batch {
	if q.repo == nil {
		return l.batchIn(batches(l.home).Dir, q.id)
	}
	return l.batchIn(filepath.Join(findings.StoreOf(q.repo).Dir, "phoned"), q.id)
}

func (l Line) batchIn(dir, key string) *batch {
	table := disk.Table[sent]{Dir: dir}
	held, _, _ := table.At(key).Load() // what cannot be read is asked again
	held.Key = key
	return &batch{l, table, held}
}

func (b *batch) save() error {
	file, pointer := b.table.At(b.Key), batches(b.line.home).At(b.Key)
	if len(b.Tickets) == 0 {
		err := file.Delete()
		_ = pointer.Delete() // one that stays leads nowhere
		return err
	}
	if pointer.Path != file.Path {
		_ = pointer.Save(sent{Key: b.Key, In: b.table.Dir}) // without it, the next try withdraws what Recall would
	}
	return file.Save(b.sent)
}

// until is when the first of the batch's questions lapses, or when one sent now would.
func (b *batch) until() time.Time {
	if len(b.Tickets) == 0 {
		return time.Now().Add(b.line.hold)
	}
	return b.Tickets[0].Until
}

// send puts a question on the phone.
func (b *batch) send(ctx context.Context, about string, m phone.Message) error {
	ticket := m.Ticket(about, time.Now().Add(b.line.hold))
	b.Tickets = append(b.Tickets, ticket)
	lapsed := time.Now().Add(-replyKept)
	_, _ = b.table.Expire(lapsed), batches(b.line.home).Expire(lapsed) // it is tried again at the next send
	err := b.save()
	if err == nil {
		err = b.line.phone.Send(ctx, ticket, m)
	}
	if err != nil {
		_ = b.drop(func(t phone.Ticket) bool { return t.ID == ticket.ID }) // the first error says more
	}
	return err
}

// drop withdraws the questions that pass a test. Its error means that their tokens may still work.
func (b *batch) drop(test func(phone.Ticket) bool) error {
	dropped := lists.Where(b.Tickets, test)
	if len(dropped) == 0 {
		return nil
	}
	b.Tickets = slices.DeleteFunc(b.Tickets, test)
	err := b.save()
	_ = b.line.phone.Withdraw(dropped...) // one that stays on the phone is dead
	return err
}

// collect returns the answers given while nobody listened, and withdraws what is answered or has lapsed.
func (b *batch) collect(ctx context.Context) ([]phone.Tap, error) {
	if len(b.Tickets) == 0 {
		return nil, nil
	}
	taps, err := b.line.phone.Collect(ctx, b.Tickets...)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	if err := b.drop(func(t phone.Ticket) bool { return now.After(t.Until) || tapped(t, taps) }); err != nil {
		return nil, err
	}
	return taps, nil
}

func tapped(t phone.Ticket, taps []phone.Tap) bool {
	return slices.ContainsFunc(taps, func(tap phone.Tap) bool { return tap.Ticket.ID == t.ID })
}

// Recall takes every batch off the phone, for a person who is back. Their answers can still be collected.
func (l Line) Recall(ctx context.Context) error {
	stored, unread := batches(l.home).All()
	var all []*batch
	var tickets []phone.Ticket
	for _, s := range stored {
		held := l.batchIn(cmp.Or(s.In, batches(l.home).Dir), s.Key)
		all = append(all, held)
		tickets = append(tickets, held.Tickets...)
	}
	if len(tickets) == 0 {
		return unread
	}
	taps, err := l.phone.Collect(ctx, tickets...)
	problems := []error{unread, err}
	for _, held := range all {
		held.Tickets = slices.DeleteFunc(held.Tickets, func(t phone.Ticket) bool { return !tapped(t, taps) })
		problems = append(problems, held.save())
	}
	if err == nil {
		problems = append(problems, l.phone.Withdraw(tickets...))
	}
	return errors.Join(problems...)
}
