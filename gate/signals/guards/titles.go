package guards

import (
	"fmt"
	"slices"

	"gitvow/gate/signals/code"
)

// place words the unit for a title.
func (j judge) place() string {
	switch j.new.Name {
	case "":
		return "the file"
	case "async": // which is all that comes before the parameters of an arrow function
		return "a handler"
	}
	return j.new.Name
}

// wordLoss words a lost check by what the commit does: it replaces it, adds it somewhere else, or only removes it.
func (j judge) wordLoss(c check) Loss {
	if other, found := j.inPlaceOf(c); found {
		if other.form == condition {
			old, _ := branchOf(j.change.Old, c.statement)
			c.text, other.text = old.String(), other.branch.String()
		}
		return j.replaced(c, other)
	}
	what := describe(c)
	if c.form == condition && len(c.branch.then) > 0 && !j.keepsTermOf(c.branch) {
		what = "the check " + code.Excerpt(c.branch.String()) // the whole of it has gone
	}
	title := fmt.Sprintf("removes %s from %s", what, j.place())
	if heir := j.heirOf(c); heir != nil {
		title += ", and adds it to " + heir.Name
	}
	return Loss{Title: title, Key: "lost " + c.identity(), Line: c.line}
}

// inPlaceOf returns the new wrapper or condition that stands just where a lost check did, whatever it is worth.
func (j judge) inPlaceOf(c check) (check, bool) {
	if c.form == mark {
		isInHeader := func(k check) bool { return k.statement == j.old.Header || k.statement == j.new.Header }
		others := func(k check) bool { return k.form != mark || !isInHeader(k) }
		lost := slices.DeleteFunc(slices.Clone(j.lost), others)
		gained := slices.DeleteFunc(slices.Clone(j.gained), others)
		if isInHeader(c) && len(lost) == 1 && len(gained) == 1 {
			return gained[0], true
		}
		return check{}, false
	}
	old, isBranch := branchOf(j.change.Old, c.statement)
	now := j.counterpart(c.statement)
	if !isBranch || now == nil || !j.keepsExit(&old) {
		return check{}, false
	}
	isKept := func(k check) bool { return k.form == condition && k.statement == c.statement && j.stillHas(k.key) }
	at := slices.IndexFunc(j.gained, func(g check) bool {
		isThere := g.statement == now || g.statement == nextSibling(j.change.New, now)
		return g.form == condition && isThere && sameEffect(&old, g.branch)
	})
	if at < 0 || slices.ContainsFunc(j.removed, isKept) {
		return check{}, false
	}
	return j.gained[at], true
}

// heirOf returns the one function, other than a handler, to which the commit adds a lost call.
func (j judge) heirOf(c check) *code.Unit {
	gainers := j.gains().byKey[c.key]
	if c.form != call || len(gainers) != 1 || !isCallable(gainers[0].new) || isHandler(gainers[0].new) {
		return nil
	}
	if !slices.ContainsFunc(gainers[0].gained, func(g check) bool { return g.identity() == c.identity() }) {
		return nil
	}
	return gainers[0].new
}

// keepsTermOf reports whether a new statement still makes one of the tests of an old branch.
func (j judge) keepsTermOf(b *branch) bool {
	return slices.ContainsFunc(j.removed, func(old check) bool {
		isKept := func(now check) bool { return now.form == condition && now.key == old.key }
		return old.branch == b && slices.ContainsFunc(j.added, isKept)
	})
}

func describe(c check) string {
	switch {
	case c.form != condition:
		return code.Excerpt(c.text)
	case len(c.branch.then) == 0 || c.term.joiner != "":
		return "the test " + code.Excerpt(c.text)
	}
	return "the check " + code.Excerpt(c.branch.String())
}

func (j judge) replaced(old, now check) Loss {
	return Loss{
		Title: fmt.Sprintf("replaces %s with %s in %s", code.Excerpt(old.text), code.Excerpt(now.text), j.place()),
		Key:   "lost " + old.identity(), Line: now.line, InNew: true,
	}
}
