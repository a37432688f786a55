package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// weakenedConditions finds the guards that are still there and let more through.
func (j judge) weakenedConditions() []Loss {
	var losses []Loss
	told := map[*code.Statement]bool{}
	for _, old := range j.removed {
		if old.form != condition || old.strength < likely || j.newLines[old.statement.Plain()] > 0 {
			continue
		}
		for _, now := range j.added {
			isTwin := now.form == condition && now.key == old.key && sameEffect(old.branch, now.branch)
			if !isTwin || told[now.statement] || j.oldLines[now.statement.Plain()] > 0 {
				continue
			}
			if !j.affords(j.unitWork()) {
				return losses
			}
			if title, key := j.weakening(old, now); title != "" {
				losses = append(losses, Loss{Title: title, Key: key, Line: now.statement.Line(), InNew: true})
				told[now.statement] = true
			}
		}
	}
	return losses
}

func sameEffect(a, b *branch) bool {
	if len(a.then) == 0 || len(b.then) == 0 {
		return len(a.then) == len(b.then)
	}
	return a.then[len(a.then)-1].String() == b.then[len(b.then)-1].String()
}

// weakening compares a term with its twin in a branch that does the same.
func (j judge) weakening(old, now check) (title, key string) {
	if old.term.negated != now.term.negated && old.term.joiner == now.term.joiner {
		remains := func(c check) bool { return c.key == old.key && c.term.negated == old.term.negated }
		words := func(c check) []string {
			return slices.DeleteFunc(wordsIn(c.branch.condition), argv.Names("not unless").Has)
		}
		isSameOtherwise := slices.Equal(words(old), words(now)) && j.counterpart(old.statement) == now.statement
		if !isSameOtherwise || slices.ContainsFunc(j.added, remains) {
			return "", ""
		}
		return fmt.Sprintf("inverts the test %s in %s", code.Excerpt(old.text), j.place()), "inverted " + old.key
	}
	loosening := now.branch.loosening()
	inPredicate := now.branch.grants() || now.branch.denies() || len(now.branch.then) == 0
	isGuard := old.strength == certain || now.branch.fails() || old.term.admits()
	if inPredicate {
		variable, _ := now.statement.Tokens.Assignment()
		isGuard = j.decidesToAllow() || nameOf(variable).holdsVerdict()
	}
	isOfPlan := anyName([]code.Tokens{now.branch.condition}, func(n name) bool {
		return n.has("plan trial tier billing")
	})
	if loosening == "" || !isGuard || isOfPlan || j.old.Kind == code.File {
		return "", ""
	}
	whole := code.Excerpt(now.statement.Quote(now.branch.condition))
	loosens := fmt.Sprintf("loosens the condition in %s to %s", j.place(), whole)
	if old.term.joiner != "" && old.term.joiner != loosening && now.term.joiner == loosening && len(j.gained) == 0 {
		return loosens, "rejoined " + old.key
	}
	isException := func(g check) bool {
		if g.form != condition || g.statement != now.statement || g.term.joiner != loosening {
			return false
		}
		isSecret := slices.ContainsFunc(g.term.subjects(), func(n name) bool { return n.has("secret signature") })
		isNullCheck := g.term.isPresenceTest() && !isSecret &&
			strings.Contains(old.text+" "+now.term.tokens.Text(0), g.term.tokens[0].Text)
		return !isNullCheck
	}
	lostAny := slices.ContainsFunc(j.lost, func(c check) bool { return c.statement == old.statement })
	standsAlone := slices.ContainsFunc(j.added, func(c check) bool {
		return c.key == old.key && c.form == condition && c.term.joiner == old.term.joiner &&
			c.statement != now.statement
	})
	if now.term.joiner == loosening && !lostAny && !standsAlone && slices.ContainsFunc(j.gained, isException) {
		return loosens, "excepted " + old.key
	}
	return "", ""
}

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
