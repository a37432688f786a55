package guards

import (
	"slices"

	"gitvow/gate/signals/code"
)

// moved reports whether a check now stands where the unit still passes through it:
// in what the unit calls, in what calls it, or in the class or file around it.
func (j judge) moved(c check) bool {
	if around := j.new.Parent; c.form == mark && around != nil {
		isTwin := func(other check) bool { return other.form == mark && other.identity() == c.identity() }
		isRead := around.Kind == code.Class && j.affords(readWork*len(around.Body))
		if isRead && slices.ContainsFunc(checksOf(j.change.New, around, j.Names), isTwin) {
			return true
		}
	}
	for _, p := range j.gains().byKey[c.key] {
		switch {
		case p == j.pair, mentions(j.new, p.new.Name), j.old.Kind != code.Route && mentions(p.new, j.old.Name):
			return true
		case slices.ContainsFunc(p.gained, func(g check) bool { return g.key == c.key && j.callsMemberAround(g) }):
			return true
		case constructors.Has(p.new.Name) && p.new.Parent == j.new.Parent:
			return true
		case j.mayEnclose(p), p.new.Parent == j.new && p.old != nil:
			return true
		case c.form != mark && p.old == nil && isGuardsName(p.new.Name):
			return true // it has become a guard of its own
		}
	}
	takesOver := func(p *pair) bool { return p.takesOver(c) }
	// A guard whose answer was tested may now fail by itself.
	if at := c.term.meaning.Index("("); at > 0 {
		asked := c.term.meaning.Text(at - 1)
		standsAlone := func(now check) bool { return now.key == asked && now.standsAlone }
		if len(j.gains().defined[asked]) > 0 && slices.ContainsFunc(j.now(), standsAlone) {
			return true
		}
	}
	return j.answerMoved(c) || j.refusalMoved(c) || j.calleeChecks(c) || slices.ContainsFunc(j.reached(), takesOver) ||
		slices.ContainsFunc(j.sourcesOf(c), (*pair).gainsGuard)
}

// mayEnclose reports whether the guards of a class or a file may apply to the unit. Those of another controller, or
// of a new file, are for its own handlers.
func (j judge) mayEnclose(p *pair) bool {
	if p.new.Kind == code.File {
		return len(p.change.Old.Statements) > 0
	}
	if p.new.Kind != code.Class {
		return false
	}
	for around := j.new; around != nil; around = around.Parent {
		if around == p.new || mentions(around, p.new.Name) {
			return true
		}
	}
	return nameOf(p.new.Name).has("application base")
}

// callsMemberAround reports whether a check stands in a function that is an object's member, and that the unit names.
func (j judge) callsMemberAround(c check) bool {
	for s := c.statement.Parent; s != nil; s = s.Parent {
		if s.Tokens.Text(1) == ":" && opensFunction(s.Tokens) {
			return len(nameOf(s.Tokens.Text(0))) > 1 && mentions(j.new, s.Tokens.Text(0))
		}
	}
	return false
}

func isGuardsName(function string) bool {
	n := nameOf(function)
	wraps := n.begins("with") && n.aboutAccess()
	return wraps || n.asCall(false) >= likely || n.has("middleware interceptor guard")
}

// refusalMoved reports whether the message with which a branch refused is now given by a function that the unit calls.
func (j judge) refusalMoved(c check) bool {
	b, isBranch := branchOf(j.change.Old, c.statement)
	if !isBranch || !b.exits() {
		return false
	}
	exit := c.statement.Flatten()
	at := slices.IndexFunc(exit, isMessage)
	if at < 0 || timesNamed(j.new, exit[at].Value()) >= timesNamed(j.old, exit[at].Value()) {
		return false
	}
	return slices.ContainsFunc(j.pairsOf(j.change), func(p *pair) bool {
		isCalled := p != j.pair && p.new != nil && mentions(j.new, p.new.Name)
		return isCalled && mentions(p.new, exit[at].Value()) && !mentions(p.old, exit[at].Value())
	})
}

// answerMoved reports whether the call whose answer a condition tested is now made by what the unit calls.
func (j judge) answerMoved(c check) bool {
	if c.form != condition {
		return false
	}
	isCalled := func(p *pair) bool { return p != j.pair && isCallable(p.new) && mentions(j.new, p.new.Name) }
	return slices.ContainsFunc(j.lost, func(asked check) bool {
		if asked.form != call || asked.strength == none || asked.statement == c.statement {
			return false
		}
		variable, _ := asked.statement.Tokens.Assignment()
		return variable == c.term.tokens.Text(0) && slices.ContainsFunc(j.gains().byKey[asked.key], isCalled)
	})
}

// sourcesOf returns the commit's changed units from which the value that a condition tested still comes.
func (j judge) sourcesOf(c check) (sources []*pair) {
	if c.form != condition {
		return nil
	}
	for _, s := range j.new.Body {
		variable, value := s.Tokens.Assignment()
		if call := value.Index("("); call > 0 && variable == c.term.tokens.Text(0) {
			sources = append(sources, j.gains().defined[value.Text(call-1)]...)
		}
	}
	return slices.DeleteFunc(sources, func(p *pair) bool { return p == j.pair })
}

// reached returns the commit's changed units that the new statements of the unit or of its callers name, and those
// that theirs do.
func (j judge) reached() []*pair {
	const furthest, most = 3, 60
	found, from := []*pair{j.pair}, 0
	for _, p := range j.pairsOf(j.change) {
		if p != j.pair && p.old != nil && j.old.Kind == code.Function && mentions(p.new, j.old.Name) {
			p.read()
			found = append(found, p)
		}
	}
	callers := len(found)
	for range furthest {
		last := found[from:]
		from = len(found)
		for _, p := range last {
			for _, next := range j.namedAnew(p) {
				if len(found) < most && !slices.Contains(found, next) {
					found = append(found, next)
				}
			}
		}
	}
	return found[callers:]
}

// namedAnew returns the commit's changed units that a unit's new statements name.
func (j judge) namedAnew(p *pair) []*pair {
	var named []*pair
	for _, s := range p.come {
		for _, t := range s.Tokens {
			named = append(named, j.gains().defined[t.Value()]...)
		}
	}
	return named
}

// takesOver reports whether what a unit gains may do the job of a check that its caller lost.
func (p *pair) takesOver(c check) bool {
	isHeld := func(t term) bool { return holdsTerm(p.come, t) }
	if c.form == condition && slices.ContainsFunc(termsOf(c.branch.condition, false), isHeld) {
		return true
	}
	words := nameOf(c.key)
	namesIt := slices.ContainsFunc(p.come, func(s *code.Statement) bool {
		return anyName([]code.Tokens{s.Tokens}, func(n name) bool { return len(code.Without(words, n, itself)) == 0 })
	})
	if c.form == mark {
		return namesIt
	}
	return namesIt || surest(p.gained) >= likely
}
