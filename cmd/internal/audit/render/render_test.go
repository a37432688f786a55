package render_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"gitvow/cmd/internal/audit"
	"gitvow/cmd/internal/audit/render"
	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/trailer"
	"gitvow/gate/rules"
	"gitvow/gitx"
)

// hostile tries something in every format.
const hostile = "=1+1;@SUM(A1) \x1b[2J\u202e<script>document.title='run'</script><img src=x> [a](https://evil.test) www.evil.test | `x` #12 {0} ```"

// hostileReport has an item of every status, a month apart, with hostile text wherever a commit could put it.
func hostileReport() render.Report {
	now := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	r := render.Report{
		Result: &audit.Result{Commits: 20, Approvers: []string{hostile}},
		Subject: render.Subject{
			Repo: hostile, Remotes: []gitx.Remote{{Name: hostile, URL: hostile}},
			BaseName: hostile, HeadName: "HEAD", Policy: hostile, Target: hostile,
			Authorities: [][]string{{hostile}}, WithReviews: true, Now: now,
		},
	}
	for i, status := range audit.Statuses {
		c := &audit.Commit{
			ID: gitx.ObjectID(fmt.Sprintf("%040d", i)), Subject: hostile, At: now.AddDate(0, -i, 0), Session: "s",
			Author: gitx.Identity{Name: hostile, Email: hostile},
		}
		finding := findings.Edit("a b:" + hostile)
		finding.Reason = hostile
		finding.Signals = slices.Repeat([]findings.Signal{{Rule: hostile, Title: hostile, Line: 3}}, i%2*7)
		d := &audit.Decision{Commit: c, Entry: trailer.Entry{Seal: &trailer.Seal{Via: hostile}, Decision: findings.Decision{
			Finding: finding.Text, By: hostile, Reply: findings.Reply{Choice: findings.Accept, Scope: hostile, Reason: hostile},
		}}}
		r.Recorded, r.Decisions = append(r.Recorded, c), append(r.Decisions, d)
		r.Items = append(r.Items, &audit.Item{Commit: c, Finding: &finding, Status: status, Answers: []*audit.Decision{d}})
	}
	return r
}

func printed(t *testing.T, write func(io.Writer, render.Report) error) string {
	t.Helper()
	var out bytes.Buffer
	if err := write(&out, hostileReport()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func asLog(write func(io.Writer, render.Decisions) (int, error)) func(io.Writer, render.Report) error {
	return func(out io.Writer, r render.Report) error {
		_, err := write(out, func(yield func(*audit.Decision, error) bool) { yield(r.Decisions[0], nil) })
		return err
	}
}

func ofOne(write func(io.Writer, []render.Report) error) func(io.Writer, render.Report) error {
	return func(out io.Writer, r render.Report) error { return write(out, []render.Report{r}) }
}

func TestTextStaysText(t *testing.T) {
	for name, c := range map[string]struct {
		write     func(io.Writer, render.Report) error
		forbidden []string
	}{
		"verify":     {render.Verification, nil},
		"terminal":   {render.Terminal, nil},
		"log":        {asLog(render.Log), nil},
		"csv":        {asLog(render.LogCSV), nil},
		"report.csv": {ofOne(render.CSV), nil},
		"summary":    {render.Summary, []string{"\n```\n"}},
		"markdown":   {render.Markdown, []string{"<script", "<img", "[a](", "https://", "www.", "@SUM", "#12", " `x`", "test | "}},
		"html":       {ofOne(render.HTML), []string{"<script", "<img", "ZgotmplZ"}},
	} {
		text := printed(t, c.write)
		if !strings.Contains(text, "document.title") || plain.Block(text) != text {
			t.Errorf("%s lacks the text, or has hidden characters:\n%q", name, text)
		}
		for _, forbidden := range c.forbidden {
			if strings.Contains(text, forbidden) {
				t.Errorf("%s holds %q", name, forbidden)
			}
		}
	}
}

func TestNoCellIsAFormula(t *testing.T) {
	for _, write := range []func(io.Writer, render.Report) error{asLog(render.LogCSV), ofOne(render.CSV)} {
		rows, err := csv.NewReader(strings.NewReader(printed(t, write))).ReadAll()
		if err != nil || len(rows) < 2 {
			t.Fatalf("%d rows, error %v", len(rows), err)
		}
		for cell := range strings.SplitSeq(strings.Join(slices.Concat(rows...), ";"), ";") {
			if strings.IndexAny(cell, "=+-@") == 0 {
				t.Errorf("%q is a formula", cell)
			}
		}
	}
}

func TestJSONIsWhole(t *testing.T) {
	var report struct {
		Passed  bool
		Commits []struct {
			Subject             string
			Findings, Decisions []json.RawMessage
		}
	}
	if err := json.Unmarshal([]byte(printed(t, render.JSON)), &report); err != nil || report.Passed || len(report.Commits) != len(audit.Statuses) {
		t.Fatalf("got %+v, error %v", report, err)
	}
	for _, c := range report.Commits {
		if c.Subject != hostile || len(c.Findings) != 1 || len(c.Decisions) != 1 {
			t.Errorf("got %+v", c)
		}
	}
	for _, write := range []func(io.Writer, render.Report) error{render.SARIF, asLog(render.LogJSON)} {
		if text := printed(t, write); !json.Valid([]byte(text)) {
			t.Errorf("not JSON:\n%s", text)
		}
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	r := hostileReport()
	for range 8 {
		r.Items = append(r.Items, r.Items...)
	}
	var out strings.Builder
	if err := render.Markdown(&out, r); err != nil || out.Len() > 65_536 || strings.Count(out.String(), " more; ") != 2 {
		t.Errorf("%d bytes, error %v", out.Len(), err)
	}
}

func signalledReport() render.Report {
	finding := findings.Edit("app/views.py")
	finding.Rule, finding.Signals = rules.AddedSecret.Name, []findings.Signal{
		{Rule: rules.AddedSecret.Name, Title: "adds a Stripe live key", Line: 9},
		{Rule: "no-eval", Title: "adds eval(text)", Line: 4},
		{Rule: "no-eval", Title: "adds eval(text)", Line: 5},
	}
	commit := &audit.Commit{ID: gitx.ObjectID(strings.Repeat("a", 40))}
	item := &audit.Item{Commit: commit, Finding: &finding, Status: audit.Unanswered}
	result := &audit.Result{Commits: 1, Recorded: []*audit.Commit{commit}, Items: []*audit.Item{item}}
	return render.Report{Result: result}
}

func TestEveryFormatGivesTheSignals(t *testing.T) {
	for name, c := range map[string]struct {
		write func(io.Writer, render.Report) error
		want  []string
	}{
		"verify":   {render.Verification, []string{"Line 9: adds a Stripe live key", "Rotate the key"}},
		"terminal": {render.Terminal, []string{"Line 4: adds eval(text) (no-eval)"}},
		"markdown": {render.Markdown, []string{"<br>Line 9: adds a Stripe live key<br>Line 4", "Rotate the key"}},
		"html":     {ofOne(render.HTML), []string{"<li>Line 9: adds a Stripe live key</li>", "Rotate the key"}},
		"json":     {render.JSON, []string{`[{"rule":"added-secret","title":"adds a Stripe live key","line":9},`}},
		"csv":      {ofOne(render.CSV), []string{"Line 9: adds a Stripe live key | Line 4"}},
		"sarif":    {render.SARIF, []string{"Rotate the key", "fullDescription", `"help"`, "primaryLocationLineHash"}},
	} {
		var out strings.Builder
		if err := c.write(&out, signalledReport()); err != nil || strings.Contains(out.String(), "accept --finding") {
			t.Errorf("%s fails (%v), or suggests accepting a secret:\n%s", name, err, &out)
		}
		for _, want := range c.want {
			if !strings.Contains(out.String(), want) {
				t.Errorf("%s lacks %q:\n%s", name, want, &out)
			}
		}
	}
}

func TestSARIFHasAResultForEachSignal(t *testing.T) {
	var out strings.Builder
	if err := render.SARIF(&out, signalledReport()); err != nil {
		t.Fatal(err)
	}
	run := gjson.Get(out.String(), "runs.0")
	var got []string
	fingerprints := map[string]bool{}
	for _, result := range run.Get("results").Array() {
		listed := run.Get("tool.driver.rules." + result.Get("ruleIndex").Raw + ".id")
		line := result.Get("locations.0.physicalLocation.region.startLine")
		got = append(got, fmt.Sprint(result.Get("ruleId"), " ", listed, " ", line))
		fingerprints[result.Get("partialFingerprints").Raw] = true
	}
	want := []string{"added-secret added-secret 9", "no-eval no-eval 4", "no-eval no-eval 5"}
	if !slices.Equal(got, want) || len(fingerprints) != len(want) {
		t.Errorf("got %q with %d fingerprints", got, len(fingerprints))
	}
}
