package guards

import (
	"fmt"
	"slices"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// endsBranch reports whether a statement is the exit of a branch.
func endsBranch(s *code.Statement) bool {
	return s.Parent != nil && code.BranchWords.Has(s.Parent.Tokens.Text(0)) && leaves(s.Tokens)
}

// lostExits finds the guards that are still tested, and no longer stop anything.
func (j judge) lostExits() []Loss {
	isExit := func(s *code.Statement) bool { return leaves(s.Tokens) }
	if !slices.ContainsFunc(j.gone, isExit) || j.gainsRefusal() {
		return nil
	}
	var losses []Loss
	before, after := branchesOf(j.change.Old, j.old), branchesOf(j.change.New, j.new)
	for condition, olds := range before {
		if len(olds) != len(after[condition]) {
			continue
		}
		for i, was := range olds {
			now := after[condition][i]
			if !was.exits() || now.exits() || j.stillStops(now) || !j.wasGuard(was) {
				continue
			}
			title := fmt.Sprintf("lets %s go on after the check %s", j.place(), code.Excerpt(condition))
			line := now.statement.Line()
			losses = append(losses, Loss{Title: title, Key: "no exit " + condition, Line: line, InNew: true})
		}
	}
	return losses
}

// gainsRefusal reports whether the unit has a new branch that refuses.
func (j judge) gainsRefusal() bool {
	return slices.ContainsFunc(j.added, func(c check) bool {
		return c.form == condition && c.branch.exits() && c.branch.isRefusal
	})
}

// branchesOf returns a unit's branches by their conditions.
func branchesOf(source *code.Source, unit *code.Unit) map[string][]branch {
	all := map[string][]branch{}
	for _, s := range unit.Body {
		if b, isBranch := branchOf(source, s); isBranch {
			all[b.String()] = append(all[b.String()], b)
		}
	}
	return all
}

func (j judge) wasGuard(b branch) bool {
	level := surest(checksIn(j.change.Old, j.old, []*code.Statement{b.statement}, j.names))
	failsAsGuard := b.fails() && level >= likely
	sortsFailure := b.condition.Has("401 403 429")
	refuses := b.refuses() && !sortsFailure
	return refuses || failsAsGuard
}

// stillStops reports whether what follows a branch may not run when the branch is taken.
func (j judge) stillStops(b branch) bool {
	// These only write an answer. Any other refusal may throw.
	const writers argv.Names = "res reply w rw c ctx response resp Response render"
	s := b.statement
	next := nextSibling(j.change.New, s)
	mayThrow := b.refuses() && !slices.ContainsFunc(b.then, func(t code.Tokens) bool { return t.Has(writers) })
	isLast := next == nil || next.Tokens.Has("else elif elsif elseif")
	return isLast || mayThrow || leaves(s.Flatten()) || j.goesOnAnew(s)
}

// unawaitedGuards finds the guards that are still called, and no longer waited for.
func (j judge) unawaitedGuards() []Loss {
	isAwaited := func(c check) bool { return c.statement.Tokens.Has("await then Result Wait return") }
	gathers := func(c check) bool { return argv.Names("all gather WhenAll").Has(c.key) && isAwaited(c) }
	if slices.ContainsFunc(j.gained, gathers) {
		return nil
	}
	var losses []Loss
	for _, now := range j.added {
		if now.form != call || now.strength < likely || isAwaited(now) {
			continue
		}
		wasAwaited := slices.ContainsFunc(j.removed, func(old check) bool {
			return old.text == now.text && old.statement.Tokens.Has("await") &&
				slices.Equal(wordsIn(now.statement.Tokens), wordsIn(old.statement.Tokens))
		})
		if wasAwaited && len(j.gains().defined[now.key]) == 0 {
			title := fmt.Sprintf("no longer awaits %s in %s", code.Excerpt(now.text), j.place())
			losses = append(losses, Loss{Title: title, Key: "unawaited " + now.key, Line: now.line, InNew: true})
		}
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
	nests := slices.ContainsFunc(j.come, func(s *code.Statement) bool {
		return s.Tokens.Has("if unless try begin") && len(s.Children) > 0 && !j.isCome(s.Children[0])
	})
	if nests {
		j.read()
	}
	return nests
}

// underNew returns the checks that stand right in one of the new statements that pass a test.
func (j judge) underNew(test func(*code.Statement) bool) []check {
	var inner []*code.Statement
	for _, s := range j.new.Body {
		if j.isCome(s.Parent) && test(s.Parent) {
			inner = append(inner, s)
		}
	}
	return checksIn(j.change.New, j.new, inner, j.names)
}

// nestedGuards finds the guards that now run only under a new condition, while what follows them always does.
func (j judge) nestedGuards() []Loss {
	var losses []Loss
	for _, now := range j.underNew(isBranching) {
		s := now.statement
		stops := now.standsAlone
		if now.form == condition {
			stops = now.branch.exits()
		}
		if now.strength < certain || !stops || now.form == mark {
			continue
		}
		around, isBranch := branchOf(j.change.New, s.Parent)
		at := slices.IndexFunc(j.old.Body, func(old *code.Statement) bool { return old.Plain() == s.Plain() })
		if !isBranch || at < 0 || j.oldLines[s.Plain()] != j.newLines[s.Plain()] ||
			j.old.Body[at].Depth() >= s.Depth() {
			continue
		}
		was, is := nextSibling(j.change.Old, j.old.Body[at]), nextSibling(j.change.New, s.Parent)
		if was != nil && is != nil && was.Plain() == is.Plain() {
			now.term.joiner = "" // all of the condition has moved
			title := fmt.Sprintf("runs %s in %s only %s", describe(now), j.place(), code.Excerpt(around.String()))
			losses = append(losses, Loss{Title: title, Key: "nested " + now.key, Line: s.Parent.Line(), InNew: true})
		}
	}
	return losses
}

// ignoredGuards finds the guards that are still called, and whose failure is now dropped.
func (j judge) ignoredGuards() []Loss {
	var losses []Loss
	opensTry := func(s *code.Statement) bool { return s.Tokens[:1].Has("try begin") }
	for _, now := range slices.Concat(j.added, j.underNew(opensTry)) {
		if now.form != call || now.strength < likely || !isIgnored(j.change.New, now) {
			continue
		}
		wasHeeded := func(old check) bool { return old.text == now.text }
		if slices.ContainsFunc(j.before(), wasHeeded) && !j.ignoredBefore(now) {
			title := fmt.Sprintf("ignores the failure of %s in %s", code.Excerpt(now.text), j.place())
			losses = append(losses, Loss{Title: title, Key: "ignored " + now.key, Line: now.line, InNew: true})
		}
	}
	return losses
}

func (j judge) ignoredBefore(now check) bool {
	return slices.ContainsFunc(j.before(), func(old check) bool {
		return old.text == now.text && isIgnored(j.change.Old, old)
	})
}

// isIgnored reports whether a call's error is assigned to nothing, or caught by a handler that only logs.
func isIgnored(source *code.Source, c check) bool {
	s := c.statement
	if s.Tokens.Text(0) == "_" || s.Tokens[:min(2, len(s.Tokens))].String() == "let _" {
		sign := s.Tokens.Index("= :=")
		return sign > 0 && s.Tokens.Text(sign-1) == "_" && !s.Tokens.Has("?") && source.Language != code.Python
	}
	if !c.standsAlone || s.Parent == nil || !s.Parent.Tokens[:1].Has("try begin") || len(s.Parent.Children) > 1 {
		return false
	}
	handler := nextSibling(source, s.Parent)
	if handler == nil || !handler.Tokens[:1].Has("except catch rescue") || leaves(handler.Tokens) {
		return false
	}
	return !slices.ContainsFunc(handler.Children, func(child *code.Statement) bool {
		return !child.Tokens.Logs() && !child.Tokens.Has("pass print nil")
	})
}
