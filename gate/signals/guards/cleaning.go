package guards

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/findings/plain"
	"gitvow/gate/argv"
	"gitvow/gate/signals/code"
)

// MayClean reports whether a line could call something that makes a value harmless in a page.
func MayClean(line string) bool {
	return plain.Mentions(strings.ToLower(line), "saniti", "escape", "purif", "xss")
}

// cleans reports whether a check is a call that makes a value harmless.
func (c check) cleans() bool {
	const words argv.Names = "sanitiz* sanitis* escape purify bleach xss"
	const known argv.Names = "htmlspecialchars htmlentities striptags escapeshellarg escapeshellcmd securefilename " +
		"quoteliteral quoteidentifier cleanhtml cleanpath htmlencode encodeforhtml eschtml escattr escurl"
	const qualified argv.Names = "shlex.quote(* nh3.clean(* bleach.clean(* Jsoup.clean(*"
	if c.form != call {
		return false
	}
	n := nameOf(c.key)
	isOther := n.has("regex regexp regular key on handle use close log logs logging") || n.begins(questionWords)
	saysSo := n.has(words) && !isOther
	return saysSo || known.Has(strings.Join(n, "")) || qualified.Has(c.text)
}

// lostCleaning finds the values that were made harmless, and are now used as they are.
func (j judge) lostCleaning() []Loss {
	if j.new == nil || j.new.Name != j.old.Name { // under another name it may have another job
		return nil
	}
	j.read()
	if !slices.ContainsFunc(j.lost, check.cleans) || slices.ContainsFunc(j.gained, check.cleans) {
		return nil
	}
	var losses []Loss
	for _, c := range j.lost {
		if !c.cleans() || !j.affords(j.changeWork()+j.change.fileWork()) {
			continue
		}
		if !j.usesBare(c) || j.isRewritten(c) || timesNamed(j.new, c.key) >= timesNamed(j.old, c.key) {
			continue
		}
		takesOver := func(p *pair) bool { // which it may do inside a string
			return slices.ContainsFunc(p.gained, check.cleans) || timesNamed(p.new, c.key) > 0
		}
		if !slices.ContainsFunc(j.reached(), takesOver) {
			title := fmt.Sprintf("removes %s from %s", code.Excerpt(c.text), j.place())
			losses = append(losses, Loss{Title: title, Key: "lost " + c.identity(), Line: c.line})
		}
	}
	return losses
}

// usesBare reports whether what a call cleaned is still used, and not handed to a new call instead.
func (j judge) usesBare(c check) bool {
	if len(c.arguments) < 3 {
		return false
	}
	value := c.arguments[1 : len(c.arguments)-1].Before(", ?? || or")
	if len(value) == 0 || value[0].Kind == code.String {
		return false
	}
	text := c.statement.Quote(value)
	holds := func(s *code.Statement) bool { return strings.Contains(s.Code(), text) }
	isHandedOn := slices.ContainsFunc(j.gained, func(g check) bool {
		return g.form == call && len(g.arguments) > 1 && strings.HasPrefix(g.statement.Quote(g.arguments[1:]), text)
	})
	variable, _ := c.statement.Tokens.Assignment()
	if variable == text { // it was cleaned in place
		return !isHandedOn && slices.ContainsFunc(j.new.Body, holds)
	}
	// It must go where the cleaned value went.
	usedIt := func(old *code.Statement) bool {
		return old == c.statement || slices.ContainsFunc(old.Tokens, func(t code.Token) bool {
			return variable != "" && strings.Contains(t.Text, variable)
		})
	}
	takesItsPlace := func(now *code.Statement) bool {
		return holds(now) && slices.ContainsFunc(j.gone, func(old *code.Statement) bool {
			isAlike := old.Tokens.Text(0) == now.Tokens.Text(0) || resemble(old.Tokens, now.Tokens)
			hasFewNewNames := len(code.Without(nameOf(now.Code()), nameOf(old.Code()+" "+text), itself)) <= 2
			return usedIt(old) && isAlike && hasFewNewNames
		})
	}
	return !isHandedOn && slices.ContainsFunc(j.come, takesItsPlace)
}
