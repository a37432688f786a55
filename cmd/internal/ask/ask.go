// Package ask holds a question, reaches a person, and takes the first answer.
//
// A [Question] is a card together with the place that keeps its answers. There are three
// kinds: a commit's findings (stopped.go), a call that waits (requests.go), and findings
// from history (history.go). Each way to reach a person takes any Question: the
// terminal (terminal.go), the agent's dialog (dialog.go), the phone (phone.go) and the
// numbers of "gitvow decide" (listing.go). Package card words its items for all of them.
//
// An answer counts only for the [card.Item.Key] that the person was shown.
package ask

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gitvow/card"
	"gitvow/findings"
	"gitvow/findings/redact"
	"gitvow/gitx"
)

// Question is a card that waits for a person.
type Question struct {
	Card card.Card // with the replies known so far

	id     string // the same in every process that asks it
	keeper keeper
	repo   *gitx.Repo // holds the changes; nil for a call
	user   gitx.Identity
}

// keeper is the place where a question's answers meet, whichever way they came.
type keeper interface {
	// answer returns the one that an item has, or the zero Answer. Its error may be ErrGone.
	answer(item card.Item) (findings.Answer, error)
	// keep stores the Kept answers of some items.
	keep(items []card.Item) error
}

var (
	// ErrGone reports a question that no longer needs the answer.
	ErrGone = errors.New("that was answered elsewhere, or no longer waits")
	// ErrNotKept reports answers that the Question holds and that could not be stored.
	ErrNotKept = errors.New("the answers could not be saved")
)

// by names the question's answers after the user.
func (q Question) by(shell gitx.Shell) (_ Question, err error) {
	if q.repo != nil {
		q.user, err = q.repo.Identity(shell)
		q.Card.By = findings.Who(q.user)
	}
	return q, err
}

// current returns the question with the answers given so far, from anywhere.
func (q Question) current() (Question, error) {
	q.Card.Items = slices.Clone(q.Card.Items)
	for i, item := range q.Card.Items {
		answer, err := q.keeper.answer(item)
		if err != nil {
			return q, err
		}
		q.Card.Items[i] = item.Holding(answer)
	}
	return q, nil
}

// overtaken returns ErrGone once the question needs no more answers, from wherever they came.
func (q Question) overtaken() error {
	current, err := q.current()
	if err == nil && current.Card.Finished() {
		return ErrGone
	}
	return err
}

// take keeps the new replies on the question's card as answers by its By.
func (q Question) take(replied card.Card, via findings.Via) (Question, error) {
	now := time.Now().UTC()
	q.Card.Items = slices.Clone(replied.Items)
	var fresh []card.Item
	for i, item := range replied.Items {
		if item.Answered() && item.Reply != item.Kept.Reply {
			item.Reply.Reason = redact.Text(item.Reply.Reason)
			q.Card.Items[i] = item.Holding(item.Answer(replied.By, via, now))
			fresh = append(fresh, q.Card.Items[i])
		}
	}
	if len(fresh) == 0 {
		return q, nil
	}
	err := q.keeper.keep(fresh)
	if err != nil && !errors.Is(err, ErrGone) {
		err = fmt.Errorf("%w: %w", ErrNotKept, err)
	}
	return q, err
}

// Decide gives one reply to some items, by their indexes, and returns the question with it.
// With any name but one of the user's own, the answers are relayed ones.
func (q Question) Decide(reply findings.Reply, name string, items ...int) (Question, error) {
	if reply.Choice == findings.Refer {
		reply.Scope = ""
	} else {
		reply.To = ""
	}
	replied, via := q.Card.With(reply, items...), findings.ViaCLI
	name = findings.Word(name)
	own := []string{"", q.Card.By, findings.Word(q.user.Name), q.user.Email}
	if !slices.ContainsFunc(own, func(known string) bool { return strings.EqualFold(known, name) }) {
		replied.By, via = name, findings.ViaRelayed
	}
	return q.take(replied, via)
}

// Answers returns those that the card holds.
func (q Question) Answers() []findings.Answer {
	var answers []findings.Answer
	for _, item := range q.Card.Items {
		if item.Answered() {
			answers = append(answers, item.Kept)
		}
	}
	return answers
}

// diffs returns a reader of the card's changes, and a function that closes it.
func (q Question) diffs() (card.Diffs, func()) {
	if q.repo == nil {
		return nil, func() {}
	}
	objects := q.repo.Objects()
	return card.DiffsFrom(objects), func() { objects.Close() }
}
