// Package presence tells whether the person is at their desk.
//
// They are away if they have said so, or if every sign of them that can be read
// has been quiet for long enough. With no sign to read, they are not away.
package presence

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"gitvow/findings/disk"
)

// Declared holds the time of "gitvow away", until "gitvow back".
func Declared(home string) disk.File[time.Time] {
	return disk.File[time.Time]{Path: filepath.Join(disk.UserDir(home), "away.json")}
}

// sign returns the time of the person's last input somewhere, or the zero time if it cannot tell.
type sign func(context.Context) time.Time

// Desk is where the person works with one agent.
type Desk struct {
	declared  disk.File[time.Time]
	awayAfter time.Duration
	terminal  sign
	others    []sign // each starts a process
}

// Of returns the desk of the client or shell that started this process.
func Of(home string, awayAfter time.Duration) Desk {
	return Desk{Declared(home), awayAfter, terminalSign(), []sign{tmuxClients, desktop}}
}

// Away reports whether the person is away.
func (d Desk) Away(ctx context.Context) bool {
	if d.declared.Exists() {
		return true
	}
	if time.Since(d.terminal(ctx)) < d.awayAfter { // spares a person at their desk the slower signs
		return false
	}
	last := d.LastInput(ctx)
	return !last.IsZero() && time.Since(last) >= d.awayAfter
}

// LastInput returns when the person last gave any sign, or the zero time if none can be read.
func (d Desk) LastInput(ctx context.Context) time.Time {
	last := d.terminal(ctx)
	for _, read := range d.others {
		if at := read(ctx); at.After(last) {
			last = at
		}
	}
	return last
}

// ErrBack is the cause with which UntilBack's context ends when the person returns.
var ErrBack = errors.New("the person is back")

// How often the signs are read while the person is away.
const (
	glance      = 200 * time.Millisecond
	othersEvery = 10 // glances
)

// UntilBack returns a context that ends when a person who is away returns, or
// when over returns an error, which becomes the cause. Input on the agent's own
// terminal is a return even after "gitvow away", since it may be the answer.
func (d Desk) UntilBack(ctx context.Context, over func() error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	since, typed, declared := time.Now(), d.terminal(ctx), d.declared.Exists()
	go func() {
		for n := 1; ; n++ {
			select {
			case <-ctx.Done():
				return
			case <-time.After(glance):
			}
			was := declared
			declared = d.declared.Exists()
			saidBack := was && !declared
			readOthers := !declared && n%othersEvery == 0
			seenElsewhere := readOthers && d.LastInput(ctx).After(since)
			if saidBack || seenElsewhere || d.terminal(ctx).After(typed) {
				cancel(ErrBack)
			} else if err := over(); err != nil {
				cancel(err)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}
