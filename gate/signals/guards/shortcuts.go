package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

func (b branch) returns(values argv.Names) bool {
	return slices.ContainsFunc(b.then, func(t code.Tokens) bool {
		at := t.Index("return")
		return at >= 0 && values.Has(t.Text(at+1))
	})
}

func (b branch) grants() bool {
	inSecondPlace := func(t code.Tokens) bool { return strings.HasPrefix(t.String(), "return nil , true") }
	return b.returns("true True") || slices.ContainsFunc(b.then, inSecondPlace)
}

func (b branch) denies() bool { return b.returns("false False") }

// decidesToAllow reports whether the unit is a guard whose yes lets someone in.
func (j judge) decidesToAllow() bool {
	return isCallable(j.new) && decides(j.new, j.Names) && nameOf(j.new.Name).saysYesToAllow()
}

// shortcuts finds the new ways in which a guard says yes.
func (j judge) shortcuts() []Loss {
	if !j.decidesToAllow() {
		return nil
	}
	grants := func(s *code.Statement) bool { return branch{then: []code.Tokens{s.Tokens}}.grants() }
	count := func(body []*code.Statement) (n int) {
		for _, s := range body {
			if grants(s) {
				n++
			}
		}
		return n
	}
	rewritten := len(j.new.Body) > 1 && j.keptShare() < 0.5
	refusedSome := slices.ContainsFunc(j.old.Body, isNo)
	onlyGrants := refusedSome && len(j.new.Body) > 0 && !slices.ContainsFunc(j.new.Body, func(s *code.Statement) bool {
		return leaves(s.Tokens) && !grants(s)
	})
	grantsMore := count(j.new.Body) > count(j.old.Body) && !rewritten
	if !grantsMore && !onlyGrants {
		return nil
	}
	for _, g := range j.gained {
		if g.form == condition && g.branch.grants() && !holdsTerm(j.gone, g.term) && j.mayRefuseAfter(g.statement) {
			when := code.Excerpt(g.statement.Quote(g.branch.condition))
			title := fmt.Sprintf("makes %s pass when %s", j.place(), when)
			if g.branch.negated {
				title = strings.Replace(title, " pass when ", " pass unless ", 1)
			}
			return []Loss{{Title: title, Key: "shortcut " + g.key, Line: g.statement.Line(), InNew: true}}
		}
	}
	added := code.Without(j.new.Body, j.old.Body, (*code.Statement).Plain)
	grantsAlways := func(s *code.Statement) bool {
		return grants(s) && !s.Tokens.Has(code.BranchWords) && s.Parent == j.new.Header
	}
	if at := slices.IndexFunc(j.new.Body, grantsAlways); at >= 0 && onlyGrants {
		title := fmt.Sprintf("makes %s always pass", j.place())
		return []Loss{{Title: title, Key: "shortcut", Line: j.new.Body[at].Line(), InNew: true}}
	}
	if at := slices.IndexFunc(added, grantsAlways); at >= 0 && refusedSome && !slices.ContainsFunc(j.come, isNo) {
		title := fmt.Sprintf("adds %s to %s", code.Excerpt(strings.TrimSuffix(added[at].Code(), ";")), j.place())
		return []Loss{{Title: title, Key: "shortcut", Line: added[at].Line(), InNew: true}}
	}
	return nil
}

// mayRefuseAfter reports whether something that was there before, and follows a new statement, can still say no.
func (j judge) mayRefuseAfter(first *code.Statement) bool {
	return slices.ContainsFunc(j.new.Body, func(s *code.Statement) bool {
		isNeutral := s.Tokens.Text(0) == "return" && s.Tokens[1:].Has("true True None")
		mayRefuse := leaves(s.Tokens) || j.change.New.Language == code.Ruby || j.change.New.Language == code.Rust
		return s.Index > first.Index && !j.isCome(s) && mayRefuse && !isNeutral
	})
}

// saysYesToAllow is false for a test such as isBanned or requiresAuth, whose yes keeps someone out.
func (n name) saysYesToAllow() bool {
	return !n.has("cannot banned suspended requires required needs must anonymous guest error not should " +
		"private internal blocked forbidden denied restricted dangerous unsafe reserved expired invalid loopback " +
		"stale missing empty")
}

// passesOn reports whether a statement hands a request to what comes after a middleware.
func passesOn(t code.Tokens) bool {
	const calls argv.Names = "next $next _next Next call_next get_response doFilter ServeHTTP"
	at := t.Index(calls)
	if at >= 0 && code.Members.Has(t.Text(at+1)) { // as in next.ServeHTTP(w, r) and next.run(request)
		return argv.Names("ServeHTTP run Invoke").Has(t.Text(at + 2))
	}
	isIterator := t.Text(at-1) == "." && !t.Has("c ctx self NextResponse doFilter ServeHTTP")
	return at >= 0 && t.Text(at+1) == "(" && !isIterator
}

// mayHaveBypass is the quick test for bypasses.
func (j judge) mayHaveBypass() bool {
	may := slices.ContainsFunc(j.come, isBranching) && j.isMiddleware()
	if may {
		j.read()
	}
	return may
}

func (j judge) isMiddleware() bool {
	return j.new.Kind != code.File && slices.ContainsFunc(j.old.Body, func(s *code.Statement) bool {
		return passesOn(s.Tokens)
	})
}

// passesGuard reports whether a branch leaves a guard as it does when it has no objection.
func (j judge) passesGuard(b *branch) bool {
	if !b.exits() || b.fails() || b.refuses() || !j.decidesToAllow() {
		return false
	}
	return slices.Contains([]string{"return", "return nil", "return Ok ( ( ) )"}, b.last().String())
}

// bypasses finds the new ways through a middleware, or out of a guard, that come before a refusal of its.
func (j judge) bypasses() []Loss {
	isMiddleware := j.isMiddleware()
	skips := func(b *branch) bool {
		if !b.exits() || b.fails() || b.refuses() {
			return false
		}
		if isMiddleware {
			return slices.ContainsFunc(b.then, passesOn)
		}
		return j.passesGuard(b)
	}
	for _, g := range j.gained {
		if g.form != condition || !skips(g.branch) || holdsTerm(j.gone, g.term) || j.keptShare() < 0.5 {
			continue
		}
		isSkipped := func(c check) bool {
			isOld := !j.isCome(c.statement)
			return c.form == condition && isOld && c.statement.Index > g.statement.Index && c.branch.isRefusal
		}
		// One that checks for itself is another way to sign in, and one that replaces a branch may only be respelt.
		checksToo := slices.ContainsFunc(g.statement.Children, isBranching)
		isAboutPaths := anyName([]code.Tokens{g.term.tokens}, func(n name) bool { return n.has("path paths pathname") })
		mayBeRespelt := slices.ContainsFunc(j.gone, isBranching) && !isAboutPaths
		isNarrowed := slices.ContainsFunc(j.gone, func(s *code.Statement) bool {
			old, isBranch := branchOf(j.change.Old, s)
			return isBranch && skips(&old) && g.branch.narrows(old)
		})
		if !checksToo && !mayBeRespelt && !isNarrowed && slices.ContainsFunc(j.now(), isSkipped) {
			title := fmt.Sprintf("makes %s skip its checks %s", j.place(), code.Excerpt(g.branch.String()))
			return []Loss{{Title: title, Key: "shortcut " + g.key, Line: g.statement.Line(), InNew: true}}
		}
	}
	return nil
}

// narrows reports whether a branch demands all that an old one did, and so is taken no more often.
func (b branch) narrows(old branch) bool {
	demands := func(of branch) (all []string) {
		for _, t := range termsOf(of.condition, of.negated) {
			if t.joiner == "||" {
				return nil
			}
			all = append(all, fmt.Sprint(t.negated, t.tokens.String()))
		}
		return all
	}
	before := demands(old)
	return len(before) > 0 && len(code.Without(before, demands(b), itself)) == 0
}

// isNo reports whether all that a statement does is to return false, or an error that it was given.
func isNo(s *code.Statement) bool {
	return s.Tokens.Text(0) == "return" && argv.Names("false False err").Has(s.Tokens.Text(1))
}

// turnedAnswers finds where a guard says yes in place of no, as when it now fails open.
func (j judge) turnedAnswers() (losses []Loss) {
	if !j.mayDecide() {
		return nil
	}
	for _, old := range j.gone {
		if !isNo(old) {
			continue
		}
		now := j.counterpart(old)
		if now == nil || now.Parent == nil || now.Parent.Plain() != old.Parent.Plain() {
			continue
		}
		isYes := now.Tokens.Text(0) == "return" && now.Tokens[1:min(2, len(now.Tokens))].Has("true True")
		isYes = isYes || now.Plain() == "return nil"
		if isYes && len(j.come) <= 2 {
			title := fmt.Sprintf("changes %s to %s in %s", old.Plain(), now.Plain(), j.place())
			losses = append(losses, Loss{Title: title, Key: "turned answer", Line: now.Line(), InNew: true})
		}
	}
	return losses
}

func (j judge) mayDecide() bool {
	return isCallable(j.new) && Decides(j.new.Name) && nameOf(j.new.Name).saysYesToAllow()
}
