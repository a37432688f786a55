package render

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"time"

	"gitvow/cmd/internal/audit"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/trailer"
)

// Decisions is a log, as it is read.
type Decisions = iter.Seq2[*audit.Decision, error]

// stream writes each decision, and returns how many there were. What has been
// written is flushed at first and whenever git has kept the reader waiting.
func stream(out *bufio.Writer, decisions Decisions, write func(*audit.Decision) error) (int, error) {
	const patience = 20 * time.Millisecond
	n, flushed := 0, time.Time{}
	for d, err := range decisions {
		if err == nil {
			err = write(d)
		}
		n++
		isDue := n < 100 || time.Since(flushed) > patience
		if err == nil && isDue {
			err, flushed = out.Flush(), time.Now()
		}
		if err != nil {
			_ = out.Flush() // the first error says more
			return n, err
		}
	}
	return n, out.Flush()
}

// Log prints one line for each decision, and returns how many there were.
func Log(out io.Writer, decisions Decisions) (int, error) {
	s := screenOf(out)
	return stream(s.Writer, decisions, func(d *audit.Decision) error {
		s.line(s.accent.on(d.Commit.ID.Short()), " ", s.faint.on(day(d.Commit.At)), " ", s.decision(d))
		return nil
	})
}

const choiceWidth = len("accepted ")

// decision words a decision much as its trailer does.
func (s screen) decision(d *audit.Decision) string {
	text := s.of(audit.Status(d.Choice)).on(fmt.Sprintf("%-*s", choiceWidth, d.Choice)) + plain.Line(d.Finding)
	if d.By != "" {
		text += " by " + s.strong.on(person(d))
	}
	if d.Scope != "" {
		text += " scope=" + plain.Line(d.Scope)
	}
	if d.To != "" {
		text += " to=" + plain.Line(d.To)
	}
	if d.Reason != "" {
		text += s.faint.on(": " + plain.Line(d.Reason))
	}
	return text
}

func blobsOf(d *audit.Decision) string {
	if change := d.Answer().Change; change.Old.Blob != "" || change.New.Blob != "" {
		return trailer.Blobs(change.Change)
	}
	return ""
}

// LogJSON prints an array of decisions.
func LogJSON(out io.Writer, decisions Decisions) (int, error) {
	list := newJSONList(out, "")
	n, err := stream(list.out, decisions, func(d *audit.Decision) error {
		return appendJSON(list, loggedJSON{commitJSONOf(d.Commit), decisionJSONOf(d)})
	})
	if err != nil {
		return n, err
	}
	return n, list.end("\n")
}

// LogCSV prints a header and one row for each decision.
func LogCSV(out io.Writer, decisions Decisions) (int, error) {
	buffer := bufio.NewWriter(out)
	rows := csv.NewWriter(buffer) // which shares a buffer that it is given
	if err := rows.Write(strings.Fields("commit date answer finding path by scope to reason via sealed agent session author subject")); err != nil {
		return 0, err
	}
	return stream(buffer, decisions, func(d *audit.Decision) error {
		c, sealed := d.Commit, strconv.FormatBool(d.Seal != nil)
		row := []string{
			string(c.ID), c.At.Format(time.RFC3339), string(d.Choice), d.Finding, findings.Parse(d.Finding).Path(), d.By, d.Scope, d.To, d.Reason,
			string(d.Answer().Via), sealed, c.Agent, c.Session, c.Author.Email, c.Subject,
		}
		return rows.Write(cells(row))
	})
}

// cell keeps a spreadsheet from taking text for a formula, also where its locale splits cells at semicolons.
func cell(text string) string {
	parts := strings.Split(plain.Line(text), ";")
	for i, part := range parts {
		if start := strings.TrimLeft(part, ` "`); start != "" && strings.IndexByte("=+-@", start[0]) >= 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
