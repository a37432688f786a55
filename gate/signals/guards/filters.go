package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// narrowedFilters finds the Rails filters that no longer apply to an action that is still there.
func (j judge) narrowedFilters() []Loss {
	if j.change.Old.Language != code.Ruby {
		return nil
	}
	var losses []Loss
	for _, old := range j.removed {
		if old.form != mark || j.newLines[old.statement.Plain()] > 0 {
			continue
		}
		kept := slices.IndexFunc(j.now(), func(c check) bool { return c.key == old.key })
		if kept < 0 {
			continue
		}
		actions := j.actions()
		if !j.affords(j.change.fileWork() + len(actions)*j.unitWork()) {
			break
		}
		var freed []string
		for _, action := range actions {
			covers := func(c check) bool { return c.key == old.key && c.form == mark && applies(c.statement, action) }
			if covers(old) && !slices.ContainsFunc(j.now(), covers) && !j.guardsOtherwise(action) {
				freed = append(freed, action)
			}
		}
		if len(freed) == 0 {
			continue
		}
		line := j.now()[kept].statement.Line()
		if old.strength == certain || j.isLearnt(old.key) {
			title := fmt.Sprintf("takes %s off %s in %s", old.text, strings.Join(freed, ", "), j.place())
			losses = append(losses, Loss{Title: title, Key: "narrowed " + old.key, Line: line, InNew: true})
		}
	}
	return losses
}

// guardsOtherwise reports whether a new guard applies to an action.
func (j judge) guardsOtherwise(action string) bool {
	return slices.ContainsFunc(j.gained, func(g check) bool {
		return g.strength == certain && applies(g.statement, action)
	})
}

// keepsActionOf reports whether an action that a filter lists is still there, or is not one of the class's own.
func (j judge) keepsActionOf(filter *code.Statement) bool {
	isListed := func(u *code.Unit) bool { return u.Kind == code.Function && applies(filter, u.Name) }
	return slices.ContainsFunc(j.change.New.Units(), isListed) || !slices.ContainsFunc(j.change.Old.Units(), isListed)
}

// actions returns the public methods that a class has both before and after.
func (j judge) actions() []string {
	var names []string
	private := len(j.change.New.Statements)
	if at := slices.IndexFunc(j.new.Body, func(s *code.Statement) bool { return s.Code() == "private" }); at >= 0 {
		private = j.new.Body[at].Index
	}
	existed := map[string]bool{}
	for _, old := range j.change.Old.Units() {
		existed[old.ID] = true
	}
	for _, unit := range j.change.New.Units() {
		if unit.Parent == j.new && unit.Header.Index < private && existed[unit.ID] {
			names = append(names, unit.Name)
		}
	}
	return names
}

// applies reports whether a filter's "only" and "except" let it run before an action.
func applies(filter *code.Statement, action string) bool {
	t := filter.Flatten()
	names := func(at int) bool {
		return slices.ContainsFunc(t[at+1:], func(k code.Token) bool { return k.Value() == action })
	}
	if at := t.Index("only"); at >= 0 {
		return names(at)
	}
	at := t.Index("except")
	return at < 0 || !names(at)
}

// exceptedMarks finds the filters that applied to everything, and now have an exception.
func (j judge) exceptedMarks() (losses []Loss) {
	exceptions := argv.Names("except only")
	if j.change.Old.Language == code.Ruby {
		exceptions = "if unless" // narrowedFilters reads the others
	}
	for _, old := range j.removed {
		if old.form != mark || old.strength < certain || old.statement.Tokens.Has(exceptions) {
			continue
		}
		at := slices.IndexFunc(j.added, func(now check) bool {
			return now.identity() == old.identity() && now.statement.Tokens.Has(exceptions)
		})
		if at >= 0 {
			now := j.added[at].statement
			title := fmt.Sprintf("narrows a guard of %s to %s", j.place(), code.Excerpt(now.Quote(now.Flatten())))
			losses = append(losses, Loss{Title: title, Key: "narrowed " + old.key, Line: now.Line(), InNew: true})
		}
	}
	return losses
}
