package render

import (
	"bufio"
	_ "embed" // for the page's template
	"html/template"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"gitvow/card"
	"gitvow/cmd/internal/audit"
	"gitvow/findings"
	"gitvow/findings/plain"
)

//go:embed page.html
var pageTemplate string

// page is what the template reads.
type page struct {
	Report
	Failed, Settled, AgentCommits int
	Charts                        []*chart
}

// row is an item's cells, as visible text.
type row struct {
	Status                        audit.Status
	Finding, Reason               string
	Signals, AllSignals           []string // the second only if the first leaves some out
	Advice                        string
	Commit, Subject, Date         string
	Agent, Author, Session        string
	Answer, Note, Person, Carrier string
	Seal                          audit.SealState
	Blobs                         string
}

// HTML prints one page that needs no network and runs no script.
func HTML(out io.Writer, r Report) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"tone": toneOf, "plain": plain.Line,
		"unit": func(length float64) string { return strconv.FormatFloat(length, 'f', 1, 64) },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := page{Report: r, Failed: len(r.Exceptions()), Charts: []*chart{r.decisionsOverTime(), r.debtByAge()}}
	p.Settled = len(r.Items) - p.Failed
	for _, n := range r.ByAgent {
		p.AgentCommits += n
	}
	buffer := bufio.NewWriterSize(out, 32<<10)
	if err := t.Execute(buffer, p); err != nil {
		return err
	}
	return buffer.Flush()
}

// Rows yields the settled items or the others, the gravest and then the newest first.
func (p page) Rows(settled bool) iter.Seq[row] {
	return func(yield func(row) bool) {
		for _, count := range p.Counts() {
			for _, item := range p.Items {
				if item.Status == count.Status && item.Status.Settled() == settled && !yield(p.row(item)) {
					return
				}
			}
		}
	}
}

func (p page) row(item *audit.Item) row {
	c := item.Commit
	r := row{
		Status: item.Status, Finding: plain.Line(item.Finding.Text), Reason: reasonOf(item),
		Commit: c.ID.Short(), Subject: plain.Line(plain.Clip(c.Subject, 100)), Date: day(c.At),
		Agent: c.Agent, Author: plain.Line(c.Author.Name), Session: plain.Line(plain.Clip(c.Session, 8)), Seal: item.Seal(),
	}
	r.Signals = signalLines(item, card.FewSignals)
	if count := len(item.Finding.Signals); count > card.FewSignals {
		r.AllSignals = signalLines(item, count)
	}
	if card.AddsSecret(*item.Finding) && !item.Status.Settled() {
		r.Advice, _ = p.remedy(item)
	}
	if item.Status == audit.Approved {
		r.Answer, r.Person = "approved on the forge", plain.Line(strings.Join(item.Approvers(), ", "))
	} else if d := item.Answer(); d != nil {
		r.Answer = card.Describe(findings.Reply{Choice: d.Choice, Scope: d.Scope, To: d.To})
		r.Note, r.Blobs = plain.Line(d.Reason), blobsOf(d)
		r.Person = people(item.Answers)
		if d.Commit != c {
			r.Carrier = d.Commit.ID.Short()
		}
	}
	return r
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
