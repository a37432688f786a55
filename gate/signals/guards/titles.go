package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/findings/redact"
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

// wordLoss words a lost check by what the commit does. Where something else may now do its job, the title names that.
func (j judge) wordLoss(c check) Loss {
	if other, found := j.inPlaceOf(c); found {
		if other.form == condition {
			old, _ := branchOf(j.change.Old, c.statement)
			c.text, other.text = old.String(), other.branch.String()
		}
		return j.replaced(c, other)
	}
	if standIns := j.standIns(c); c.form != mark && len(standIns) > 0 {
		return j.replaced(c, standIns[0])
	}
	if other := j.nameInPlaceOf(c); other != "" {
		on := c.receiver()
		c.text = on + c.key
		return j.replaced(c, check{text: on + other, line: j.counterpart(c.statement).Line()})
	}
	if other, found := j.callWithArgumentsOf(c); found {
		return j.replaced(c, other)
	}
	what, place := describe(c), j.placeOf(c.statement)
	if c.form == condition && len(c.branch.then) > 0 && !j.keepsTermOf(c.branch) {
		what = "the check " + code.Excerpt(c.branch.String()) // the whole of it has gone
	}
	title := fmt.Sprintf("removes %s from %s", what, place)
	heir := j.heirOf(c)
	// A shorter name is as likely to be a library's, such as isArray.
	callees := slices.DeleteFunc(j.newCallees(c), func(callee string) bool { return len(nameOf(callee)) <= 2 })
	switch {
	case heir != nil:
		title += ", and adds it to " + heir.Name
	case c.form == mark:
	case j.isRewritten(c):
		title = fmt.Sprintf("rewrites %s without %s", place, what)
	case len(callees) > 0:
		title += ", which now calls " + callees[0]
	}
	return Loss{Title: title, Key: "lost " + c.identity(), Line: c.line}
}

// placeOf words where a statement stood: its unit, or else the block at the top of the file that it stood in.
func (j judge) placeOf(s *code.Statement) string {
	const longest = 40
	top := outermost(s)
	opensBlock := top.Tokens[0].Kind == code.Name && top.Tokens.Text(len(top.Tokens)-1) == "{"
	if j.old.Kind == code.File && top != s && opensBlock {
		return code.Brief(top.Code(), longest)
	}
	return j.place()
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

// callWithArgumentsOf returns a new call that is given just what a lost one was, if that is more than one variable.
func (j judge) callWithArgumentsOf(c check) (check, bool) {
	old := c.statement.Tokens
	at := c.keyIndex()
	if at < 0 || old.Text(at+1) != "(" {
		return check{}, false
	}
	isString := func(t code.Token) bool { return t.Kind == code.String }
	given := old[at+1 : min(old.Closing(at+1)+1, len(old))]
	const shortest = 3 // one argument in its brackets
	isTelling := len(given) > shortest || slices.ContainsFunc(given, isString)
	if !isTelling {
		return check{}, false
	}
	for _, s := range j.come {
		t := s.Tokens
		for name := 0; name+len(given) < len(t); name++ {
			isCall := t[name].Kind == code.Name && t[name+1].Text == "(" && t[name+2].Text == given[1].Text
			call := t[name : name+1+len(given)]
			if isCall && call[1:].String() == given.String() && !holdsName(j.gone, t[name].Text) {
				return check{text: s.Quote(call), line: t[name].Line()}, true
			}
		}
	}
	return check{}, false
}

// keyIndex returns where a check's key stands in its statement, or -1.
func (c check) keyIndex() int {
	return slices.IndexFunc(c.statement.Tokens, func(t code.Token) bool { return t.Text == c.key })
}

// nameInPlaceOf returns the new name that stands just where a lost mark's or call's stood, or "".
func (j judge) nameInPlaceOf(c check) string {
	old, now := c.statement.Tokens, j.counterpart(c.statement)
	at := c.keyIndex()
	if c.form == condition || now == nil || at < 0 || at >= len(now.Tokens) {
		return ""
	}
	name := now.Tokens[at]
	isFresh := name.Kind == code.Name && !holdsName([]*code.Statement{c.statement}, name.Text)
	standsThere := old[:at].String() == now.Tokens[:at].String() && old.Text(at+1) == now.Tokens.Text(at+1)
	if !isFresh || !standsThere {
		return ""
	}
	return name.Text
}

// heirOf returns a unit to which the commit adds a lost check. Another handler's guard is its own, unless the check
// stood for the whole file.
func (j judge) heirOf(c check) *code.Unit {
	isSame := func(g check) bool {
		if c.form == condition {
			isSameTest := g.form == condition && g.statement.Plain() == c.statement.Plain()
			return isSameTest && !c.term.isPresenceTest() && g.branch.fails() == c.branch.fails()
		}
		return g.identity() == c.identity()
	}
	for _, p := range j.gains().byKey[c.key] {
		isHelper := isCallable(p.new) && !isHandler(p.new) && c.form != mark
		isPart := j.old.Kind == code.File && p.change == j.change && p != j.pair
		mayInherit := isHelper || isPart
		if mayInherit && slices.ContainsFunc(p.gained, isSame) {
			return p.new
		}
	}
	return nil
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
	was, is := contrast(old.text, now.text)
	title := fmt.Sprintf("replaces %s with %s in %s", was, is, j.place())
	return Loss{Title: title, Key: "lost " + old.identity(), Line: now.line, InNew: true}
}

// contrast returns excerpts of two pieces of code that show where they differ.
func contrast(old, now string) (was, is string) {
	const longest, lead = 4000, 40
	// What is cut must be redacted first, since a secret may be known by what stands before it.
	was, is = redact.Text(code.Brief(old, longest)), redact.Text(code.Brief(now, longest))
	same := code.CommonPrefix(was, is)
	fits := code.Excerpt(was) == was && code.Excerpt(is) == is
	if fits || same <= lead {
		return code.Excerpt(old), code.Excerpt(now)
	}
	start := strings.LastIndexAny(was[:same-lead/2], " (.") + 1
	return code.Excerpt("…" + was[start:]), code.Excerpt("…" + is[start:])
}
