package guards

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// route is the statement that declares one.
type route struct {
	*code.Statement
	name string
	unit *code.Unit // nil for a line of Rails's routes
	// installed is how many statements that install middleware come before it.
	installed int
}

// router returns the name of what the route is added to, with which its chain of calls begins.
func (r route) router() string {
	s := r.Statement
	if s.Tokens.Text(0) == "@" {
		return s.Tokens.Text(1)
	}
	for s.Parent != nil && code.Members.Has(s.Tokens.Text(0)) {
		s = s.Parent
	}
	return s.Tokens.Text(0)
}

// standsAs reports whether a route has not moved.
func (r route) standsAs(other route) bool {
	a, b := r.Parent, other.Parent
	for a != nil && b != nil && a.Plain() == b.Plain() {
		a, b = a.Parent, b.Parent
	}
	return a == nil && b == nil && r.router() == other.router() && r.installed == other.installed
}

// isInNewFunction reports whether a route stands in a function that the old version lacks. Any group may call that.
func (r route) isInNewFunction(old *code.Source) bool {
	if r.unit == nil || r.unit.Parent.Kind != code.Function {
		return false
	}
	return !slices.ContainsFunc(old.Units(), func(u *code.Unit) bool { return u.ID == r.unit.Parent.ID })
}

// leftGroups finds the routes that no longer stand in a guarded group, and have no other guard as strict.
func (c *Commit) leftGroups(change Change, work *budget) []Loss {
	var losses []Loss
	before := routesOf(change.Old)
	if len(before) == 0 {
		return nil
	}
	after := routesOf(change.New)
	for _, key := range slices.Sorted(maps.Keys(before)) {
		old, now := before[key], after[key]
		if old == nil || now == nil || old.standsAs(*now) || now.isInNewFunction(change.Old) {
			continue
		}
		if old.Tokens.Has("route mount") != now.Tokens.Has("route mount") { // another thing has the path now
			continue
		}
		const furthest = 400 // statements between a route and its guard
		had := c.groupGuards(change.Old, *old, furthest, work)
		if len(had) == 0 || !work.affords(change.fileWork()) {
			continue
		}
		has := c.groupGuards(change.New, *now, now.Index, work) // however much now stands between them
		for _, own := range checksOf(change.New, now.unit, c.Names) {
			if own.strength == certain {
				has = append(has, own.text)
			}
		}
		for _, was := range had {
			standsIn := func(guard string) bool { return rank(guard) >= rank(was) }
			// A guard that goes from the whole file is told as lost.
			if slices.ContainsFunc(has, standsIn) || !holdsName(change.New.Statements, was) {
				continue
			}
			title := fmt.Sprintf("takes %s out of the group that %s guards", old.name, code.Excerpt(was))
			if was == old.router() {
				title = fmt.Sprintf("moves %s from %s to %s", old.name, was, now.router())
			}
			losses = append(losses, Loss{Title: title, Key: "ungrouped " + old.name, Line: now.Line(), InNew: true})
			break
		}
	}
	return losses
}

// routesOf returns a file's routes, by their name and handler. A key that several have gives nil.
func routesOf(source *code.Source) map[string]*route {
	const railsRoutes argv.Names = "resources resource mount get post put patch delete"
	var all []route
	for _, unit := range source.Units() {
		if unit.Kind == code.Route {
			all = append(all, route{Statement: unit.Header, name: unit.Name, unit: unit})
		} else if at := slices.IndexFunc(unit.Decorators, isRouteDecorator); at >= 0 && source.Language == code.Python {
			all = append(all, route{Statement: unit.Decorators[at], name: unit.Name, unit: unit})
		}
	}
	if source.Language == code.Ruby {
		for _, s := range source.Units()[0].Body {
			if railsRoutes.Has(s.Tokens.Text(0)) {
				all = append(all, route{Statement: s, name: code.Excerpt(s.Quote(s.Tokens.Before(", do =>")))})
			}
		}
	}
	if len(all) == 0 {
		return nil
	}
	var installs []int
	for _, s := range source.Statements {
		if installsMiddleware(s.Tokens) {
			installs = append(installs, s.Index)
		}
	}
	namesakes := map[string]int{}
	for _, r := range all {
		namesakes[r.name]++
	}
	routes := map[string]*route{}
	for _, r := range all {
		key := r.name
		if namesakes[key] > 1 {
			key += r.Tokens[1:].String()
		}
		r.installed, _ = slices.BinarySearch(installs, r.Index)
		if _, isTaken := routes[key]; isTaken {
			routes[key] = nil
		} else {
			routes[key] = &r
		}
	}
	return routes
}

func installsMiddleware(t code.Tokens) bool { return t[:min(len(t), 3)].Has("Use use addHook") }

// groupGuards returns those that a route has from the blocks around it, or from the router that it is added to.
func (c *Commit) groupGuards(source *code.Source, r route, furthest int, work *budget) (found []string) {
	const groupWords argv.Names = "group Group middleware authenticate authenticated constraints With"
	routers := []string{r.router()}
	var around []*code.Statement
	for outer := r.Parent; outer != nil; outer = outer.Parent {
		around = append(around, outer)
	}
	earlier := source.Statements[max(r.Index-furthest, 0):r.Index]
	if !work.affords(len(earlier) * (len(around) + 1)) {
		return nil
	}
	for _, s := range slices.Backward(earlier) {
		t := s.Tokens
		setsRouter := slices.Contains(routers, t.Text(0)) && t.Text(1) == "=" // which it may do in any branch
		if s.Parent != nil && !slices.Contains(around, s.Parent) && !setsRouter {
			continue
		}
		variable, value := t.Assignment()
		makesRouter := slices.Contains(routers, variable)
		installs := slices.Contains(routers, t.Text(0)) && installsMiddleware(t) && r.isUnder(t)
		opensGroup := slices.Contains(around, s) && t.Has(groupWords)
		if makesRouter {
			routers, t = append(routers, value.Text(0)), value
		}
		if !makesRouter && !installs && !opensGroup {
			continue
		}
		if source.Language == code.Ruby {
			t = withLambda(s)
		}
		if !work.affords(readWork + len(t)) {
			return nil
		}
		found = append(found, c.guardsAmong(t, routers)...)
	}
	const guardedRouters argv.Names = "protected private secure secured authed authenticated authorized " +
		"restricted admin"
	if len(found) == 0 && nameOf(r.router()).has(guardedRouters) { // which is made elsewhere
		return []string{r.router()}
	}
	return found
}

// withLambda returns a statement's tokens, with the lines of a lambda that comes before its block.
func withLambda(s *code.Statement) code.Tokens {
	t := s.Tokens
	for _, line := range s.Children[:max(slices.IndexFunc(s.Children, (*code.Statement).Resumes), 0)] {
		t = slices.Concat(t, line.Tokens)
	}
	return t
}

func (c *Commit) guardsAmong(t code.Tokens, routers []string) (found []string) {
	for at, k := range t {
		n := nameOf(k.Text)
		isRouter := slices.Contains(routers, k.Text) || n.has("router routes")
		looksLikeOne := !isPath(k) && !isRouter && !code.Members.Has(t.Text(at+1)) && n.asMark() == certain
		if looksLikeOne || slices.Contains(c.Names, k.Text) {
			found = append(found, k.Value())
		}
	}
	return found
}

// isUnder reports whether a middleware that is installed for one path only, if it is, applies to the route.
func (r route) isUnder(installs code.Tokens) bool {
	at := slices.IndexFunc(installs, isPath)
	return at < 0 || strings.Contains(r.name, strings.TrimRight(installs[at].Value(), "/*"))
}

func isPath(t code.Token) bool { return t.Kind == code.String && strings.HasPrefix(t.Value(), "/") }
