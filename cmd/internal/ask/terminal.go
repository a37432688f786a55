package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"gitvow/card/terminal"
	"gitvow/findings"
)

const pollEvery = 100 * time.Millisecond

// pause waits until it is time to look again, and reports whether ctx still stands.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(pollEvery):
		return true
	}
}

// AtTerminal puts the question to a person and keeps what they answer, also if they leave it unfinished.
func (q Question) AtTerminal(ctx context.Context, opts terminal.Options) (Question, error) {
	diffs, done := q.diffs()
	defer done()
	replied, askErr := terminal.Ask(ctx, q.Card, diffs, opts)
	q, err := q.take(replied, findings.ViaTerminal)
	return q, errors.Join(err, askErr)
}

// Attend is AtTerminal for a question that may be answered elsewhere or lapse meanwhile. It then closes, and says so.
func (q Question) Attend(ctx context.Context, opts terminal.Options) error {
	return q.attend(ctx, opts, q.overtaken)
}

func (q Question) attend(ctx context.Context, opts terminal.Options, overtaken func() error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		for pause(ctx) {
			if errors.Is(overtaken(), ErrGone) {
				cancel(ErrGone)
			}
		}
	}()
	answered, err := q.AtTerminal(ctx, opts)
	out := cmp.Or[io.Writer](opts.Out, os.Stdout)
	switch item := answered.Card.Items[0]; {
	case errors.Is(err, ErrGone):
		_, err = fmt.Fprintln(out, "That was answered elsewhere, or has changed or expired.")
	case err == nil && item.Call != nil && item.Answered():
		_, err = fmt.Fprintln(out, item.Call.Outcome(item.Reply))
	}
	return err
}
