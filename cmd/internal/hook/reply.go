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
	// maxReasons keeps a reason within the ten lines that Claude Code's prompt shows.
	maxReasons = 3
	maxPart    = 100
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
	var lines []string
	reasons := distinct(v.Deciding())
	for _, m := range reasons[:min(len(reasons), maxReasons)] {
		lines = append(lines, describe(opening, m)...)
		opening = "Also"
	}
	if more := len(reasons) - maxReasons; more > 0 {
		lines = append(lines, "And "+plain.Count(more, "more reason")+"; 'gitvow check' lists them all.")
	}
	return agents.Reply{Action: v.Action, Reason: strings.Join(lines, "\n")}
}

// distinct keeps one match for each reason. Every rule speaks once before any speaks again.
func distinct(matches []verdict.Match) []verdict.Match {
	var first, further []verdict.Match
	said := map[string][]string{}
	for _, m := range matches {
		switch before := said[m.Rule]; {
		case len(before) == 0:
			first = append(first, m)
		case slices.Contains(before, m.Reason):
			continue
		default:
			further = append(further, m)
		}
		said[m.Rule] = append(said[m.Rule], m.Reason)
	}
	return append(first, further...)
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
