package logic

import (
	"slices"
	"strings"

	"gitvow/gate/argv"
	"gitvow/gate/rules"
	"gitvow/gate/signals/code"
)

// A sweep is one change of helper that a commit makes throughout its code. It reaches authorization code because that
// uses the helper too.

// isSwept reports whether a part has only had an edit that files outside authorization code have had as well.
func (c *Commit) isSwept(p pair) bool {
	const fewestFiles = 2
	edit := changeOfHelper(p)
	if edit == "" {
		return false
	}
	if c.sweeps == nil {
		c.sweeps = c.countSweeps()
	}
	return c.sweeps[edit] >= fewestFiles
}

// countSweeps returns in how many files outside authorization code each change of helper is made.
func (c *Commit) countSweeps() map[string]int {
	counts := map[string]int{}
	for _, change := range c.Changes() {
		if change.Place != Elsewhere {
			continue
		}
		edits := map[string]bool{}
		for _, p := range c.file(change).edited {
			edits[changeOfHelper(p)] = true
		}
		for edit := range edits {
			counts[edit]++
		}
	}
	return counts
}

// changeOfHelper names the edit of a part that differs only in what it calls, and not in its values or conditions.
// It returns "" for any other, and for one whose words may be about access.
func changeOfHelper(p pair) string {
	const mostNames = 6
	old, now := p.Old.form(), p.New.form()
	if len(old) == 0 || len(now) == 0 {
		return ""
	}
	text := func(token code.Token) string { return token.Text }
	var lost, gained code.Tokens
	lost, gained = code.Differences(withoutGrouping(old), withoutGrouping(now), text)
	edited := slices.Concat(lost, gained)
	if names := distinct(edited); len(names) == 0 || len(names) > mostNames {
		return ""
	}
	for _, token := range edited {
		if !isName(token) || mayConcernAccess(token.Text) || has(rules.Words(token.Text), steeringWords) {
			return ""
		}
	}
	callsAnother := calls(old, among(lost)) || calls(now, among(gained))
	rest := func(t code.Tokens) string { return slices.DeleteFunc(withoutGrouping(t), among(edited)).String() }
	if !callsAnother || lost.Has("await async") || rest(old) != rest(now) {
		return ""
	}
	return strings.Join(distinct(lost), " ") + " → " + strings.Join(distinct(gained), " ")
}

// steeringWords are in the names that decide, or make a helper a laxer one.
const steeringWords argv.Names = "if elif else unless return fail try catch except rescue finally and or not in is " +
	"has true false nil null none undefined any all optional maybe skip no without disable*"

// withoutGrouping leaves out the signs that a call to another helper brings with it.
func withoutGrouping(t code.Tokens) code.Tokens {
	const grouping argv.Names = "( ) , . :: -> = => « » ¶"
	return slices.DeleteFunc(slices.Clone(t), func(token code.Token) bool { return grouping.Has(token.Text) })
}

func distinct(t code.Tokens) (texts []string) {
	for _, token := range t {
		texts = append(texts, token.Text)
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// among returns a test for whether a token has the text of one of some others.
func among(others code.Tokens) func(code.Token) bool {
	texts := distinct(others)
	return func(token code.Token) bool { return slices.Contains(texts, token.Text) }
}
