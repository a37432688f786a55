// Package render writes the record for people and programs: terminal text,
// Markdown, JSON, CSV, SARIF and one self-contained HTML page.
//
// Everything that it is given may come from a hostile commit. In each format
// such text stays text: it cannot drive a terminal, link, mention, run or calculate.
package render

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"gitvow/card"
	"gitvow/cmd/internal/audit"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/gate/policy"
	"gitvow/gitx"
)

// Report is an audit, and what it was an audit of.
type Report struct {
	*audit.Result
	Subject
	// History is nil unless the report is on what has landed.
	History *audit.History
	// Files reads the audited commits' files. It may be nil.
	Files *gitx.Objects
}

// Subject says what was audited, in the user's words where they gave any.
type Subject struct {
	Repo          string
	Remotes       []gitx.Remote
	BaseName      string // empty for a whole history
	HeadName      string
	Branch        string // the one that HeadName stands for, if it is known
	Base, Head    gitx.ObjectID
	Since, Until  time.Time
	Policy        string         // such as "the policy at main"
	Rules         *policy.Policy // the one that Policy names, unless there is a History
	Draft         string         // the file that stands in for the committed policy, if one does
	Target        string
	Authorities   policy.Authorities
	AgentsOnly    bool
	AllowUnsealed bool
	WithReviews   bool // the forge's reviews were given, even if there are none
	ForAgent      bool // an agent is reading, and must not be handed a command that answers
	Now           time.Time
	Version       string // gitvow's
}

// Range words the commits, such as "main..HEAD since 2026-01-01".
func (s Subject) Range() string {
	text := s.HeadName
	if s.BaseName != "" {
		text = s.BaseName + ".." + text
	}
	if !s.Since.IsZero() {
		text += " since " + day(s.Since)
	}
	if !s.Until.IsZero() {
		text += " until " + day(s.Until)
	}
	return plain.Line(text)
}

func day(at time.Time) string { return at.Format(time.DateOnly) }

// Count is how many items have a status.
type Count struct {
	Status audit.Status
	N      int
}

// Counts returns the statuses that occur, the gravest first.
func (r Report) Counts() []Count { return countsOf(r.Items) }

func countsOf(items []*audit.Item) []Count {
	byStatus := map[audit.Status]int{}
	for _, item := range items {
		byStatus[item.Status]++
	}
	var counts []Count
	for _, status := range audit.Statuses {
		if n := byStatus[status]; n > 0 {
			counts = append(counts, Count{status, n})
		}
	}
	return counts
}

// Verdict is the report in a sentence.
func (r Report) Verdict() string {
	if r.Commits == 0 {
		return "There are no commits in " + r.Range() + "."
	}
	return totalsOf(r).Verdict()
}

// Notes are what a reader must know to trust the report.
func (r Report) Notes() []string {
	var notes []string
	if r.CutOff {
		notes = append(notes, shallowNote)
	}
	if r.Unfetched {
		notes = append(notes, unfetchedNote)
	}
	if ids := r.UnfetchedCommits; len(ids) > 0 {
		notes = append(notes, plain.Count(len(ids), "reviewed commit")+" could not be fetched, so some approvals and "+
			"answers may be misjudged; 'git fetch origin "+string(ids[0])+"' says why.")
	}
	if r.History != nil && r.History.Unread > 0 {
		notes = append(notes, "The period is long, so the later versions of "+plain.Count(r.History.Unread, "change")+
			" were not read, and only a return to the very same file counts as undoing them.")
	}
	wantsApproval := func(s ruleSet) bool { return s.Decisions.Independent }
	if r.History != nil && !r.WithReviews && slices.ContainsFunc(r.ruleSets(), wantsApproval) {
		notes = append(notes, "decisions.independent was not checked, because that takes --approvals.")
	}
	if r.AgentsOnly {
		notes = append(notes, "Only agents' commits were checked.")
	}
	if r.AllowUnsealed {
		notes = append(notes, "Accepts without a seal were counted.")
	}
	return append(notes, r.approvalNotes()...)
}

const shallowNote = "This clone is shallow, so older commits are missing; 'git fetch --unshallow' gets them."

const unfetchedNote = "This partial clone could not fetch some files, " +
	"so their changes were judged by their paths alone."

func (r Report) tally() string {
	var parts []string
	for _, count := range r.Counts() {
		parts = append(parts, fmt.Sprintf("%d %s", count.N, count.Status))
	}
	return strings.Join(parts, ", ")
}

// answerOf words who answered an item and how, such as "ana accepted for staging".
func (r Report) answerOf(item *audit.Item) string {
	var parts []string
	if answer := item.Answer(); answer != nil && item.Status != audit.Approved {
		parts = append(parts, plain.Join(" ", person(answer), card.Describe(answer.Reply)))
	}
	if approvers := item.Approvers(); len(approvers) > 0 {
		parts = append(parts, plain.Line(strings.Join(approvers, ", "))+" approved on the forge")
	}
	return strings.Join(parts, "; ")
}

// person names who answered, and who typed it if that was someone else.
func person(d *audit.Decision) string {
	if d.Answer().Via == findings.ViaRelayed {
		return plain.Line(d.By + " (relayed by " + findings.Who(d.Commit.Author) + ")")
	}
	return plain.Line(d.By)
}

// maker names who made a commit, such as "ana with Claude Code".
func maker(c *audit.Commit) string {
	switch who := plain.Line(c.Author.Name); c.Agent {
	case "":
		return who
	case audit.UnnamedAgent:
		return who + " with an agent"
	default:
		return who + " with " + c.Agent
	}
}

// excerpts returns what stands in for signals, where a change in a sensitive place has none.
func excerpts(f *findings.Finding) []string {
	const most = 2
	var lines []string
	if len(f.Signals) > 0 || !f.ByContent() {
		return nil
	}
	for _, line := range f.Evidence[:min(len(f.Evidence), most)] {
		lines = append(lines, plain.Line(line))
	}
	return lines
}

// signalLines returns an item's signals in at most so many lines, or else its excerpts, and what is left to do about
// a secret.
func signalLines(item *audit.Item, most int) []string {
	lines := excerpts(item.Finding)
	for _, fact := range card.SignalFacts(*item.Finding, most) {
		lines = append(lines, fact.String())
	}
	if item.Status == audit.Undone && card.AddsSecret(*item.Finding) {
		lines = append(lines, "The key is still in history, so rotate it.")
	}
	return lines
}

// quote makes text one word of a shell command.
func quote(text string) string {
	quoted, err := syntax.Quote(text, syntax.LangBash)
	if err != nil {
		return "'…'"
	}
	return plain.Line(quoted)
}
