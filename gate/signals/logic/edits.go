package logic

import (
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// Some edits count even where neither version's step does.

// reversed returns the steps that do not count themselves, and have kept their names while their logic has changed:
// a comparison, a negation or a switch. Nobody does that in passing.
func (p pair) reversed() (steps []*step) {
	const logical argv.Names = "! not && || and or == != === !== < > <= >= if unless true false True False"
	if p.old == nil || p.new == nil || p.new.side.file.Place == Browser {
		return nil
	}
	names := func(s *step) string {
		return slices.DeleteFunc(slices.Clone(s.words), func(k code.Token) bool {
			return k.Kind == code.Operator || logical.Has(k.Text)
		}).String()
	}
	logic := func(s *step) string {
		isOther := func(k code.Token) bool { return !logical.Has(k.Text) }
		return slices.DeleteFunc(slices.Clone(s.words), isOther).String()
	}
	lost, gained := code.Differences(p.old.outline().steps, p.new.outline().steps, func(s *step) string {
		return s.words.String()
	})
	was := map[string]*step{}
	for _, s := range lost {
		was[names(s)] = s
	}
	for _, s := range gained {
		old := was[names(s)]
		if old != nil && logic(old) != logic(s) && weightIn(s.words) > none {
			steps = append(steps, s)
		}
	}
	return steps
}

// hoisted returns the calls that do not count themselves, and now come before a check that they came after, or
// outside a condition that they stood under.
func (p pair) hoisted() (steps []*step) {
	if p.old == nil || p.new == nil {
		return nil
	}
	before, after := p.old.outline().checksPassed(), p.new.outline().checksPassed()
	for _, s := range p.new.outline().steps {
		was, now := before[s.words.String()], after[s.words.String()]
		if len(was) == 1 && len(now) == 1 && now[0] < was[0] && !s.counts {
			steps = append(steps, s)
		}
	}
	return steps
}

// checksPassed returns, for each place where a call is made for its effect, how many checks lead up to it.
func (o *outline) checksPassed() map[string][]int {
	passed := map[string][]int{}
	var walk func(parent *step, checks int)
	walk = func(parent *step, checks int) {
		for _, s := range parent.children {
			isForEffect := len(s.sets) == 0 || mentions(s.words, changeWords)
			if s.kind == action && s.words.Has("(") && isForEffect {
				passed[s.words.String()] = append(passed[s.words.String()], checks)
			}
			isCondition := s.counts && s.kind == branch && !s.isErrorTest()
			if isCondition {
				walk(s, checks+1)
			} else {
				walk(s, checks)
			}
			stops := isCondition && s.leaves()
			callsCheck := s.counts && s.kind == action && acts(s.words)
			if stops || callsCheck {
				checks++
			}
		}
	}
	walk(&o.root, 0)
	return passed
}
