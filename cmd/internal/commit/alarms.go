package commit

import (
	"slices"
	"time"

	"gitvow/card"
	"gitvow/cmd/internal/alarms"
	"gitvow/findings"
	"gitvow/gate/policy"
)

// Alarms returns what "gitvow allow" can lift on a card: one for each change and built-in rule, in the card's order.
func (f Flow) Alarms(c card.Card, at time.Time) []alarms.Alarm {
	var all []alarms.Alarm
	for _, g := range c.Groups() {
		var names []string
		raised := map[string][]card.Item{}
		for _, it := range g.Items {
			for _, name := range alarms.RulesOf(it.Finding) {
				if raised[name] == nil {
					names = append(names, name)
				}
				raised[name] = append(raised[name], it)
			}
		}
		for _, name := range names {
			var files []string
			for _, it := range raised[name] {
				files = append(files, it.Paths()...)
			}
			rule, _ := alarms.CardRule(name)
			all = append(all, alarms.OfChange(f.Repo, rule, card.Group{Items: raised[name]}.Title(), files, at))
		}
	}
	return all
}

// HasAnswered reports whether an alarm is about files whose latest answers are a person's, and that a card leaves alone.
func (f Flow) HasAnswered(a alarms.Alarm, pending card.Card) bool {
	waits := func(it card.Item) bool { return !it.Answered() && slices.Contains(a.Files, it.Finding.Path) }
	if !a.OnCard() || !policy.SamePlace(a.Place, f.Repo.CommonDir) || slices.ContainsFunc(pending.Items, waits) {
		return false
	}
	return !slices.ContainsFunc(a.Files, func(path string) bool {
		spent, _ := f.store().SpentAbout(path, time.Time{}) // the next commit reports damage
		waiting, _ := f.store().AnswersAbout(path)
		answers := slices.Concat(spent, waiting)
		// One may still wait after a later one is spent.
		slices.SortStableFunc(answers, func(a, b findings.Answer) int { return a.At.Compare(b.At) })
		nobodys := []findings.Choice{findings.Open, findings.Observed}
		return len(answers) == 0 || slices.Contains(nobodys, answers[len(answers)-1].Choice)
	})
}

// remember keeps a card's first alarms, so that they can be lifted after its commit too.
func (f Flow) remember(c card.Card) {
	all := f.Alarms(c, time.Now())
	for _, a := range all[:min(len(all), alarms.MostOffered)] {
		_ = alarms.StoreOf(f.Gate.Home).Raise(a) // a sandbox may forbid it, and the card itself will do while it stands
	}
}
