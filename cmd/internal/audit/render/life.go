package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitvow/card"
	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/lists"
	"gitvow/findings"
	"gitvow/findings/plain"
)

// life returns an item's time on the branch, or nil in a report on changes that have not landed.
func (r Report) life(item *audit.Item) *audit.Life {
	if r.History == nil {
		return nil
	}
	return r.History.Lives[item]
}

// group is where an item is listed.
type group string

const (
	outstanding group = "Not settled"
	closedLate  group = "Settled only after landing" // still exceptions
	inOrder     group = "Settled"
)

var groups = []group{outstanding, closedLate, inOrder}

func (r Report) groupOf(item *audit.Item) group {
	switch {
	case item.Status.Settled():
		return inOrder
	case r.life(item).Closed():
		return closedLate
	}
	return outstanding
}

func (r Report) itemsIn(g group) []*audit.Item {
	return lists.Where(r.Items, func(item *audit.Item) bool { return r.groupOf(item) == g })
}

// whenLive words an item's time on the branch, a fact to a line.
func (r Report) whenLive(item *audit.Item) []string {
	life := r.life(item)
	if life == nil {
		return nil
	}
	var lines []string
	switch landed := day(life.Landed.At); {
	case item.Change.Path == "":
		lines = []string{"landed " + landed}
	case life.Ended == nil:
		lines = []string{"live since " + landed}
	case life.Ended == life.Landed:
		lines = []string{"never live", "undone before it landed on " + landed}
	default:
		lines = []string{
			"live " + landed + " to " + day(life.Ended.At),
			"undone " + after(life.Landed, life.Ended) + " in " + life.Ended.Commit.Short(),
		}
	}
	if life.Agreed != nil {
		answered := string(life.Late[len(life.Late)-1].Choice) + " " + day(life.Agreed.At)
		lines = append(lines, answered+" by "+people(life.Late)+", "+after(life.Landed, life.Agreed))
	}
	return lines
}

func after(from, to *audit.Landing) string {
	hours := int(to.At.Sub(from.At).Hours())
	switch {
	case hours < 1:
		return "within the hour"
	case hours < 48:
		return "after " + plain.Count(hours, "hour")
	}
	return "after " + plain.Count(hours/24, "day")
}

// pullRequest returns the number of the pull request that brought an item, or 0 if none is known.
func (r Report) pullRequest(item *audit.Item) int {
	if item.PullRequest != nil {
		return item.PullRequest.Number
	}
	if life := r.life(item); life != nil {
		return life.Landed.PullRequest
	}
	return 0
}

// landingLine says in one line how an item reached the branch and how long it stayed, or nothing.
func (r Report) landingLine(item *audit.Item) string {
	return plain.Join("; ", append([]string{r.wayIn(item)}, r.whenLive(item)...)...)
}

// wayIn words an item's pull request, or that the forge knows of none. It is empty if nothing is known.
func (r Report) wayIn(item *audit.Item) string {
	switch number := r.pullRequest(item); {
	case number != 0:
		return "pull request " + strconv.Itoa(number)
	case r.History != nil && r.History.FromForge:
		return "no pull request on record"
	}
	return ""
}

// agreement is who answered for an item, and how.
type agreement struct {
	By, Answer, Reason, How string
	Seal                    audit.SealState // none on an approval
}

var ways = map[findings.Via]string{
	findings.ViaTerminal: "on the terminal's card",
	findings.ViaDialog:   "in the agent's dialog",
	findings.ViaCLI:      "with a gitvow command",
	findings.ViaPhone:    "on a phone",
	findings.ViaRelayed:  "through another person",
	"":                   "in a trailer with no seal",
}

// agreementOn returns an item's answer, unless an approval stands in its place, and the approvals that count for it.
func agreementOn(item *audit.Item) []agreement {
	var all []agreement
	if d := item.Answer(); d != nil && item.Status != audit.Approved {
		all = append(all, answerOn(item, d))
	}
	for _, review := range item.Approvals {
		how := "on the forge"
		if !review.At.IsZero() {
			how += ", " + day(review.At.Local())
		}
		all = append(all, agreement{By: plain.Line(review.Login), Answer: "approved", How: how})
	}
	return all
}

// passedOver says why each of its pull request's approvals has not settled an exception.
func passedOver(item *audit.Item) []string {
	var lines []string
	for _, p := range item.PassedOver {
		if !item.Status.Settled() {
			lines = append(lines, plain.Line(p.Login)+"'s approval does not count, because "+string(p.Why))
		}
	}
	return lines
}

func answerOn(item *audit.Item, d *audit.Decision) agreement {
	how, known := ways[d.Answer().Via]
	if !known {
		how = "via " + plain.Line(string(d.Answer().Via))
	}
	if d.Commit != item.Commit {
		how += ", in " + d.Commit.ID.Short()
	}
	answer := card.Describe(findings.Reply{Choice: d.Choice, Scope: d.Scope, To: d.To})
	return agreement{
		By: people(item.Answers), Answer: answer, Reason: plain.Line(d.Reason), How: how, Seal: item.Seal(),
	}
}

// lateAnswerOn returns the answer that settled an exception after it had landed.
func lateAnswerOn(item *audit.Item, life *audit.Life) agreement {
	answered := audit.Item{Commit: item.Commit, Answers: life.Late}
	late := answerOn(&answered, answered.Answer())
	late.Answer += " afterwards"
	return late
}

// people names everyone whose answer an item needed.
func people(answers []*audit.Decision) string {
	var names []string
	for _, d := range answers {
		if name := person(d); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// uncounted stands in the totals for an accept that is no agreement to anything in the report.
const uncounted findings.Choice = "uncounted"

// counted is a decision, and what the totals take it for.
type counted struct {
	*audit.Decision
	as findings.Choice
}

// countedDecisions returns the decisions that are not a bot's. An accept
// counts as one only if a finding rests on it, its seal holds and its giver may accept.
func (r Report) countedDecisions() []counted {
	type place struct {
		commit  *audit.Commit
		finding string
	}
	holds := map[*audit.Decision]bool{}
	copied := map[place]bool{} // by a squash or a rebase, from a branch on which it held
	for _, item := range r.Items {
		allowed := item.Seal() == audit.SealMissing && r.AllowUnsealed
		sealHolds := item.Seal() == audit.SealValid || allowed
		agreed := sealHolds && item.Status != audit.NoAuthority
		for _, d := range item.Answers {
			holds[d] = holds[d] || agreed
		}
		copied[place{item.Commit, item.Finding.Text}] = agreed && item.Inherited
		if life := r.life(item); life != nil {
			for _, d := range life.Late {
				holds[d] = true
			}
		}
	}
	var all []counted
	for _, d := range r.Decisions {
		switch {
		case d.ByBot():
		case d.Choice == findings.Accept && !holds[d] && !copied[place{d.Commit, d.Finding}]:
			all = append(all, counted{d, uncounted})
		default:
			all = append(all, counted{d, d.Choice})
		}
	}
	return all
}

// totals are the numbers of one report, or of several.
type totals struct {
	Commits, AgentCommits      int
	Outstanding, Late, Settled int
	agentsOnly                 bool
}

func totalsOf(reports ...Report) totals {
	var t totals
	for _, r := range reports {
		t.Commits, t.agentsOnly = t.Commits+r.Commits, r.AgentsOnly
		for _, n := range r.ByAgent {
			t.AgentCommits += n
		}
		t.Outstanding += len(r.itemsIn(outstanding))
		t.Late += len(r.itemsIn(closedLate))
		t.Settled += len(r.itemsIn(inOrder))
	}
	return t
}

func (t totals) Exceptions() int { return t.Outstanding + t.Late }
func (t totals) Findings() int   { return t.Exceptions() + t.Settled }

// Verdict is the totals in a sentence.
func (t totals) Verdict() string {
	commits := plain.Count(t.Commits, "commit")
	found := plain.Count(t.Findings(), "finding") + " in " + commits
	switch {
	case t.Findings() == 0 && t.agentsOnly:
		return "No agent changed anything flagged in " + commits + "."
	case t.Findings() == 0:
		return "Nothing was flagged in " + commits + "."
	case t.Exceptions() == 0:
		return found + ", all settled."
	case t.Late == 0:
		return fmt.Sprintf("%s, %d not settled.", found, t.Outstanding)
	case t.Outstanding == 0:
		return fmt.Sprintf("%s, %d settled only after landing.", found, t.Late)
	}
	return fmt.Sprintf("%s, %d not settled, and %d settled only after landing.", found, t.Outstanding, t.Late)
}
