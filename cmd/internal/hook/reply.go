package hook

import (
	"fmt"
	"slices"
	"strings"

	"gitvow/cmd/internal/agents"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
	"gitvow/gate/verdict"
)

const (
	// maxRules keeps a reason within the ten lines that Claude Code's prompt shows.
	maxRules = 3
	maxPart  = 100
)

// replyOf words a verdict. Clients may show only the first line, so it carries the rule and its reason.
func replyOf(v verdict.Verdict) agents.Reply {
	var opening string
	switch v.Action {
	case verdict.Deny:
		opening = "gitvow denied this"
	case verdict.Confirm:
		opening = "gitvow asks first"
	case verdict.Allow:
		opening = "gitvow allowed this"
	default:
		return agents.Reply{}
	}
	var lines, rules []string
	for _, m := range v.Matches {
		if m.Action != v.Action || slices.Contains(rules, m.Rule) {
			continue
		}
		if rules = append(rules, m.Rule); len(rules) <= maxRules {
			lines = append(lines, describe(opening, m)...)
			opening = "Also"
		}
	}
	if more := len(rules) - maxRules; more > 0 {
		lines = append(lines, "And "+plain.Count(more, "more rule")+"; 'gitvow check' lists them all.")
	}
	return agents.Reply{Action: v.Action, Reason: strings.Join(lines, "\n")}
}

func describe(opening string, m verdict.Match) []string {
	lines := []string{fmt.Sprintf("%s (%s): %s", opening, plain.Line(m.Rule), plain.Text(m.Reason))}
	if m.Part != "" {
		lines = append(lines, "  Matched: "+plain.Clip(plain.Line(redact.Text(m.Part)), maxPart))
	}
	if m.Instead != "" {
		lines = append(lines, "  Instead: "+plain.Text(m.Instead))
	}
	return lines
}
