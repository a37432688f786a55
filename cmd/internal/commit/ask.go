package commit

import (
	"context"
	"errors"
	"slices"
	"time"

	"gitvow/card"
	"gitvow/card/terminal"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/lists"
	"gitvow/cmd/internal/session"
	"gitvow/findings"
)

// way is one way to put a card to a person while the commit waits. It returns
// errNobody if it leads to no one. With any other result, the person was
// reached and the answers are all that they gave.
type way func(t *try, ctx context.Context, c card.Card) ([]findings.Answer, error)

// ways are tried in order, until one reaches a person.
var ways = []way{(*try).atTerminal, (*try).atPhone, (*try).atWatcher}

var (
	errNobody = errors.New("nobody to ask")
	errLeft   = errors.New("the person left the card unfinished")
)

// ask gets every item an answer or marks it open, or else returns ErrStopped.
func (t *try) ask(ctx context.Context) error {
	if err := t.recordFindings(); err != nil {
		return err
	}
	defer t.clearPhone()
	if len(t.unsettled()) == 0 {
		return nil
	}
	last, _, err := t.stops().At(t.Session).Load()
	if err != nil {
		return err
	}
	c, err := t.putUp()
	if err != nil {
		return err
	}
	err = t.reach(ctx, c)
	nobody := errors.Is(err, errNobody)
	switch {
	case !nobody && err != nil && !errors.Is(err, errLeft):
		return err
	case err == nil && len(t.unsettled()) == 0:
		return nil
	case !nobody:
		return t.stop("%s", t.afterCard(c))
	case t.mustStop(last):
		return t.stop("%s", t.instructions(c, last.At))
	}
	t.say("%s", t.openNotice())
	for i := range t.items {
		if !t.items[i].settled() {
			t.items[i].leave(findings.Open)
		}
	}
	return nil
}

// recordFindings opens what only the content revealed, so that it is still an
// agent's change if a person takes the commit over or undoes it.
func (t *try) recordFindings() error {
	var found []findings.Finding
	for _, it := range t.items {
		if it.Finding.Path != "" {
			found = append(found, it.Finding)
		}
	}
	return t.ledger().Record(found...)
}

func (t *try) unsettled() []item {
	return lists.Where(t.items, func(it item) bool { return !it.settled() })
}

// putUp builds the card and leaves it where every other way of answering finds it.
func (t *try) putUp() (card.Card, error) {
	for i := range t.items {
		t.items[i].Note = t.note(t.items[i])
	}
	t.putUpAt = time.Now().UTC()
	c, err := t.cardOf(t.items, t.policy, t.putUpAt)
	if err != nil {
		return c, err
	}
	if written := t.message.Written(); len(written) > 0 {
		c.Subject = written[0]
	}
	c.Session = t.Session
	if t.Agent != nil {
		_ = session.Of(t.Gate.Home, t.Session).Stopped().Save(t.Repo.Root) // a sandbox may forbid it; the worktree's record is enough there
	}
	return c, t.saveStop(stop{
		Card: c, Root: t.Repo.Root, Head: t.progress.Head, At: t.putUpAt, ByAgent: t.Agent != nil, Providers: providerNames(t.policy),
	})
}

func (t *try) reach(ctx context.Context, c card.Card) error {
	for _, way := range ways {
		answers, err := way(t, ctx, c)
		if errors.Is(err, errNobody) {
			continue
		}
		if keepErr := t.store().Keep(answers...); keepErr != nil {
			t.say("your answers hold for this try only, because they could not be saved: %v", keepErr)
		}
		t.hear(answers)
		return err
	}
	return errNobody
}

func (t *try) hear(answers []findings.Answer) {
	heard := byFinding(answers)
	for i, it := range t.items {
		if said := heard[it.Finding.Text]; len(said) > 0 {
			t.items[i].said = slices.Concat(it.said, said)
			t.items[i].findCover(nil, strict(t.policy))
		}
	}
}

// atTerminal shows the card on a person's own terminal. An agent's shell may have one too, but the agent types on it.
func (t *try) atTerminal(ctx context.Context, c card.Card) ([]findings.Answer, error) {
	if t.Agent != nil {
		return nil, errNobody
	}
	tty, ok := terminal.OpenTTY()
	if !ok {
		return nil, errNobody
	}
	defer tty.Close()
	replied, err := terminal.Ask(ctx, c, card.DiffsFrom(t.objects), terminal.Options{In: tty, Out: tty})
	if errors.Is(err, terminal.ErrAborted) || ctx.Err() != nil {
		err = errLeft
	}
	return answersOn(changedOn(replied, c), findings.ViaTerminal), err
}

// mustStop reports whether a commit that reached nobody may not go on with its
// findings open. last is the same committer's previous stop.
func (t *try) mustStop(last stop) bool {
	unsettled := t.unsettled()
	refused := slices.ContainsFunc(unsettled, func(it item) bool { _, is := t.refusal(it, last.At); return is })
	if refused || strict(t.policy) {
		return true
	}
	if t.Agent == nil || t.Agent.Person == agents.Absent {
		return false
	}
	shown := map[string]findings.Change{}
	for _, it := range last.Card.Items {
		shown[it.Finding.Text] = it.Change
	}
	return t.Agent.Person == agents.Present || slices.ContainsFunc(unsettled, func(it item) bool {
		change, found := shown[it.Finding.Text]
		return !found || change != it.Change
	})
}

// refusal returns what a person has said against the item that its committer
// must hear: an objection to this very change, or a note to an agent that no stop has passed on.
func (t *try) refusal(it item, lastStop time.Time) (findings.Answer, bool) {
	if answer, objected := it.objection(strict(t.policy)); objected || len(it.said) == 0 || t.Agent == nil {
		return answer, objected
	}
	latest := it.said[len(it.said)-1]
	return latest, latest.Choice == findings.SendBack && latest.At.After(lastStop) && latest.At.After(it.Finding.Raised)
}
