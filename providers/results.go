package providers

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"gitvow/findings"
	"gitvow/findings/plain"
	"gitvow/findings/redact"
)

// evidenceInReason is how many items of evidence a finding's reason quotes.
const evidenceInReason = 4

// raised returns the findings in the jobs' responses. changed reports whether the change holds a path.
func raised(jobs []*job, changed func(path string) bool) []findings.Finding {
	var found []findings.Finding
	for _, j := range jobs {
		if j.response.Answer == Yes {
			found = append(found, answerFinding(j.member.Name, j.query, j.response.Evidence))
		}
		for _, remark := range j.response.Remarks {
			found = append(found, remarkFinding(j.member.Name, remark, changed))
		}
	}
	return findings.Distinct(found)
}

func answerFinding(provider string, q query, evidence []string) findings.Finding {
	var finding findings.Finding
	switch q.question {
	case RouteGate:
		finding = findings.Route(redact.Text(q.subject), q.path)
	case RouteCallers:
		finding = findings.RouteRemoval(redact.Text(q.subject), q.path)
	default:
		finding = findings.Edit(q.path)
		finding.Kind = findings.KindGateFile
	}
	finding.Rule, finding.Evidence = provider, evidence
	finding.Reason = fmt.Sprintf("provider %s: %s", plain.Line(provider), q)
	if len(evidence) > 0 {
		finding.Reason += ": " + strings.Join(evidence[:min(len(evidence), evidenceInReason)], "; ")
	}
	return finding
}

func remarkFinding(provider string, remark Remark, changed func(string) bool) findings.Finding {
	var finding findings.Finding
	if rel := path.Clean(remark.Path); changed(rel) {
		finding = findings.Review(remark.Title, rel)
		finding.Line = remark.Line
	} else {
		// A finding about a file waits for that file's commit, and this one is about the commit at hand.
		finding = findings.Review(remark.Title, excerpt(remark.Path))
		finding.Path = ""
	}
	finding.Rule, finding.Evidence = provider, remark.Evidence
	finding.Reason = fmt.Sprintf("provider %s: %s", plain.Line(provider), remark.Title)
	return finding
}

// failures returns each provider's first failure, which also counts its other unanswered questions.
func failures(jobs []*job) []Failure {
	unanswered := map[*member]int{}
	for _, j := range jobs {
		if !j.answered {
			unanswered[j.member]++
		}
	}
	var failed []Failure
	for _, j := range jobs {
		if j.failure == nil || unanswered[j.member] == 0 {
			continue
		}
		failure := *j.failure
		if others := unanswered[j.member] - 1; others > 0 {
			failure.Reason += fmt.Sprintf(" (and left %s unanswered)", plain.Count(others, "other question"))
		}
		failed = append(failed, failure)
		delete(unanswered, j.member)
	}
	return failed
}

// outOfTime describes the jobs that the deadline cut off. It gives no reason if there are none.
func outOfTime(jobs []*job, deadline time.Duration) (reason string, items []string) {
	var names []string
	for _, j := range jobs {
		if j.answered || j.failure != nil || j.member.givenUp.Load() {
			continue
		}
		name := plain.Line(j.member.Name)
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
		items = append(items, name+": "+j.String())
	}
	if len(items) == 0 {
		return "", nil
	}
	return fmt.Sprintf("%s for provider %s went unanswered when the deadline of %s passed",
		plain.Count(len(items), "question"), strings.Join(names, ", "), deadline), items
}

// unasked returns one finding, or none, for the questions and files that providers
// had no chance to answer for, through no failure of theirs.
func unasked(jobs []*job, deadline time.Duration, unread []string) []findings.Finding {
	reason, items := outOfTime(jobs, deadline)
	if len(unread) > 0 {
		if reason != "" {
			reason += "; "
		}
		reason += fmt.Sprintf("%s not read for providers, being over %d MiB or past the deadline",
			plain.Count(len(unread), "file"), MaxFileSize>>20)
		items = append(items, unread...)
	}
	if len(items) == 0 {
		return nil
	}
	if len(items) > findings.MaxEvidence {
		const listed = findings.MaxEvidence - 1
		items = append(items[:listed], fmt.Sprintf("and %d more", len(items)-listed))
	}
	finding := findings.Unchecked("unasked provider questions")
	finding.Rule, finding.Reason, finding.Evidence = "providers", reason, items
	return []findings.Finding{finding}
}
