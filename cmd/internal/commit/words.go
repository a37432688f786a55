package commit

import (
	"fmt"
	"strings"
	"time"

	"gitvow/card"
	"gitvow/cmd/internal/agents"
	"gitvow/cmd/internal/ask"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// A client shows only so much of a command's output, and an agent pays for all of it.
const (
	mostListed  = 10
	longestLine = 200
)

func shortLine(text string) string { return plain.Clip(plain.Line(text), longestLine) }

// list returns the lines for the first of some things, and says how many are left out.
func list(lines []string) string {
	var out strings.Builder
	for _, line := range lines[:min(len(lines), mostListed)] {
		out.WriteString("  " + line + "\n")
	}
	if more := len(lines) - mostListed; more > 0 {
		fmt.Fprintf(&out, "  ... and %d more; 'gitvow decisions' lists the open findings.\n", more)
	}
	return out.String()
}

// brief is a finding's entry in a list. Of a check that did not run, the evidence is the cause or the fix.
func brief(it card.Item) string {
	f := it.Finding
	if strings.Contains(f.Text, "("+f.Reason+")") {
		f.Reason = ""
	}
	lines := []string{plain.Join(": ", f.Text, f.Reason)}
	if f.Kind == findings.KindUnchecked {
		lines = append(lines, f.Evidence...)
	}
	for _, fact := range card.SignalFacts(f, card.FewSignals) {
		lines = append(lines, fact.String())
	}
	if card.AddsSecret(f) {
		lines = append(lines, "If the key is real, take it out instead of getting it accepted, and have it rotated.")
	}
	for i, line := range lines {
		lines[i] = shortLine(line)
	}
	return strings.Join(lines, "\n     > ")
}

// instructions tells a committer who could not be shown the card how to get it answered.
func (t *try) instructions(c card.Card, lastStop time.Time) string {
	var open []string
	for _, g := range c.OpenGroups() {
		if g.IsOneEdit() {
			open = append(open, fmt.Sprintf("%d to %d. %s", g.First+1, g.First+len(g.Items), g.Title()))
			continue
		}
		for n, it := range g.Items {
			open = append(open, fmt.Sprintf("%d. %s", g.First+n+1, brief(it)))
		}
	}
	head := fmt.Sprintf("commit stopped. A person must answer %s:\n\n%s",
		plain.Count(len(c.Unanswered()), "finding"), list(open))
	refusals, step := t.refusals(lastStop), t.nextStep()
	if refusals != "" {
		step = "Once that is dealt with, or to ask the person again:\n" + step
	}
	return plain.Join("\n", head, refusals, t.formatterAdvice(), t.filterAdvice(), step, t.whereToReview())
}

// whereToReview tells how to reach a worktree that has no .git.
func (t *try) whereToReview() string {
	variables := t.Repo.Variables()
	if len(variables) == 0 {
		return ""
	}
	return "'gitvow review' finds this repository only with " + plain.Line(strings.Join(variables, " and ")) + "."
}

// afterCard says why a commit stops although a person was reached.
func (t *try) afterCard(c card.Card) string {
	switch {
	case c.Stopped():
		return "commit stopped.\n\n" + t.refusals(t.putUpAt) +
			"\nAfter that, " + t.retry() + ". The next try is asked afresh."
	case t.Agent == nil:
		return "commit stopped, because the card was not finished.\n" +
			"The answers so far are kept. To go on, " + t.retry() + "."
	}
	return t.instructions(c, t.putUpAt)
}

func (t *try) keepWaiting(c card.Card, still ask.StillOnPhone) string {
	return fmt.Sprintf("commit stopped for now. The person is away, and has %s to answer on their phone.\n"+
		"To go on waiting, %s: it takes the answers given meanwhile. Do not ask in any other way.\n"+
		"The card stays on the phone for %v more.",
		plain.Count(len(c.Unanswered()), "finding"), t.retry(), still.Left())
}

// refusals passes on what people have said against the commit.
func (t *try) refusals(lastStop time.Time) string {
	var lines []string
	heading := "This was said of an earlier version; see that yours meets it:\n"
	for _, it := range t.unsettled() {
		if answer, refused := t.refusal(it, lastStop); refused {
			if answer.Choice != findings.SendBack || answer.Change == it.Change {
				heading = "Change this, or leave it out of the commit:\n"
			}
			note := plain.Clip(plain.Line(answer.Reason), ask.LongestNote)
			lines = append(lines, plain.Join(": ", it.Title()+" was "+verdictOf(answer), note))
		}
	}
	if len(lines) == 0 {
		return ""
	}
	return heading + list(lines)
}

func verdictOf(answer findings.Answer) string {
	return card.Describe(findings.Reply{Choice: answer.Choice}) + " by " + plain.Line(answer.By)
}

// retry names the command that takes a stopped commit further. Git refuses to start some again.
func (t *try) retry() string {
	p := t.progress
	midStep := p.Picking != "" || len(p.Folding) > 0
	switch {
	case p.Rebasing && !p.Picked && midStep:
		return "run 'git rebase --continue'"
	case p.Rebasing:
		return "run the same command again"
	case t.method.revert && !p.Reverting:
		return "finish the revert, which is already staged, with 'git commit --no-edit'"
	}
	return "run the same commit again"
}

func (t *try) nextStep() string {
	const review = "'gitvow review' in a terminal of their own"
	switch {
	case t.Agent == nil:
		return "Answer with 'gitvow review' in a terminal, then " + t.retry() + "."
	case t.Agent.Person == agents.Absent:
		return "Nobody can be asked in this session. Leave the changes as they are and say in your reply\n" +
			"that a person must run " + review + ". Once they have, " + t.retry() + "."
	}
	step := "Ask the person to run " + review + ". Then " + t.retry() + ".\n"
	if tool := t.Agent.QuestionTool; tool != "" {
		step = "Agent: " + ask.DialogStep(tool) + " Then " + t.retry() + ".\n" +
			"If you are a subagent or have no such tool, hand the commit back with this message.\n" +
			"If you are the person and typed this yourself, tell the agent to show gitvow's card,\n" +
			"or run 'gitvow review' in another terminal.\n"
	}
	if t.Agent.Person == agents.Unknown && !strict(t.policy) {
		return step + "Only if nobody is there, commit again without an answer: the findings are then recorded as open."
	}
	return step + "Only the person can answer, and retrying without their answer stops again."
}

func (t *try) openNotice() string {
	var open []string
	for _, it := range t.unsettled() {
		open = append(open, brief(it.Item))
	}
	return fmt.Sprintf("nobody could be asked, so this commit records %s as Gitvow-Open:\n%s"+
		"A person can answer later with 'gitvow revisit'.", plain.Count(len(open), "finding"), list(open))
}

func trialNotice(c card.Card) string {
	var lines []string
	for _, g := range c.Groups() {
		lines = append(lines, plain.Clip(plain.Join(": ", g.Title(), g.Headline()), longestLine))
	}
	return "trial (decisions.mode: observe): this commit goes ahead, and would have asked about:\n" +
		strings.TrimSuffix(list(lines), "\n")
}

// note says why a finding that was answered before is on the card again.
func (t *try) note(it item) string {
	if it.settled() {
		return ""
	}
	if answer, objected := it.objection(strict(t.policy)); objected {
		return plain.Join(": ", "unchanged since it was "+verdictOf(answer), answer.Reason)
	}
	if filter := t.unstableFilter(it); filter != "" {
		return "rewritten by git's clean filter (" + filter + ") since it was answered; stage it, and commit without -a"
	}
	if hook, rewrote := t.rewriter(it); rewrote {
		return "rewritten by the pre-commit hook (" + hook + ") since it was answered"
	}
	return ""
}
