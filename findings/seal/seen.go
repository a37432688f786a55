package seal

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"gitvow/findings"
)

const (
	// MarkDigits is the length of a signal's mark.
	MarkDigits = 12
	// mostMarks keeps a message short. An answer to more signals has only its seal.
	mostMarks = 64
)

// Seen returns what an answer to a freshly derived finding records of it, which may be nothing.
func Seen(finding findings.Finding) findings.Seen {
	if !markable(finding) || len(finding.Signals) > mostMarks {
		return findings.Seen{}
	}
	return findings.Seen{Unnamed: finding.Unnamed, Marks: strings.Join(marksOf(finding), " ")}
}

// markable is false for a secret, whose mark would let anyone test guesses at it, and for
// a finding from the store, which has lost its keys.
func markable(finding findings.Finding) bool {
	keyless := slices.ContainsFunc(finding.Signals, func(s findings.Signal) bool { return s.Key == "" })
	return finding.ByContent() && !keyless && !finding.Secret
}

func marksOf(finding findings.Finding) []string {
	marks := make([]string, len(finding.Signals))
	for i, signal := range finding.Signals {
		sum := sha256.Sum256([]byte(finding.Path + "\x00" + signal.Rule + "\x00" + signal.Key))
		marks[i] = hex.EncodeToString(sum[:MarkDigits/2])
	}
	slices.Sort(marks)
	return marks
}

// Account returns the indexes, in rising order, of those of some answers, given oldest first, that have
// between them seen all there is to a finding. Their unnamed changes add up to its own, and each of its
// signals takes one mark, from the latest answer that has it. It returns nil if there are none such.
func Account(finding findings.Finding, answers []findings.Answer) []int {
	if !markable(finding) {
		return nil
	}
	var unnamed []findings.Change
	var withUnnamed, onlyMarks []int
	var total findings.Digest
	for _, i := range separate(answers) {
		seen := answers[i].Seen
		if seen.Unnamed == 0 {
			onlyMarks = append(onlyMarks, i)
			continue
		}
		withUnnamed, total = append(withUnnamed, i), total+seen.Unnamed
		unnamed = append(unnamed, findings.Change{Change: answers[i].Change.Change, Digest: seen.Unnamed})
	}
	var selections [][]int
	if finding.Unnamed == 0 {
		selections = append(selections, nil)
	} else if some := newGraph(unnamed).addingUpTo(finding.Unnamed); len(some) > 0 {
		for i, at := range some {
			some[i] = withUnnamed[at]
		}
		selections = append(selections, some)
	}
	if total == finding.Unnamed {
		selections = append(selections, withUnnamed)
	}
	for _, selection := range selections {
		marked, all := takeMarks(marksOf(finding), answers, slices.Concat(selection, onlyMarks))
		if all {
			return slices.Compact(slices.Sorted(slices.Values(slices.Concat(selection, marked))))
		}
	}
	return nil
}

// separate returns the indexes of the answers that are about different changes. An answer that is quoted
// twice, or given again after a rebase or a rework, saw no signal a second time: the later one stands.
func separate(answers []findings.Answer) []int {
	var kept []int
	for i, answer := range answers {
		if answer.Seen == (findings.Seen{}) {
			continue
		}
		kept = slices.DeleteFunc(kept, func(earlier int) bool {
			was := answers[earlier].Change
			return was.Digest == answer.Change.Digest || Short(was.Old) == Short(answer.Change.Old)
		})
		kept = append(kept, i)
	}
	return kept
}

// takeMarks returns those of the offered answers that give a wanted mark, and whether none is left wanting.
func takeMarks(wanted []string, answers []findings.Answer, offered []int) (used []int, all bool) {
	slices.Sort(offered)
	for _, i := range slices.Backward(offered) {
		for mark := range strings.FieldsSeq(answers[i].Seen.Marks) {
			if at := slices.Index(wanted, mark); at >= 0 {
				wanted, used = slices.Delete(wanted, at, at+1), append(used, i)
			}
		}
	}
	return used, len(wanted) == 0
}
