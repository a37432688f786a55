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

// unasked is what providers had no chance to answer, through no failure of theirs.
type unasked struct {
	reasons, items []string
}

// outOfTime notes the jobs that the deadline cut off.
func (u *unasked) outOfTime(jobs []*job, deadline time.Duration) {
	var names, items []string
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
	if len(items) > 0 {
		u.note(fmt.Sprintf("%s for provider %s went unanswered when the deadline of %s passed",
			plain.Count(len(items), "question"), strings.Join(names, ", "), deadline), items)
	}
}

func (u *unasked) note(reason string, items []string) {
	u.reasons, u.items = append(u.reasons, reason), append(u.items, items...)
}

func (u *unasked) reason() string { return strings.Join(u.reasons, "; ") }

// findings returns one finding for all that was not asked, or none.
func (u *unasked) findings() []findings.Finding {
	if len(u.reasons) == 0 {
		return nil
	}
	finding := findings.Unchecked("unasked provider questions")
	finding.Rule, finding.Reason, finding.Evidence = "providers", u.reason(), u.items
	if len(u.items) > maxEvidence {
		const listed = maxEvidence - 1
		finding.Evidence = slices.Concat(u.items[:listed], []string{fmt.Sprintf("and %d more", len(u.items)-listed)})
	}
	return []findings.Finding{finding}
}
