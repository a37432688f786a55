package phone

import (
	"bufio"
	"context"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// reconnects is how often in a row a lost subscription is tried again, each time after twice as long.
const reconnects = 5

// reply is a message on the reply topic.
type reply struct {
	text string
	at   time.Time // the latest at which it can have been posted, by this machine's clock
}

// replies reads a subscription, oldest first, until it ends.
func replies(response *http.Response) iter.Seq[reply] {
	var ahead time.Duration
	if serverNow, err := http.ParseTime(response.Header.Get("Date")); err == nil {
		ahead = time.Until(serverNow)
	}
	return func(yield func(reply) bool) {
		defer response.Body.Close()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			event := gjson.ParseBytes(lines.Bytes())
			if event.Get("event").Str != "message" {
				continue
			}
			r := reply{strings.TrimSpace(event.Get("message").Str), time.Now()}
			second := event.Get("time").Int()
			if posted := time.Unix(second+1, 0).Add(-ahead); second > 0 && posted.Before(r.at) {
				r.at = posted
			}
			if !yield(r) {
				return
			}
		}
	}
}

// Collect returns the first tap that each ticket has had, without waiting for any.
func (p Phone) Collect(ctx context.Context, tickets ...Ticket) ([]Tap, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errSlow)
	defer cancel()
	response, err := p.open(ctx, http.MethodGet, p.ReplyTopic+"/json?poll=1&since=all", "")
	if err != nil {
		return nil, err
	}
	var taps []Tap
	for r := range replies(response) {
		tap, ok := p.tap(r, tickets)
		if ok && !slices.ContainsFunc(taps, func(earlier Tap) bool { return earlier.Ticket.ID == tap.Ticket.ID }) {
			taps = append(taps, tap)
		}
	}
	return taps, nil
}

// Listener is a subscription to the reply topic.
type Listener struct {
	phone   Phone
	replies chan reply
	err     error // why replies was closed
}

// Listen subscribes until ctx ends. It starts with the replies that the server
// has kept, and does so again after a lost connection, so that none is missed.
func (p Phone) Listen(ctx context.Context) (*Listener, error) {
	response, err := p.subscribe(ctx)
	if err != nil {
		return nil, err
	}
	l := &Listener{phone: p, replies: make(chan reply)}
	go func() {
		defer close(l.replies)
		for l.err == nil {
			l.relay(ctx, response)
			response, l.err = p.resubscribe(ctx)
		}
	}()
	return l, nil
}

func (l *Listener) relay(ctx context.Context, response *http.Response) {
	for r := range replies(response) {
		if ctx.Err() != nil {
			return
		}
		select {
		case l.replies <- r:
		case <-ctx.Done():
		}
	}
}

func (p Phone) subscribe(ctx context.Context) (*http.Response, error) {
	return p.open(ctx, http.MethodGet, p.ReplyTopic+"/json?since=all", "")
}

func (p Phone) resubscribe(ctx context.Context) (response *http.Response, err error) {
	for try := range reconnects {
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(time.Second << try):
		}
		if response, err = p.subscribe(ctx); err == nil {
			return response, nil
		}
	}
	return nil, fmt.Errorf("lost the connection: %w", err)
}

// Next waits for a tap on one of some tickets. Its error is the cause with
// which the listener's context ended, or says that the server is gone.
func (l *Listener) Next(tickets ...Ticket) (Tap, error) {
	for r := range l.replies {
		if tap, ok := l.phone.tap(r, tickets); ok {
			return tap, nil
		}
	}
	return Tap{}, l.err
}
