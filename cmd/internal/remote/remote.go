// Package remote asks a person who is away from their desk, on their phone.
//
// It only ever adds a way to answer. With no phone, a person at their desk or a
// server that fails, the question is left where it would have been.
package remote

import (
	"context"
	"errors"
	"time"

	"gitvow/card/phone"
	"gitvow/cmd/internal/presence"
	"gitvow/gate"
)

// Line is a person's phone, and the desk at which they may be instead.
type Line struct {
	Phone phone.Phone
	Desk  presence.Desk
	// Hold is how long a question stays on the phone.
	Hold time.Duration

	gate *gate.Gate
}

// Open returns the line of the gate's user, or false if they have no phone. It contacts nobody.
func Open(g *gate.Gate) (Line, bool, error) {
	p, found, err := phone.Load(g.Home)
	if !found {
		return Line{}, false, err
	}
	own, err := g.Policy(nil)
	if err != nil {
		return Line{}, false, err
	}
	return Line{p, presence.Of(g.Home, own.Approvals.AwayAfter), own.Approvals.Hold, g}, true, nil
}

var errReplaced = errors.New("the phone was removed or set up again")

// UntilBack is the Desk's, and also ends once the phone is no longer the user's.
func (l Line) UntilBack(ctx context.Context, over func() error) (context.Context, context.CancelFunc) {
	return l.Desk.UntilBack(ctx, func() error {
		if now, _, _ := phone.Load(l.gate.Home); now != l.Phone {
			return errReplaced
		}
		return over()
	})
}
