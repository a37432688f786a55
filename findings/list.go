package findings

import (
	"fmt"
	"slices"
)

// MaxEvidence is the most lines of evidence that a finding keeps.
const MaxEvidence = 8

// AddEvidence adds the lines that the finding lacks and has room for.
func (f *Finding) AddEvidence(lines ...string) {
	for _, line := range lines {
		if len(f.Evidence) < MaxEvidence && !slices.Contains(f.Evidence, line) {
			f.Evidence = append(slices.Clip(f.Evidence), line)
		}
	}
}

// Join returns one finding for two with the same text. One that asks outranks
// one that only observes, and what the other adds becomes evidence.
func Join(first, second Finding) Finding {
	if first.Observe && !second.Observe {
		first, second = second, first
	}
	first.Signals, first.Unnamed = slices.Concat(first.Signals, second.Signals), first.Unnamed+second.Unnamed
	first.Secret = first.Secret || second.Secret
	if first.Observe == second.Observe {
		first.Whole = first.Whole || second.Whole
	}
	if second.Line != 0 && second.Line != first.Line && len(second.Signals) == 0 {
		first.AddEvidence(fmt.Sprintf("also on line %d", second.Line))
	}
	if second.Reason != first.Reason && len(second.Evidence) == 0 {
		first.AddEvidence(second.Reason)
	}
	first.AddEvidence(second.Evidence...)
	return first
}

// Distinct joins the findings that have equal texts.
func Distinct(found []Finding) []Finding {
	var distinct []Finding
	index := make(map[string]int, len(found))
	for _, finding := range found {
		if at, seen := index[finding.Text]; seen {
			distinct[at] = Join(distinct[at], finding)
			continue
		}
		index[finding.Text] = len(distinct)
		distinct = append(distinct, finding)
	}
	return distinct
}

// Texts returns each finding's text.
func Texts(found []Finding) []string {
	texts := make([]string, len(found))
	for i, finding := range found {
		texts[i] = finding.Text
	}
	return texts
}

// Paths returns the path of each finding that concerns a file.
func Paths(found []Finding) []string {
	var paths []string
	for _, finding := range found {
		if finding.Path != "" {
			paths = append(paths, finding.Path)
		}
	}
	return paths
}
