package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// demandKey returns the position of the name with which a statement begins, if that says what a view or a route
// demands, as permission_required does. Otherwise it returns -1.
func demandKey(t code.Tokens, inFunction bool) int {
	at := t.Index("= : =>") - 1
	if at < 0 || at > 3 || at+2 >= len(t) || t[:at].Has("( . -> ? const let var val case") {
		return -1
	}
	n := nameOf(t[at].Value())
	demands := n.has("required require requires min minimum allowed")
	isRight := n.has("permission permissions perm perms role roles scope scopes privilege privileges capability")
	namesOne := slices.ContainsFunc(t[at+2:], func(k code.Token) bool { return k.Kind == code.String }) ||
		constantsIn(t[at+2:]) != "" || argv.Names("[ (").Has(t.Text(len(t)-1))
	isSentence := slices.ContainsFunc(t[at+2:], isMessage)
	isLocal := t.Text(at+1) == "=" && inFunction
	if isLocal || len(n) > 3 || !demands || !isRight || !namesOne || isSentence || n.has("message error label") {
		return -1
	}
	return at
}

// isAskedOfOthers reports whether a property stands in the settings of a client, which needs rights rather than
// demands them.
func (r *reader) isAskedOfOthers(s *code.Statement) bool {
	namesService := func(other *code.Statement) bool {
		return nameOf(other.Tokens.Text(0)).has("provider service oauth")
	}
	if s.Parent == nil || s.Parent == r.unit.Header {
		return false
	}
	if r.ofClient == nil {
		r.ofClient = map[*code.Statement]bool{}
	}
	if _, isKnown := r.ofClient[s.Parent]; !isKnown {
		r.ofClient[s.Parent] = slices.ContainsFunc(s.Parent.Children, namesService)
	}
	return r.ofClient[s.Parent]
}

// demand adds such a name as a mark.
func (r *reader) demand(s *code.Statement, at int) {
	added := r.add(mark, s, at, certain)
	added.setting, added.isProperty = constantsIn(s.Flatten()[at+2:]), true
	added.text = s.Quote(s.Tokens[at:])
	if last := s.Tokens.Text(len(s.Tokens) - 1); last == "," || last == ";" {
		added.text = s.Quote(s.Tokens[at : len(s.Tokens)-1])
	}
	if len(s.Children) > 0 {
		added.text = added.key
	}
}

// namesRight reports whether a statement has a name or a string that stands for a right above the least.
func namesRight(s *code.Statement) bool {
	return slices.ContainsFunc(s.Tokens, func(t code.Token) bool {
		return t.Kind != code.Operator && !isMessage(t) && rank(t.Text) >= writeRank
	}) && isAboutDemands(s)
}

// isAboutDemands reports whether a statement, or the list that it stands in, speaks of what a caller needs.
func isAboutDemands(s *code.Statement) bool {
	const demanding argv.Names = "authoriz* authoris* permission* perm perms role roles rbac acl access policy can " +
		"cannot ability abilities guard guards gate scope scopes privilege* capability middleware allows denies enforce"
	const granting argv.Names = "grant* give assign* default* insert seed* label* title icon"
	runs := []code.Tokens{s.Tokens}
	if s.Parent != nil && s.Parent.Tokens.Text(len(s.Parent.Tokens)-1) == "[" {
		runs = append(runs, s.Parent.Tokens)
	}
	says := func(words argv.Names) bool { return anyName(runs, func(n name) bool { return n.has(words) }) }
	return says(demanding) && !says(granting)
}

// isGuardsArgument reports whether a statement names a right in the object that a guard is called with.
func isGuardsArgument(s *code.Statement) bool {
	if s.Parent == nil || s.Tokens.Text(1) != ":" || !nameOf(s.Tokens.Text(0)).only("scope permission action role") {
		return false
	}
	call := s.Parent.Tokens
	return call.Text(len(call)-2) == "(" && nameOf(call.Text(len(call)-3)).asCall(false) == certain
}

// loweredDemands finds the statements in which nothing changes but that one right gives way to a lesser.
func (j judge) loweredDemands() []Loss {
	var losses []Loss
	for _, old := range j.gone {
		isArgument := isGuardsArgument(old)
		if !isArgument && !namesRight(old) {
			continue
		}
		now := j.counterpart(old)
		if now == nil {
			continue
		}
		at := onlyDifference(old.Tokens, now.Tokens)
		hasOnlyMoved := j.newLines[old.Plain()] >= j.oldLines[old.Plain()]
		if at < 0 || hasOnlyMoved || !isRightAt(old.Tokens, at) || j.isNew(now.Tokens[at].Text) {
			continue
		}
		was, is := old.Tokens[at], now.Tokens[at]
		isNoStricter := isArgument && rank(is.Text) <= rank(was.Text) && isConstant(now.Tokens, at) &&
			!j.isRenamed(was)
		if isNoStricter || isLesser(nameOf(is.Text), nameOf(was.Text)) {
			title := fmt.Sprintf("replaces %s with %s in %s", code.Excerpt(was.Text), code.Excerpt(is.Text), j.place())
			losses = append(losses, Loss{Title: title, Key: "lowered " + was.Value(), Line: is.Line(), InNew: true})
		}
	}
	return losses
}

// isRightAt reports whether a token is written as a right or a guard is, and not as a variable or a plain call.
func isRightAt(t code.Tokens, at int) bool {
	n := nameOf(t[at].Text)
	if t.Text(at+1) == "(" || t.Text(at-1) == "def" {
		return n.asCall(false) == certain
	}
	sign := t[:at].Index(": = =>")
	isGiven := sign > 0 && nameOf(t.Text(sign-1)).only("role")
	if isGiven || strings.Count(t[at].Text, " ") > 2 {
		return false
	}
	isGuard := len(n) > 1 && n.asMark() == certain
	return isGuard || isConstant(t, at)
}

// onlyDifference returns the one position at which two runs of tokens differ, or -1.
func onlyDifference(a, b code.Tokens) int {
	found := -1
	for at := range a {
		switch {
		case len(a) != len(b):
			return -1
		case a[at].Value() == b[at].Value():
		case found >= 0:
			return -1
		default:
			found = at
		}
	}
	return found
}

// widerRoles finds the lists of roles that gain one which is lesser than all that they had.
func (j judge) widerRoles() (losses []Loss) {
	const longestEntry = 4 // as in ", Role.Member"
	for _, old := range j.gone {
		if !namesRight(old) || !anyName([]code.Tokens{old.Tokens}, func(n name) bool { return n.has("role roles") }) {
			continue
		}
		now := j.counterpart(old)
		if now == nil {
			continue
		}
		dropped, fresh := code.Differences(old.Tokens, now.Tokens, code.Token.Value)
		if len(dropped) > 0 || len(fresh) == 0 || len(fresh) > longestEntry || !code.Tokens(fresh).Has(",") {
			continue
		}
		for at, role := range now.Tokens {
			isFresh := !slices.ContainsFunc(old.Tokens, func(t code.Token) bool { return t.Value() == role.Value() })
			if isFresh && isConstant(now.Tokens, at) && isBelowAll(nameOf(role.Text), old.Tokens) {
				title := fmt.Sprintf("adds %s to the roles in %s", role.Text, code.Excerpt(now.Code()))
				losses = append(losses, Loss{Title: title, Key: "role " + role.Value(), Line: now.Line(), InNew: true})
			}
		}
	}
	return losses
}

// isBelowAll reports whether a role is lesser than all of a statement's, of which there is at least one.
func isBelowAll(role name, t code.Tokens) (isBelow bool) {
	for at, token := range t {
		if other := nameOf(token.Text); isConstant(t, at) && len(other) == 1 {
			if !isLesser(role, other) {
				return false
			}
			isBelow = true
		}
	}
	return isBelow
}
