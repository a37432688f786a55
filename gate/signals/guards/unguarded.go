package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// unguardedHandler finds that a new handler has no guard at all, where every one beside it has the same.
func (j judge) unguardedHandler() []Loss {
	const fewest = 3
	if !isHandler(j.new) || !j.affords(len(j.change.Old.Units())) {
		return nil
	}
	var shared []check
	others := 0
	for _, old := range j.change.Old.Units() {
		if old.Parent == nil || old.Parent.ID != j.new.Parent.ID || !isHandler(old) {
			continue
		}
		if !j.affords(readWork) {
			return nil
		}
		marks := checksIn(j.change.Old, old, append(slices.Clone(old.Decorators), old.Header), j.Names)
		others++
		if others == 1 {
			shared = marks
		}
		shared = slices.DeleteFunc(shared, func(c check) bool {
			isSame := func(other check) bool { return other.key == c.key }
			return c.form != mark || c.strength < certain || !slices.ContainsFunc(marks, isSame)
		})
		if len(shared) == 0 {
			return nil
		}
	}
	mayGuard := func(c check) bool {
		saysItIsOpen := c.form == mark && nameOf(c.key).has(looseningWords) // which is told as a switch
		return c.strength >= likely || saysItIsOpen
	}
	if others < fewest || slices.ContainsFunc(j.now(), mayGuard) {
		return nil
	}
	title := fmt.Sprintf("adds %s without %s, which the %d handlers beside it have", j.new.Name, shared[0].key, others)
	return []Loss{{Title: title, Key: "unguarded " + j.new.Name, Line: j.new.Header.Line(), InNew: true}}
}

// isHandler reports whether a unit answers requests, by its route, its decorators or its first parameter.
func isHandler(unit *code.Unit) bool {
	switch unit.Kind {
	case code.Route:
		return strings.ToUpper(unit.Name[:1]) == unit.Name[:1]
	case code.Value:
		return routeHandlers.Has(unit.Name)
	case code.Function:
		t := unit.Header.Tokens
		isView := t.Text(0) == "def" && t.Text(3) == "request" && !strings.HasPrefix(unit.Name, "_")
		return isView || slices.ContainsFunc(unit.Decorators, isRouteDecorator)
	}
	return false
}

func isRouteDecorator(s *code.Statement) bool {
	const decorators argv.Names = "get post put patch delete route protected_route api_view *mapping httpget " +
		"httppost httpput httppatch httpdelete"
	return decorators.Has(strings.ToLower(s.Tokens.Text(s.Tokens.Index("( ]") - 1)))
}
