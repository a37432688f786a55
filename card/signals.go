package card

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gitx/patch"
)

// SecretRule names the signal of an added credential, which no form of the card suggests accepting.
const SecretRule = "added-secret"

// secretAdvice is for a change that may or may not be committed yet.
const secretAdvice = "If the key is real, send it back or take it out, and rotate it"

// AddsSecret reports whether a finding's change adds a credential.
func AddsSecret(f findings.Finding) bool {
	return slices.ContainsFunc(f.Signals, func(s findings.Signal) bool { return s.Rule == SecretRule })
}

// Rest returns the unanswered items that "accept the rest" is for. A secret takes an answer of its own.
func (c Card) Rest() []int {
	return slices.DeleteFunc(c.Unanswered(), func(n int) bool { return AddsSecret(c.Items[n].Finding) })
}

// SignalFacts returns a fact for each of at most so many signals, and one that counts the others.
// The rules take turns, so that a flood under one hides no other.
func SignalFacts(f findings.Finding, most int) []Fact {
	shown, others := f.Signals, []findings.Signal(nil)
	if len(shown) > most {
		shown, others = splitSignals(f.Signals, most-1)
	}
	facts := make([]Fact, 0, len(shown)+1)
	for _, s := range shown {
		text := s.Title
		if s.Rule != f.Rule {
			text += " (" + s.Rule + ")"
		}
		facts = append(facts, Fact{LabelLine + " " + Label(strconv.Itoa(s.Line)), plain.Line(text)})
	}
	if len(others) > 0 {
		facts = append(facts, Fact{LabelMore, countByRule(others)})
	}
	return facts
}

// splitSignals picks so many signals, from each rule in turn. Both parts keep their order.
func splitSignals(all []findings.Signal, count int) (picked, others []findings.Signal) {
	round, order, seen := make([]int, len(all)), make([]int, len(all)), map[string]int{}
	for i, s := range all {
		round[i], order[i] = seen[s.Rule], i
		seen[s.Rule]++
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(round[a], round[b]) })
	for i, s := range all {
		if slices.Contains(order[:count], i) {
			picked = append(picked, s)
		} else {
			others = append(others, s)
		}
	}
	return picked, others
}

// countByRule returns such as "95 more signals (90 new-dependency, 5 loosened-check)".
func countByRule(signals []findings.Signal) string {
	var rules []string
	counts := map[string]int{}
	for _, s := range signals {
		if counts[s.Rule] == 0 {
			rules = append(rules, s.Rule)
		}
		counts[s.Rule]++
	}
	if len(rules) > 1 {
		for i, rule := range rules {
			rules[i] = fmt.Sprint(counts[rule], " ", rule)
		}
	}
	return plain.Line(plain.Count(len(signals), "more signal") + " (" + strings.Join(rules, ", ") + ")")
}

// IsSignal reports whether the fact is a signal's title, under its line.
func (f Fact) IsSignal() bool { return strings.HasPrefix(string(f.Label), string(LabelLine)+" ") }

// Headline is the most telling thing that can be said of the item in one line. It is safe to print.
func (i Item) Headline() string {
	if len(i.Finding.Signals) > 0 {
		return plain.Line(i.Finding.Signals[0].Title)
	}
	return plain.Line(i.Finding.Reason)
}

// Opening returns where the item's diff is first shown: a few lines before its first signal.
// That is the very start if it has none, or little would be passed over.
func (i Item) Opening(p Preview) (hunk, line int) {
	const before, fewLines = 2, 4
	if len(i.Finding.Signals) == 0 {
		return 0, 0
	}
	for h, lines := range p.Hunks {
		at := slices.IndexFunc(lines, func(l patch.Line) bool { return i.place(l) >= i.Finding.Signals[0].Line })
		switch {
		case at < 0:
		case h == 0 && at <= fewLines:
			return 0, 0
		default:
			return h, max(at-before, 0)
		}
	}
	return 0, 0
}

// place numbers a line of the diff as a signal would.
func (i Item) place(l patch.Line) int {
	switch {
	case !i.Change.New.Exists():
		return l.Old
	case l.Op == patch.Remove:
		return l.New + 1
	}
	return l.New
}

// SignalFirst returns the diff from its Opening on, and then what comes before, for where it cannot scroll.
func (i Item) SignalFirst(p Preview) Preview {
	hunk, line := i.Opening(p)
	if hunk == 0 && line == 0 {
		return p
	}
	split := p.Hunks[hunk]
	p.Hunks = slices.Concat([]patch.Hunk{split[line:]}, p.Hunks[hunk+1:], p.Hunks[:hunk])
	if line > 0 {
		p.Hunks = append(p.Hunks, split[:line])
	}
	return p
}
