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

func sameEffect(a, b *branch) bool { return a.last().String() == b.last().String() }

// weakening compares a term with its twin in a branch that does the same.
func (j judge) weakening(old, now check) (title, key string) {
	if old.term.negated != now.term.negated && old.term.joiner == now.term.joiner {
		return j.inversion(old, now)
	}
	loosening := now.branch.loosening()
	inPredicate := now.branch.grants() || now.branch.denies() || !isBranching(now.statement)
	isAboutAccess := old.term.saysAccessPlainly() || j.mayDecide()
	failsAsGuard := now.branch.fails() && isAboutAccess
	isGuard := old.strength == certain || failsAsGuard || old.term.admits()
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
	// That it is looser rests on a guess at what the branch is for.
	title = fmt.Sprintf("changes the condition in %s to %s", j.place(), whole)
	if old.term.joiner != "" && old.term.joiner != loosening && now.term.joiner == loosening && len(j.gained) == 0 {
		return title, "rejoined " + old.key
	}
	isException := func(g check) bool {
		if g.form != condition || g.statement != now.statement || g.term.group != now.term.group {
			return false
		}
		isSecret := slices.ContainsFunc(g.term.subjects(), func(n name) bool { return n.has("secret signature") })
		isNullCheck := g.term.isPresenceTest() && !isSecret &&
			strings.Contains(old.text+" "+now.term.tokens.Text(0), g.term.tokens[0].Text)
		return !isNullCheck
	}
	before, after := termsOf(old.branch.condition, false), termsOf(now.branch.condition, false)
	keepsAll := now.text == old.text && len(code.Without(before, after, term.key)) == 0
	standsAlone := slices.ContainsFunc(j.added, func(c check) bool {
		return c.key == old.key && c.form == condition && c.term.joiner == old.term.joiner &&
			c.statement != now.statement
	})
	if now.term.joiner == loosening && keepsAll && !standsAlone && slices.ContainsFunc(j.gained, isException) {
		return title, "excepted " + old.key
	}
	return "", ""
}

// inversion words the negation of a term, where nothing else about its condition changed.
func (j judge) inversion(old, now check) (title, key string) {
	remains := func(c check) bool { return c.key == old.key && c.term.negated == old.term.negated }
	words := func(c check) []string {
		return slices.DeleteFunc(wordsIn(c.branch.condition), argv.Names("not unless").Has)
	}
	isSameOtherwise := slices.Equal(words(old), words(now)) && j.counterpart(old.statement) == now.statement
	isOtherTest := old.term.tokens.Has("< > <= >=") != now.term.tokens.Has("< > <= >=")
	if !isSameOtherwise || isOtherTest || slices.ContainsFunc(j.added, remains) {
		return "", ""
	}
	return fmt.Sprintf("inverts the test %s in %s", code.Excerpt(old.text), j.place()), "inverted " + old.key
}
