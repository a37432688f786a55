package guards

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// Many applications fetch a record through a function of their own, which is told who calls and keeps to what they may
// have. Its name need not say so.

// requests may be passed on for who calls, or for anything else.
const requests argv.Names = "request req"

// callersIn returns the requests and the owners that some code hands on, such as "user" for both user and userId.
func callersIn(t code.Tokens) (callers []string) {
	const given argv.Names = "params query body GET POST args data input"
	for at, token := range t {
		if token.Kind != code.Name {
			continue
		}
		n := nameOf(token.Text)
		isModel := code.IsCapitalised(token.Text) && len(n) == 1
		isTable := at+2 < len(t) && isQuery(t, at+2)
		isCaller := n.isOwner() || n.only(requests+" principal actor caller") || n.says("auth subject")
		if isCaller && len(n) > 0 && !isModel && !isTable && !given.Has(t.Text(at+2)) {
			callers = append(callers, strings.TrimSuffix(strings.Join(n, ""), "id"))
		}
	}
	return callers
}

// given returns the arguments of a call that gives a variable its value.
func (c check) given() code.Tokens {
	variable, value := c.statement.Tokens.Assignment()
	if c.form != call || variable == "" || value.Text(value.Index("(")-1) != c.key {
		return nil
	}
	_, value = c.statement.Flatten().Assignment()
	open := value.Index("(")
	return value[open:min(value.Closing(open), len(value))]
}

// fetchesForCaller reports whether a check is a call of the application's own that is told who calls.
func (c check) fetchesForCaller() bool {
	const ofLibraries = queryWords + " unique many one or throw fail default async"
	if len(callersIn(c.given())) == 0 {
		return false
	}
	n := nameOf(c.key)
	return !n.only(ofLibraries) && !n.has("create new make build insert save update")
}

// unscopedLookups finds a record that was fetched for whoever calls, and is now fetched by a bare query or for a
// lesser right.
func (j judge) unscopedLookups(isTold map[*code.Statement]bool) (losses []Loss) {
	if surest(j.gained) >= likely {
		return nil
	}
	for _, old := range j.lost {
		if isTold[old.statement] || !old.fetchesForCaller() || !j.affords(len(j.gained)) {
			continue
		}
		variable, _ := old.statement.Tokens.Assignment()
		at := slices.IndexFunc(j.gained, func(now check) bool {
			set, _ := now.statement.Tokens.Assignment()
			return now.form == call && set == variable && j.fetchesMore(now, old)
		})
		if at >= 0 && !j.callsNewCode() && !j.namesWithCaller(variable) {
			losses = append(losses, j.replaced(old, j.gained[at]))
		}
	}
	return losses
}

// fetchesMore reports whether a call may give records that one for the caller did not.
func (j judge) fetchesMore(now, old check) bool {
	if at := now.keyIndex(); at < 0 || !isQuery(now.statement.Tokens, at) {
		return isLesser(nameOf(now.key), nameOf(old.key)) && j.keepsToCaller(old.key, 1)
	}
	_, value := now.statement.Flatten().Assignment()
	isKeptKey := func(t code.Token) bool {
		isKey := t.Kind == code.Name && nameOf(t.Text).has("id pk uuid slug code key")
		return isKey && value.Has(argv.Names(t.Text))
	}
	if !slices.ContainsFunc(old.given(), isKeptKey) {
		return false
	}
	before, after := callersIn(old.given()), callersIn(value)
	dropped := slices.DeleteFunc(slices.Clone(before), func(name string) bool { return slices.Contains(after, name) })
	hasOther := slices.ContainsFunc(after, func(name string) bool { return !slices.Contains(before, name) })
	if len(dropped) == 0 || hasOther || j.keepsToCaller(now.key, 0) {
		return false
	}
	dropsOwner := slices.ContainsFunc(dropped, func(name string) bool { return !requests.Has(name) })
	return dropsOwner || j.keepsToCaller(old.key, 1)
}

// namesWithCaller reports whether a new statement has a variable beside whoever calls, and so may compare them.
func (j judge) namesWithCaller(variable string) bool {
	return slices.ContainsFunc(j.come, func(s *code.Statement) bool {
		set, _ := s.Tokens.Assignment()
		return set != variable && holdsName([]*code.Statement{s}, variable) && len(callersIn(s.Tokens)) > 0
	})
}

// keepsToCaller reports whether a function is defined to refuse, or to look among one owner's records. It may leave
// that to another, so many calls deep.
func (j judge) keepsToCaller(function string, depth int) bool {
	if !mayBeLearnt(function) {
		return false
	}
	definitions := j.callee(function)
	keeps := slices.ContainsFunc(definitions, func(d definition) bool {
		hasOwner := func(q query) bool { return len(q.owners) > 0 }
		if !j.affords(len(d.source.Units())) {
			return false
		}
		return slices.ContainsFunc(queriesOf(d.unit), hasOwner) || onlyGuards(d.source, d.unit, j.Names)
	})
	if keeps || depth == 0 {
		return keeps
	}
	return j.anyCheck(definitions, func(_ definition, k check) bool {
		return k.form == call && len(callersIn(k.arguments)) > 0 && j.keepsToCaller(k.key, depth-1)
	})
}
