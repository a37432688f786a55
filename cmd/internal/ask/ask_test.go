package ask

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"gitvow/card"
	"gitvow/card/phone"
	"gitvow/card/phone/phonetest"
	"gitvow/card/question"
	"gitvow/card/terminal"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/ask/presence"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/gate"
	"gitvow/gate/engines"
	"gitvow/gitx/gittest"
)

// kind raises a question, and returns with it a reader of the way by which its keeper got an accept.
type kind func(t *testing.T, w Worktree) (Question, func() findings.Via)

var flagged = card.Item{Finding: findings.Unchecked("provider routes")}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func acceptedVia(answer findings.Answer) findings.Via {
	if answer.Choice != findings.Accept {
		return ""
	}
	return answer.Via
}

var kinds = map[string]kind{
	"commit": func(_ *testing.T, w Worktree) (Question, func() findings.Via) {
		q := must(w.Question(card.Card{Items: []card.Item{flagged}}, time.Now()))
		return q, func() findings.Via { return acceptedVia(must(w.store().AnswersTo(flagged.Finding))[0]) }
	},
	"history": func(_ *testing.T, w Worktree) (Question, func() findings.Via) {
		given := new(Memory)
		q := must(given.History(w.Repo, "main", []card.Item{flagged}))
		return q, func() findings.Via { return acceptedVia(given.Answer(flagged)) }
	},
	"call": func(t *testing.T, w Worktree) (Question, func() findings.Via) {
		store := requestsOf(w.Gate.Home)
		return present(t, store, push(time.Now())).question(store), func() findings.Via {
			answer := present(t, store, push(time.Now())).Answer
			if !answer.Allow {
				return ""
			}
			return answer.Via
		}
	},
}

// accepting are the ways, each with a person who picks the option with a label.
var accepting = map[findings.Via]func(t *testing.T, w Worktree, q Question, label string) error{
	findings.ViaTerminal: func(t *testing.T, _ Worktree, q Question, _ string) error {
		keys := "2\n1\n"
		if q.Card.Committed {
			keys = "1\n1\n"
		}
		_, err := q.AtTerminal(t.Context(), terminal.Options{In: strings.NewReader(keys), Out: io.Discard})
		return err
	},
	findings.ViaDialog: func(_ *testing.T, w Worktree, q Question, label string) error {
		state := session.Of(w.Gate.Home, "s")
		_, err := q.read(q.page(agents.Abilities{PageSize: 4}, state), []question.Response{{Answer: label}}, state)
		return err
	},
	findings.ViaPhone: func(t *testing.T, w Worktree, q Question, label string) error {
		server, home := phonetest.New(), w.Gate.Home
		defer server.Stop()
		err := errors.Join(phone.File(home).Save(must(phone.New(server.URL, ""))), presence.Declared(home).Save(time.Now()))
		line, _, lineErr := OpenLine(w.Gate)
		if err = errors.Join(err, lineErr); err != nil {
			return err
		}
		_, err = line.ask(t.Context(), q, time.Time{}, Waiter{})
		if _, sent := errors.AsType[StillOnPhone](err); !sent {
			t.Fatalf("not on the phone: %v", err)
		}
		tapErr := must(server.Await(1))[0].Tap(label)
		_, err = line.ask(t.Context(), q, time.Time{}, Waiter{})
		return errors.Join(tapErr, err)
	},
}

func TestEveryKindOfQuestionTakesEveryWay(t *testing.T) {
	for name, raise := range kinds {
		for via, accept := range accepting {
			t.Run(name+"/"+string(via), func(t *testing.T) {
				repo := gittest.New(t)
				w := Worktree{&gate.Gate{Home: repo.Home, Engines: engines.All()}, repo.Repo}
				q, kept := raise(t, w)
				if err := accept(t, w, q, q.Card.Label(q.Card.Items[0], findings.Accept)); err != nil {
					t.Fatal(err)
				}
				if got := kept(); got != via {
					t.Errorf("accepted by way of %q", got)
				}
			})
		}
	}
}
