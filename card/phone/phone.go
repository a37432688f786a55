// Package phone puts a question to a person's phone, through an ntfy server.
//
// A notification's buttons each post a token to a reply topic, to which the
// asking process listens. A token is derived from a key that only the settings
// file holds, and fits one answer to one Ticket until that ticket's time is up.
// Nothing that a server does or fails to do counts as an answer, and no error
// names a topic or a token.
package phone

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"time"
)

// Answer is what a button means.
type Answer string

// Button is one answer that a message offers. ntfy allows three.
type Button struct {
	Label  string
	Answer Answer
}

// Message is one notification. Its text is redacted and plain.
type Message struct {
	Title, Body string
	Buttons     []Button
}

// Ticket stands for a message that waits for its answer. It holds no secret, so
// it may be stored where an agent can read it. Whoever takes an answer must
// discard the ticket: that is what makes a token work only once.
type Ticket struct {
	ID      string    `json:"id"`    // the notification's sequence id
	About   string    `json:"about"` // identifies what is asked
	Answers []Answer  `json:"answers"`
	Until   time.Time `json:"until"`
}

// Ticket returns a new ticket for the message.
func (m Message) Ticket(about string, until time.Time) Ticket {
	t := Ticket{ID: rand.Text(), About: about, Until: until.UTC()}
	for _, button := range m.Buttons {
		t.Answers = append(t.Answers, button.Answer)
	}
	return t
}

// Tap is a press of a button.
type Tap struct {
	Ticket Ticket
	Answer Answer
}

// token signs every part of a ticket, so that a stored one cannot be turned to another question or given more time.
func (p Phone) token(t Ticket, answer Answer) string {
	const size = 18
	mac := hmac.New(sha256.New, []byte(p.Key))
	fmt.Fprintf(mac, "%q %q %d %q", t.ID, t.About, t.Until.UnixNano(), answer)
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:size])
}

// tap returns what a reply means for some tickets, if anything.
func (p Phone) tap(r reply, tickets []Ticket) (Tap, bool) {
	for _, t := range tickets {
		for _, answer := range t.Answers {
			if hmac.Equal([]byte(r.text), []byte(p.token(t, answer))) && !r.at.After(t.Until) {
				return Tap{t, answer}, true
			}
		}
	}
	return Tap{}, false
}

// ErrUnanswered reports that a question's time is up.
var ErrUnanswered = errors.New("nobody answered in time")

// Ask sends a message and waits for its answer until a time or the end of ctx.
// However it ends, the notification is withdrawn.
func (p Phone) Ask(ctx context.Context, m Message, until time.Time) (Answer, error) {
	ctx, cancel := context.WithDeadlineCause(ctx, until, ErrUnanswered)
	defer cancel()
	replies, err := p.Listen(ctx)
	if err != nil {
		return "", err
	}
	ticket := m.Ticket("", until)
	defer p.Withdraw(ticket) //nolint:errcheck // its tokens are dead either way
	if err := p.Send(ctx, ticket, m); err != nil {
		return "", err
	}
	tap, err := replies.Next(ticket)
	return tap.Answer, err
}
