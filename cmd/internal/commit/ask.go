package commit

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"gitvow/card"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/alarms"
	"gitvow/cmd/internal/ask"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/seal"
	"gitvow/gate/policy"
)

// ask gets every item an answer or marks it open, or else returns ErrStopped.
func (t *try) ask(ctx context.Context) error {
	if err := t.recordFindings(); err != nil {
		return err
	}
	defer func() {
		if len(t.unsettled()) == 0 {
			t.waiting().ClearPhone()
		}
	}()
	if len(t.unsettled()) == 0 {
		return nil
	}
	if t.policy.Decisions.Mode == policy.Observe {
		c := t.cardOf(t.unsettled(), t.policy)
		t.remember(c)
		t.say("%s", trialNotice(c))
		t.leaveOpen()
		return nil
	}
	last, err := t.waiting().LastStop(t.Session)
	if err != nil {
		return err
	}
	q, err := t.putUp()
	if err != nil {
		return err
	}
	if t.Agent != nil {
		defer t.waiting().Heard(q.Card)
	}
	waiter := ask.Waiter{Gate: t.Gate, IsAgent: t.Agent != nil, Started: t.Git.Started, Say: t.say}
	q, err = waiter.Reach(ctx, q)
	t.hear(q.Answers())
	still, onPhone := errors.AsType[ask.StillOnPhone](err)
	switch {
	case onPhone:
		return t.stop("%s", t.keepWaiting(q.Card, still))
	case err == nil && len(t.unsettled()) == 0:
		return nil
	case err == nil, errors.Is(err, ask.ErrLeft):
		return t.stop("%s", t.afterCard(q.Card))
	case !errors.Is(err, ask.ErrNobody):
		return err
	case t.mustStop(last):
		return t.stop("%s", t.instructions(q.Card, last.At))
	}
	t.say("%s", t.openNotice())
	t.leaveOpen()
	return nil
}

func (t *try) leaveOpen() {
	for i := range t.items {
		if !t.items[i].settled() {
			t.items[i].leave(findings.Open)
		}
	}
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

func (t *try) putUp() (ask.Question, error) {
	for i := range t.items {
		t.items[i].Note = t.note(t.items[i])
	}
	t.putUpAt = time.Now().UTC()
	c := t.cardOf(t.items, t.policy)
	if written := t.message.Written(); len(written) > 0 {
		c.Subject = t.readable(written[0])
	}
	c.Session = t.Session
	t.remember(c)
	return t.waiting().PutUp(ask.Stop{Card: c, Head: t.progress.Head, At: t.putUpAt, ByAgent: t.Agent != nil}, t.policy)
}

// cardOf returns the card for items.
// It leaves out what is only observed, or was answered in another form of the change.
func (f Flow) cardOf(items []item, p *policy.Policy) card.Card {
	var shown []card.Item
	for _, it := range items {
		if _, answered := it.exact(); answered || !it.settled() {
			shown = append(shown, it.asShown())
		}
	}
	c := card.New(f.Repo, shown, agents.BotOf)
	c.Strict = strict(p)
	return c
}

// asShown adds what the commit will record of an item, and the version of its file that was answered before.
func (it item) asShown() card.Item {
	it.Seen = seal.Seen(it.Finding)
	it.Liftable = !it.Finding.Whole && len(alarms.RulesOf(it.Finding)) > 0
	if outdated := it.outdated(); len(outdated) > 0 && !it.settled() {
		latest := outdated[len(outdated)-1]
		it.Since = latest.Change.New
		it.Note = cmp.Or(it.Note, plain.Join(": ", "changed since it was "+verdictOf(latest), latest.Reason))
	}
	return it.Item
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

// mustStop reports whether a commit that reached nobody may not go on with its
// findings open. last is the same committer's previous stop.
func (t *try) mustStop(last ask.Stop) bool {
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
	answer, objected := it.objection(strict(t.policy))
	if objected || len(it.said) == 0 || t.Agent == nil {
		return answer, objected
	}
	latest := it.said[len(it.said)-1]
	return latest, latest.Choice == findings.SendBack && latest.At.After(lastStop) && latest.At.After(it.Finding.Raised)
}
