package logic

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// A new function may be about anything, so its words must show that it bears on access. An edit to code that was
// there is held to more: some count even where neither version's step does.

// alteration is the steps that an edit has taken out of a part, and those that it has put in.
type alteration struct {
	old, new     *outline
	lost, gained []*step
}

// alterations returns the facts of an edit that counts by what it does, or none.
func (p pair) alterations(in *file) (d Difference) {
	if p.old == nil || p.new == nil || p.new.side.file.Place == Browser {
		return d
	}
	a := alteration{old: p.old.outline(), new: p.new.outline()}
	a.lost, a.gained = code.Differences(a.old.steps, a.new.steps, func(s *step) string { return s.words.String() })
	isTalk := func(s *step) bool { return s.kind == header || s.kind == failure || s.sortsErrors() || s.isErrorTest() }
	a.lost, a.gained = slices.DeleteFunc(a.lost, isTalk), slices.DeleteFunc(a.gained, isTalk)
	if a.reversesLogic() || a.dropsWords() || a.changesSetting() || a.addsWayOut() {
		for _, s := range a.lost {
			d.Removed = append(d.Removed, p.old.fact(s.words.String(), s, in))
		}
		for _, s := range a.gained {
			d.Added = append(d.Added, p.new.fact(s.words.String(), s, in))
		}
	}
	for _, s := range p.hoisted() {
		d.Added = append(d.Added, p.new.fact("sooner "+s.words.String(), s, in))
	}
	return d
}

// reversesLogic reports whether a step has kept its names while a comparison, a negation or a switch has changed.
func (a alteration) reversesLogic() bool {
	const logical argv.Names = "! not && || and or == != === !== < > <= >= if unless true false True False"
	isLogic := func(k code.Token) bool { return k.Kind == code.Operator || logical.Has(k.Text) }
	isOther := func(k code.Token) bool { return !logical.Has(k.Text) }
	names := func(s *step) string { return slices.DeleteFunc(slices.Clone(s.words), isLogic).String() }
	logic := func(s *step) string { return slices.DeleteFunc(slices.Clone(s.words), isOther).String() }
	was := map[string]*step{}
	for _, s := range a.lost {
		was[names(s)] = s
	}
	return slices.ContainsFunc(a.gained, func(s *step) bool {
		old := was[names(s)]
		return old != nil && logic(old) != logic(s) && weightIn(s.words) > none
	})
}

// dropsWords reports whether a part has lost a word or a value that is not shown to be about something else.
func (a alteration) dropsWords() bool {
	lost := slices.DeleteFunc(slices.Clone(a.lost), func(s *step) bool {
		return mentions(s.words, otherWords) || s.selects() || s.handsOnDetail()
	})
	return len(code.Without(a.old.wordsOf(lost), a.new.wordsOf(a.gained), func(word string) string { return word })) > 0
}

// handsOnDetail reports whether a step is an entry such as "region: config.region".
func (s *step) handsOnDetail() bool {
	t := s.words
	isCopied := len(t) > 2 && strings.EqualFold(t.Text(0), t.Text(len(t)-1))
	return s.isKeyed && isCopied && weightIn(t) == none && !s.parent.words.Has(queryWords)
}

// wordsOf returns the values in some steps and the words of their names, without those of plain variables.
func (o *outline) wordsOf(steps []*step) (words []string) {
	for _, s := range steps {
		for at, token := range s.words {
			isVariable := o.bound[token.Text] && !code.Members.Has(s.words.Text(at-1))
			switch {
			case token.Kind == code.Number:
				words = append(words, token.Text)
			case isVariable && weightOf(token.Text) == none, namesError(token), token.Kind == code.Operator:
			case isSaid(s.words, at):
				words = append(words, rules.Words(token.Text)...)
			}
		}
	}
	return words
}

// changesSetting reports whether a constant has another value, and may be about access.
func (a alteration) changesSetting() bool {
	if a.new.kind != value || a.new.namesErrors() {
		return false
	}
	name := rules.Words(a.new.name)
	if has(name, otherWords) && !has(name, credentialWords) {
		return false
	}
	mayMatter := func(s *step) bool {
		isWhole := s.parent == &a.old.root || s.parent == &a.new.root
		isListed := s.kind == entry && !s.isKeyed
		isWord := func(text string) bool { return !strings.ContainsAny(text, " .") }
		isFixed := hasConstant(s.words) || hasString(s.words, isWord)
		isOption := s.kind == entry && isFixed && !mentions(s.words, otherWords) && !s.selects()
		return isWhole || isListed || isOption
	}
	return slices.ContainsFunc(a.lost, mayMatter) || slices.ContainsFunc(a.gained, mayMatter)
}

// addsWayOut reports whether a function that may be about access now gives a further answer, under a condition.
func (a alteration) addsWayOut() bool {
	answers := func(s *step) bool {
		return s.kind == exit && s.parent.kind == branch && len(s.words) > 1 && !isZero(s.words[1:])
	}
	count := func(steps []*step) int {
		return len(slices.DeleteFunc(slices.Clone(steps), func(s *step) bool { return !answers(s) }))
	}
	mayMatter := func(s *step) bool { return weightIn(s.words) > none }
	return count(a.gained) > count(a.lost) && slices.ContainsFunc(a.old.steps, mayMatter)
}

// hoisted returns the calls that do not count themselves, and now come before a check that they came after, or
// outside a condition that they stood under.
func (p pair) hoisted() (steps []*step) {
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
			isCheck := acts(s.words) || s.words.Has("use Use")
			callsCheck := s.counts && s.kind == action && isCheck
			if stops || callsCheck {
				checks++
			}
		}
	}
	walk(&o.root, 0)
	return passed
}
