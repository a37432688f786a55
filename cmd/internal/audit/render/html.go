package render

import (
	"bufio"
	"cmp"
	_ "embed" // for the page's template
	"html/template"
	"io"
	"slices"
	"strconv"
	"strings"

	"gitvow/card"
	"gitvow/cmd/internal/audit"
	"gitvow/findings/plain"
	"gitvow/gate/rules"
)

//go:embed page.html
var pageTemplate string

// page is what the template reads.
type page struct {
	Subject // the first report's, for all that they share
	totals
	Title        string
	Landed       bool // it is about a branch's history
	Repositories []repository
	Notes        []string
	Charts       []*chart
	Counts       []Count
	BuiltIn      []rules.Rule
	ByRule       []ruleCount // only if the rows are too many to take in

	OutstandingRows, LateRows, SettledRows []row
}

// repository is one report's part of the page.
type repository struct {
	Subject
	totals
	RuleSets []ruleSet
}

// ruleCount is how many findings a rule leads, and how many of those are exceptions.
type ruleCount struct {
	Rule, Why            string
	Findings, Exceptions int
}

// countByRule returns the rules with the most exceptions first.
func countByRule(items []*audit.Item) []ruleCount {
	var counts []ruleCount
	for _, item := range items {
		rule := plain.Line(cmp.Or(item.Finding.Rule, "known from a trailer only"))
		at := slices.IndexFunc(counts, func(c ruleCount) bool { return c.Rule == rule })
		if at < 0 {
			at, counts = len(counts), append(counts, ruleCount{Rule: rule, Why: plain.Line(item.Finding.Reason)})
		}
		counts[at].Findings++
		if !item.Status.Settled() {
			counts[at].Exceptions++
		}
	}
	slices.SortFunc(counts, func(a, b ruleCount) int {
		return cmp.Or(b.Exceptions-a.Exceptions, b.Findings-a.Findings, strings.Compare(a.Rule, b.Rule))
	})
	return counts
}

// row is an item's cells, as visible text.
type row struct {
	Status                 audit.Status
	Repo                   string // only if the page has several
	Finding, Why, Advice   string
	Signals, MoreSignals   []string
	Commit, Subject, Date  string
	PullRequest            string
	Agent, Author, Session string
	Unnamed                bool // the commit does not say which agent
	Live                   []string
	Agreements             []agreement
	PassedOver             []string
}

// HTML prints one page, for one repository or several, that needs no network and runs no script.
func HTML(out io.Writer, reports []Report) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"tone": toneOf, "plain": plain.Line, "day": day,
		"unit": func(length float64) string { return strconv.FormatFloat(length, 'f', 1, 64) },
		"noun": func(n int, noun string) string { return plain.Count(n, noun)[len(strconv.Itoa(n))+1:] },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(out, 32<<10)
	if err := t.Execute(buffer, pageOf(reports)); err != nil {
		return err
	}
	return buffer.Flush()
}

func pageOf(reports []Report) page {
	p := page{
		Subject: reports[0].Subject, totals: totalsOf(reports...), Title: plain.Line(reports[0].Repo),
		Charts: []*chart{decisionsOverTime(reports), debtByAge(reports)}, BuiltIn: builtInRules(),
		Landed: reports[0].History != nil,
	}
	several := len(reports) > 1
	if several {
		p.Title = strconv.Itoa(len(reports)) + " repositories"
	}
	onAnother := func(r Report) bool { return r.Branch != p.Branch }
	if p.Branch != "" && !slices.ContainsFunc(reports, onAnother) { // "HEAD" tells an auditor nothing
		p.HeadName = p.Branch
	}
	var items []*audit.Item
	lists := map[group]*[]row{outstanding: &p.OutstandingRows, closedLate: &p.LateRows, inOrder: &p.SettledRows}
	for _, r := range reports {
		items = append(items, r.Items...)
		p.Repositories = append(p.Repositories, repository{r.Subject, totalsOf(r), r.ruleSets()})
		for _, item := range r.Items {
			list, cells := lists[r.groupOf(item)], r.row(item)
			if several {
				cells.Repo = plain.Line(r.Repo)
			}
			*list = append(*list, cells)
		}
		for _, note := range r.Notes() {
			lacksIt := func(other Report) bool { return !slices.Contains(other.Notes(), note) }
			if slices.ContainsFunc(reports, lacksIt) {
				note = plain.Line(r.Repo) + ": " + note
			}
			if !slices.Contains(p.Notes, note) {
				p.Notes = append(p.Notes, note)
			}
		}
	}
	const fewRows = 50
	if len(items) > fewRows {
		p.ByRule = countByRule(items)
	}
	p.Counts = countsOf(items)
	gravity := func(r row) int { return slices.Index(audit.Statuses, r.Status) }
	for _, list := range lists { // the gravest first, then by repository, then the newest
		slices.SortStableFunc(*list, func(a, b row) int { return cmp.Compare(gravity(a), gravity(b)) })
	}
	return p
}

func (r Report) row(item *audit.Item) row {
	c := item.Commit
	cells := row{
		Status: item.Status, Finding: plain.Line(item.Finding.Text), Why: reasonOf(item),
		Commit: c.ID.Short(), Subject: plain.Line(plain.Clip(c.Subject, 100)), Date: day(c.At),
		Agent: c.Agent, Author: plain.Line(c.Author.Name), Session: plain.Line(plain.Clip(c.Session, 9)),
		PullRequest: r.wayIn(item), Live: r.whenLive(item),
		Agreements: agreementOn(item), PassedOver: passedOver(item),
		Signals: signalLines(item, len(item.Finding.Signals)), Unnamed: c.Agent == audit.UnnamedAgent,
	}
	if life := r.life(item); life != nil {
		cells.Live[0] = strings.Replace(cells.Live[0], " to ", "\nto ", 1) // or else it breaks inside a date
		if cells.Date == day(life.Landed.At) {
			cells.Date = ""
		}
		if life.Agreed != nil {
			cells.Agreements = append(cells.Agreements, lateAnswerOn(item, life))
		}
	}
	if len(cells.Signals) > card.FewSignals+1 {
		cells.Signals, cells.MoreSignals = cells.Signals[:card.FewSignals], cells.Signals[card.FewSignals:]
	}
	switch secret := card.AddsSecret(*item.Finding); {
	case secret && r.History != nil && !item.Status.Settled():
		cells.Advice = "The key is in the branch's history, so rotate it."
	case secret && !item.Status.Settled():
		cells.Advice, _ = r.remedy(item)
	}
	return cells
}
