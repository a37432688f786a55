package signals

import (
	"slices"
	"strings"

	"gitvow/findings"
	"gitvow/findings/redact"
	"gitvow/gate"
	"gitvow/gate/verdict"
)

// addWritten adds to a file's finding what the policy's own rules say of its lines.
func (f *file) addWritten(finding *findings.Finding) {
	for _, rule := range gate.LineRules(f.commit.policy) {
		read := f.underWritten(rule)
		if read.harmless() {
			continue
		}
		m := rule.Match("")
		reason, observes := redact.Text(m.Reason), m.Action == verdict.Observe
		if finding.Rule == "" {
			finding.Rule, finding.Reason, finding.Observe = m.Rule, reason, observes
		}
		if observes && !finding.Observe { // as signals, they would need an answer in a squash
			finding.AddEvidence(reason)
			continue
		}
		if m.Action == verdict.Deny {
			finding.AddEvidence("the policy denies this (" + m.Rule + "), so it is meant to be sent back")
		}
		finding.AddEvidence(read.notes...)
		finding.Unnamed += read.digest(f.path)
		for _, s := range read.signals {
			finding.Signals = append(finding.Signals, s.of(m.Rule, f))
		}
	}
}

// underWritten reads the file's change as one rule sees it. To that, a file which moves across
// the edge of its paths is new or deleted.
func (f *file) underWritten(rule gate.LineRule) reading {
	readWhereItWent := f.movedAway() && rule.Covers(f.movedTo.path)
	if readWhereItWent || !rule.Covers(f.path) {
		return reading{}
	}
	if f.old.path != f.path && !rule.Covers(f.old.path) {
		f = &file{path: f.path, old: &version{path: f.path}, new: f.new, commit: f.commit}
	}
	if f.old.entry.Blob == f.new.entry.Blob {
		return reading{}
	}
	if why := f.unreadable(); why != "" {
		if !rule.NamesPaths() || strings.HasSuffix(why, "not text") {
			return reading{}
		}
		return f.opaque(why)
	}

	added, removed := f.added(), f.removed()
	inAdded, inRemoved := rule.Hits(writtenTexts(added), writtenTexts(removed))
	var read reading
	name := func(verb, text string, number int) {
		read.signals = append(read.signals, signal{
			title: verb + " " + f.quote(text) + " (" + rule.Match(text).Reason + ")",
			line:  number,
			key:   verb + " " + strings.Join(strings.Fields(text), " "),
		})
	}
	for _, i := range inRemoved {
		name("removes", removed[i].text, f.whereItStood(removed[i].number))
	}
	for _, i := range inAdded {
		name("adds", added[i].text, added[i].number)
	}
	slices.SortStableFunc(read.signals, func(a, b signal) int { return a.line - b.line })
	return read
}

func writtenTexts(lines []line) []string {
	texts := make([]string, len(lines))
	for i, l := range lines {
		texts[i] = l.text
	}
	return texts
}
