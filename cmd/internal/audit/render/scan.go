package render

import (
	"fmt"
	"io"
	"strings"

	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
)

// Scan prints a survey.
func Scan(out io.Writer, survey audit.Survey, subject Subject) error {
	const barWidth, mostFiles = 20, 5
	s := screenOf(out)
	digits := len(fmt.Sprint(survey.Commits))
	row := func(n, of int, colour ink, label string) {
		filled, percent := 0, ""
		if of > 0 {
			filled, percent = (n*barWidth+of-1)/of, fmt.Sprintf(" (%d%%)", (200*n+of)/(2*of))
		}
		s.line("  ", colour.on(strings.Repeat("█", filled)), s.faint.on(strings.Repeat("░", barWidth-filled)),
			"  ", s.strong.on(fmt.Sprintf("%*d", digits, n)), " ", label, s.faint.on(percent))
	}
	s.line()
	row(survey.AgentCommits, survey.Commits, s.accent, "of "+plain.Count(survey.Commits, "commit")+" made by agents")
	row(survey.Flagged, survey.AgentCommits, s.warn, "of those touched flagged files")
	row(survey.Recorded, survey.Flagged, s.good, "of those record who agreed")
	list := func(title string, tallies []audit.Tally) {
		if len(tallies) > 0 {
			s.line("\n", s.strong.on(title))
		}
		for _, tally := range tallies {
			s.line(fmt.Sprintf("  %*d  ", len(fmt.Sprint(tallies[0].Count)), tally.Count), plain.Line(tally.Name))
		}
	}
	list("Commits by agent", survey.Agents)
	s.findingsByRule(survey)
	list("Changed most often with nobody's agreement on record", survey.Files[:min(len(survey.Files), mostFiles)])
	if s.line(); survey.CutOff {
		s.line(shallowNote)
	}
	if survey.Unfetched {
		s.line(unfetchedNote)
	}
	switch {
	case survey.AgentCommits == 0:
		s.line("An agent's commit is known by its author, a co-author or a Gitvow-Session trailer,\nso one that leaves none of them looks like a person's.")
	case survey.Recorded < survey.Flagged:
		command := "gitvow report --agents-only"
		if subject.Draft != "" {
			command += " --policy " + quote(subject.Draft)
		}
		s.line("To see them: ", s.accent.on(command))
		s.line("To be asked about the next one: ", s.accent.on("gitvow install"))
	default:
		s.line("Every flagged change by an agent says who agreed to it.")
	}
	return s.Flush()
}

// findingsByRule prints how many findings each rule has a part in, with its latest signals.
func (s screen) findingsByRule(survey audit.Survey) {
	const examples = 3
	if len(survey.Rules) == 0 {
		return
	}
	s.line("\n", s.strong.on("Findings by rule, with the latest signals"))
	digits := len(fmt.Sprint(survey.Rules[0].Count))
	below := strings.Repeat(" ", digits+4)
	for _, rule := range survey.Rules {
		s.line(fmt.Sprintf("  %*d  ", digits, rule.Count), plain.Line(rule.Name))
		shown := 0
		for _, found := range survey.Findings {
			for _, signal := range found.Signals {
				if signal.Rule == rule.Name && shown < examples {
					shown++
					place := fmt.Sprintf("%s %s:%d", found.Commit.Short(), plain.Line(found.Path), signal.Line)
					s.line(below, s.faint.on(place), "  ", plain.Line(signal.Title))
				}
			}
		}
	}
}
