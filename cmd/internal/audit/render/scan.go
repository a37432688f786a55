package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"gitvow/cmd/internal/audit"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate/rules"
)

// Scan prints a survey, and the next step in a repository where gitvow is installed or not.
func Scan(out io.Writer, survey audit.Survey, subject Subject, installed bool) error {
	s := screenOf(out)
	s.line()
	s.cards(survey)
	s.striking(survey.Cards)
	s.agentsShare(survey)
	s.line()
	if survey.CutOff {
		s.note(shallowNote)
	}
	if survey.Unfetched {
		s.note(unfetchedNote)
	}
	const toInstall = "To be asked about the next one:"
	column := len(toInstall)
	if installed {
		column = 0
	}
	next := func(why, command string) { s.line(fmt.Sprintf("%-*s ", column, why), s.accent.on(command)) }
	if survey.Cards.Commits > 0 {
		command := "gitvow report"
		if subject.Draft != "" {
			command += " --policy " + quote(subject.Draft)
		}
		next("To see every finding:", command)
	} else {
		next("To see what a card is like:", "gitvow demo")
	}
	if !installed {
		next(toInstall, "gitvow install")
	}
	return s.Flush()
}

func (s screen) bar(n, of int, colour ink, label string) {
	const width = 20
	filled, percent := (n*width+of-1)/of, fmt.Sprintf(" (%d%%)", (200*n+of)/(2*of))
	s.line("  ", colour.on(strings.Repeat("█", filled)), s.faint.on(strings.Repeat("░", width-filled)),
		"  ", s.strong.on(fmt.Sprint(n)), " ", label, s.faint.on(percent))
}

func (s screen) cards(survey audit.Survey) {
	read := plain.Count(survey.Commits, "commit")
	if survey.Limited {
		read = "the last " + read
	}
	switch {
	case survey.Commits == 0:
		s.line("There is no commit in that range.")
	case survey.Cards.Commits == 0:
		s.line("Nothing in ", read, " would have had a card. gitvow asks when a change")
		s.line("removes a guard, switches off a protection, adds a secret or a dependency, or")
		s.line("alters authorization, CI, migrations or infrastructure.")
	default:
		s.bar(survey.Cards.Commits, survey.Commits, s.warn, "of "+read+" would have had a card")
	}
}

// sighted is a signal and where it was seen.
type sighted struct {
	findings.Signal
	in audit.Sighting
}

// striking prints the worst signals and then the rules, by how many findings each has a part in.
func (s screen) striking(cards audit.Cards) {
	if shown := mostStriking(cards.Findings); len(shown) > 0 {
		s.line("\n", s.strong.on("Most striking"))
		for _, one := range shown {
			s.wrapped("  ", plain.Line(one.Title))
			s.line("    ", s.faint.on(fmt.Sprintf("%s %s:%d", one.in.Commit.Short(), plain.Line(one.in.Path), one.Line)))
		}
	}
	if len(cards.Rules) > 0 {
		s.line("\n", s.strong.on("Findings by rule"))
		s.tallies(cards.Rules)
	}
}

// tallies prints counts side by side, in lines that fit a narrow terminal.
func (s screen) tallies(all []audit.Tally) {
	const width = 78
	var row string
	for _, tally := range all {
		cell := fmt.Sprintf("  %d %s", tally.Count, plain.Line(tally.Name))
		if row != "" && len(row)+len(cell) > width {
			s.line(row)
			row = ""
		}
		row += cell
	}
	s.line(row)
}

// mostStriking returns the latest signals of the worst rules. Every rule speaks once before any speaks again.
func mostStriking(all []audit.Sighting) []sighted {
	const most = 5
	type ranked struct {
		sighted
		rank int
	}
	var candidates []ranked
	spoken, told := map[string]int{}, map[string]bool{}
	for _, found := range all {
		for _, signal := range found.Signals {
			fresh := !told[signal.Title] && !told[string(found.Commit)+signal.Rule]
			if !fresh || spoken[signal.Rule] == most {
				continue
			}
			told[signal.Title], told[string(found.Commit)+signal.Rule] = true, true
			candidates = append(candidates, ranked{sighted{signal, found}, 100*spoken[signal.Rule] + gravity(signal.Rule)})
			spoken[signal.Rule]++
		}
	}
	slices.SortStableFunc(candidates, func(a, b ranked) int { return a.rank - b.rank })
	var shown []sighted
	for _, candidate := range candidates[:min(len(candidates), most)] {
		shown = append(shown, candidate.sighted)
	}
	return shown
}

// gravity is least for what strikes a reader most, which is a rule that they wrote.
func gravity(rule string) int {
	worstFirst := []*rules.Rule{
		&rules.AddedSecret, &rules.LostSafeguard, &rules.WeakenedProtection, &rules.Authorization, &rules.Migration,
		&rules.Infrastructure, &rules.Pipeline, &rules.ContainerPrivilege, &rules.LoosenedCheck, &rules.AgentConfiguration,
		&rules.Production, &rules.CodeOwners, &rules.HookSettings, &rules.OwnPolicy, &rules.NewDependency,
		&rules.UnreadChange,
	}
	return slices.IndexFunc(worstFirst, func(r *rules.Rule) bool { return r.Name == rule })
}

// agentsShare prints what is known of the commits that agents have marked as theirs.
func (s screen) agentsShare(survey audit.Survey) {
	if survey.Commits == 0 {
		return
	}
	if survey.AgentCommits == 0 {
		s.line("\n", s.faint.on("No commit names an agent, but many agents leave no mark."))
		return
	}
	s.line("\n", s.strong.on("Commits by agents"))
	s.tallies(survey.Agents)
	if survey.Flagged == 0 {
		s.line("  None of them would have had a card.")
		return
	}
	s.line(fmt.Sprintf("  Of those, %d would have had a card, and who agreed is on record for %d.",
		survey.Flagged, survey.Recorded))
	if survey.Unsealed > 0 {
		s.line("  That leaves out ", plain.Count(survey.Unsealed, "accept"), " without a seal.")
	}
}
