package ask

import (
	"cmp"
	"slices"
	"time"

	"gitvow/card"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
	"gitvow/findings/disk"
	"gitvow/findings/plain"
)

// storedAnswers keeps the answers to a card in the repository's store, where its commit finds them.
type storedAnswers struct {
	Worktree
	card card.Card
	// since is when the card went up. Whatever was refused before that is asked afresh, as is all of history.
	since time.Time
}

func (k storedAnswers) answer(item card.Item) (findings.Answer, error) {
	said, err := k.store().AnswersTo(item.Finding)
	for _, answer := range slices.Backward(said) {
		if answer.Change != item.Change {
			continue
		}
		askedAfresh := k.card.Committed || k.card.Stops(item, answer.Choice)
		if askedAfresh && answer.At.Before(k.since) {
			break
		}
		return answer, err
	}
	return findings.Answer{}, err
}

func (k storedAnswers) keep(items []card.Item) error {
	if err := k.store().Keep(Question{Card: card.Card{Items: items}}.Answers()...); err != nil {
		return err
	}
	for _, item := range items {
		k.tellAgent(item)
	}
	return nil
}

// LongestNote is how much of a person's note is passed on to an agent, in characters.
const LongestNote = 2000

// tellAgent leaves a refusal where the agent's hook finds it. If that fails, its next commit still tells it.
func (k storedAnswers) tellAgent(item card.Item) {
	id := cmp.Or(k.card.Session, item.Finding.Session)
	note := k.noteAbout(id, item)
	heardInDialog := item.Kept.Via == findings.ViaDialog
	if id == "" || heardInDialog || !k.card.Stops(item, item.Reply.Choice) {
		_ = note.Delete()
		return
	}
	said := plain.Clip(card.Describe(item.Reply), LongestNote)
	_ = note.Save("- " + item.Title() + " (in " + plain.Line(k.Repo.Root) + ") was " + said)
}

func (w Worktree) noteAbout(id string, item card.Item) disk.File[string] {
	return session.Of(w.Gate.Home, id).Notes().At(w.Repo.Root + "\n" + item.Finding.Text)
}

// Heard takes back the notes about a card's items, because its commit has told the agent itself.
func (w Worktree) Heard(c card.Card) {
	for _, item := range c.Items {
		_ = w.noteAbout(c.Session, item).Delete() // at worst the agent hears it twice
	}
}
