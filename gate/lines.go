package gate

import (
	"slices"

	"gitvow/gate/call"
	"gitvow/gate/policy"
	"gitvow/gate/policy/pattern"
	"gitvow/gate/verdict"
)

// LineRule is a rule that someone wrote about the lines that a commit adds or removes.
type LineRule struct {
	rule  written
	facts policy.Facts
}

// LineRules returns those in force, the strictest first.
func LineRules(p *policy.Policy) []LineRule {
	rules := commitRules(p, policy.Lines)
	slices.SortStableFunc(rules, func(a, b written) int { return int(b.Action - a.Action) })
	facts := commitFacts(p, rules)
	all := make([]LineRule, len(rules))
	for i, r := range rules {
		all[i] = LineRule{r, facts}
	}
	return all
}

// On returns the rule as it applies on a branch, whichever one is checked out.
func (r LineRule) On(branch string) LineRule {
	r.facts.Branch = func() string { return branch }
	return r
}

// Match is the rule's match of a line.
func (r LineRule) Match(line string) verdict.Match { return r.rule.match(call.Edit, line) }

// NamesPaths reports whether the rule is limited to some files.
func (r LineRule) NamesPaths() bool { return r.rule.Path.IsSet() }

// Covers reports whether the rule reads a file. One whose condition fails does.
func (r LineRule) Covers(path string) bool {
	covers, err := r.rule.coversCommitted(path, r.facts)
	return covers || err != nil
}

// Hits returns the indexes of the lines that the rule objects to. A rule with both expressions needs
// a hit of each. A line that cannot be searched in time is a hit.
func (r LineRule) Hits(added, removed []string) (inAdded, inRemoved []int) {
	inAdded, inRemoved = r.search(r.rule.Added, added), r.search(r.rule.Removed, removed)
	noneAdded := r.rule.Added.IsSet() && len(inAdded) == 0
	noneRemoved := r.rule.Removed.IsSet() && len(inRemoved) == 0
	if noneAdded || noneRemoved {
		return nil, nil
	}
	return inAdded, inRemoved
}

func (r LineRule) search(expression pattern.Regexp, lines []string) (hits []int) {
	if !expression.IsSet() {
		return nil
	}
	for i, line := range lines {
		found, err := r.rule.found(expression, pattern.NewText(line))
		if err != nil { // each further line might take as long
			return append(hits, i)
		}
		if found {
			hits = append(hits, i)
		}
	}
	return hits
}
