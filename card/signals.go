package card

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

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
		facts = append(facts, spotted{Signal: s, item: Item{Finding: f}}.fact(false))
	}
	if len(others) > 0 {
		facts = append(facts, Fact{LabelMore, countByRule(others)})
	}
	return facts
}

// inTurns returns signals with the first of each rule, then the second of each, and so on.
func inTurns(all []findings.Signal) []findings.Signal {
	var rounds [][]findings.Signal
	seen := map[string]int{}
	for _, s := range all {
		if seen[s.Rule] == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[seen[s.Rule]] = append(rounds[seen[s.Rule]], s)
		seen[s.Rule]++
	}
	return slices.Concat(rounds...)
}

// splitSignals picks so many signals, from each rule in turn. Both parts keep their order.
func splitSignals(all []findings.Signal, count int) (picked, others []findings.Signal) {
	first := inTurns(all)[:count]
	for _, s := range all {
		if len(picked) < count && slices.Contains(first, s) {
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

// place numbers a line of the diff as a signal would.
func (i Item) place(l patch.Line) int {
	switch {
	case i.deleted():
		return l.Old
	case l.Op == patch.Remove:
		return l.New + 1
	}
	return l.New
}

// linesOf returns so many lines of a diff around the one that a signal is about. That is the line nearest
// to its place, and among those, as in a run of removed ones, the one that its title quotes most.
func (i Item) linesOf(s findings.Signal, p Preview, count int) patch.Hunk {
	quoted := strings.FieldsFunc(s.Title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	var best patch.Hunk
	var bestAt int
	var bestFit []int
	for _, hunk := range p.Hunks {
		places := i.placesIn(hunk)
		for at, line := range hunk {
			distance := places[at].distance(s.Line)
			if bestFit != nil && -distance < bestFit[0] {
				continue
			}
			fit := fitOf(line, distance, quoted)
			if slices.Compare(fit, bestFit) > 0 {
				best, bestAt, bestFit = hunk, at, fit
			}
		}
	}
	before := (count - 1) / 2
	if count > 1 && bestAt > 0 && best[bestAt].Op == patch.Add && best[bestAt-1].Op == patch.Remove {
		before = max(before, 1) // what it replaces says more than what follows
	}
	from := max(min(bestAt-before, len(best)-count), 0)
	return best[from:min(from+count, len(best))]
}

// fitOf ranks a line as the one that a title is about: by being near, changed, quoted and added, in that order.
func fitOf(line patch.Line, distance int, title []string) []int {
	var changed, quoted, added int
	if line.Op != patch.Keep {
		changed = 1
	}
	if line.Op == patch.Add {
		added = 1
	}
	for _, word := range title {
		if len(word) > 2 && strings.Contains(line.Text, word) {
			quoted += len(word)
		}
	}
	return []int{-distance, changed, quoted, added}
}

// stretch is a range of line numbers, with both its ends.
type stretch struct{ from, to int }

func (s stretch) distance(line int) int { return max(s.from-line, line-s.to, 0) }

// placesIn returns where each line of a hunk is. A removed one stood anywhere among those that replace it.
func (i Item) placesIn(hunk patch.Hunk) []stretch {
	places := make([]stretch, len(hunk))
	for at, line := range hunk {
		places[at] = stretch{i.place(line), i.place(line)}
	}
	for removed, added := range Runs(hunk) {
		for _, at := range removed {
			places[at].to += len(added)
		}
	}
	return places
}
