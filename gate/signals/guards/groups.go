package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/gate/signals/code"
)

// leftGroups finds the routes that no longer stand in a guarded group, and have no other guard.
func (c *Commit) leftGroups(change Change) []Loss {
	var losses []Loss
	before, after := routesOf(change.Old), routesOf(change.New)
	for name, old := range before {
		now := after[name]
		if old == nil || now == nil {
			continue
		}
		sameRouter := old.Header.Tokens.Text(0) == now.Header.Tokens.Text(0)
		if sameRouter && old.Header.Depth() <= now.Header.Depth() {
			continue
		}
		was := c.groupGuard(change.Old, old)
		if was != "" && c.groupGuard(change.New, now) == "" && surest(checksOf(change.New, now, c.Names)) < certain {
			title := fmt.Sprintf("takes %s out of the group that %s guards", name, code.Excerpt(was))
			losses = append(losses, Loss{Title: title, Key: "ungrouped " + name, Line: now.Header.Line(), InNew: true})
		}
	}
	return losses
}

// routesOf returns a file's routes by name. A name that several have gives nil.
func routesOf(source *code.Source) map[string]*code.Unit {
	routes := map[string]*code.Unit{}
	for _, unit := range source.Units() {
		if unit.Kind != code.Route {
			continue
		}
		if _, isTaken := routes[unit.Name]; isTaken {
			routes[unit.Name] = nil
		} else {
			routes[unit.Name] = unit
		}
	}
	return routes
}

// groupGuard returns a guard that a route has from the blocks around it, or from the router that it is added to.
func (c *Commit) groupGuard(source *code.Source, route *code.Unit) string {
	const furthest = 400
	header := route.Header
	routers := []string{header.Tokens.Text(0)}
	var around []*code.Statement
	for outer := header.Parent; outer != nil; outer = outer.Parent {
		around = append(around, outer)
	}
	for _, s := range slices.Backward(source.Statements[max(header.Index-furthest, 0):header.Index]) {
		if s.Parent != nil && !slices.Contains(around, s.Parent) {
			continue
		}
		t := s.Tokens
		variable, value := t.Assignment()
		makesRouter := slices.Contains(routers, variable)
		installs := slices.Contains(routers, t.Text(0)) && t[:min(len(t), 3)].Has("Use use")
		opensGroup := slices.Contains(around, s) &&
			t.Has("group Group middleware authenticate authenticated constraints")
		if makesRouter {
			routers, t = append(routers, value.Text(0)), value
		}
		if !makesRouter && !installs && !opensGroup {
			continue
		}
		isGuard := func(k code.Token) bool {
			isPath := strings.HasPrefix(k.Value(), "/")
			looksLikeOne := !isPath && !slices.Contains(routers, k.Text) && nameOf(k.Text).asMark() == certain
			return looksLikeOne || slices.Contains(c.Names, k.Text)
		}
		if at := slices.IndexFunc(t, isGuard); at >= 0 {
			return t[at].Value()
		}
	}
	return ""
}
