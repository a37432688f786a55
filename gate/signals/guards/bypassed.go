package guards

import (
	"fmt"
	"slices"

	"gitvow/gate/signals/code"
)

// endsBranch reports whether a statement is the exit of a branch.
func endsBranch(s *code.Statement) bool {
	return s.Parent != nil && branchWords.Has(s.Parent.Tokens.Text(0)) && leaves(s.Tokens)
}

// lostExits finds the guards that are still tested, and no longer stop anything.
func (j judge) lostExits() []Loss {
	var losses []Loss
	for _, old := range j.before {
		if old.strength < likely || j.oldLines[old.statement.Plain()] != 1 {
			continue
		}
		was, isBranch := branchOf(j.change.Old, old.statement)
		at := slices.IndexFunc(j.new.Body, func(s *code.Statement) bool { return s.Plain() == old.statement.Plain() })
		refused := was.fails() || was.refuses()
		if !isBranch || !was.exits() || !refused || at < 0 {
			continue
		}
		s := j.new.Body[at]
		next := nextSibling(j.change.New, s)
		now, _ := branchOf(j.change.New, s)
		stillStops := now.exits() || now.refuses() || leaves(s.Flatten())
		if next == nil || next.Tokens.Has("else elif elsif elseif") || stillStops || j.goesOnAnew(s) {
			continue
		}
		title := fmt.Sprintf("lets %s go on after the check %s", j.place(), quote(was.String()))
		losses = append(losses, Loss{Title: title, Key: "no exit " + old.key, Line: s.Line(), InNew: true})
	}
	return losses
}

// goesOnAnew reports whether a branch has new statements that do more than log, and so may refuse in another way.
func (j judge) goesOnAnew(s *code.Statement) bool {
	return slices.ContainsFunc(s.Children, func(child *code.Statement) bool {
		isInert := child.Tokens.Logs() || child.Tokens.Has("pass print")
		wasReturned := j.oldLines["return "+child.Plain()] > 0
		return j.oldLines[child.Plain()] == 0 && !isInert && !wasReturned
	})
}

// mayHaveNested is the quick test for nestedGuards: a new branch has an old statement first in it.
func (j judge) mayHaveNested() bool {
	come := code.Without(j.new.Body, j.old.Body, (*code.Statement).Code)
	nests := slices.ContainsFunc(come, func(s *code.Statement) bool {
		return s.Tokens.Has("if unless") && len(s.Children) > 0 && !slices.Contains(come, s.Children[0])
	})
	if nests {
		j.read()
	}
	return nests
}

// nestedGuards finds the guards that now run only under a new condition, while what follows them always does.
func (j judge) nestedGuards() []Loss {
	var losses []Loss
	for _, now := range j.now {
		s := now.statement
		stops := now.standsAlone
		if now.form == condition {
			stops = now.branch.exits()
		}
		if now.strength < certain || !stops || now.form == mark || s.Parent == nil || !slices.Contains(j.come, s.Parent) {
			continue
		}
		around, isBranch := branchOf(j.change.New, s.Parent)
		at := slices.IndexFunc(j.old.Body, func(old *code.Statement) bool { return old.Plain() == s.Plain() })
		if !isBranch || at < 0 || j.oldLines[s.Plain()] != j.newLines[s.Plain()] || j.old.Body[at].Depth() >= s.Depth() {
			continue
		}
		was, is := nextSibling(j.change.Old, j.old.Body[at]), nextSibling(j.change.New, s.Parent)
		if was != nil && is != nil && was.Plain() == is.Plain() {
			title := fmt.Sprintf("runs %s in %s only %s", describe(now), j.place(), quote(around.String()))
			losses = append(losses, Loss{Title: title, Key: "nested " + now.key, Line: s.Parent.Line(), InNew: true})
		}
	}
	return losses
}
