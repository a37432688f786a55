package render

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"gitvow/cmd/internal/audit"
)

const csvHeader = "repository status exception finding path rule signals commit subject author authored " +
	"agent session pull_request answer by how reason seal approved_by landed landed_in " +
	"undone undone_in answered_late answered_late_by policy range remote gitvow"

// CSV prints a header, and a row for each finding of every report.
func CSV(out io.Writer, reports []Report) error {
	rows := csv.NewWriter(out)
	if err := rows.Write(strings.Fields(csvHeader)); err != nil {
		return err
	}
	for _, r := range reports {
		for _, item := range r.Items {
			if err := rows.Write(cells(r.csvRow(item))); err != nil {
				return err
			}
		}
	}
	rows.Flush()
	return rows.Error()
}

func (r Report) csvRow(item *audit.Item) []string {
	c, f := item.Commit, item.Finding
	var agreed agreement // the answer, or else the first approval
	if all := agreementOn(item); len(all) > 0 {
		agreed = all[0]
	}
	var pullRequest, remote string
	if number := r.pullRequest(item); number != 0 {
		pullRequest = strconv.Itoa(number)
	}
	if len(r.Remotes) > 0 {
		remote = r.Remotes[0].URL
	}
	var life audit.Life
	if known := r.life(item); known != nil {
		life = *known
	}
	landed, landedIn := csvLanding(life.Landed)
	undone, undoneIn := csvLanding(life.Ended)
	answeredLate, _ := csvLanding(life.Agreed)
	return []string{
		r.Repo, string(item.Status), strconv.FormatBool(!item.Status.Settled()), f.Text, f.Path, f.Rule,
		strings.Join(signalLines(item, len(f.Signals)), " | "),
		string(c.ID), c.Subject, c.Author.Email, c.At.Format(time.RFC3339), c.Agent, c.Session,
		pullRequest, agreed.Answer, agreed.By, agreed.How, agreed.Reason, string(agreed.Seal),
		strings.Join(item.Approvers(), ", "), landed, landedIn, undone, undoneIn, answeredLate, people(life.Late),
		r.policyOn(item), r.Range(), remote, r.Version,
	}
}

func csvLanding(landing *audit.Landing) (at, commit string) {
	if landing == nil {
		return "", ""
	}
	return landing.At.Format(time.RFC3339), string(landing.Commit)
}

// cells makes each text of a row safe as a cell.
func cells(row []string) []string {
	for i, text := range row {
		row[i] = cell(text)
	}
	return row
}
